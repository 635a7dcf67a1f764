//! One step of a plan: whether it may go on, and whether it did what the plan counted on.

use super::*;
use crate::value::{Value, mix};

impl Thinker<'_> {
    /// Whether the running action, if there is one, has its needs, other than those that it undoes itself.
    pub(crate) fn may_go_on(&mut self, domain: &DomainOp, step: Option<u32>) -> Flow<bool> {
        let Some(rule) = step.map(|step| &self.rules(domain).actions[step as usize]) else { return Ok(true) };
        self.read(|thinker| {
            let is_spent =
                |need| rule.gives.iter().any(|effect| thinker.can_make(domain, effect, need, false));
            thinker.all_hold(domain, rule.needs.iter().filter(|need| !is_spent(need)))
        })
    }

    /// The plan's steps: those that have been begun, and the later ones.
    fn steps(&self, domain: &DomainOp) -> (&[u32], &[u32]) {
        let plan = self.agent.rare.as_ref().map(|rare| &rare.planning.plans[domain.site as usize]);
        plan.map_or((&[], &[]), |plan| plan.steps.split_at(plan.begun))
    }

    /// The step's needs hold, so the earlier steps that were to give them have delivered after all.
    pub(crate) fn note_step_start(&mut self, domain: &DomainOp, step: u32) {
        let (actions, begun) = (&self.rules(domain).actions, self.steps(domain).0.len());
        for need in &actions[step as usize].needs {
            for place in 0..begun {
                let earlier = self.steps(domain).0[place] as usize;
                if earlier != step as usize
                    && self.get(domain.missed.at(earlier))
                    && actions[earlier].gives.iter().any(|effect| self.can_make(domain, effect, need, true))
                {
                    self.set_quietly(domain.missed.at(earlier), false);
                }
            }
        }
        self.set_quietly(domain.counters_at_start, self.counters(domain, step));
    }

    /// Reads a fact's subject without asking for it.
    fn peek(&self, subject: Subject) -> f64 {
        self.subject_on(&Blackboard { asked: None, ..self.blackboard() }, subject)
    }

    /// Reads an amount without asking for it.
    #[inline(never)]
    fn peek_amount(&self, domain: &DomainOp, index: u32) -> f64 {
        domain.inputs.amount(index, &Blackboard { asked: None, ..self.blackboard() })
    }

    #[inline(always)]
    fn can_make(&self, domain: &DomainOp, effect: &Effect, fact: &Fact, truth: bool) -> bool {
        effect.can_make(fact, truth, |index| self.peek_amount(domain, index))
    }

    /// The needs of the later steps that the effect works towards.
    fn served_by(&self, domain: &DomainOp, effect: &Effect) -> impl Iterator<Item = &Fact> {
        let (actions, (_, later)) = (&self.rules(domain).actions, self.steps(domain));
        let needs = later.iter().flat_map(|step| &actions[*step as usize].needs);
        needs.filter(|need| self.can_make(domain, effect, need, true))
    }

    fn counters(&self, domain: &DomainOp, step: u32) -> u64 {
        let counters = domain.actions[step as usize].counters.iter().filter(|counted| {
            counted.only_with.is_none_or(|(index, rises)| (self.peek_amount(domain, index) > 0.0) == rises)
        });
        let values = counters.map(|counted| self.peek(counted.subject));
        values
            .fold(0, |digest, value| mix(digest ^ 1, if value.is_nan() { u64::MAX } else { value.to_bits() }))
    }

    /// Takes an action's result. Returns whether the goal is met.
    pub(crate) fn step_ended(&mut self, domain: &DomainOp, step: u32, success: bool) -> bool {
        let (action, has_missed) = (&domain.actions[step as usize], domain.missed.at(step as usize));
        self.unpin_points(self.program.domains[domain.site as usize]);
        if success {
            self.forgive_candidates(action.op);
        }
        if success && action.apply {
            self.apply_effects(domain, step);
        }
        let Some(goal) = self.goal(domain) else { return false };
        let is_met = self.is_met(domain, goal).unwrap_or(false);
        let blocks_next = success && !is_met && !self.has_delivered_to_next(domain, step);
        let missed = blocks_next || (success && !is_met && self.owes_later_step(domain, step));
        let failed = !success || (missed && self.get(has_missed));
        self.set_quietly(has_missed, missed);
        let node = self.program.op(action.op).node;
        if missed {
            self.report(Event::Missed { node, is_given_up: failed });
        }
        if missed || (success && !is_met && self.upcoming(domain).is_none()) {
            self.trace(node, Way::Undelivered);
        } else if success {
            self.report(Event::Delivered { node });
        }
        if failed {
            self.give_up_step(domain, goal, step);
        }
        if is_met || (success && self.upcoming(domain).is_none()) {
            self.change_plan(domain, PlanChange::EndTurn)
        } else {
            (failed || blocks_next) && self.change_plan(domain, PlanChange::DropPlan)
        }
    }

    fn give_up_step(&mut self, domain: &DomainOp, goal: u32, step: u32) {
        let (action, site) = (&domain.actions[step as usize], domain.site);
        let candidate = self.bound_to(action.for_each).map(|(entity, _)| entity);
        self.leave_out(action.op, candidate, domain.retry_after);
        let (failure, failures) =
            (Failure { site, goal, action: step, candidate }, &mut self.planning().failures);
        if !failures.contains(&failure) {
            failures.push(failure);
        }
        let is_of_step = |other: &Failure| Failure { candidate, ..*other } == failure;
        let count = failures.iter().filter(|other| is_of_step(other)).count();
        if let Some(listed) = self.candidates_worth_remembering(action.op, count) {
            let is_listed = |other: &Failure| other.candidate.is_none_or(|own| listed.contains(&own));
            self.planning().failures.retain(|other| !is_of_step(other) || is_listed(other));
        }
    }

    fn apply_effects(&mut self, domain: &DomainOp, step: u32) {
        for effect in &self.rules(domain).actions[step as usize].gives {
            let Subject::Key(key) = effect.subject else { continue };
            let number = match effect.change.with(|index| self.amount(domain, index)) {
                Change::Assign(amount) | Change::Add(amount) if amount.is_nan() => continue,
                Change::Assign(number) => number,
                Change::Add(amount) => self.subject(effect.subject) + amount,
            };
            self.write(key, Value::from_number(number, self.frame.library.layout.place(key).kind));
        }
    }

    /// Whether the next action's needs hold, as far as this one has an effect on them.
    fn has_delivered_to_next(&mut self, domain: &DomainOp, step: u32) -> bool {
        let (actions, Some(next)) = (&self.rules(domain).actions, self.upcoming(domain)) else { return true };
        let is_given =
            |need: &&Fact| actions[step as usize].gives.iter().any(|effect| effect.subject == need.subject);
        self.all_hold(domain, actions[next as usize].needs.iter().filter(is_given))
    }

    /// Whether one of the action's effects has not come at all, and some later step is without it.
    fn owes_later_step(&self, domain: &DomainOp, step: u32) -> bool {
        self.rules(domain).actions[step as usize].gives.iter().any(|effect| {
            let amount = |index| self.peek_amount(domain, index);
            let has_come = match effect.change.with(amount) {
                Change::Assign(value) => self.peek(effect.subject) == value,
                Change::Add(_) => self.counters(domain, step) != self.get(domain.counters_at_start),
            };
            !has_come
                && self
                    .served_by(domain, effect)
                    .any(|need| !need.test.with(amount).holds(self.peek(need.subject)))
        })
    }
}
