//! Remembers which shared changes a crowd has just been woken for, so that a crowd which all write one key is woken once.
//!
//! Telling an agent again does nothing, unless it has thought, or changed its brain or its group, in between.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::keys::Holder;
use crate::value::KeyId;

#[derive(Debug, Default)]
pub(crate) struct Announcements {
    /// For each, how long `exempt` was when it was last made. Never iterated.
    made: HashMap<(Holder, KeyId), usize, FixedState>,
    /// The agents for whom the earlier ones no longer count, with repeats.
    pub exempt: Vec<u32>,
}

crate::value::copy_fields!(Announcements: made, exempt);

impl Announcements {
    /// So many that telling everybody again is as quick.
    const MOST_EXEMPT: usize = 1 << 16;

    #[inline]
    pub(super) fn clear(&mut self) {
        if !self.made.is_empty() {
            self.made.clear();
            self.exempt.clear();
        }
    }

    #[inline]
    pub(super) fn exempt(&mut self, slot: u32) {
        if self.exempt.len() == Self::MOST_EXEMPT {
            self.clear();
        } else if !self.made.is_empty() {
            self.exempt.push(slot);
        }
    }

    /// Notes one that is being made. If it has been made before, returns the places in `exempt` of those who have yet to hear it.
    pub(super) fn make(&mut self, holder: Holder, key: KeyId) -> Option<std::ops::Range<usize>> {
        Some(self.made.insert((holder, key), self.exempt.len())?..self.exempt.len())
    }
}
