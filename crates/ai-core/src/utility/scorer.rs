//! Scores a set's options, for a batch of agents or for one.

use std::cmp::Reverse;

use multiversion::multiversion;

use super::math::each;
use super::tally::{Mean, Tally, mean_of_tiny_factors};
use super::term::{Range, Term};
use crate::expr::Expr;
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
/// How many readings a batch keeps, on the stack. Any more are mapped again at each use.
const KEPT_READINGS: usize = 15;

/// A utility set's considerations and weights, compiled.
#[derive(Debug)]
pub(crate) struct Scorer {
    options: Vec<ScoredOption>,
    /// The options by falling tier, and within one as written.
    ranking: Vec<u32>,
    inputs: Vec<Expr>,
    readings: Vec<Reading>,
}

#[derive(Debug)]
struct ScoredOption {
    considerations: Vec<Consideration>,
    /// Each consideration's place in `Scorer::readings`. `None` for a `for_each` option.
    readings: Option<Vec<usize>>,
    mean: Mean,
    weight: f32,
    tier: i32,
}

#[derive(Debug)]
struct Consideration {
    range: Range,
    term: Term,
}

/// An input seen through a range: a column of x that considerations share.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Reading {
    input: usize,
    range: Range,
}

#[repr(align(32))]
struct Aligned<T>(T);

/// The arguments of [`Scorer::score_batch`].
struct Batch<'a> {
    inputs: &'a [Column],
    count: usize,
    scores: &'a mut [Column],
    leaders: &'a mut [u32; BATCH],
}

impl Scorer {
    pub(crate) fn new(set: &UtilitySet) -> Self {
        let (mut options, mut inputs, mut readings) = (Vec::new(), Vec::new(), Vec::new());
        for option in &set.options {
            let authored = option.considerations.iter();
            let considerations: Vec<_> = authored
                .clone()
                .map(|each| Consideration { range: Range::new(each.range), term: Term::new(&each.curve) })
                .collect();
            let places = authored.zip(&considerations).map(|(each, &Consideration { range, .. })| {
                let input = place_in(&mut inputs, &each.input.expr);
                place_in(&mut readings, &Reading { input, range })
            });
            options.push(ScoredOption {
                readings: option.for_each.is_none().then(|| places.collect()),
                mean: Mean::of(considerations.iter().map(|each| &each.term)),
                considerations,
                // Never negative zero.
                weight: option.weight.abs(),
                tier: option.tier,
            });
        }
        let mut ranking: Vec<u32> = (0..).take(options.len()).collect();
        ranking.sort_by_key(|&index| Reverse(options[index as usize].tier));
        Self { options, ranking, inputs, readings }
    }

    /// The distinct inputs of the options without `for_each`. A batch has a column for each.
    pub(crate) fn inputs(&self) -> &[Expr] {
        &self.inputs
    }

    /// Scores lanes `0..count`, given each of [`Self::inputs`], with NaN for unset. Later lanes may hold
    /// anything, before and after.
    ///
    /// `scores` gets a column for each option: its weight times the geometric mean of its factors, or
    /// [`VETOED`], which a `for_each` option always is here. `leaders` gets the first option by tier, score
    /// and written order that is not vetoed, or [`NO_LEADER`]. `simd` allows instructions beyond the build's
    /// own, where the processor has them; it changes no result.
    pub(crate) fn score_batch(
        &self,
        inputs: &[Column],
        count: usize,
        scores: &mut [Column],
        leaders: &mut [u32; BATCH],
        simd: bool,
    ) {
        let batch = Batch { inputs, count: count.min(BATCH), scores, leaders };
        if simd { score_with_best_instructions(self, batch) } else { self.score_lanes(batch) }
    }

    /// What a batch would give for one option, bit for bit; `for_each` options are scored too.
    ///
    /// `input(i)` is the input of the option's i-th consideration, and may be asked for twice.
    pub(crate) fn score(&self, option: usize, input: impl FnMut(usize) -> f32) -> f32 {
        let option = &self.options[option];
        option.weigh(mean_of(&option.considerations, option.mean, input))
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
        let term = &self.options[option].considerations[consideration].term;
        let mut tally = Tally::new();
        tally.include(term, &[x]);
        let [factor] = tally.mean(Mean::of([term].into_iter()));
        if factor.is_nan() { 0.0 } else { super::math::at_least(factor, f32::MIN_POSITIVE) }
    }

    #[inline(always)]
    fn score_lanes(&self, batch: Batch<'_>) {
        if batch.count > NARROW {
            self.score_first::<BATCH>(batch)
        } else {
            self.score_first::<NARROW>(batch)
        }
    }

    #[inline(always)]
    fn score_first<const N: usize>(&self, batch: Batch<'_>) {
        let lanes_of = |reading: &Reading| &batch.inputs[reading.input].as_chunks::<N>().0[0];
        // The last is for a reading that is not kept.
        let Aligned(xs) = &mut Aligned([[0.0; N]; KEPT_READINGS + 1]);
        for (x, reading) in xs[..KEPT_READINGS].iter_mut().zip(&self.readings) {
            *x = reading.range.map(lanes_of(reading));
        }

        let mut contest = Contest::<N>::new();
        for &index in &self.ranking {
            let option = &self.options[index as usize];
            let column = &mut batch.scores[index as usize][..N];
            let Some(places) = &option.readings else {
                column.fill(VETOED);
                continue;
            };

            let mut tally = Tally::new();
            for (consideration, &place) in option.considerations.iter().zip(places) {
                if place >= KEPT_READINGS {
                    xs[KEPT_READINGS] = consideration.range.map(lanes_of(&self.readings[place]));
                }
                tally.include(&consideration.term, &xs[place.min(KEPT_READINGS)]);
            }
            let mean = tally.mean(option.mean);
            let mut scores = each(|lane| option.weigh(mean[lane]));
            if tally.has_any_underflowed() {
                for lane in (0..batch.count).filter(|&lane| tally.has_underflowed(lane)) {
                    let input = |nth: usize| lanes_of(&self.readings[places[nth]])[lane];
                    scores[lane] = option.weigh(tiny_mean_of(&option.considerations, input));
                }
            }
            contest.enter(index, option.tier, &scores);
            column.copy_from_slice(&scores);
        }
        batch.leaders[..N].copy_from_slice(&contest.leaders.map(i32::cast_unsigned));
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn score_with_best_instructions(scorer: &Scorer, batch: Batch<'_>) {
    scorer.score_lanes(batch);
}

impl ScoredOption {
    #[inline(always)]
    fn weigh(&self, mean: f32) -> f32 {
        let score = self.weight * mean;
        if score > VETOED { score } else { VETOED }
    }
}

fn mean_of(considerations: &[Consideration], mean: Mean, mut input: impl FnMut(usize) -> f32) -> f32 {
    let mut tally = Tally::new();
    for (nth, each) in considerations.iter().enumerate() {
        tally.include(&each.term, &[x_of(each.range, input(nth))]);
    }
    if tally.has_underflowed(0) {
        return tiny_mean_of(considerations, input);
    }
    tally.mean(mean)[0]
}

fn tiny_mean_of(considerations: &[Consideration], mut input: impl FnMut(usize) -> f32) -> f32 {
    let numbered = considerations.iter().enumerate();
    mean_of_tiny_factors(numbered.map(|(nth, each)| (&each.term, x_of(each.range, input(nth)))))
}

fn x_of(range: Range, input: f32) -> f32 {
    range.map(&[input])[0]
}

/// Where `item` is in `list`, to which it is added if it is new.
fn place_in<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) -> usize {
    list.iter().position(|known| known == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}

/// Each lane's leader among the options so far, which enter by falling tier, and within one as written.
///
/// It is all maxima of integers: an `if` would be compiled to masked stores, which are slow on some
/// processors. The bits of scores are in the scores' order, and a veto's are negative.
#[repr(align(32))]
struct Contest<const N: usize> {
    leaders: [i32; N],
    to_beat: [i32; N],
    tier: Option<i32>,
}

impl<const N: usize> Contest<N> {
    const NOBODY: i32 = NO_LEADER.cast_signed();

    #[inline(always)]
    fn new() -> Self {
        Self { leaders: [Self::NOBODY; N], to_beat: [-1; N], tier: None }
    }

    #[inline(always)]
    fn enter(&mut self, option: u32, tier: i32, scores: &[f32; N]) {
        if self.tier.replace(tier).is_some_and(|last| last != tier) {
            // A lane that has a leader becomes unbeatable; -1 stays as it is.
            for to_beat in &mut self.to_beat {
                *to_beat |= i32::MAX;
            }
        }
        for ((leader, to_beat), score) in self.leaders.iter_mut().zip(&mut self.to_beat).zip(scores) {
            let score = score.to_bits().cast_signed();
            *leader = (*leader).max(if score > *to_beat { option.cast_signed() } else { Self::NOBODY });
            *to_beat = (*to_beat).max(score);
        }
    }
}
