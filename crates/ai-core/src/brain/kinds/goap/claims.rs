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
        if let Some(gate) = self.program.full_gate_at(action.op)
            && !gate
                .supposing_entered(self, witness, |thinker, witness| gate.passes(thinker, false, witness))?
        {
            return Ok(false);
        }
        Ok(!(action.claims_inside && self.is_refused_inside(action, witness)?))
    }

    /// Whether the action would fail at once for want of a claim. Any other failure may be mended by an earlier step.
    fn is_refused_inside(&mut self, action: &PlanAction, witness: &mut impl Witness) -> Flow<bool> {
        let (earlier, heard) = (self.notes & Notes::REFUSED, witness.clone());
        self.notes -= earlier;
        let outlook = self.without_gathering(|thinker| thinker.outlook(action.op, witness));
        let was_refused = self.notes.contains(Notes::REFUSED);
        self.notes |= earlier;
        let is_refused = outlook? == Outlook::Fail && was_refused;
        if !is_refused {
            *witness = heard;
        }
        Ok(is_refused)
    }

    /// Whether the look in progress goes on into a plan's first step.
    pub(super) fn gathers_steps(&self) -> bool {
        self.notes & (Notes::GATHERING | Notes::INSIDE_STEP) == Notes::GATHERING
    }

    /// In a look that is gathering, lists the claims on the way into a step, with the candidate that it would take.
    pub(super) fn gather_claims_of(&mut self, domain: &DomainOp, step: Option<u32>) -> Flow<()> {
        let Some(step) = step.filter(|_| self.gathers_steps()) else { return Ok(()) };
        let action = &domain.actions[step as usize];
        let Some((_, bound)) = self.use_of_step(domain, step)? else { return Ok(()) };
        self.notes |= Notes::INSIDE_STEP;
        let outlook = self.supposing(action.for_each, bound, |thinker| thinker.outlook(action.op, &mut ()));
        self.notes -= Notes::INSIDE_STEP;
        outlook.map(drop)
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
        if domain.has_claims && self.extended().loss.is_some() {
            self.set_quietly(domain.planned_in, self.frame.tick.wrapping_sub(1));
        }
    }
}
