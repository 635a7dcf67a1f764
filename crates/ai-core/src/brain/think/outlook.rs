//! Looking ahead: what entering a node now would do, found with no side effect.

use super::{Flags, Flow, Thinker};
use crate::brain::Claimed;
use crate::brain::kinds::dispatch;
use crate::brain::program::{ConditionIndex, Op, OpIndex};
use crate::model::{ClaimPart, Formula, Outlook, Visit};
use crate::value::{ActionId, EntityId, KeyId, Micros};

/// What stands in an op's way.
#[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "only the debugger reads it"))]
pub(crate) enum Reason<'a> {
    /// It is false, or reads an asked key that has had no answer.
    Condition {
        index: ConditionIndex,
        is_answered: bool,
    },
    /// It holds, and its `check` is inverted.
    Inverted(ConditionIndex),
    /// Until then.
    Cooldown(Micros),
    LeftOut(Micros),
    Disabled(ActionId),
    /// What the formula is for, and the formula.
    Unset(&'static str, &'a Formula),
    /// That list is empty.
    NoCandidates(KeyId),
    /// That part of a `claim` names something of which no place is free.
    Claimed(&'a ClaimPart, Claimed),
    /// A `repeat` or a `retry`, whose count comes to nothing.
    NoPasses(&'static str, &'a Formula),
    /// The machine would end by the transition with this number, out of that state.
    Finishes {
        transition: u32,
        state: u32,
    },
    Unanswered,
    Fails,
    Met,
    /// None of its children will do.
    NoChoice,
}

/// Hears the reasons that a look comes across. If the look ends in a node that is not ready, the last one is why.
pub(crate) trait Witness: Clone {
    const LISTENS: bool = true;

    fn note(&mut self, thinker: &Thinker, op: OpIndex, reason: Reason<'_>);
}

/// A step has no use for reasons.
impl Witness for () {
    const LISTENS: bool = false;

    #[inline(always)]
    fn note(&mut self, _: &Thinker, _: OpIndex, _: Reason<'_>) {}
}

impl Thinker<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_ready(&mut self, index: OpIndex, candidate: Option<EntityId>) -> Flow<bool> {
        Ok(!self.is_left_out(index, candidate)
            && self.passes_first_test(index)
            && self.outlook(index, &mut ())?.is_ready())
    }

    pub(crate) fn outlook(&mut self, mut index: OpIndex, witness: &mut impl Witness) -> Flow<Outlook> {
        loop {
            let op = self.program.op(index);
            if op.links.starts && !self.agent.flags.contains(Flags::RESTRICTED) {
                return Ok(Outlook::Start);
            }
            if let Some(outlook) = dispatch!(&op.kind, kind => kind.look(self, op, witness))? {
                return Ok(outlook);
            }
            self.await_reads_of(op).inspect_err(|_| witness.note(self, index, Reason::Unanswered))?;
            if op.visit == Visit::First {
                index += 1;
                continue;
            }

            if op.visit == Visit::WhilePassing {
                return self.look_at_children(op, index + 1, Visit::WhilePassing, witness);
            }
            debug_assert!(op.visit != Visit::Own, "{op:?} must look for itself");
            witness.note(self, index, Reason::NoChoice);
            return match op.visit {
                // In this commonest case the rule is inlined.
                Visit::FirstReady => self.look_at_children(op, index + 1, Visit::FirstReady, &mut ()),
                visit => self.look_at_children(op, index + 1, visit, &mut ()),
            };
        }
    }

    /// From the child `next` on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn look_at_children(
        &mut self,
        op: &Op,
        mut next: OpIndex,
        visit: Visit,
        witness: &mut impl Witness,
    ) -> Flow<Outlook> {
        let mut so_far = visit.begin();
        while next < op.end {
            let child = next;
            next = self.program.op(child).end;
            if visit == Visit::FirstReady && self.is_left_out(child, None) {
                continue;
            }
            let (before, heard) = (so_far, witness.clone());
            so_far = visit.join(so_far, self.outlook(child, witness)?);
            if so_far == before {
                *witness = heard;
            }
            if !visit.goes_on(so_far) {
                break;
            }
        }
        Ok(so_far)
    }
}
