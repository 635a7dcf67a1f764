//! Idle: time with nothing running. An excuse stops the count, and only running something resets it.

use super::finding::{Episode, Symptom};
use super::settings::Thresholds;
use crate::{Moment, Span};

#[derive(Default)]
pub(super) struct Idleness {
    /// When the count last began to run, if it is running.
    counting_since: Option<Moment>,
    /// What has been counted before that.
    counted: Option<Span>,
    micros: u64,
}

impl Idleness {
    pub fn is_counting(&self) -> bool {
        self.counting_since.is_some()
    }

    #[inline]
    pub fn is_clear(&self) -> bool {
        self.counting_since.is_none() && self.counted.is_none()
    }

    pub fn set_counting(&mut self, counting: bool, now: Moment) {
        (self.counted, self.micros) = self.total(now);
        self.counting_since = counting.then_some(now);
    }

    /// The spell so far, if it is long enough.
    pub fn episode(&self, now: Moment, limits: &Thresholds) -> Option<Episode> {
        let (span, micros) = self.total(now);
        let Span { first, last } = span.filter(|_| micros >= limits.idle_micros)?;
        Some(Episode { count: micros / 1_000_000, last, ..Episode::new(Symptom::Idle, first) })
    }

    fn total(&self, now: Moment) -> (Option<Span>, u64) {
        let Some(since) = self.counting_since else { return (self.counted, self.micros) };
        let first = self.counted.map_or(since, |span| span.first);
        (Some(Span { first, last: now }), self.micros + (now.micros - since.micros))
    }
}
