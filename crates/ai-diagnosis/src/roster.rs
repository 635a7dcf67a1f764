use std::collections::BTreeMap;

use crate::{Activity, AgentRef, Event, Identity, Record};

/// Every living agent at one moment. A log holds one beside each keyframe, and records carry it forward.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roster {
    by_slot: BTreeMap<u32, RosterEntry>,
}

/// One agent of a [`Roster`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RosterEntry {
    /// Its id.
    pub agent: AgentRef,
    /// Its name, entity and brain.
    pub identity: Identity,
    /// Whether it has anything to do.
    pub activity: Activity,
    /// Whether a breakpoint holds it.
    pub held: bool,
    /// Whether the host has paused it.
    pub paused: bool,
    /// Its running actions: more than one under a `parallel`.
    pub running: Vec<RunningAction>,
    /// The nodes of its `until`s that are waiting. A log of format 1 has none.
    pub waiting: Vec<u32>,
}

/// An action that has started and not ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunningAction {
    /// The `do` node.
    pub node: u32,
    /// The action.
    pub action: u32,
}

impl RunningAction {
    #[doc(hidden)]
    #[inline]
    pub fn new(node: u32, action: u32) -> Self {
        Self { node, action }
    }
}

impl RosterEntry {
    /// Far more branches than any brain runs at once; it keeps a forged log from costing quadratic time.
    pub(crate) const MAX_RUNNING: usize = 4096;

    /// An agent that has not thought yet, which counts as busy.
    #[doc(hidden)]
    pub fn new(agent: AgentRef, identity: Identity) -> Self {
        let (running, waiting) = Default::default();
        Self { agent, identity, activity: Activity::Busy, held: false, paused: false, running, waiting }
    }

    fn apply(&mut self, event: &Event) {
        match *event {
            Event::BrainChanged { brain } => (self.identity.brain, self.waiting) = (brain, Vec::new()),
            Event::Waiting { node } if self.waiting.len() < Self::MAX_RUNNING => self.waiting.push(node),
            Event::WaitEnded { node, .. } if !self.waiting.is_empty() => {
                // A reload renumbers nodes.
                self.waiting.remove(self.waiting.iter().position(|own| *own == node).unwrap_or(0));
            }
            Event::Started { node, action } if self.running.len() < Self::MAX_RUNNING => {
                self.running.push(RunningAction { node, action });
            }
            Event::Finished { node, action, .. } | Event::Stopped { node, action, .. } => {
                if let Some(place) = RunningAction::find(self.running.iter().copied(), node, action) {
                    self.running.remove(place);
                }
            }
            Event::Held { .. } | Event::Resumed => self.held = *event != Event::Resumed,
            Event::Paused | Event::Unpaused => self.paused = *event == Event::Paused,
            Event::Activity(activity) => self.activity = activity,
            _ => {}
        }
    }
}

impl RunningAction {
    /// Which of `running` an ending refers to. A reload renumbers nodes, so the action alone may have to do.
    pub(crate) fn find(
        mut running: impl Iterator<Item = Self> + Clone,
        node: u32,
        action: u32,
    ) -> Option<usize> {
        let exact = running.clone().position(|run| run == Self { node, action });
        exact.or_else(|| running.position(|run| run.action == action))
    }
}

impl FromIterator<RosterEntry> for Roster {
    fn from_iter<Entries: IntoIterator<Item = RosterEntry>>(entries: Entries) -> Self {
        Self { by_slot: entries.into_iter().map(|entry| (entry.agent.slot, entry)).collect() }
    }
}

impl Roster {
    /// Adds an agent, in place of any other in its slot.
    #[doc(hidden)]
    pub fn insert(&mut self, entry: RosterEntry) {
        self.by_slot.insert(entry.agent.slot, entry);
    }

    /// The agent's entry, if it is alive.
    pub fn get(&self, agent: AgentRef) -> Option<&RosterEntry> {
        self.by_slot.get(&agent.slot).filter(|entry| entry.agent == agent)
    }

    /// The agents, in order of slot.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &RosterEntry> {
        self.by_slot.values()
    }

    /// How many agents are alive.
    pub fn len(&self) -> usize {
        self.by_slot.len()
    }

    /// Whether no agent is alive.
    pub fn is_empty(&self) -> bool {
        self.by_slot.is_empty()
    }

    /// Carries the roster past one more record.
    pub fn apply(&mut self, record: &Record) {
        match &record.event {
            Event::Spawned(identity) => self.insert(RosterEntry::new(record.agent, (**identity).clone())),
            Event::Despawned => drop(self.by_slot.remove(&record.agent.slot)),
            Event::Entered { .. } => {}
            event => {
                if let Some(entry) = self.by_slot.get_mut(&record.agent.slot) {
                    entry.apply(event);
                }
            }
        }
    }
}
