//! An agent's plans and searches. A save names each domain, goal and action by its node.

use super::nodes::NodeMatch;
use super::{SaveError, SaveResult, format, require};
use crate::brain::{DomainOp, Failure, Offer, Pending, Plan, Planning, Program, SearchTopic, Verdict};
use crate::planner::Problem;
use crate::value::EntityId;
use format::Number;

struct Sites<'a> {
    program: &'a Program,
    domains: Vec<&'a DomainOp>,
}

impl Sites<'_> {
    fn domain(&self, site: u32) -> u32 {
        self.program.op(self.program.domains[site as usize]).node.0
    }

    fn goal(&self, site: u32, goal: u32) -> u32 {
        self.domains[site as usize].goals[goal as usize].node.0
    }

    fn action(&self, site: u32, action: u32) -> u32 {
        self.program.op(self.domains[site as usize].actions[action as usize].op).node.0
    }

    fn steps(&self, site: u32, steps: &[u32]) -> Vec<u32> {
        steps.iter().map(|step| self.action(site, *step)).collect()
    }

    fn plan(&self, site: u32, plan: &Plan) -> format::Plan {
        let Plan { ref steps, begun, cost } = *plan;
        format::Plan { steps: self.steps(site, steps), begun: begun as u32, cost: Number::of(cost) }
    }

    fn question(&self, question: SearchTopic) -> format::SearchTopic {
        let SearchTopic { site, goal, avoids_failed, under_way, candidate } = question;
        format::SearchTopic {
            goal: self.goal(site, goal),
            avoids_failed,
            under_way: under_way.map(|action| self.action(site, action)),
            candidate: candidate.map(|entity| entity.0),
        }
    }

    fn verdict(&self, verdict: &Verdict) -> format::Verdict {
        let Verdict { question, fingerprint, end, is_fresh } = *verdict;
        format::Verdict { question: self.question(question), fingerprint, end, is_fresh }
    }

    fn failure(&self, failure: &Failure) -> (u32, u32, Option<u64>) {
        let Failure { site, goal, action, candidate } = *failure;
        (self.goal(site, goal), self.action(site, action), candidate.map(|entity| entity.0))
    }

    fn offer(&self, offer: &Offer) -> Option<(u32, Vec<u32>)> {
        let site = self.domains.iter().find(|domain| domain.rules == offer.rules)?.site;
        Some((self.goal(site, offer.goal), self.steps(site, &offer.steps)))
    }
}

impl format::Planning {
    pub(super) fn of(program: &Program, block: &[u8], planning: &Planning) -> Self {
        let sites = Sites { program, domains: program.domains().collect() };
        let plans = (0..).zip(&planning.plans).filter(|(_, plan)| !plan.steps.is_empty());
        let kept = program.slots.values.chunk_by(|one, next| one.node == next.node);
        let planned_with =
            kept.map(|kept| (kept[0].node.0, kept.iter().map(|each| each.slot.get(block).into()).collect()));
        let Planning { pending, found_for, ref problem, ref found, deliberating_since, .. } = *planning;
        let numbers = |numbers: &[f64]| numbers.iter().copied().map(Number::of).collect();
        Self {
            plans: plans.map(|(site, plan)| (sites.domain(site), sites.plan(site, plan))).collect(),
            planned_with: planned_with.collect(),
            failures: planning.failures.iter().map(|failure| sites.failure(failure)).collect(),
            offer: planning.offer.as_ref().and_then(|offer| sites.offer(offer)),
            verdicts: planning.verdicts.iter().map(|verdict| sites.verdict(verdict)).collect(),
            pending: pending.map(|each| (sites.question(each.question), each.fingerprint, each.serial)),
            problem: format::Problem {
                goal: problem.goal as u32,
                state: numbers(&problem.state),
                costs: numbers(&problem.costs),
                under_way: problem.under_way.map(|(action, cost)| (action, Number::of(cost))),
            },
            found: found_for.map(|asked| (sites.question(asked), sites.plan(asked.site, found))),
            deliberating_since,
        }
    }
}

impl<'a> NodeMatch<'a> {
    fn domain(&self, saved: u32) -> SaveResult<Option<&'a DomainOp>> {
        Ok(self.ops(saved)?.and_then(|(_, core)| self.program.domain_at(core)))
    }

    /// Its domain, and its place there.
    fn goal(&self, saved: u32) -> SaveResult<Option<(&'a DomainOp, u32)>> {
        let (node, mut domains) = (self.node(saved)?, self.program.domains());
        Ok(domains.find_map(|domain| {
            Some((domain, domain.goals.iter().position(|goal| Some(goal.node) == node)? as u32))
        }))
    }

    fn action(&self, domain: &DomainOp, saved: u32) -> SaveResult<Option<u32>> {
        self.ordinal(self.program.domains[domain.site as usize], saved)
    }

    /// `None` if any is gone.
    fn steps(&self, domain: &DomainOp, saved: &[u32]) -> SaveResult<Option<Vec<u32>>> {
        saved.iter().map(|step| self.action(domain, *step)).collect()
    }

    /// One that has lost a step is cut off after the step under way.
    fn restore_plan(&self, domain: &DomainOp, saved: &format::Plan, plan: &mut Plan) -> SaveResult<()> {
        let split = saved.steps.split_at_checked(saved.begun as usize);
        let (begun, upcoming) = split.ok_or(SaveError::Damaged("a plan is past its end"))?;
        plan.steps.clear();
        for step in begun {
            plan.steps.extend(self.action(domain, *step)?);
        }
        (plan.begun, plan.cost) = (plan.steps.len(), saved.cost.get());
        plan.steps.extend(self.steps(domain, upcoming)?.into_iter().flatten());
        Ok(())
    }

    fn question(&self, saved: &format::SearchTopic) -> SaveResult<(&'a DomainOp, SearchTopic)> {
        const FAULT: SaveError = SaveError::Damaged("a search is for something that its brain lacks");
        let (domain, goal) = self.goal(saved.goal)?.ok_or(FAULT)?;
        let under_way =
            saved.under_way.map(|action| self.action(domain, action)?.ok_or(FAULT)).transpose()?;
        let (avoids_failed, candidate) = (saved.avoids_failed, saved.candidate.map(EntityId));
        Ok((domain, SearchTopic { site: domain.site, goal, avoids_failed, under_way, candidate }))
    }

    /// The block's marks are already restored.
    pub(super) fn restore_plans(
        &self,
        saved: &format::Planning,
        block: &mut [u8],
        planning: &mut Planning,
    ) -> SaveResult<()> {
        for (domain, plan) in &saved.plans {
            if let Some(domain) = self.domain(*domain)?.filter(|domain| domain.goal.get(block) != 0) {
                self.restore_plan(domain, plan, &mut planning.plans[domain.site as usize])?;
            }
        }
        for (node, values) in &saved.planned_with {
            let Some(node) = self.node(*node)? else { continue };
            for (value, kept) in values.iter().zip(self.program.slots.values_of(node)) {
                kept.slot.set(block, self.value_of(kept.key, *value)?);
            }
        }
        for (goal, action, candidate) in &saved.failures {
            if let Some((domain, goal)) = self.goal(*goal)?
                && let Some(action) = self.action(domain, *action)?
            {
                let candidate = candidate.map(EntityId);
                planning.failures.push(Failure { site: domain.site, goal, action, candidate });
            }
        }
        if let Some((goal, steps)) = &saved.offer
            && let Some((domain, goal)) = self.goal(*goal)?
        {
            planning.offer =
                self.steps(domain, steps)?.map(|steps| Offer { rules: domain.rules, goal, steps });
        }
        Ok(())
    }

    /// Only under the library that the save was made with: any edit can change what a search finds.
    pub(super) fn restore_searches(
        &self,
        saved: &format::Planning,
        planning: &mut Planning,
    ) -> SaveResult<()> {
        for &format::Verdict { ref question, fingerprint, end, is_fresh } in &saved.verdicts {
            let (_, question) = self.question(question)?;
            planning.verdicts.push(Verdict { question, fingerprint, end, is_fresh });
        }
        if let Some((question, fingerprint, serial)) = &saved.pending {
            let (_, question) = self.question(question)?;
            planning.pending = Some(Pending { question, fingerprint: *fingerprint, serial: *serial });
        }
        if let Some((question, plan)) = &saved.found {
            let (domain, question) = self.question(question)?;
            planning.found_for = Some(question);
            self.restore_plan(domain, plan, &mut planning.found)?;
        }
        planning.deliberating_since = saved.deliberating_since;
        restore_problem(&saved.problem, &mut planning.problem)
    }
}

fn restore_problem(saved: &format::Problem, problem: &mut Problem) -> SaveResult<()> {
    problem.goal = saved.goal as usize;
    problem.state.extend(saved.state.iter().map(|value| value.get()));
    problem.costs.extend(saved.costs.iter().map(|cost| cost.get()));
    problem.under_way = saved.under_way.map(|(action, cost)| (action, cost.get()));
    let mut costs = problem.costs.iter().chain(problem.under_way.as_ref().map(|(_, cost)| cost));
    let is_out_of_range =
        problem.state.iter().any(|value| value.is_infinite()) || costs.any(|cost| *cost < 0.0);
    require(!is_out_of_range, "a search's input is out of range")
}
