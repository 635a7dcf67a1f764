use std::fmt;

use smallvec::SmallVec;

use crate::{AgentRef, Moment};

/// A shape in the records that a healthy agent does not make. It says nothing of the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Symptom {
    /// It keeps going back to actions that it did not finish.
    Flapping,
    /// One action fails again and again, and nothing else is tried.
    StuckFailing,
    /// It runs nothing.
    Idle,
    /// It enters many nodes on every tick.
    Thrashing,
}

impl Symptom {
    /// Its name in JSON and in messages.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Flapping => "flapping",
            Self::StuckFailing => "stuck_failing",
            Self::Idle => "idle",
            Self::Thrashing => "thrashing",
        }
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// One episode of one symptom in one agent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What was seen.
    pub symptom: Symptom,
    /// In whom.
    pub agent: AgentRef,
    /// The agent's name, or else its id.
    pub name: String,
    /// The host's id for the agent, unless damage hid it.
    pub entity: Option<u64>,
    /// The name of the agent's brain; empty if damage hid it.
    pub brain: String,
    /// What was counted: returns, failures, whole seconds idle, or nodes entered.
    pub count: u64,
    /// The first thing counted.
    pub first: Moment,
    /// The last thing counted.
    pub last: Moment,
    /// The actions involved, at most eight, in the order met.
    pub actions: Vec<String>,
    /// Whether more of the same would still have joined this episode.
    pub ongoing: bool,
}

impl Finding {
    /// What was counted, in words: "9 returns to eat, rest in 4.2 s".
    pub fn summary(&self) -> String {
        let (count, actions) = (self.count, self.actions.join(", "));
        let seconds = self.last.seconds() - self.first.seconds();
        match self.symptom {
            Symptom::Flapping => format!("{count} returns to {actions} in {seconds:.1} s"),
            Symptom::StuckFailing => format!("{actions} failed {count} times in a row in {seconds:.1} s"),
            Symptom::Idle => format!("nothing ran for {count} s"),
            Symptom::Thrashing => {
                let ticks = self.last.tick.saturating_sub(self.first.tick).saturating_add(1);
                let around = if actions.is_empty() { actions } else { format!(", starting {actions}") };
                format!("{count} nodes entered in {ticks} ticks{around}")
            }
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { symptom, name, first, last, .. } = self;
        let summary = self.summary();
        write!(
            formatter,
            "{symptom}: {name}: {summary}, ticks {} to {} ({first} to {last})",
            first.tick, last.tick
        )
    }
}

/// A finding before it has names.
#[derive(Clone)]
pub(super) struct Episode {
    pub symptom: Symptom,
    pub count: u64,
    pub first: Moment,
    pub last: Moment,
    pub actions: SmallVec<[u32; Self::MAX_ACTIONS]>,
}

impl Episode {
    const MAX_ACTIONS: usize = 8;

    pub fn new(symptom: Symptom, first: Moment) -> Self {
        Self { symptom, count: 0, first, last: first, actions: SmallVec::new() }
    }

    #[inline]
    pub fn involve(&mut self, action: u32) {
        if self.actions.len() < Self::MAX_ACTIONS && !self.actions.contains(&action) {
            self.actions.push(action);
        }
    }
}
