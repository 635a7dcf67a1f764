//! The claims of a plan's steps. A step takes them before it begins, so that losing one to another agent is no failure.

use super::*;
use crate::value::EntityId;

impl Thinker<'_> {
    /// For an elaborate action whose candidate is bound: all that can rule it out but a plain gate.
    #[inline(never)]
    pub(super) fn is_candidate_usable(
        &mut self,
        action: &PlanAction,
        candidate: Option<EntityId>,
        witness: &mut impl Witness,
    ) -> Flow<bool> {
        if self.is_newcomer(action.for_each, candidate)
            || self.read(|thinker| thinker.is_nowhere(action.for_each))?
        {
            return Ok(false);
        }
        let Some(gate) = self.program.full_gate_at(action.op) else { return Ok(true) };
        gate.supposing_entered(self, witness, |thinker, witness| gate.passes(thinker, false, witness))
    }

    /// In a look that is gathering, lists the claims on the way into a step, with the candidate that it would take.
    pub(super) fn gather_claims_of(&mut self, domain: &DomainOp, step: Option<u32>) -> Flow<()> {
        let Some(step) = step.filter(|_| self.notes.contains(Notes::GATHERING)) else { return Ok(()) };
        let action = &domain.actions[step as usize];
        let Some((_, bound)) = self.use_of_step(domain, step)? else { return Ok(()) };
        self.supposing(action.for_each, bound, |thinker| thinker.outlook(action.op, &mut ())).map(drop)
    }

    /// Parks until the claims on the way into the step are held.
    #[inline(never)]
    pub(super) fn secure_step(&mut self, domain: &DomainOp, step: Option<u32>) -> Flow<()> {
        self.secure(self.program.domains[domain.site as usize], |thinker| {
            thinker.gather_claims_of(domain, step)
        })
    }

    /// The plan has broken as its step was to begin. If that is for a claim that was lost just now, the agent may plan
    /// again in this tick.
    pub(super) fn replan_if_outbid(&mut self, domain: &DomainOp) {
        if domain.has_claims && self.extended().has_lost {
            self.set_quietly(domain.planned_in, self.frame.tick.wrapping_sub(1));
        }
    }
}
