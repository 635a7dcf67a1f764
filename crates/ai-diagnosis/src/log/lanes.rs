//! Agents' actions over a stretch of ticks, as a timeline draws them.

use std::io::{Read, Seek};
use std::ops::{ControlFlow, RangeInclusive};

use super::{IndexedLog, LogError};
use crate::{AgentRef, Event, Record, RosterEntry, RunningAction, StopReason};

/// What one agent did over some ticks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lane {
    /// Whose it is.
    pub agent: AgentRef,
    /// The runs that touch those ticks, in the order started. Those of parallel branches overlap.
    pub runs: Vec<ActionRun>,
    /// Its markers, plans, holds and other rare records in those ticks.
    pub notes: Vec<Record>,
    /// Indices of the runs that have not ended.
    open: Vec<usize>,
}

/// One run of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionRun {
    /// The `do` node.
    pub node: u32,
    /// The action.
    pub action: u32,
    /// The tick of its start, or `None` if that was before the keyframe that reading began at.
    pub start: Option<u64>,
    /// The tick and manner of its end, or `None` if it outlasts the ticks asked for.
    pub end: Option<(u64, Ending)>,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The host reported success.
    Succeeded,
    /// The host reported failure.
    Failed,
    /// The agent stopped it.
    Stopped(StopReason),
}

impl Lane {
    fn start(&mut self, RunningAction { node, action }: RunningAction, start: Option<u64>) {
        if self.open.len() < RosterEntry::MAX_RUNNING {
            self.open.push(self.runs.len());
            self.runs.push(ActionRun { node, action, start, end: None });
        }
    }

    fn end(&mut self, node: u32, action: u32, tick: u64, ending: Ending) {
        let open = self.open.iter().map(|&run| &self.runs[run]);
        let open = open.map(|run| RunningAction { node: run.node, action: run.action });
        if let Some(place) = RunningAction::find(open, node, action) {
            self.runs[self.open.remove(place)].end = Some((tick, ending));
        }
    }

    fn apply(&mut self, record: Record) {
        let tick = record.at.tick;
        match record.event {
            Event::Started { node, action } => self.start(RunningAction { node, action }, Some(tick)),
            Event::Finished { node, action, success } => {
                self.end(node, action, tick, if success { Ending::Succeeded } else { Ending::Failed });
            }
            Event::Stopped { node, action, reason } => self.end(node, action, tick, Ending::Stopped(reason)),
            Event::Entered { .. } | Event::Chose { .. } | Event::ChosePoint { .. } => {}
            _ => self.notes.push(record),
        }
    }

    fn keep_from(&mut self, tick: u64) {
        self.runs.retain(|run| run.end.is_none_or(|(end, _)| end >= tick));
        self.notes.retain(|note| note.at.tick >= tick);
        self.open = Vec::new();
    }
}

impl<R: Read + Seek> IndexedLog<R> {
    /// One lane for each of `agents`, in order of id. It reads from the keyframe before `ticks` to their end.
    #[doc(hidden)]
    pub fn lanes(&mut self, agents: &[AgentRef], ticks: RangeInclusive<u64>) -> Result<Vec<Lane>, LogError> {
        let mut agents = agents.to_vec();
        agents.sort_unstable();
        agents.dedup();
        let (roster, next) = self.roster_before(*ticks.start())?;
        let mut lanes = Vec::with_capacity(agents.len());
        // Nearly every record is someone else's, and this turns most away without a search.
        let mut wanted = [false; 1 << 14];
        for &agent in &agents {
            let mut lane = Lane { agent, runs: Vec::new(), notes: Vec::new(), open: Vec::new() };
            roster.get(agent).iter().flat_map(|entry| &entry.running).for_each(|&run| lane.start(run, None));
            lanes.push(lane);
            wanted[agent.slot as usize % wanted.len()] = true;
        }
        self.visit_from(next, *ticks.end(), |record| {
            if wanted[record.agent.slot as usize % wanted.len()]
                && let Ok(lane) = agents.binary_search(&record.agent)
            {
                lanes[lane].apply(record);
            }
            ControlFlow::Continue(())
        })?;
        lanes.iter_mut().for_each(|lane| lane.keep_from(*ticks.start()));
        Ok(lanes)
    }
}
