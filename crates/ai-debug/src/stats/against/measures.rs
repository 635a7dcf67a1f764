//! What is compared of one node, and when a difference counts.

use std::collections::BTreeSet;

use libm::{exp, log};

use super::bars::{Bars, Grade};
use super::noise::{Cell, Law, Scores, Tally, student};
use super::{Difference, Measure};
use crate::stats::counts::{Brain, Counts, DURATION_OFFSET, Ending, Sample};
use crate::stats::series::{GROUPS, Series, batch_at, batch_start, seconds};

/// Runs of one node are taken to differ in the logarithm of their duration by at least this variance.
const LEAST_DURATION_VARIANCE: f64 = 0.01;
/// An overlong run has lasted this many times the longest good one, and this many seconds.
const OVERLONG_FACTOR: f64 = 8.0;
const OVERLONG_SECONDS: f64 = 15.0;
/// A share of time that differs by less is no change.
const LEAST_TIME_SHARE: f64 = 0.01;

/// One side of a comparison: a brain, of which only the first batches count.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub brain: &'a Brain,
    pub batches: usize,
}

type Pick<'a> = &'a dyn Fn(&Counts) -> Option<&Series>;
/// A series of a node, if that side has the node; or with no `Pick`, the brain's agent-seconds.
type Term<'a> = (Option<usize>, Option<Pick<'a>>);

const AGENT_SECONDS: Term = (None, None);
const RUNS: Pick = &|counts| Some(&counts.runs);
const ENDED: Pick = &|counts| Some(&counts.ended);

fn series_of<'a>(sample: &'a Sample, (node, pick): Term<'_>) -> Option<&'a Series> {
    pick.map_or(Some(&sample.agent_seconds), |pick| pick(sample.counts.get(&node?)?))
}

impl Side<'_> {
    fn tally(self, amount: Term<'_>, base: Term<'_>) -> Tally {
        let mut tally = Tally::default();
        for sample in &self.brain.samples {
            let (amount, base) = (series_of(sample, amount), series_of(sample, base));
            let cell = |read: &dyn Fn(&Series) -> f64| Cell {
                amount: amount.map_or(0.0, read),
                base: base.map_or(0.0, read),
            };
            let batches = 0..self.batches.min(batch_at(sample.micros) + 1);
            tally.logs.push(batches.map(|batch| cell(&|series| series.at(batch))).collect());
            tally.groups.extend((0..GROUPS).map(|group| cell(&|series| series.by_group[group])));
        }
        tally
    }

    fn values(self, term: Term<'_>) -> impl Iterator<Item = f64> {
        let series = self.brain.samples.iter().filter_map(move |sample| series_of(sample, term));
        series.flat_map(move |series| series.first(self.batches))
    }

    fn sum(self, node: Option<usize>, pick: Pick<'_>) -> f64 {
        self.values((node, Some(pick))).fold(0.0, |sum, value| sum + value)
    }

    /// How many agents had the brain, on average.
    pub fn population(self) -> f64 {
        let length = |sample: &Sample| sample.micros.min(batch_start(self.batches));
        let total: f64 = self.brain.samples.iter().map(|it| seconds(length(it))).sum();
        self.values(AGENT_SECONDS).sum::<f64>() / total
    }
}

/// A node on the side under test and on the good one. A leaf may be on only one.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub sides: [Side<'a>; 2],
    pub nodes: [Option<usize>; 2],
    /// Its parents, if they are a pair too.
    pub parents: Option<[usize; 2]>,
    pub bars: Bars,
}

impl Pair<'_> {
    pub fn runs(&self) -> [u64; 2] {
        self.sums(RUNS).map(|runs| runs as u64)
    }

    /// The differences that are at least likely; and that it ran on only one side, however unsure that is.
    pub fn differences(&self) -> Vec<Difference> {
        let mut endings: Vec<Difference> = self.endings().collect();
        // What the other endings have gained or lost is the same news.
        let is_success = |it: &Difference| it.ending == Some(Ending::Success.name());
        let of_others = endings.iter().filter(|it| !is_success(it)).map(|it| it.grade).max();
        endings.retain(|it| !is_success(it) || Some(it.grade) > of_others);
        let rest =
            [self.undelivered(), self.duration(), self.rate(), self.runs_per_parent(), self.time_share()];
        self.overlong().into_iter().chain(endings).chain(rest.into_iter().flatten()).collect()
    }

    fn sums(&self, pick: Pick<'_>) -> [f64; 2] {
        [0, 1].map(|side| self.sides[side].sum(self.nodes[side], pick))
    }

    fn tallies<'p>(&self, amount: Pick<'_>, base: impl Fn(usize) -> Term<'p>) -> Option<[Tally; 2]> {
        let tallies = [0, 1].map(|side| self.sides[side].tally((self.nodes[side], Some(amount)), base(side)));
        tallies.iter().all(|tally| tally.total().base > 0.0).then_some(tallies)
    }

    /// `unit` is as for [`Scores::of`]. The difference has the two ratios as they are.
    fn weigh(&self, measure: Measure, tallies: &[Tally; 2], law: Law, unit: f64) -> Difference {
        let totals = tallies.each_ref().map(Tally::total);
        // With half a run added to each, never is a finite way off, and the farther the more runs the other side has.
        let pad = 0.5 * unit / totals[0].base.min(totals[1].base);
        let [shift, shift_of_rest] =
            [|ratio| ratio, |ratio: f64| (1.0 - ratio).max(0.0)].map(|part: fn(f64) -> f64| {
                log((part(totals[0].ratio()) + pad) / (part(totals[1].ratio()) + pad))
            });
        let shift = match law {
            Law::Mean => totals[0].ratio() - totals[1].ratio(),
            Law::Share if shift_of_rest.abs() > shift.abs() && measure == Measure::Ending => -shift_of_rest,
            Law::Share | Law::Count => shift,
        };
        let grade = self.bars.grade(measure, shift, || Scores::of(tallies, law, unit));
        Difference { measure, ending: None, value: totals[0].ratio(), good: totals[1].ratio(), shift, grade }
    }

    fn rate(&self) -> Option<Difference> {
        let found = self.weigh(Measure::Rate, &self.tallies(RUNS, |_| AGENT_SECONDS)?, Law::Count, 1.0);
        let found = Difference { value: found.value * 60.0, good: found.good * 60.0, ..found };
        (found.grade > Grade::Unsure || found.is_never()).then_some(found)
    }

    fn runs_per_parent(&self) -> Option<Difference> {
        let parents = self.parents?;
        let tallies = self.tallies(RUNS, |side| (Some(parents[side]), Some(RUNS)))?;
        let is_share = tallies.iter().all(|tally| tally.total().ratio() <= 1.0);
        let law = if is_share { Law::Share } else { Law::Count };
        Some(self.weigh(Measure::RunsPerParent, &tallies, law, 1.0)).filter(|it| it.grade > Grade::Unsure)
    }

    fn endings(&self) -> impl Iterator<Item = Difference> {
        let counts = [0, 1].map(|side| self.nodes[side].map(|node| self.sides[side].brain.counts(node)));
        let met: BTreeSet<Ending> =
            counts.into_iter().flatten().flatten().flat_map(|it| it.endings.keys().copied()).collect();
        met.into_iter().filter_map(|ending| {
            let tallies =
                self.tallies(&|it| it.endings.get(&ending), |side| (self.nodes[side], Some(ENDED)))?;
            let found = self.weigh(Measure::Ending, &tallies, Law::Share, 1.0);
            let is_large = (found.value - found.good).abs() >= self.bars.least_ending_share;
            (is_large && found.grade > Grade::Unsure)
                .then_some(Difference { ending: Some(ending.name()), ..found })
        })
    }

    fn undelivered(&self) -> Option<Difference> {
        let tallies = self.tallies(&|it| Some(&it.undelivered), |side| (self.nodes[side], Some(ENDED)))?;
        let found = self.weigh(Measure::Undelivered, &tallies, Law::Count, 1.0);
        let is_large = (found.value - found.good).abs() >= self.bars.least_ending_share;
        (is_large && found.grade > Grade::Unsure).then_some(found)
    }

    /// For each side: how many runs ended, and the mean and the sum of squared deviations of their logarithms.
    fn log_durations(&self) -> [[f64; 3]; 2] {
        let (sums, squares) =
            (self.sums(&|it| Some(&it.log_durations)), self.sums(&|it| Some(&it.squared_log_durations)));
        let ended = self.sums(ENDED);
        [0, 1].map(|side| {
            let mean = sums[side] / ended[side].max(1.0);
            [ended[side], mean, squares[side] - mean * sums[side]]
        })
    }

    fn duration(&self) -> Option<Difference> {
        let tallies = self.tallies(&|it| Some(&it.log_durations), |side| (self.nodes[side], Some(ENDED)))?;
        let [[ended, _, squares], [good_ended, _, good_squares]] = self.log_durations();
        let variance = (squares + good_squares) / (ended + good_ended - 2.0).max(1.0);
        let found = self.weigh(Measure::Duration, &tallies, Law::Mean, variance.max(LEAST_DURATION_VARIANCE));
        let [value, good] = [found.value, found.good].map(|mean| (exp(mean) - DURATION_OFFSET).max(0.0));
        (found.grade > Grade::Unsure).then_some(Difference { value, good, ..found })
    }

    fn time_share(&self) -> Option<Difference> {
        let tallies = self.tallies(&|it| Some(&it.seconds_active), |_| AGENT_SECONDS)?;
        let [ours, good] = tallies.each_ref().map(Tally::total);
        if (ours.ratio() - good.ratio()).abs() < LEAST_TIME_SHARE {
            return None;
        }
        // Time comes a run at a time, and runs are of many lengths.
        let unit = 2.0 * (ours.amount + good.amount) / self.sums(RUNS).iter().sum::<f64>().max(1.0);
        Some(self.weigh(Measure::TimeShare, &tallies, Law::Share, unit)).filter(|it| it.grade > Grade::Unsure)
    }

    /// A run that never ends has no duration, and is in no other measure until it has taken much of the log.
    pub fn overlong(&self) -> Option<Difference> {
        let [value, good] = [0, 1].map(|side| {
            self.sides[side].values((self.nodes[side], Some(&|it| Some(&it.longest)))).fold(0.0, f64::max)
        });
        let [_, [ended, mean, squares]] = self.log_durations();
        if ended == 0.0 || value < OVERLONG_SECONDS.max(OVERLONG_FACTOR * good) {
            return None;
        }
        let variance = (squares / (ended - 1.0).max(1.0)).max(LEAST_DURATION_VARIANCE);
        let score = student((log(value) - mean).powi(2) / variance, ended - 1.0);
        let (shift, grade) = (log(value / (good + DURATION_OFFSET)), self.bars.grade_overlong(score));
        Some(Difference { measure: Measure::Longest, ending: None, value, good, shift, grade })
    }
}
