//! For how long an agent has been in each node of its active path. No world keeps that, so it comes from the past.

use std::collections::BTreeMap;

use ai_core::{AgentId, World};
use ai_diagnosis::{AgentRef, Event, Moment, Record};

use super::{AgentSnapshot, DebugRow, RowKind, rounded};

/// When a node was entered, in microseconds of the log.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub micros: u64,
    /// False if that is only the latest that it can have been.
    pub is_exact: bool,
}

/// By node.
pub(crate) type Entries = BTreeMap<u32, Entry>;

/// Goes back through the records to the starts of some actions and `until`s that one agent is in.
pub(crate) struct StartSearch {
    agent: AgentRef,
    wanted: Vec<u32>,
    found: Vec<(u32, Moment, bool)>,
    /// The time of the earliest record so far.
    reached: Option<u64>,
}

impl StartSearch {
    pub fn new(agent: AgentRef, wanted: Vec<u32>) -> Self {
        Self { agent, wanted, found: Vec::new(), reached: None }
    }

    /// Takes the record before the last one. Returns whether an earlier one could still matter.
    pub fn take(&mut self, record: &Record) -> bool {
        if self.wanted.is_empty() && self.found.iter().all(|(_, at, _)| at.tick > record.at.tick) {
            return false;
        }
        self.reached = Some(record.at.micros);
        match record.event {
            _ if record.agent != self.agent => {}
            Event::Started { node, .. } | Event::Waiting { node } if self.wanted.contains(&node) => {
                self.wanted.retain(|it| *it != node);
                self.found.push((node, record.at, true));
            }
            // The records are behind the world.
            Event::Finished { node, .. } | Event::Stopped { node, .. } | Event::WaitEnded { node, .. } => {
                self.wanted.retain(|it| *it != node);
            }
            // A restore, or the end of an override, is recorded with a start for what was under way.
            Event::Spawned(_) | Event::BrainChanged { .. } => {
                let at_once = self.found.iter_mut().filter(|(_, at, _)| at.tick == record.at.tick);
                at_once.for_each(|(.., is_exact)| *is_exact = false);
                return false;
            }
            _ => {}
        }
        true
    }

    pub fn entries(self) -> Entries {
        let found =
            self.found.into_iter().map(|(node, at, is_exact)| (node, Entry { micros: at.micros, is_exact }));
        let earlier = self.reached.map(|micros| Entry { micros, is_exact: false });
        found.chain(self.wanted.into_iter().filter_map(|node| Some((node, earlier?)))).collect()
    }
}

impl AgentSnapshot {
    /// Gives each node of the path its age at `now`. One with no exact entry is at least as old as those inside it.
    pub(crate) fn add_ages(&mut self, mut entries: Entries, now: u64) {
        for row in self.rows.iter_mut().rev().filter(|row| row.kind == RowKind::Node) {
            let Some(&entry) = row.node.and_then(|node| entries.get(&node)) else { continue };
            if let Some(parent) = row.parent {
                let outer = entries.entry(parent).or_insert(Entry { is_exact: false, ..entry });
                outer.micros = if outer.is_exact { outer.micros } else { outer.micros.min(entry.micros) };
            }
            row.set_age(now.saturating_sub(entry.micros) as f64 / 1e6, entry.is_exact);
        }
    }
}

impl DebugRow {
    fn set_age(&mut self, seconds: f64, is_exact: bool) {
        if !is_exact && seconds == 0.0 {
            return;
        }
        let text = format!("for {}{} s", if is_exact { "" } else { "at least " }, rounded(seconds));
        self.detail = if self.detail.is_empty() { text } else { format!("{text}; {}", self.detail) };
        *(if is_exact { &mut self.age } else { &mut self.least_age }) = Some(seconds as f32);
    }
}

/// The nodes of the agent's path whose starts are recorded: its running actions, and with `untils` those that wait.
pub(crate) fn recorded_nodes(world: &World, agent: AgentId, untils: bool) -> Vec<u32> {
    let actions = world.running_actions(agent).unwrap_or_default().into_iter().map(|running| running.node);
    let waiting = world.unmet_untils(agent).ok().filter(|_| untils).into_iter().flatten();
    actions.chain(waiting).map(|node| node.index() as u32).collect()
}
