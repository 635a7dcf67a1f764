//! Scores a set's options, for a batch of agents or for one.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use multiversion::multiversion;

use super::contest::Contest;
use super::curve::{CompiledCurve, InputRange};
use super::math::{each, only_if};
use super::tally::{Mean, Tally, mean_of_tiny_factors};
use crate::expr::{CHUNK, Expr, Lanes};
use crate::model::UtilitySet;

/// The most agents that are scored at once.
pub(crate) const BATCH: usize = 64;
/// One number for each agent of a batch.
pub(crate) type Column = [f32; BATCH];
/// Stands for a score. Every true one is zero or more.
pub(crate) const VETOED: f32 = -1.0;
/// Stands for an option, where all are vetoed.
pub(crate) const NO_LEADER: u32 = u32::MAX;

/// A batch of no more agents than this is scored on this many lanes alone.
const NARROW: usize = 16;
/// How many mapped inputs a batch keeps. Any more are mapped again at each use.
const KEPT_COLUMNS: usize = 15;

/// A utility set's considerations and weights, compiled.
#[derive(Debug)]
pub(crate) struct Scorer {
    options: Vec<ScoredOption>,
    /// The options by falling tier, and within one as written.
    ranking: Vec<u32>,
    inputs: Vec<Expr>,
    mapped_inputs: Vec<MappedInput>,
    pub commitment: f32,
}

#[derive(Debug)]
struct ScoredOption {
    considerations: Vec<Consideration>,
    /// Each consideration's place in `Scorer::mapped_inputs`. `None` for an option with a `for_each` or a varying weight.
    mapped_inputs: Option<Vec<usize>>,
    mean: Mean,
    weight: f32,
    tier: i32,
    hold: bool,
}

#[derive(Debug)]
struct Consideration {
    range: InputRange,
    curve: CompiledCurve,
}

/// An input seen through a range: a column of x that considerations share.
#[derive(Clone, Copy, Debug)]
struct MappedInput {
    input: usize,
    range: InputRange,
}

/// What goes into scoring a batch, and what comes out. Each agent has a lane; those from `count` on may hold anything.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Sheet {
    /// In: the option that is running, if it is one of the set's.
    pub running: [u32; BATCH],
    /// Out: the first option by tier, score and written order that is not vetoed, or [`NO_LEADER`].
    pub leaders: [u32; BATCH],
    /// Out: the running option if it holds off the leader, and otherwise the leader.
    pub best: [u32; BATCH],
    /// Room for the mapped inputs. The last is for one that is not kept.
    xs: [Column; KEPT_COLUMNS + 1],
    pub count: usize,
    /// In: each of [`Scorer::inputs`], with NaN for unset.
    pub inputs: Vec<Column>,
    /// Out: each option's weight times the geometric mean of its factors, or [`VETOED`], which an option
    /// with a `for_each` or a varying weight always is here.
    pub scores: Vec<Column>,
}

impl Default for Sheet {
    fn default() -> Self {
        let nobody = [NO_LEADER; BATCH];
        Self {
            running: nobody,
            leaders: nobody,
            best: nobody,
            xs: [[0.0; BATCH]; KEPT_COLUMNS + 1],
            count: 0,
            inputs: Vec::new(),
            scores: Vec::new(),
        }
    }
}

impl Scorer {
    /// By which a best case is raised: far more than the error of taking a mean.
    pub(crate) const MARGIN: f32 = 1.001;

    pub(crate) fn new(set: &UtilitySet) -> Self {
        let (mut options, mut inputs, mut mapped_inputs) = (Vec::new(), IndexSet::new(), IndexMap::new());
        for option in &set.options {
            let authored = option.considerations.iter();
            let considerations: Vec<_> = authored
                .clone()
                .map(|each| Consideration {
                    range: InputRange::new(each.range),
                    curve: CompiledCurve::new(&each.curve),
                })
                .collect();
            let places = authored.zip(&considerations).map(|(each, &Consideration { range, .. })| {
                let (input, _) = inputs.insert_full(each.scored_input());
                let key = (input, each.range.map(f32::to_bits));
                mapped_inputs.insert_full(key, MappedInput { input, range }).0
            });
            options.push(ScoredOption {
                mapped_inputs: (option.for_each.is_none() && option.varying_weight.is_none())
                    .then(|| places.collect()),
                mean: Mean::of(considerations.iter().map(|each| &each.curve)),
                considerations,
                // Never negative zero.
                weight: option.weight.abs(),
                tier: option.tier,
                hold: option.hold,
            });
        }
        let mut ranking: Vec<u32> = (0..).take(options.len()).collect();
        ranking.sort_by_key(|&index| Reverse(options[index as usize].tier));
        let inputs = inputs.into_iter().cloned().collect();
        let mapped_inputs = mapped_inputs.into_values().collect();
        Self { options, ranking, inputs, mapped_inputs, commitment: set.commitment }
    }

    /// The distinct inputs of the options without `for_each`. A batch has a column for each.
    pub(crate) fn inputs(&self) -> &[Expr] {
        &self.inputs
    }

    /// Gives the sheet the columns that this set needs.
    pub(crate) fn prepare(&self, sheet: &mut Sheet) {
        sheet.inputs.resize(self.inputs.len(), [0.0; BATCH]);
        sheet.scores.resize(self.options.len(), [0.0; BATCH]);
    }

    /// `simd` allows instructions beyond the build's own, where the processor has them; it changes no result.
    pub(crate) fn score_batch(&self, sheet: &mut Sheet, simd: bool) {
        if simd { score_with_best_instructions(self, sheet) } else { self.score_lanes(sheet) }
    }

    /// The score with which a running option defends its place. It is below zero if the option is vetoed.
    #[inline(always)]
    pub(crate) fn defence(&self, option: usize, score: f32) -> f32 {
        if self.options[option].hold { f32::INFINITY } else { score * (1.0 + self.commitment) }
    }

    /// What a batch would give for one option, bit for bit; `for_each` options are scored too.
    ///
    /// `input(i)` is the input of the option's i-th consideration, and may be asked for twice.
    pub(crate) fn score(&self, option: usize, input: impl FnMut(usize) -> f32) -> f32 {
        let option = &self.options[option];
        option.weigh(mean_of(&option.considerations, option.mean, input))
    }

    /// As [`Self::score`] for a chunk of candidates, given each consideration's input as expressions compute it.
    pub(crate) fn score_chunk(&self, option: usize, inputs: &[Lanes], simd: bool) -> [f32; CHUNK] {
        let option = &self.options[option];
        if simd { score_chunk_with_best_instructions(option, inputs) } else { option.score_chunk(inputs) }
    }

    /// As [`Self::score`] if every input is known. Otherwise it is no less than the score can turn out to be.
    pub(crate) fn best_case(&self, option: usize, mut input: impl FnMut(usize) -> Option<f32>) -> f32 {
        let (own, mut tally, mut is_known) = (&self.options[option], Tally::new(), true);
        for (nth, each) in own.considerations.iter().enumerate() {
            match input(nth) {
                Some(known) => tally.include(&each.curve, &[x_of(each.range, known)]),
                None => is_known = false,
            }
        }
        match (tally.has_underflowed(0), is_known) {
            (true, true) => self.score(option, |nth| input(nth).unwrap_or(f32::NAN)),
            (true, false) => own.weigh(Self::MARGIN),
            (false, _) => own.weigh(tally.mean(own.mean)[0] * if is_known { 1.0 } else { Self::MARGIN }),
        }
    }

    /// One consideration's factor, which is zero only if it vetoes.
    #[cfg(any(test, feature = "debug"))]
    pub(crate) fn factor(&self, option: usize, consideration: usize, input: f32) -> f32 {
        self.curve_at(option, consideration, self.x(option, consideration, input))
    }

    /// Where an input lies in one consideration's range.
    #[cfg(any(test, feature = "debug"))]
    pub(crate) fn x(&self, option: usize, consideration: usize, input: f32) -> f32 {
        x_of(self.options[option].considerations[consideration].range, input)
    }

    /// One consideration's factor at `x`, which is within 0..=1.
    #[cfg(any(test, feature = "debug"))]
    pub(crate) fn curve_at(&self, option: usize, consideration: usize, x: f32) -> f32 {
        let curve = &self.options[option].considerations[consideration].curve;
        let mut tally = Tally::new();
        tally.include(curve, &[x]);
        let [factor] = tally.mean(Mean::of([curve].into_iter()));
        if factor.is_nan() { 0.0 } else { super::math::at_least(factor, f32::MIN_POSITIVE) }
    }

    #[inline(always)]
    fn score_lanes(&self, sheet: &mut Sheet) {
        if sheet.count > NARROW {
            self.score_first::<BATCH>(sheet);
            for half in 0..2 {
                self.rank_part::<{ BATCH / 2 }>(sheet, half);
            }
        } else {
            self.score_first::<NARROW>(sheet);
            self.rank_part::<NARROW>(sheet, 0);
        }
    }

    #[inline(always)]
    fn score_first<const N: usize>(&self, sheet: &mut Sheet) {
        let lanes_of = |mapped: &MappedInput| &sheet.inputs[mapped.input].as_chunks::<N>().0[0];
        let xs = sheet.xs.as_flattened_mut().as_chunks_mut::<N>().0;
        for (x, mapped) in xs[..KEPT_COLUMNS].iter_mut().zip(&self.mapped_inputs) {
            *x = mapped.range.map(lanes_of(mapped));
        }

        // Each mean is taken a turn late, so that its slow roots overlap the next option's curves.
        let mut tallies = [Tally::new(), Tally::new()];
        for turn in 0..=self.options.len() {
            if let Some(ScoredOption { considerations, mapped_inputs: Some(places), .. }) =
                self.options.get(turn)
            {
                let tally = &mut tallies[turn % 2];
                *tally = Tally::new();
                for (consideration, &place) in considerations.iter().zip(places) {
                    if place >= KEPT_COLUMNS {
                        xs[KEPT_COLUMNS] = consideration.range.map(lanes_of(&self.mapped_inputs[place]));
                    }
                    tally.include(&consideration.curve, &xs[place.min(KEPT_COLUMNS)]);
                }
            }
            let Some(index) = turn.checked_sub(1) else { continue };
            let (option, tally) = (&self.options[index], &tallies[index % 2]);
            let column = &mut sheet.scores[index][..N];
            let Some(places) = &option.mapped_inputs else {
                column.fill(VETOED);
                continue;
            };
            let mean = tally.mean(option.mean);
            column.copy_from_slice(&each::<N>(|lane| option.weigh(mean[lane])));
            if tally.has_any_underflowed() {
                for lane in (0..sheet.count).filter(|&lane| tally.has_underflowed(lane)) {
                    let input = |nth: usize| lanes_of(&self.mapped_inputs[places[nth]])[lane];
                    column[lane] = option.weigh(tiny_mean_of(&option.considerations, input));
                }
            }
        }
    }

    /// In a pass of its own, and for half a batch, the contest fits the registers of AVX2.
    #[inline(always)]
    fn rank_part<const N: usize>(&self, sheet: &mut Sheet, part: usize) {
        let (mut contest, running) = (Contest::<N>::new(), &sheet.running.as_chunks::<N>().0[part]);
        for &index in &self.ranking {
            let scores = &sheet.scores[index as usize].as_chunks::<N>().0[part];
            contest.enter(index, self.options[index as usize].tier, scores);
            contest.defend(index, running, &each(|lane| self.defence(index as usize, scores[lane])));
        }
        for (lane, &running) in running.iter().enumerate() {
            let leader = contest.leaders[lane].cast_unsigned();
            let best = if contest.is_defended(lane) { running } else { leader };
            (sheet.leaders[part * N + lane], sheet.best[part * N + lane]) = (leader, best);
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn score_with_best_instructions(scorer: &Scorer, sheet: &mut Sheet) {
    scorer.score_lanes(sheet);
}

#[multiversion(targets("x86_64+avx2"))]
fn score_chunk_with_best_instructions(option: &ScoredOption, inputs: &[Lanes]) -> [f32; CHUNK] {
    option.score_chunk(inputs)
}

/// A consideration's input, from the number that its expression gives: finite, or NaN for unset.
#[inline(always)]
pub(crate) fn as_input(number: f64) -> f32 {
    only_if((number as f32).is_finite(), number as f32 + 0.0)
}

impl ScoredOption {
    #[inline(always)]
    fn score_chunk(&self, inputs: &[Lanes]) -> [f32; CHUNK] {
        let mut tally = Tally::new();
        for (Consideration { range, curve }, input) in self.considerations.iter().zip(inputs) {
            tally.include(curve, &range.map(&each::<CHUNK>(|lane| as_input(input[lane]))));
        }
        let mean = tally.mean(self.mean);
        let mut scores = each(|lane| self.weigh(mean[lane]));
        if tally.has_any_underflowed() {
            for lane in (0..CHUNK).filter(|&lane| tally.has_underflowed(lane)) {
                scores[lane] =
                    self.weigh(tiny_mean_of(&self.considerations, |nth| as_input(inputs[nth][lane])));
            }
        }
        scores
    }

    #[inline(always)]
    fn weigh(&self, mean: f32) -> f32 {
        let score = self.weight * mean;
        if score > VETOED { score } else { VETOED }
    }
}

fn mean_of(considerations: &[Consideration], mean: Mean, mut input: impl FnMut(usize) -> f32) -> f32 {
    let mut tally = Tally::new();
    for (nth, each) in considerations.iter().enumerate() {
        tally.include(&each.curve, &[x_of(each.range, input(nth))]);
    }
    if tally.has_underflowed(0) {
        return tiny_mean_of(considerations, input);
    }
    tally.mean(mean)[0]
}

fn tiny_mean_of(considerations: &[Consideration], mut input: impl FnMut(usize) -> f32) -> f32 {
    let numbered = considerations.iter().enumerate();
    mean_of_tiny_factors(numbered.map(|(nth, each)| (&each.curve, x_of(each.range, input(nth)))))
}

fn x_of(range: InputRange, input: f32) -> f32 {
    range.map(&[input])[0]
}
