//! What a workload's figures should be. Speed is only ever a ratio within one run.

use std::fmt;

use super::Results;
use super::report::rounded;

pub struct Target {
    runner: &'static str,
    measure: Measure,
    limit: f64,
    is_required: bool,
}

enum Measure {
    SpeedOver(&'static str),
    TimeOver(&'static str),
    Figure(&'static str),
}

impl Target {
    /// `runner` is at least that many times as fast as `other`.
    pub fn faster(runner: &'static str, times: f64, other: &'static str) -> Self {
        Self { runner, measure: Measure::SpeedOver(other), limit: times, is_required: false }
    }

    /// `runner` takes at most that many times as long as `other`.
    pub fn within(runner: &'static str, times: f64, other: &'static str) -> Self {
        Self { runner, measure: Measure::TimeOver(other), limit: times, is_required: false }
    }

    pub fn at_most(runner: &'static str, limit: f64, figure: &'static str) -> Self {
        Self { runner, measure: Measure::Figure(figure), limit, is_required: false }
    }

    /// Makes a miss fail the run: for a baseline, which is of no use unless it is good.
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// `None` if a runner that it needs did not run.
    pub(super) fn judge(&self, results: &Results) -> Option<Verdict> {
        let Self { runner, limit, is_required, .. } = *self;
        let sample_of = |wanted| results.iter().find(|(name, _)| *name == wanted).map(|(_, sample)| sample);
        let own = sample_of(runner)?;
        let (is_met, text) = match self.measure {
            Measure::SpeedOver(other) => {
                let ratio = sample_of(other)?.ns / own.ns;
                (ratio >= limit, format!("is {} times as fast as {other} (at least {limit})", rounded(ratio)))
            }
            Measure::TimeOver(other) => {
                let ratio = own.ns / sample_of(other)?.ns;
                (
                    ratio <= limit,
                    format!("takes {} times as long as {other} (at most {limit})", rounded(ratio)),
                )
            }
            Measure::Figure(figure) => {
                let value =
                    own.figures.iter().find(|(name, _)| *name == figure).map_or(f64::NAN, |found| found.1);
                (value <= limit, format!("has {figure} {} (at most {limit})", rounded(value)))
            }
        };
        Some(Verdict { is_met, is_required, text: format!("{runner} {text}") })
    }
}

pub(super) struct Verdict {
    pub is_met: bool,
    pub is_required: bool,
    text: String,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
