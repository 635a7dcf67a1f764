//! Chooses a domain's goal, and takes up, follows and reviews its plan.

use super::*;
use crate::expr::Expr;
use crate::value::{Value, ValueType};

#[derive(Clone, Copy, Debug)]
pub(crate) enum PlanChange {
    DropGoal,
    DropPlan,
    EndTurn,
    /// Take up the plan that the last search found.
    Adopt {
        goal: u32,
    },
    /// Take up the host's.
    Accept,
}

impl<'a> Thinker<'a> {
    pub(crate) fn rules(&self, domain: &DomainOp) -> &'a DomainRules {
        &self.frame.library.model.domains[domain.rules.index()]
    }

    pub(crate) fn goal(&self, domain: &DomainOp) -> Option<u32> {
        self.get(domain.goal).checked_sub(1)
    }

    pub(crate) fn plan(&mut self, domain: &DomainOp) -> &mut Plan {
        &mut self.planning().plans[domain.site as usize]
    }

    pub(crate) fn upcoming(&mut self, domain: &DomainOp) -> Option<u32> {
        let plan = self.plan(domain);
        plan.steps.get(plan.begun).copied()
    }

    #[inline(always)]
    pub(crate) fn holds(&self, domain: &DomainOp, fact: &Fact) -> bool {
        fact.test.with(|index| self.amount(domain, index)).holds(self.subject(fact.subject))
    }

    pub(crate) fn all_hold<'f>(&self, domain: &DomainOp, facts: impl IntoIterator<Item = &'f Fact>) -> bool {
        facts.into_iter().all(|fact| self.holds(domain, fact))
    }

    pub(crate) fn is_met(&mut self, domain: &DomainOp, goal: u32) -> Flow<bool> {
        let want = &self.rules(domain).goals[goal as usize].want;
        self.read(|thinker| thinker.all_hold(domain, want))
    }

    pub(super) fn are_all_met(&mut self, domain: &DomainOp) -> Flow<bool> {
        let goals = &self.rules(domain).goals;
        self.read(|thinker| goals.iter().all(|goal| thinker.all_hold(domain, &goal.want)))
    }

    /// An unset priority is the lowest.
    pub(crate) fn rank(&mut self, domain: &DomainOp, goal: u32) -> Flow<f64> {
        let priority = self.number(&domain.goals[goal as usize].priority.expr)?;
        Ok(if priority.is_nan() { f64::NEG_INFINITY } else { priority + 0.0 })
    }

    /// The best unmet goal that has a plan, among those that rank above `to_beat`.
    pub(super) fn best_goal(
        &mut self,
        domain: &DomainOp,
        current: Option<u32>,
        to_beat: Option<f64>,
        take: bool,
    ) -> Flow<Option<u32>> {
        let mut goals = std::mem::take(&mut self.out.scratch.goals);
        let best = self.list_unmet(domain, current, to_beat, &mut goals).and_then(|()| {
            for (_, _, goal) in &goals {
                if self.has_plan(domain, *goal, None, take)? {
                    return Ok(Some(*goal));
                }
            }
            self.notes |= if goals.is_empty() { Notes::NO_GOAL } else { Notes::NO_PLAN };
            Ok(None)
        });
        self.out.scratch.goals = goals;
        best
    }

    fn list_unmet(
        &mut self,
        domain: &DomainOp,
        current: Option<u32>,
        to_beat: Option<f64>,
        goals: &mut Vec<(f64, u64, u32)>,
    ) -> Flow<()> {
        goals.clear();
        for (index, goal) in (0..).zip(&domain.goals) {
            let rank = self.rank(domain, index)?;
            if to_beat.is_none_or(|to_beat| rank > to_beat)
                && (current == Some(index) || self.test_any(goal.only_if)?)
                && self.test_any(goal.only_while)?
                && !self.is_met(domain, index)?
            {
                goals.push((rank, self.get(goal.last_turn), index));
            }
        }
        goals.sort_unstable_by(|one, next| {
            next.0.total_cmp(&one.0).then((one.1, one.2).cmp(&(next.1, next.2)))
        });
        Ok(())
    }

    /// The goal and the first step of the host's plan for this domain.
    pub(super) fn offered(&mut self, domain: &DomainOp) -> Option<(u32, Option<u32>)> {
        let offer = self.planning().offer.as_ref().filter(|offer| offer.rules == domain.rules)?;
        Some((offer.goal, offer.steps.first().copied()))
    }

    /// Forgets what lasts for one activation only.
    pub(crate) fn forget_goal(&mut self, domain: &DomainOp) {
        self.change_plan(domain, PlanChange::DropGoal);
        self.clear(domain.missed, domain.actions.len());
        self.set_quietly(domain.planned_in, self.frame.tick.wrapping_sub(1));
    }

    /// Returns whether that leaves the domain's goal met, which is its success.
    pub(crate) fn change_plan(&mut self, domain: &DomainOp, change: PlanChange) -> bool {
        let plan = self.plan(domain);
        plan.steps.clear();
        plan.begun = 0;
        match change {
            PlanChange::DropPlan => {}
            PlanChange::DropGoal => self.set_quietly(domain.goal, 0),
            PlanChange::EndTurn => return self.end_turn(domain),
            PlanChange::Adopt { goal } => {
                let planning = self.planning();
                std::mem::swap(&mut planning.plans[domain.site as usize], &mut planning.found);
                planning.found_for = None;
                self.pursue(domain, goal);
            }
            PlanChange::Accept => {
                let Some(offer) = self.planning().offer.take() else { return false };
                let cost = self.cost_of_steps(domain, &offer.steps);
                let plan = self.plan(domain);
                plan.steps.extend(offer.steps);
                plan.cost = cost;
                self.pursue(domain, offer.goal);
                // Nothing has yet tested the goal's `while`, or looked for a better one.
                self.notes |= Notes::AGAIN;
            }
        }
        false
    }

    fn pursue(&mut self, domain: &DomainOp, goal: u32) {
        self.set_quietly(domain.goal, goal + 1);
        self.set_quietly(domain.planned_in, self.frame.tick);
        for (watched, at_plan) in &domain.replan_on {
            self.set_quietly(*at_plan, self.watched_value(&watched.expr));
        }
        let (pursued, steps) = (&domain.goals[goal as usize], self.plan(domain).steps.len() as u32);
        self.notes |= Notes::MOVED;
        self.use_condition(pursued.only_if);
        self.leave_traps(pursued.node);
        self.report(Event::Planned { goal: pursued.node, steps });
        self.trace(pursued.node, Way::Planned);
    }

    fn watched_value(&self, expr: &Expr) -> Value {
        let Expr::Key(key) = expr else { return expr.value(&self.blackboard(), ValueType::Int) };
        expr.value(&self.blackboard(), self.frame.library.layout.place(*key).kind)
    }

    fn end_turn(&mut self, domain: &DomainOp) -> bool {
        let Some(goal) = self.goal(domain) else { return false };
        let latest = domain.goals.iter().map(|goal| self.get(goal.last_turn)).max().unwrap_or(0);
        self.set_quietly(domain.goals[goal as usize].last_turn, latest.saturating_add(1));
        self.planning().failures.retain(|failure| (failure.site, failure.goal) != (domain.site, goal));
        self.set_quietly(domain.goal, 0);
        self.notes |= Notes::MOVED;
        self.is_met(domain, goal).unwrap_or(false)
    }

    /// Phase 3: starts the plan's next action, choosing a goal and a plan first if need be.
    pub(crate) fn next_step(&mut self, index: OpIndex, domain: &DomainOp) -> Flow<Cursor> {
        if let Some((goal, _)) = self.offered(domain) {
            self.meet_traps(domain.goals[goal as usize].node)?;
            self.change_plan(domain, PlanChange::Accept);
        }
        let Some(step) = self.upcoming(domain) else { return self.choose_goal(index, domain) };
        let (action, needs) =
            (&domain.actions[step as usize], &self.rules(domain).actions[step as usize].needs);
        let mut can_begin = self.read(|thinker| thinker.all_hold(domain, needs))?;
        if can_begin && action.has_inputs {
            can_begin = self.has_its_inputs(domain, step, &mut ())?;
        }
        let has_claims = action.claims_inside || !self.program.claim_at(action.op).is_empty();
        if can_begin && (action.for_each.is_some() || has_claims) {
            self.unpin_points(index);
            let chosen = self.use_of_step(domain, step)?;
            self.choose_candidate(action.for_each, chosen.and_then(|(_, bound)| bound));
            can_begin = chosen.is_some();
        }
        if !can_begin {
            self.replan_if_outbid(domain);
            self.change_plan(domain, PlanChange::DropPlan);
            return Ok(Mode::Choosing.at(index));
        }
        if domain.has_claims {
            self.secure_step(domain, Some(step))?;
        }
        self.plan(domain).begun += 1;
        self.note_step_start(domain, step);
        Ok(self.launch(action.op))
    }

    fn choose_goal(&mut self, index: OpIndex, domain: &DomainOp) -> Flow<Cursor> {
        if let Some(goal) = self.goal(domain)
            && self.is_met(domain, goal)?
        {
            self.change_plan(domain, PlanChange::EndTurn);
            return Ok(self.end(index, true, Phase::Advance));
        }
        if self.get(domain.planned_in) == self.frame.tick {
            self.notes |= Notes::AGAIN;
            return Ok(Mode::Yielded.at(index));
        }
        if let Some(goal) = self.goal(domain)
            && self.has_every_route_failed(domain, goal)?
        {
            self.change_plan(domain, PlanChange::EndTurn);
        }
        let Some(goal) = self.best_goal(domain, self.goal(domain), None, true)? else {
            let success = self.are_all_met(domain)?;
            return Ok(self.end(index, success, Phase::Advance));
        };
        self.meet_traps(domain.goals[goal as usize].node)?;
        self.change_plan(domain, PlanChange::Adopt { goal });
        Ok(Mode::Choosing.at(index))
    }

    /// As an action succeeds that may end the domain: whether a firing that was to displace it calls for a better goal.
    #[cold]
    pub(crate) fn is_called_on(&mut self, guard: Guard, domain: &DomainOp) -> Flow<bool> {
        let Some(goal) = self.goal(domain).filter(|_| domain.goals.len() > 1) else { return Ok(false) };
        if self.upcoming(domain).is_some() && !self.is_met(domain, goal).unwrap_or(false) {
            return Ok(false);
        }
        let called = self.look_before_ending(guard, true, |thinker| {
            let better = thinker.better_goal(domain, goal, false);
            thinker.without_waiting(better, None)
        })?;
        Ok(called.is_some())
    }

    /// The best of those that have a plan and may interrupt `goal`.
    #[inline(always)]
    fn better_goal(&mut self, domain: &DomainOp, goal: u32, take: bool) -> Flow<Option<u32>> {
        let to_beat = self.rank(domain, goal)? + domain.margin;
        self.best_goal(domain, Some(goal), Some(to_beat), take)
    }

    /// Phase 2: whether the goal must be dropped, a better one has a plan, or the plan must be made again.
    pub(crate) fn review_plan(&mut self, domain: &DomainOp, under_way: Option<u32>) -> Flow<Abort> {
        let abort = |reason, change| Ok(Some((reason, Landing::Plan(change))));
        let has_plan = |thinker: &mut Self| under_way.is_some() || thinker.upcoming(domain).is_some();
        let Some(goal) = self.goal(domain).filter(|_| has_plan(self)) else { return Ok(None) };
        if let Some((goal, first)) = self.offered(domain) {
            let goes_on = first == under_way && self.may_go_on(domain, under_way)?;
            return self.switch_plan(domain, goal, PlanChange::Accept, goes_on);
        }
        if !self.test_any(domain.goals[goal as usize].only_while)? {
            return abort(StopReason::GoalDropped, PlanChange::DropGoal);
        }
        let goal = match self.better_goal(domain, goal, true)? {
            Some(better) => better,
            None if !self.is_plan_outdated(domain) => return Ok(None),
            None if self.is_met(domain, goal)? => return abort(StopReason::GoalMet, PlanChange::EndTurn),
            None => {
                let may_head = if self.may_go_on(domain, under_way)? { under_way } else { None };
                if !self.has_plan(domain, goal, may_head, true)? {
                    return abort(StopReason::NoPlan, PlanChange::DropPlan);
                }
                goal
            }
        };
        let goes_on =
            self.planning().found.steps.first().copied() == under_way && self.may_go_on(domain, under_way)?;
        self.switch_plan(domain, goal, PlanChange::Adopt { goal }, goes_on)
    }

    fn is_plan_outdated(&self, domain: &DomainOp) -> bool {
        let mut watched = domain.replan_on.iter();
        watched.any(|(formula, at_plan)| self.watched_value(&formula.expr) != self.get(*at_plan))
    }

    /// Phase 2 has stopped the running action for this change.
    pub(crate) fn land_plan(&mut self, index: OpIndex, change: PlanChange) -> Cursor {
        self.unpin_points(index);
        let is_met = self.program.domain_at(index).is_some_and(|domain| self.change_plan(domain, change));
        if is_met { self.end(index, true, Phase::Aborts) } else { Mode::Choosing.at(index) }
    }

    /// A running action that heads the new plan `goes_on`.
    fn switch_plan(
        &mut self,
        domain: &DomainOp,
        goal: u32,
        change: PlanChange,
        goes_on: bool,
    ) -> Flow<Abort> {
        if self.goal(domain) != Some(goal) {
            self.meet_traps(domain.goals[goal as usize].node)?;
        }
        if !goes_on {
            if domain.has_claims {
                let found = self.planning().found.steps.first().copied();
                let first = self.offered(domain).map_or(found, |(_, first)| first);
                self.secure_step(domain, first)?;
            }
            return Ok(Some((StopReason::NewPlan, Landing::Plan(change))));
        }
        self.change_plan(domain, change);
        let plan = self.plan(domain);
        plan.begun = plan.steps.len().min(1);
        Ok(None)
    }
}
