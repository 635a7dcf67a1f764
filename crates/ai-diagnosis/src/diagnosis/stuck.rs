//! Stuck failing: one attempt fails again and again, with nothing else tried.

use super::finding::{Episode, Symptom};
use super::settings::Thresholds;
use crate::Moment;

/// A row of failures of one attempt.
pub(super) struct Streak {
    pub attempt: u32,
    episode: Episode,
    /// Idle spells between its failures. They are findings only if the row ends short of the threshold.
    idle: Vec<Episode>,
}

impl Streak {
    pub fn new(attempt: u32, node: u32, action: u32, now: Moment) -> Self {
        let mut episode = Episode::new(Symptom::StuckFailing, now);
        episode.involve(node, Some(action));
        Self { attempt, episode, idle: Vec::new() }
    }

    pub fn count_failure(&mut self, now: Moment) {
        self.episode.count += 1;
        self.episode.last = now;
    }

    /// Keeps back one spell for each failure. Any more are not the pauses between retries, and stand.
    pub fn hold_back(&mut self, spell: Option<Episode>, ended: &mut Vec<Episode>) {
        if (self.idle.len() as u64) < self.episode.count { &mut self.idle } else { ended }.extend(spell);
    }

    pub fn is_stuck(&self, limits: &Thresholds) -> bool {
        self.episode.count >= limits.failures
    }

    /// What it amounts to if it ends here.
    pub fn episodes(&self, limits: &Thresholds) -> &[Episode] {
        if self.is_stuck(limits) { std::slice::from_ref(&self.episode) } else { &self.idle }
    }
}
