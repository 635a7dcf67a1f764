//! Hung: an action or an `until` that has lasted far longer than any run of its node that ended by itself.

use super::finding::{Detail, Episode, Symptom};
use super::settings::Thresholds;
use crate::{Moment, Names, RosterEntry};

/// What is usual at each node of each brain, over all agents.
#[derive(Default)]
pub(super) struct Norms(Vec<Vec<Norm>>);

/// Of the runs that ended by themselves.
#[derive(Clone, Copy, Default)]
struct Norm {
    runs: u64,
    longest: u64,
}

impl Norms {
    pub fn for_nodes_of(names: &Names) -> Self {
        Self(names.brains.iter().map(|brain| vec![Norm::default(); brain.nodes.len()]).collect())
    }
}

/// One agent's actions and `until`s that have not ended. Every start and end touches it, so it is kept small.
#[derive(Default)]
pub(super) struct Runs {
    latest: Option<Run>,
    rest: Option<Box<Rest>>,
}

/// What most agents never need.
#[derive(Default)]
struct Rest {
    others: Vec<Run>,
    /// Since when it has been held or paused.
    frozen_since: Option<u64>,
    /// Those that were hung when they were last stopped. They count only if the agent leaves in that tick.
    just_stopped: Vec<Episode>,
}

#[derive(Clone, Copy)]
struct Run {
    node: u32,
    action: Option<u32>,
    first: Moment,
    /// That time, put off by as long as the agent has since been frozen.
    counted_from: u64,
    /// Whether its start was seen. If not, it is older than it looks.
    is_whole: bool,
}

/// How a run ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Close {
    ByItself,
    Stopped,
}

impl Runs {
    #[inline(always)]
    pub fn start(&mut self, node: u32, action: Option<u32>, now: Moment) {
        self.add(Run { node, action, first: now, counted_from: self.clock(now), is_whole: true });
    }

    #[inline(always)]
    fn add(&mut self, run: Run) {
        if self.latest.is_some() {
            self.set_latest_aside();
        }
        self.latest = Some(run);
    }

    #[inline(never)]
    fn set_latest_aside(&mut self) {
        let others = &mut self.rest.get_or_insert_default().others;
        others.extend(self.latest.filter(|_| others.len() < RosterEntry::MAX_RUNNING));
    }

    #[inline(never)]
    fn take_another(&mut self, node: u32) -> Option<Run> {
        let others = &mut self.rest.as_mut()?.others;
        others.iter().position(|run| run.node == node).map(|place| others.swap_remove(place))
    }

    fn open(&self) -> impl Iterator<Item = &Run> {
        self.latest.iter().chain(self.rest.iter().flat_map(|rest| &rest.others))
    }

    #[inline(always)]
    pub fn end(
        &mut self,
        (brain, node): (u32, u32),
        close: Close,
        now: Moment,
        norms: &mut Norms,
        limits: &Thresholds,
    ) {
        let Some(run) = self.latest.take_if(|run| run.node == node).or_else(|| self.take_another(node))
        else {
            return;
        };
        let lasted = self.clock(now).saturating_sub(run.counted_from);
        if close == Close::Stopped {
            if lasted >= limits.hung_micros {
                self.note_long_stop(run, brain, now, norms, limits);
            }
        } else if let Some(norm) = norms.0.get_mut(brain as usize).and_then(|it| it.get_mut(node as usize)) {
            *norm = Norm { runs: norm.runs + u64::from(run.is_whole), longest: norm.longest.max(lasted) };
        }
    }

    #[cold]
    fn note_long_stop(&mut self, run: Run, brain: u32, now: Moment, norms: &Norms, limits: &Thresholds) {
        let Some(episode) = self.episode(&run, brain, now, norms, limits) else { return };
        let stopped = &mut self.rest.get_or_insert_default().just_stopped;
        stopped.retain(|episode| episode.last == now);
        stopped.extend((stopped.len() < RosterEntry::MAX_RUNNING).then_some(episode));
    }

    /// Takes in what a roster says is running, of which the starts may not have been seen.
    pub fn adopt(&mut self, entry: &RosterEntry, now: Moment) {
        let acting = entry.running.iter().map(|run| (run.node, Some(run.action)));
        let all = acting.chain(entry.waiting.iter().map(|node| (*node, None)));
        let (known, counted_from): (Vec<Run>, _) = (self.open().copied().collect(), self.clock(now));
        self.latest = None;
        self.rest.iter_mut().for_each(|rest| rest.others.clear());
        for (node, action) in all {
            let run = known.iter().find(|run| (run.node, run.action) == (node, action));
            self.add(run.copied().unwrap_or(Run { node, action, first: now, counted_from, is_whole: false }));
        }
    }

    pub fn set_frozen(&mut self, is_frozen: bool, now: Moment) {
        if is_frozen {
            self.rest.get_or_insert_default().frozen_since.get_or_insert(now.micros);
        } else if let Some(rest) = &mut self.rest
            && let Some(since) = rest.frozen_since.take()
        {
            self.latest
                .iter_mut()
                .chain(&mut rest.others)
                .for_each(|run| run.counted_from += now.micros - since);
        }
    }

    /// Those that are hung now.
    pub fn episodes(
        &self,
        brain: u32,
        now: Moment,
        norms: &Norms,
        limits: &Thresholds,
    ) -> impl Iterator<Item = Episode> {
        self.open().filter_map(move |run| self.episode(run, brain, now, norms, limits))
    }

    /// Those that were hung until the agent left, as it now does. Being despawned is no end of their own.
    pub fn leave(&mut self, brain: u32, now: Moment, norms: &Norms, limits: &Thresholds) -> Vec<Episode> {
        let mut hung = self.rest.as_mut().map_or(Vec::new(), |rest| std::mem::take(&mut rest.just_stopped));
        hung.retain(|episode| episode.last == now);
        hung.extend(self.episodes(brain, now, norms, limits));
        hung
    }

    pub fn forget(&mut self) {
        self.latest = None;
        if let Some(rest) = &mut self.rest {
            rest.others.clear();
            rest.just_stopped.clear();
        }
    }

    fn episode(
        &self,
        run: &Run,
        brain: u32,
        now: Moment,
        norms: &Norms,
        limits: &Thresholds,
    ) -> Option<Episode> {
        let Norm { runs, longest } = *norms.0.get(brain as usize)?.get(run.node as usize)?;
        let lasted = self.clock(now).saturating_sub(run.counted_from);
        let is_far_longer = lasted as f64 >= longest as f64 * limits.hung_factor;
        (runs >= limits.hung_runs && lasted >= limits.hung_micros && is_far_longer).then(|| {
            let mut episode = Episode::new(Symptom::Hung, run.first);
            episode.involve(run.node, run.action);
            Episode { count: lasted / 1_000_000, last: now, detail: Detail::LongestRun(longest), ..episode }
        })
    }

    #[inline(always)]
    fn clock(&self, now: Moment) -> u64 {
        self.rest.as_ref().and_then(|rest| rest.frozen_since).unwrap_or(now.micros)
    }
}
