//! How much a journal holds for a reader that has stopped taking it.

use std::sync::Weak;

use super::{Input, Journal, Journaling};

/// A recording's journal ends at this size.
const MOST_BYTES: usize = 64 << 20;
/// A journal that is larger than this holds more than a few frames.
const USUAL_BYTES: usize = 256 << 10;
/// Both of those sizes grow by this much for each agent.
const BYTES_PER_AGENT: usize = 2 << 10;
/// A casual reader that has let this many steps pass, and more than the usual bytes, is taken to have left.
const CASUAL_STEPS: usize = 16;
/// A compiled library takes several times the memory of its text.
const LIBRARY_RATIO: usize = 16;

/// Whoever takes the journal.
#[derive(Debug)]
pub(super) struct JournalReader {
    presence: Weak<()>,
    /// A casual reader may stop taking the journal without notice, and has no use for a part of one.
    is_casual: bool,
    /// How many agent slots the world has.
    pub slots: usize,
}

/// What a journal's inputs add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Load {
    steps: usize,
    /// The size of what the inputs point to.
    boxed_bytes: usize,
}

/// About what an edit of one candidate, or a claim, points to.
const SMALL_BOX: usize = 128;

impl Load {
    #[inline(always)]
    fn of(input: &Input) -> Option<Self> {
        let boxed_bytes = match input {
            Input::Step { .. } => return Some(Self { steps: 1, boxed_bytes: 0 }),
            Input::Settle => 0,
            Input::SetList { candidates, .. } => size_of_val(&**candidates),
            Input::SetListWithFields { list, .. } => {
                size_of_val(&*list.candidates) + size_of_val(&*list.fields)
            }
            Input::EditCandidate { .. } | Input::Claim(_) | Input::Seize(_) | Input::Release(_) => SMALL_BOX,
            Input::SetEntityName { name, .. } => name.len(),
            Input::SetLevelLines(part) => size_of_val(&*part.1),
            Input::SetFocus { points } => size_of_val(&**points),
            Input::GivePlan { goal_and_steps, .. } => size_of_val(&**goal_and_steps),
            Input::Restore { save: bytes } | Input::PackedWrites { bytes, .. } => bytes.len(),
            Input::Reload { library } => {
                library.sources().iter().map(|source| source.text().len() * LIBRARY_RATIO).sum()
            }
            _ => return None,
        };
        Some(Self { steps: 0, boxed_bytes })
    }
}

impl Journal {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.inputs) + size_of_val(&*self.events) + self.load.boxed_bytes
    }
}

impl JournalReader {
    fn with_agents(&self, bytes: usize) -> usize {
        bytes.saturating_add(self.slots.saturating_mul(BYTES_PER_AGENT))
    }
}

impl Journaling {
    /// Whether the journal goes on to hold the input. Most are small, and are looked at only when it must grow.
    #[inline(always)]
    pub(super) fn admits(&mut self, input: &Input) -> bool {
        match Load::of(input) {
            Some(load) => self.take_on(load),
            None => self.admits_small(1),
        }
    }

    #[inline(always)]
    pub(super) fn admits_small(&mut self, count: usize) -> bool {
        self.journal.inputs.capacity() - self.journal.inputs.len() >= count || self.take_on(Load::default())
    }

    /// What is held back for checkpoints leaves half of the limit for what comes before the next update.
    #[cfg(feature = "debug")]
    pub(super) fn holds_back_too_much(&self) -> bool {
        self.reader.as_ref().is_some_and(|reader| self.timeline.bytes >= reader.with_agents(MOST_BYTES) / 2)
    }

    /// The journal ends between two inputs, so all that it holds can be replayed.
    #[inline(never)]
    fn take_on(&mut self, load: Load) -> bool {
        let Some(reader) = &self.reader else { return true };
        let bytes = self.journal.bytes() + self.timeline.bytes;
        let is_full = bytes >= reader.with_agents(MOST_BYTES);
        let is_stale = self.journal.load.steps >= CASUAL_STEPS && bytes >= reader.with_agents(USUAL_BYTES);
        if reader.presence.strong_count() == 0 || (reader.is_casual && (is_full || is_stale)) {
            *self = Self::default();
        } else if is_full {
            self.is_on = false;
        } else {
            self.journal.load.steps += load.steps;
            self.journal.load.boxed_bytes += load.boxed_bytes;
        }
        self.is_on
    }
}

#[cfg(feature = "debug")]
impl crate::world::World {
    /// Limits the journal, which turns itself off when it is full or `presence` is dropped. A full one can still
    /// be taken, unless its reader is casual: such a one is emptied, and much sooner.
    #[doc(hidden)]
    pub fn set_journal_reader(&mut self, presence: &std::sync::Arc<()>, is_casual: bool) {
        let presence = std::sync::Arc::downgrade(presence);
        self.journal.reader = Some(JournalReader { presence, is_casual, slots: self.agents.slots.len() });
    }

    /// If the journal has a reader other than that of `presence`: whether that one is casual.
    #[doc(hidden)]
    pub fn other_journal_reader(&self, presence: Option<&std::sync::Arc<()>>) -> Option<bool> {
        let reader = self.journal.reader.as_ref().filter(|reader| reader.presence.strong_count() > 0)?;
        (presence.map(std::sync::Arc::as_ptr) != Some(reader.presence.as_ptr())).then_some(reader.is_casual)
    }

    /// Frees the room that a backlog has left in a journal that has been read.
    pub(super) fn trim_journal(&mut self, journal: &mut Journal) {
        let Some(reader) = &self.journal.reader else { return };
        let usual = reader.with_agents(USUAL_BYTES);
        let is_mostly_empty = (1..journal.inputs.capacity() / 4).contains(&journal.inputs.len());
        if is_mostly_empty && journal.inputs.capacity() * size_of::<Input>() > usual {
            *journal = Journal::default();
        }
        if journal.events.capacity() * size_of::<(crate::value::AgentId, crate::brain::Event)>() > usual {
            journal.events = Vec::new();
        }
    }
}
