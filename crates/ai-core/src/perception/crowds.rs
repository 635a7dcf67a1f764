//! Bounds a step's work where many stand together, since each of them would otherwise read all the others.
//!
//! A search among few entities is free. Searches of a crowd share one allowance, and take turns once it runs out.

use super::schedule::ListenerSet;
use crate::model::SenseProfile;
use crate::space::{Entities, Hits, Region};

/// How much one step, or one settle, may hold and do. It follows the host's budget of sight queries.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Allowance {
    sightlines: usize,
}

impl Allowance {
    pub fn new(sight_queries: u32) -> Self {
        Self { sightlines: sight_queries.clamp(1 << 16, 1 << 22) as usize }
    }

    /// How many members of crowds may be read, and how many noises taken in.
    pub fn work(self) -> usize {
        self.sightlines * 16
    }

    /// How many sightlines each of that many listeners may have.
    pub fn room(self, profile: &SenseProfile, listeners: usize) -> usize {
        (self.sightlines / listeners.max(1)).max(4 * profile.capacity + 32)
    }

    /// How many noises each may hold until the host has answered.
    pub fn room_for_noises(self, profile: &SenseProfile, listeners: usize) -> usize {
        self.room(profile, listeners) / 4
    }
}

/// Who may search a crowd at the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Access {
    #[default]
    Anyone,
    Nobody,
    /// The listener whose turn it is, with as many senses as it needs.
    Turn,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Crowds {
    /// The listeners that have a sense which is owed a search.
    pub owed: ListenerSet,
    /// Turns go round from this listener.
    pub next_turn: u32,
    access: Access,
    allowed: usize,
    spent: usize,
}

crate::value::copy_fields!(Crowds: owed, next_turn, access, allowed, spent);

impl Crowds {
    /// More than this many around a listener are a crowd.
    const FEW: usize = 512;

    pub fn refill(&mut self, allowance: Allowance) {
        // Listeners that are already owed a search go first, so meanwhile nobody else may search a crowd.
        (self.access, self.next_turn) =
            self.next_owed().map_or((Access::Anyone, 0), |next| (Access::Nobody, next));
        (self.allowed, self.spent) = (allowance.work(), 0);
    }

    pub fn were_searched(&self) -> bool {
        self.spent > 0
    }

    fn next_owed(&self) -> Option<u32> {
        self.owed.first_from(self.next_turn).or_else(|| self.owed.first_from(0))
    }

    /// The next listener that is owed a search, while the allowance lasts.
    pub fn take_turn(&mut self) -> Option<u32> {
        let listener = self.next_owed().filter(|_| self.spent < self.allowed)?;
        self.owed.remove(listener);
        (self.access, self.next_turn) = (Access::Turn, listener + 1);
        Some(listener)
    }

    /// Finds those in a region, each of whom costs `weight`. False if that must wait its turn.
    #[inline(always)]
    pub fn search(
        &mut self,
        entities: &mut Entities,
        region: Region,
        weight: usize,
        hits: &mut Hits,
    ) -> bool {
        entities.tidy(region.teams);
        entities.search_few(region, Self::FEW / weight, hits)
            || self.search_many(entities, region, weight, hits)
    }

    /// How many entries a search reads depends on the grid's history, so the crowd is counted to decide.
    #[cold]
    #[inline(never)]
    fn search_many(
        &mut self,
        entities: &mut Entities,
        region: Region,
        weight: usize,
        hits: &mut Hits,
    ) -> bool {
        let (few, is_refused) = (Self::FEW / weight, self.access == Access::Nobody);
        entities.tidy(region.teams);
        let count = entities.count_around(region, if is_refused { few } else { usize::MAX });
        if count > few {
            if is_refused {
                return false;
            }
            self.spent += count * weight;
            if self.spent >= self.allowed && self.access == Access::Anyone {
                self.access = Access::Nobody;
            }
        }
        entities.tidy(region.teams);
        entities.search(region, hits);
        true
    }
}
