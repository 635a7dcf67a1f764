//! Flapping: returns to action nodes whose last run came to nothing.

use std::collections::VecDeque;

use super::finding::{Episode, Symptom};
use super::settings::Thresholds;
use crate::Moment;

/// More action nodes than a real brain leaves unfinished. Past it, a forged log's are not tracked.
const MAX_NODES: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Run {
    /// It succeeded, or was a side branch whose main one ended.
    Clean,
    Running,
    Aborted,
    Failed,
}

/// A node's last run, and when it started or, if it is over, ended.
#[derive(Clone, Copy)]
struct LastRun {
    node: u32,
    run: Run,
    order: u64,
}

/// Decides which starts are returns. An `order` counts this agent's starts and ends, since many share a tick.
#[derive(Default)]
pub(super) struct History {
    /// Sorted by node.
    nodes: Vec<LastRun>,
    order: u64,
    last_start: u64,
    last_success: u64,
    /// The latest start among the runs that were aborted.
    last_aborted_start: u64,
}

impl History {
    /// Notes a start, and says whether it is a return.
    #[inline]
    pub fn start(&mut self, node: u32) -> bool {
        let LastRun { run, order: ended, .. } = self.replace(node, Run::Running);
        let retried_at_once = run == Run::Failed && self.last_start < ended;
        self.last_start = self.order;
        matches!(run, Run::Aborted | Run::Failed)
            && !retried_at_once
            && (self.last_success < ended || self.last_aborted_start > ended)
    }

    #[inline]
    pub fn finish(&mut self, node: u32, success: bool) {
        self.replace(node, if success { Run::Clean } else { Run::Failed });
        if success {
            self.last_success = self.order;
        }
    }

    #[inline]
    pub fn stop(&mut self, node: u32, aborted: bool) {
        let before = self.replace(node, if aborted { Run::Aborted } else { Run::Clean });
        if aborted && before.run == Run::Running {
            self.last_aborted_start = self.last_aborted_start.max(before.order);
        }
    }

    #[inline]
    fn replace(&mut self, node: u32, run: Run) -> LastRun {
        self.order += 1;
        let latest = LastRun { node, run, order: self.order };
        match self.nodes.binary_search_by_key(&node, |known| known.node) {
            Ok(place) => return std::mem::replace(&mut self.nodes[place], latest),
            Err(place) if self.nodes.len() < MAX_NODES => self.nodes.insert(place, latest),
            Err(_) => {}
        }
        LastRun { node, run: Run::Clean, order: 0 }
    }
}

/// Gathers returns into episodes.
#[derive(Default)]
pub(super) struct Flapping {
    /// The latest returns and their actions: as many as the threshold.
    recent: VecDeque<(Moment, u32)>,
    /// How many of those no episode has counted.
    uncounted: usize,
    pub episode: Option<Episode>,
}

impl Flapping {
    pub fn count_return(&mut self, action: u32, now: Moment, limits: &Thresholds, ended: &mut Vec<Episode>) {
        if self.recent.len() == limits.returns {
            self.recent.pop_front();
        }
        self.recent.push_back((now, action));
        self.uncounted = (self.uncounted + 1).min(limits.returns);
        let (oldest, _) = self.recent[0];
        if self.recent.len() < limits.returns || now.micros - oldest.micros > limits.flapping_micros {
            return;
        }
        ended.extend(self.episode.take_if(|episode| !Self::reaches(episode, now, limits)));
        let episode = self.episode.get_or_insert_with(|| Episode::new(Symptom::Flapping, oldest));
        for &(_, action) in self.recent.range(limits.returns - self.uncounted..) {
            episode.count += 1;
            episode.involve(action);
        }
        episode.last = now;
        self.uncounted = 0;
    }

    /// Whether a window that ends now overlaps the episode.
    pub fn reaches(episode: &Episode, now: Moment, limits: &Thresholds) -> bool {
        now.micros - episode.last.micros <= limits.flapping_micros
    }
}
