//! A think's way to the agent's block. It notes each use, so that a think which made none can become a shortcut.

use super::{Notes, Thinker};
use crate::brain::program::{Answer, Cursor, Slot, Stored, StrandIndex};

impl Thinker<'_> {
    #[inline(always)]
    pub(crate) fn block(&self) -> &[u8] {
        self.has_used_state.set(true);
        self.block
    }

    #[inline(always)]
    pub(crate) fn get<T: Stored>(&self, slot: Slot<T>) -> T {
        slot.get(self.block())
    }

    /// A change counts as an effect of the think, so a loop around the op makes another pass and does not sleep.
    pub(crate) fn set<T: Stored + PartialEq>(&mut self, slot: Slot<T>, value: T) {
        if self.get(slot) != value {
            self.notes |= Notes::MOVED;
            self.set_quietly(slot, value);
        }
    }

    /// Only for a change after which a loop's next pass would do the same, or which has been noted otherwise.
    #[inline(always)]
    pub(crate) fn set_quietly<T: Stored>(&mut self, slot: Slot<T>, value: T) {
        self.has_used_state.set(true);
        slot.set(self.block, value);
    }

    /// Puts the array that the slot begins back as it was before anything had run.
    pub(crate) fn clear<T: Stored>(&mut self, slot: Slot<T>, length: usize) {
        self.has_used_state.set(true);
        slot.clear(self.block, length);
    }

    /// Records answers as [`Answer::record`] does. No think reads them, and a shortcut can write them.
    #[inline(always)]
    pub(crate) fn record_answers(&mut self, word: Slot<u64>, seen: u32, true_ones: u32) {
        Answer::record(word, self.block, seen, true_ones);
    }

    /// Whether a loop's pass began in this tick. None has where a shortcut is taken, and a shortcut can begin one.
    #[inline(always)]
    pub(crate) fn is_this_tick(&self, began: Slot<u32>) -> bool {
        began.get(self.block) == self.frame.tick
    }

    #[inline(always)]
    pub(crate) fn set_to_this_tick(&mut self, began: Slot<u32>) {
        began.set(self.block, self.frame.tick);
    }

    #[inline(always)]
    pub(crate) fn cursor(&self, strand: StrandIndex) -> Cursor {
        if strand == 0 { self.agent.cursor } else { self.get(self.program.strand(strand).cursor) }
    }

    #[inline(always)]
    pub(crate) fn set_cursor(&mut self, strand: StrandIndex, cursor: Cursor) {
        if strand == 0 {
            self.agent.cursor = cursor;
        } else {
            self.set_quietly(self.program.strand(strand).cursor, cursor);
        }
    }

    pub(crate) fn cursors(&self) -> impl Iterator<Item = Cursor> {
        self.program.cursors(self.agent.cursor, self.block())
    }
}
