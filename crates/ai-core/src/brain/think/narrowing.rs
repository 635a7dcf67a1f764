//! Lets an agent sleep through changes to the keys and slots that its last think did not come to.
//!
//! A cursor watches all that it might read. But a think that changed nothing would go the same way again, whatever
//! happens to what it did not read: a distance behind a false `and`, or the inputs of a set that is held or not yet due.

use super::{Blackboard, Notes, Round, Thinker};
use crate::brain::program::Mask;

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
        self.consulted.set(self.consulted.get() | changes);
    }

    /// Counts `evaluate` as consulting just that, so that a fast path and its slow one count the same.
    #[inline(always)]
    pub(crate) fn consulting<T>(&mut self, changes: Mask, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.consulted.get();
        let value = evaluate(self);
        self.consulted.set(before | changes);
        value
    }

    /// As a think ends without parking: the changes that could make no difference to it.
    #[inline(always)]
    pub(super) fn changes_to_ignore(&self) -> Mask {
        let is_still = self.frame.round == Round::Step
            && self.nodes_entered == 0
            && (Notes::STEPPING
                | Notes::WATCHING
                | Notes::COOLING
                | Notes::REFUSED
                | Notes::NO_GOAL
                | Notes::NO_PLAN)
                .contains(self.notes);
        if is_still { self.program.narrowable & !self.consulted.get() & !self.slots_awaited() } else { 0 }
    }

    /// It is told when a place that it was refused comes free, even between two decisions.
    fn slots_awaited(&self) -> Mask {
        let refusals = self.agent.extended().into_iter().flat_map(|own| &own.nodes.refusals);
        let parts = refusals.flat_map(|refusal| self.program.claim_at(refusal.op));
        parts.fold(0, |mask, part| mask | self.program.slot_watch(part.slot))
    }
}
