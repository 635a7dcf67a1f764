//! Lets an agent sleep through changes to the keys and slots that its last think did not come to.
//!
//! A cursor watches all that it might read. But a think that changed nothing would go the same way again, whatever
//! happens to what it did not read: a distance behind a false `and`, or the inputs of a set that is held or not yet due.
//! And if it read `self` only to compare distances with limits, it would until the agent has moved as far as the nearest.

use std::cell::Cell as Noted;

use super::{Blackboard, Flags, Notes, Round, Thinker};
use crate::brain::program::Mask;

/// What a think has depended on, beyond its bits.
#[derive(Clone)]
pub(crate) struct Consulted {
    /// The changes that could have altered what it has read.
    changes: Noted<Mask>,
    /// How far the agent can move before a test of a distance may change, in the host's units. Infinite if it made none.
    leeway: Noted<f32>,
}

impl Consulted {
    #[inline(always)]
    pub(super) fn nothing() -> Self {
        Self { changes: Noted::new(0), leeway: Noted::new(f32::INFINITY) }
    }

    /// Whether one of the changes could matter. A move within the leeway does not count.
    pub(crate) fn includes(&self, changes: Mask) -> bool {
        self.changes.get() & changes != 0
    }
}

impl Blackboard<'_> {
    #[inline(always)]
    pub(super) fn consult(&self, changes: Mask) {
        if let Some(thinker) = self.thinker {
            thinker.consult(changes);
        }
    }
}

impl Thinker<'_> {
    /// The think has depended on something that those changes can alter.
    #[inline(always)]
    pub(crate) fn consult(&self, changes: Mask) {
        self.consulted.changes.update(|known| known | changes);
    }

    pub(super) fn limit_leeway(&self, units: f32) {
        self.consulted.leeway.update(|known| known.min(units).min(f32::MAX));
    }

    /// Counts `evaluate` as consulting just that, so that a fast path and its slow one count the same.
    #[inline(always)]
    pub(crate) fn consulting<T>(&mut self, changes: Mask, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.consulted.clone();
        let value = evaluate(self);
        self.consulted = before;
        self.consult(changes);
        value
    }

    /// As a think ends: the part of `watch` that could make a difference to it.
    #[inline(always)]
    pub(super) fn narrow(&mut self, watch: Mask) -> Mask {
        let quiet = Notes::STEPPING
            | Notes::WATCHING
            | Notes::COOLING
            | Notes::REFUSED
            | Notes::NO_GOAL
            | Notes::NO_PLAN;
        // With a think interval, each wake sets when the agent may next think.
        let is_still = self.frame.round == Round::Step
            && self.nodes_entered == 0
            && quiet.contains(self.notes)
            && !self.agent.flags.intersects(Flags::PARKED | Flags::THROTTLED);
        let ignored = if is_still { self.program.narrowable & !self.consulted.changes.get() } else { 0 };
        let Some(leeway) = self.program.leeway.filter(|leeway| leeway.moves & watch != 0) else {
            return watch & !ignored;
        };
        let units = self.consulted.leeway.get();
        let has_leeway = leeway.moves & ignored != 0 && units < f32::INFINITY;
        self.set_quietly(leeway.left, if has_leeway { units.max(0.0).to_bits() } else { 0 });
        watch & !ignored | if has_leeway { leeway.moves } else { 0 }
    }
}
