//! What an action costs, and with which of its candidates.

use super::*;
use crate::brain::fast::LEAST_FOR_CHUNKS;
use crate::expr::{FlatExprs, is_true};
use crate::value::EntityId;

/// One use of an action: what it costs, and its candidate.
type Use = (f64, Option<CandidateRef>);

impl Thinker<'_> {
    /// The action's cost and its cheapest candidate, or `None` if it is not available. What has failed in the turn of the
    /// goal `avoided_for` is not. The witness hears of the first candidate only.
    pub(crate) fn cheapest_use(
        &mut self,
        domain: &DomainOp,
        index: u32,
        avoided_for: Option<u32>,
        witness: &mut impl Witness,
    ) -> Flow<Option<Use>> {
        self.cheapest_use_from(None, domain, index, avoided_for, witness)
    }

    /// As [`Self::cheapest_use`], with `self` at `position` in the cost.
    #[inline(always)]
    pub(super) fn cheapest_use_from<W: Witness>(
        &mut self,
        position: Option<Whereabouts>,
        domain: &DomainOp,
        index: u32,
        avoided_for: Option<u32>,
        witness: &mut W,
    ) -> Flow<Option<Use>> {
        let action = &domain.actions[index as usize];
        if let Some(disabled) = action.requires.iter().find(|required| self.is_disabled(**required)) {
            witness.note(self, action.op, Reason::Disabled(*disabled));
            return Ok(None);
        }
        if action.has_inputs && !self.has_its_inputs(domain, index, witness)? {
            return Ok(None);
        }
        if let Some(list) =
            action.for_each.and_then(|variable| self.program.variables[variable.index()].list())
        {
            witness.note(self, action.op, Reason::NoCandidates(list));
        }
        let failure =
            avoided_for.map(|goal| Failure { site: domain.site, goal, action: index, candidate: None });
        let Some(variable) = action.for_each else {
            return self.cheapest_one_by_one(position, domain, action, failure, witness);
        };
        let count = self.count_as_work(variable);
        if action.is_elaborate {
            return self.cheapest_one_by_one(position, domain, action, failure, witness);
        }
        self.consulting(action.reads, |thinker| match &action.flat {
            Some(flat) if count >= LEAST_FOR_CHUNKS && !W::LISTENS => {
                thinker.cheapest_in_chunks(position, action, (flat, count), failure)
            }
            _ => thinker.cheapest_one_by_one(position, domain, action, failure, witness),
        })
    }

    /// Whether the candidate has had `failure`, which names none.
    #[inline(always)]
    fn has_failed(&self, failure: Option<Failure>, candidate: Option<EntityId>) -> bool {
        let failures = self.agent.rare.as_ref().map_or(&[][..], |rare| &rare.planning.failures);
        failure.is_some_and(|failure| failures.contains(&Failure { candidate, ..failure }))
    }

    #[inline(always)]
    fn cheapest_one_by_one(
        &mut self,
        position: Option<Whereabouts>,
        domain: &DomainOp,
        action: &PlanAction,
        failure: Option<Failure>,
        witness: &mut impl Witness,
    ) -> Flow<Option<Use>> {
        let (mut cheapest, mut place, mut known) = (None, 0, Ok(()));
        while let Some(bound) = self.nth_candidate(action.for_each, place) {
            if !self.has_failed(failure, bound.map(|(entity, _)| entity)) {
                let cost = match place {
                    0 => self.cost(position, action, bound, witness),
                    _ => self.cost(position, action, bound, &mut ()),
                };
                if let Some(cost) = domain.in_one_batch(cost, &mut known)? {
                    cheapest = cheaper(cheapest, (cost, bound));
                }
            }
            place += 1;
        }
        known.map(|()| cheapest)
    }

    #[inline(never)]
    fn cheapest_in_chunks(
        &mut self,
        position: Option<Whereabouts>,
        action: &PlanAction,
        (flat, count): (&FlatExprs, usize),
        failure: Option<Failure>,
    ) -> Flow<Option<Use>> {
        let is_eligible = |thinker: &Self, entity| {
            !thinker.has_failed(failure, Some(entity)) && !thinker.is_left_out(action.op, Some(entity))
        };
        let (mut cheapest, mut least) = (None, f64::INFINITY);
        self.for_each_chunk(flat, 0..count, position, |thinker, first, candidates, values| {
            let (costs, gate) = (&values[0], values.get(1));
            if !costs.iter().fold(false, |any, cost| any | (*cost < least)) {
                return;
            }
            for (lane, (candidate, cost)) in candidates.iter().zip(costs).enumerate() {
                if *cost < least
                    && gate.is_none_or(|gate| is_true(gate[lane]))
                    && is_eligible(thinker, candidate.entity)
                {
                    cheapest = cheaper(cheapest, (*cost, Some((candidate.entity, (first + lane) as u32))));
                    least = *cost;
                }
            }
        });
        if matches!(self.program.op(action.op).kind, OpKind::Gate(_)) {
            // The gate remembers its last answer.
            let mut bounds =
                (0..count as u32).rev().filter_map(|place| self.nth_candidate(action.for_each, place)?);
            if let Some(last) = bounds.find(|(entity, _)| is_eligible(self, *entity)) {
                self.cost(position, action, Some(last), &mut ())?;
            }
        }
        Ok(cheapest)
    }

    /// The use that a step makes of its action as it begins: the cheapest that has not failed in this turn, or else any.
    pub(super) fn use_of_step(&mut self, domain: &DomainOp, step: u32) -> Flow<Option<Use>> {
        let untried = self.cheapest_use(domain, step, self.goal(domain), &mut ())?;
        if untried.is_some() { Ok(untried) } else { self.cheapest_use(domain, step, None, &mut ()) }
    }

    /// NaN if the action is not available for that candidate.
    pub(crate) fn cost(
        &mut self,
        position: Option<Whereabouts>,
        action: &PlanAction,
        bound: Option<CandidateRef>,
        witness: &mut impl Witness,
    ) -> Flow<f64> {
        let candidate = bound.map(|(entity, _)| entity);
        if self.is_left_out(action.op, candidate) {
            witness.note(self, action.op, Reason::LeftOut(self.left_out_until(action.op, candidate)));
            return Ok(f64::NAN);
        }
        self.supposing(action.for_each, bound, |thinker| {
            if action.is_elaborate && !thinker.is_candidate_usable(action, candidate, witness)? {
                return Ok(f64::NAN);
            }
            if let OpKind::Gate(gate) = &thinker.program.op(action.op).kind
                && !gate.is_open(thinker, action.op, witness)?
            {
                return Ok(f64::NAN);
            }
            witness.note(thinker, action.op, Reason::Unset("cost", &action.cost));
            thinker.read(|thinker| thinker.number_from(position, &action.cost.expr))
        })
    }
}

impl PlanAction {
    /// Its cost and then its gate's one condition, unless more than that can rule a candidate out.
    pub(super) fn flatten(&self, compiler: &Compiler, has_places: bool) -> Option<Box<FlatExprs>> {
        let gate =
            if let OpKind::Gate(gate) = &compiler.program.op(self.op).kind { Some(gate) } else { None };
        if self.is_elaborate
            || gate.is_some_and(|gate| gate.clock.is_some() || gate.only_if.and(gate.only_while).is_some())
        {
            return None;
        }
        let condition = gate.and_then(|gate| gate.only_if.or(gate.only_while));
        let condition = condition.map(|index| &compiler.program.conditions[index as usize].formula.expr);
        // A later step's cost is reckoned from elsewhere, and its gate is not.
        let own_position =
            |expr: &Expr| matches!(expr, Expr::Key(key) if Some(*key) == compiler.model.own_position);
        if has_places && condition.is_some_and(|condition| condition.has(&own_position)) {
            return None;
        }
        compiler.flatten([&self.cost.expr].into_iter().chain(condition), self.for_each)
    }
}
