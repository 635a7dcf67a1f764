//! One step of a plan: whether it may go on, and whether it did what the plan counted on.

use super::{Blackboard, Failure, Flow, PlanChange, Thinker};
use crate::brain::program::Domain;
use crate::model::{Change, Effect, Fact, Subject};
use crate::value::Value;
use crate::value::mix::mix;

impl Thinker<'_> {
    /// Whether the running action, if there is one, has its needs, other than those that it undoes itself.
    pub(crate) fn may_go_on(&mut self, domain: &Domain, step: Option<u32>) -> Flow<bool> {
        let Some(rule) = step.map(|step| &self.rules(domain).actions[step as usize]) else { return Ok(true) };
        let needs =
            rule.needs.iter().filter(|need| !rule.gives.iter().any(|effect| effect.can_make(need, false)));
        self.read(|thinker| thinker.all_hold(needs))
    }

    /// The plan's steps: those that have been begun, and the later ones.
    fn steps(&self, domain: &Domain) -> (&[u32], &[u32]) {
        let plan = self.agent.rare.as_ref().map(|rare| &rare.planning.plans[domain.site as usize]);
        plan.map_or((&[], &[]), |plan| plan.steps.split_at(plan.begun))
    }

    /// The step's needs hold, so the earlier steps that were to give them have delivered after all.
    pub(crate) fn note_step_start(&mut self, domain: &Domain, step: u32) {
        let (actions, begun) = (&self.rules(domain).actions, self.steps(domain).0.len());
        for need in &actions[step as usize].needs {
            for place in 0..begun {
                let earlier = self.steps(domain).0[place] as usize;
                if earlier != step as usize
                    && domain.missed.at(earlier).get(self.block)
                    && actions[earlier].gives.iter().any(|effect| effect.can_make(need, true))
                {
                    domain.missed.at(earlier).set(self.block, false);
                }
            }
        }
        domain.counters_at_start.set(self.block, self.counters(domain, step));
    }

    /// Reads a fact's subject without asking for it.
    fn peek(&self, subject: Subject) -> f64 {
        self.subject_on(&Blackboard { asked: None, ..self.blackboard() }, subject)
    }

    /// The needs of the later steps that the effect works towards.
    fn served_by(&self, domain: &Domain, effect: &Effect) -> impl Iterator<Item = &Fact> {
        let (actions, (_, later)) = (&self.rules(domain).actions, self.steps(domain));
        later
            .iter()
            .flat_map(|step| &actions[*step as usize].needs)
            .filter(|need| effect.can_make(need, true))
    }

    fn counters(&self, domain: &Domain, step: u32) -> u64 {
        let values = domain.actions[step as usize].counters.iter().map(|counter| self.peek(*counter));
        values
            .fold(0, |digest, value| mix(digest ^ 1, if value.is_nan() { u64::MAX } else { value.to_bits() }))
    }

    /// Takes an action's result. Returns whether the goal is met.
    pub(crate) fn step_ended(&mut self, domain: &Domain, step: u32, success: bool) -> bool {
        let (action, has_missed) = (&domain.actions[step as usize], domain.missed.at(step as usize));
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
        let failed = !success || (missed && has_missed.get(self.block));
        has_missed.set(self.block, missed);
        if failed {
            self.give_up_step(domain, goal, step);
        }
        if is_met || (success && self.upcoming(domain).is_none()) {
            self.change_plan(domain, PlanChange::EndTurn)
        } else {
            (failed || blocks_next) && self.change_plan(domain, PlanChange::DropPlan)
        }
    }

    fn give_up_step(&mut self, domain: &Domain, goal: u32, step: u32) {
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
            self.planning().failures.retain(|other| {
                !is_of_step(other) || other.candidate.is_none_or(|own| listed.contains(&own))
            });
        }
    }

    fn apply_effects(&mut self, domain: &Domain, step: u32) {
        for effect in &self.rules(domain).actions[step as usize].gives {
            let Subject::Key(key) = effect.subject else { continue };
            let number = match effect.change {
                Change::Assign(number) => number,
                Change::Add(amount) => self.subject(effect.subject) + amount,
            };
            self.write(key, Value::from_number(number, self.frame.library.layout.place(key).kind));
        }
    }

    /// Whether the next action's needs hold, as far as this one has an effect on them.
    fn has_delivered_to_next(&mut self, domain: &Domain, step: u32) -> bool {
        let (actions, Some(next)) = (&self.rules(domain).actions, self.upcoming(domain)) else { return true };
        let is_given =
            |need: &&Fact| actions[step as usize].gives.iter().any(|effect| effect.subject == need.subject);
        self.all_hold(actions[next as usize].needs.iter().filter(is_given))
    }

    /// Whether one of the action's effects has not come at all, and some later step is without it.
    fn owes_later_step(&self, domain: &Domain, step: u32) -> bool {
        self.rules(domain).actions[step as usize].gives.iter().any(|effect| {
            let has_come = match effect.change {
                Change::Assign(value) => self.peek(effect.subject) == value,
                Change::Add(_) => self.counters(domain, step) != domain.counters_at_start.get(self.block),
            };
            !has_come && self.served_by(domain, effect).any(|need| !need.test.holds(self.peek(need.subject)))
        })
    }
}
