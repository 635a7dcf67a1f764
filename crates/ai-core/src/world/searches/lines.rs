//! The lines in which agents wait for their searches to be tried.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use crate::value::copy_fields;
use crate::world::agent_set::AgentSet;

/// What a search waits for. One that outlasts a try goes on to the next line, but from `FirstTry` straight to `Place`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    FirstTry,
    /// These three hold a crowd that is being *sifted* for its short searches.
    TinyTry,
    SmallTry,
    FullTry,
    Place,
}

impl Wait {
    pub(crate) const ALL: [Self; 5] =
        [Self::FirstTry, Self::TinyTry, Self::SmallTry, Self::FullTry, Self::Place];
    pub(crate) const SIFTING: [Self; 3] = [Self::TinyTry, Self::SmallTry, Self::FullTry];
}

/// Agents' slots, each at most once. An agent keeps its turn when its question changes.
#[derive(Debug, Default)]
pub(crate) struct Line {
    slots: VecDeque<u32>,
    members: AgentSet,
}

copy_fields!(Line: slots, members);

impl Line {
    pub(crate) fn slots(&self) -> &VecDeque<u32> {
        &self.slots
    }

    pub(super) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub(crate) fn join(&mut self, slot: u32) {
        if self.admit(slot) {
            self.slots.push_back(slot);
        }
    }

    pub(super) fn put_back(&mut self, slot: u32) {
        if self.admit(slot) {
            self.slots.push_front(slot);
        }
    }

    fn admit(&mut self, slot: u32) -> bool {
        let is_new = !self.members.contains(slot);
        self.members.make_room(slot as usize + 1);
        self.members.insert(slot);
        is_new
    }

    pub(super) fn pop(&mut self) -> Option<u32> {
        self.slots.pop_front().inspect(|slot| self.members.remove(*slot))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Lines {
    lines: [Line; Wait::ALL.len()],
}

copy_fields!(Lines: lines);

impl Lines {
    pub(super) fn len(&self) -> usize {
        self.lines.iter().map(|line| line.slots.len()).sum()
    }

    pub(super) fn is_sifting(&self) -> bool {
        Wait::SIFTING.iter().any(|wait| !self[*wait].is_empty())
    }

    pub(super) fn clear(&mut self) {
        self.lines.iter_mut().for_each(|line| while line.pop().is_some() {});
    }
}

impl Index<Wait> for Lines {
    type Output = Line;

    fn index(&self, wait: Wait) -> &Line {
        &self.lines[wait as usize]
    }
}

impl IndexMut<Wait> for Lines {
    fn index_mut(&mut self, wait: Wait) -> &mut Line {
        &mut self.lines[wait as usize]
    }
}
