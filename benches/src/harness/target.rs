//! What a workload's figures should be. Speed is only ever a ratio within one run.

use std::fmt;

use super::report::rounded;
use super::{Results, Sample};

pub struct Target {
    runner: &'static str,
    measure: Measure,
    /// What is judged, if not the time.
    figure: Option<&'static str>,
    limit: f64,
    is_required: bool,
}

#[derive(Clone, Copy)]
enum Measure {
    SpeedOver(&'static str),
    TimeOver(&'static str),
    Itself,
}

impl Target {
    fn new(runner: &'static str, measure: Measure, limit: f64) -> Self {
        Self { runner, measure, figure: None, limit, is_required: false }
    }

    /// `runner` is at least that many times as fast as `other`.
    pub fn faster(runner: &'static str, times: f64, other: &'static str) -> Self {
        Self::new(runner, Measure::SpeedOver(other), times)
    }

    /// `runner` takes at most that many times as long as `other`.
    pub fn within(runner: &'static str, times: f64, other: &'static str) -> Self {
        Self::new(runner, Measure::TimeOver(other), times)
    }

    pub fn at_most(runner: &'static str, limit: f64, figure: &'static str) -> Self {
        Self::new(runner, Measure::Itself, limit).by(figure)
    }

    /// Compares that figure of the two runners, and not their times.
    pub fn by(self, figure: &'static str) -> Self {
        Self { figure: Some(figure), ..self }
    }

    /// Makes a miss fail the run: for a baseline, which is of no use unless it is good.
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// `None` if a runner that it needs was not asked for. Those `left_out` were, but had no release library.
    pub(super) fn judge(&self, results: &Results, left_out: &[&str]) -> Option<Verdict> {
        let Self { runner, measure, figure, limit, is_required } = *self;
        let value = |sample: &Sample| figure.map_or(sample.ns, |figure| sample.figure(figure));
        let value_of = |wanted| results.iter().find(|(name, _)| *name == wanted).map(|found| value(&found.1));
        let (own, what) = (value_of(runner)?, figure.unwrap_or("time"));
        let (is_met, text) = match measure {
            Measure::SpeedOver(other) | Measure::TimeOver(other) if left_out.contains(&other) => {
                (None, format!("against {other} in {what}, which needs --release-library"))
            }
            Measure::SpeedOver(other) => {
                let ratio = value_of(other)? / own;
                let text = match figure {
                    Some(figure) => format!("has {} times less {figure} than {other}", rounded(ratio)),
                    None => format!("is {} times as fast as {other}", rounded(ratio)),
                };
                (Some(ratio >= limit), format!("{text} (at least {limit})"))
            }
            Measure::TimeOver(other) => {
                let ratio = own / value_of(other)?;
                let text = format!("has {} times the {what} of {other} (at most {limit})", rounded(ratio));
                (Some(ratio <= limit), text)
            }
            Measure::Itself => (Some(own <= limit), format!("has {what} {} (at most {limit})", rounded(own))),
        };
        Some(Verdict { is_met, is_required, text: format!("{runner} {text}") })
    }
}

pub(super) struct Verdict {
    /// `None` if it was not measured.
    pub is_met: Option<bool>,
    pub is_required: bool,
    text: String,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
