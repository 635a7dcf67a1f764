//! The opt-in record of a world's inputs and events, from which a debugger builds a log.

use super::Input;
use crate::executor::{DEBUG, Event};
use crate::value::AgentId;

/// One line of a world's journal. An event follows the input that caused it.
#[derive(Clone, Debug, PartialEq)]
pub enum JournalEntry {
    /// A call that changed the world. One that was refused, or changed nothing, is left out.
    Input(Input),
    /// Something that happened to an agent.
    Event(AgentId, Event),
}

#[derive(Debug, Default)]
pub(super) struct Journal {
    is_on: bool,
    entries: Vec<JournalEntry>,
}

impl Journal {
    #[inline(always)]
    pub(super) fn is_on(&self) -> bool {
        DEBUG && self.is_on
    }

    #[inline(always)]
    pub(super) fn input(&mut self, input: impl FnOnce() -> Input) {
        if self.is_on() {
            self.entries.push(JournalEntry::Input(input()));
        }
    }

    pub(super) fn event(&mut self, agent: AgentId, event: Event) {
        if self.is_on() {
            self.entries.push(JournalEntry::Event(agent, event));
        }
    }

    pub(super) fn events(&mut self, events: &mut Vec<(AgentId, Event)>) {
        if self.is_on() {
            self.entries.extend(events.drain(..).map(|(agent, event)| JournalEntry::Event(agent, event)));
        }
    }
}

#[cfg(feature = "debug")]
impl super::World {
    /// Turns the journal on or off. While it is on it grows until it is drained. Turning it off empties it.
    pub fn set_journaling(&mut self, is_on: bool) {
        self.journal.is_on = is_on;
        if !is_on {
            self.journal.entries = Vec::new();
        }
    }

    /// Whether the journal is on.
    pub fn is_journaling(&self) -> bool {
        self.journal.is_on
    }

    /// Moves the journal's entries into `entries`, in place of what it held.
    pub fn take_journal(&mut self, entries: &mut Vec<JournalEntry>) {
        entries.clear();
        std::mem::swap(entries, &mut self.journal.entries);
    }
}
