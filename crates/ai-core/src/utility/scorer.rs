//! Scores a set's options, for a batch of agents or for one.

use std::cmp::Reverse;

use multiversion::multiversion;

use super::math::at_least;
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

/// A batch that is at most half full is scored this many lanes at a time.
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
        if simd { score_with_best_instructions(self, batch) } else { self.score_blocks(batch) }
    }

    /// What a batch would give for one option, bit for bit; `for_each` options are scored too.
    ///
    /// `input(i)` is the input of the option's i-th consideration, and may be asked for twice.
    pub(crate) fn score(&self, option: usize, input: impl FnMut(usize) -> f32) -> f32 {
        let option = &self.options[option];
        option.weigh(mean_of(&option.considerations, option.mean, input))
    }

    /// One consideration's factor, which is zero only if it vetoes.
    pub(crate) fn factor(&self, option: usize, consideration: usize, input: f32) -> f32 {
        let range = self.options[option].considerations[consideration].range;
        self.curve_at(option, consideration, x_of(range, input))
    }

    /// One consideration's factor at `x`, which is within 0..=1.
    pub(crate) fn curve_at(&self, option: usize, consideration: usize, x: f32) -> f32 {
        let term = &self.options[option].considerations[consideration].term;
        let (mut tally, mut factor) = (Tally::new(), [0.0]);
        tally.include(term, &[x]);
        tally.take_mean(Mean::of([term].into_iter()), &mut factor, |y| {
            if y.is_nan() { 0.0 } else { at_least(y, f32::MIN_POSITIVE) }
        });
        factor[0]
    }

    #[inline(always)]
    fn score_blocks(&self, mut batch: Batch<'_>) {
        if batch.count > BATCH / 2 {
            self.score_block::<BATCH>(&mut batch, 0);
        } else {
            for block in 0..batch.count.div_ceil(NARROW) {
                self.score_block::<NARROW>(&mut batch, block);
            }
        }
    }

    /// Scores the `N` lanes from `block * N`.
    #[inline(always)]
    fn score_block<const N: usize>(&self, batch: &mut Batch<'_>, block: usize) {
        let inputs = batch.inputs;
        let lanes_of = |reading: &Reading| &inputs[reading.input].as_chunks::<N>().0[block];
        let Aligned([spare, kept @ ..]) = &mut Aligned([[0.0; N]; 1 + KEPT_READINGS]);
        for (xs, reading) in kept.iter_mut().zip(&self.readings) {
            reading.range.map(lanes_of(reading), xs);
        }

        let mut contest = Contest::<N>::new();
        for &index in &self.ranking {
            let option = &self.options[index as usize];
            let scores = &mut batch.scores[index as usize].as_chunks_mut::<N>().0[block];
            let Some(places) = &option.readings else {
                scores.fill(VETOED);
                continue;
            };

            let mut tally = Tally::new();
            for (consideration, &place) in option.considerations.iter().zip(places) {
                if place >= KEPT_READINGS {
                    consideration.range.map(lanes_of(&self.readings[place]), spare);
                }
                tally.include(&consideration.term, kept.get(place).unwrap_or(spare));
            }
            tally.take_mean(option.mean, scores, |mean| option.weigh(mean));
            if tally.has_any_underflowed() {
                for lane in (0..N.min(batch.count - block * N)).filter(|&lane| tally.has_underflowed(lane)) {
                    let input = |nth: usize| lanes_of(&self.readings[places[nth]])[lane];
                    scores[lane] = option.weigh(tiny_mean_of(&option.considerations, input));
                }
            }
            contest.enter(index, option.tier, scores);
        }
        batch.leaders.as_chunks_mut().0[block] = contest.leaders;
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn score_with_best_instructions(scorer: &Scorer, batch: Batch<'_>) {
    scorer.score_blocks(batch);
}

impl ScoredOption {
    #[inline(always)]
    fn weigh(&self, mean: f32) -> f32 {
        let score = self.weight * mean;
        if score > VETOED { score } else { VETOED }
    }
}

fn mean_of(considerations: &[Consideration], mean: Mean, mut input: impl FnMut(usize) -> f32) -> f32 {
    let (mut tally, mut result) = (Tally::new(), [0.0]);
    for (nth, each) in considerations.iter().enumerate() {
        tally.include(&each.term, &[x_of(each.range, input(nth))]);
    }
    if tally.has_underflowed(0) {
        return tiny_mean_of(considerations, input);
    }
    tally.take_mean(mean, &mut result, |mean| mean);
    result[0]
}

fn tiny_mean_of(considerations: &[Consideration], mut input: impl FnMut(usize) -> f32) -> f32 {
    let numbered = considerations.iter().enumerate();
    mean_of_tiny_factors(numbered.map(|(nth, each)| (&each.term, x_of(each.range, input(nth)))))
}

fn x_of(range: Range, input: f32) -> f32 {
    let mut x = [0.0];
    range.map(&[input], &mut x);
    x[0]
}

/// Where `item` is in `list`, to which it is added if it is new.
fn place_in<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) -> usize {
    list.iter().position(|known| known == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}

/// Each lane's leader among the options so far, which enter by falling tier.
#[repr(align(32))]
struct Contest<const N: usize> {
    leaders: [u32; N],
    to_beat: [f32; N],
    tier: Option<i32>,
}

impl<const N: usize> Contest<N> {
    #[inline(always)]
    fn new() -> Self {
        Self { leaders: [NO_LEADER; N], to_beat: [VETOED; N], tier: None }
    }

    #[inline(always)]
    fn enter(&mut self, option: u32, tier: i32, scores: &[f32; N]) {
        if self.tier.replace(tier).is_some_and(|last| last != tier) {
            for to_beat in &mut self.to_beat {
                *to_beat = if *to_beat > VETOED { f32::INFINITY } else { VETOED };
            }
        }
        for ((leader, to_beat), &score) in self.leaders.iter_mut().zip(&mut self.to_beat).zip(scores) {
            // A mask, since an `if` here would be compiled to a slow masked store.
            let wins = u32::from(score > *to_beat).wrapping_neg();
            *leader ^= (*leader ^ option) & wins;
            *to_beat = at_least(*to_beat, score);
        }
    }
}
