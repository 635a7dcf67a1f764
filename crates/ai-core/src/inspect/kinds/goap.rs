//! A domain's goal and plan, and why its other goals and actions are not in use.

use crate::brain::{DomainOp, SearchTopic};
use crate::inspect::candidates::{CandidateStanding, MOST_STANDINGS, Merit};
use crate::inspect::hindrance::{Hindered, Hindrance};
use crate::inspect::reading::Reading;
use crate::inspect::stand_in::Unknown;
use crate::inspect::view::AgentView;
use crate::inspect::why_not::WhyNot;
use crate::inspect::witness::{Heard, reason};
use crate::model::{Change, Fact};
use crate::planner::{Problem, Provider, SearchEnd, explain};
use crate::value::NodeId;

/// The goal that a domain is pursuing, and its plan.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pursuit {
    /// The goal's node.
    pub goal: NodeId,
    /// The goal's facts that do not hold.
    pub unmet: Vec<Reading>,
    /// The actions' nodes, in order. Empty between two plans.
    pub steps: Vec<NodeId>,
    /// How many of them have been begun.
    pub begun: usize,
    /// Of the whole plan, when it was made.
    pub cost: f64,
    /// The needs of the step after those that do not hold yet.
    pub unmet_needs: Vec<Reading>,
}

impl AgentView<'_> {
    /// What the GOAP domain at that node is pursuing, if anything. The plan is read, not made again.
    pub fn pursuit(&self, node: NodeId) -> Option<Pursuit> {
        let domain = self.program.domain_at(self.program.ops_of(node)?.1)?;
        let goal = domain.goal.get(self.board.block).checked_sub(1)? as usize;
        let plan = self.agent.rare.as_ref()?.planning.plans.get(domain.site as usize)?;
        let (rules, mut stand_in) = (&self.model.domains[domain.rules.index()], self.stand_in());
        let needs = plan.steps.get(plan.begun).map_or(&[][..], |step| &rules.actions[*step as usize].needs);
        let node_of = |step: &u32| self.program.op(domain.actions[*step as usize].op).node;
        Some(Pursuit {
            goal: domain.goals[goal].node,
            unmet: stand_in.unmet(domain, &rules.goals[goal].want),
            steps: plan.steps.iter().map(node_of).collect(),
            begun: plan.begun,
            cost: plan.cost,
            unmet_needs: stand_in.unmet(domain, needs),
        })
    }

    /// The goal for which it awaits a search.
    pub fn searching_for(&self) -> Option<NodeId> {
        let question = self.agent.rare.as_ref()?.planning.pending?.question;
        Some(self.program.domains().nth(question.site as usize)?.goals[question.goal as usize].node)
    }
}

impl WhyNot<'_, '_> {
    pub(super) fn goals(&mut self, node: NodeId, domain: &DomainOp) {
        let pursued = self.stand_in.thinker().goal(domain);
        for (index, goal) in (0..).zip(&domain.goals) {
            let hindrance = match self.goal_hindrance(domain, index, pursued) {
                Ok(None) => continue,
                Ok(Some(hindrance)) => hindrance,
                Err(unknown) => unknown.into(),
            };
            self.found.push(Hindered {
                node: goal.node,
                candidate: None,
                at: goal.node,
                hindrance,
                goes_on: false,
            });
        }
        let running = self.view.active_child(node);
        for (index, action) in domain.actions.iter().enumerate().filter(|(_, it)| Some(it.op) != running) {
            if let Some(hindrance) = self.unavailable(domain, index) {
                self.note((action.op, None), hindrance);
            }
        }
        for (index, action) in domain.actions.iter().enumerate() {
            if action.for_each.is_some() && self.wants_standings_of(self.node(action.op)) {
                self.cost_candidates(domain, index, running == Some(action.op));
            }
        }
    }

    fn cost_candidates(&mut self, domain: &DomainOp, index: usize, is_active: bool) {
        let (action, of_all) = (&domain.actions[index], self.unavailable(domain, index));
        let running = self.stand_in.thinker().bound_to(action.for_each).filter(|_| is_active);
        for place in 0..MOST_STANDINGS as u32 {
            let Some(bound) = self.stand_in.thinker().nth_candidate(action.for_each, place) else { break };
            let Some(candidate) =
                self.stand_in.seen(action.for_each, bound).filter(|it| it.position.is_some())
            else {
                continue;
            };
            let (entity, mut heard): (_, Heard) = (bound.map(|(entity, _)| entity), None);
            let cost = self.stand_in.look(|thinker| thinker.cost(None, action, bound, &mut heard));
            let merit =
                cost.as_ref().ok().filter(|cost| !cost.is_nan()).map(|cost| Merit::Cost(cost.max(0.0)));
            let is_running = running.is_some_and(|(running, _)| Some(running) == entity);
            let hindrance = match merit {
                _ if is_running => None,
                Some(_) => {
                    of_all.clone().filter(|it| matches!(it, Hindrance::Disabled(_) | Hindrance::Unset { .. }))
                }
                None if self.stand_in.thinker().is_newcomer(action.for_each, entity) => {
                    Some(Hindrance::Newcomer)
                }
                None => reason(heard.map(|(_, heard)| heard), cost.err()),
            };
            let standing =
                CandidateStanding { node: self.node(action.op), candidate, is_running, merit, hindrance };
            self.standings.iter_mut().for_each(|standings| standings.push(standing.clone()));
        }
    }

    /// `None` for a goal that is being pursued with a plan.
    fn goal_hindrance(
        &mut self,
        domain: &DomainOp,
        index: u32,
        pursued: Option<u32>,
    ) -> Result<Option<Hindrance>, Unknown> {
        let goal = &domain.goals[index as usize];
        if pursued == Some(index) {
            return Ok(None);
        }
        if self.stand_in.look(|thinker| thinker.is_met(domain, index))? {
            return Ok(Some(Hindrance::Met));
        }
        let op = self.view.program.domains[domain.site as usize];
        for test in [goal.only_if, goal.only_while] {
            let mut heard: Heard = None;
            let passes = self.stand_in.look(|thinker| thinker.passes(test, op, &mut heard));
            if passes != Ok(true) {
                return Ok(reason(heard.map(|(_, closed)| closed), passes.err()));
            }
        }
        let has_plan = self.stand_in.look(|thinker| thinker.has_plan(domain, index, None, false));
        if has_plan == Ok(false) {
            return self.no_plan(domain, index).map(Some);
        }
        if let Some(pursued) = pursued {
            let priority = self.stand_in.look(|thinker| thinker.rank(domain, index))?;
            let to_beat = self.stand_in.look(|thinker| thinker.rank(domain, pursued))? + domain.margin;
            if priority <= to_beat {
                let (by, reading) = (domain.goals[pursued as usize].node, self.stand_in.read(&goal.priority));
                return Ok(Some(Hindrance::Outranked { by, reading, priority, to_beat }));
            }
        }
        has_plan.map(|_| Some(Hindrance::Ready))
    }

    fn no_plan(&mut self, domain: &DomainOp, goal: u32) -> Result<Hindrance, Unknown> {
        let question =
            SearchTopic { avoids_failed: false, ..self.stand_in.thinker().question(domain, goal, None) };
        let mut problem = Problem::default();
        self.stand_in.look(|thinker| thinker.pose(domain, question, &mut problem))?;
        let thinker = self.stand_in.thinker();
        let verdicts = &thinker.agent.rare().planning.verdicts;
        let gave_up =
            verdicts.iter().any(|verdict| verdict.question == question && verdict.end == SearchEnd::Budget);
        let unmet =
            explain(&thinker.frame.library.spaces[domain.rules.index()], thinker.rules(domain), &problem);
        let providers = unmet.iter().flat_map(|fact| &fact.providers);
        let mut blamed: Vec<usize> = providers.filter_map(Provider::unavailable_action).collect();
        blamed.sort_unstable();
        blamed.dedup();
        let unavailable =
            blamed.into_iter().filter_map(|action| Some((action, self.unavailable(domain, action)?)));
        Ok(Hindrance::NoPlan { gave_up, unavailable: unavailable.collect(), unmet })
    }

    /// Why a search would not use the action. Under a `for_each` it is the first candidate's reason.
    fn unavailable(&mut self, domain: &DomainOp, index: usize) -> Option<Hindrance> {
        let mut heard: Heard = None;
        let cheapest =
            self.stand_in.look(|thinker| thinker.cheapest_use(domain, index as u32, None, &mut heard));
        if matches!(cheapest, Ok(Some(_))) {
            return None;
        }
        let emptiness = self.stand_in.emptiness(domain.actions[index].for_each);
        let mut hindrance = match (reason(heard.map(|(_, heard)| heard), cheapest.err()), emptiness) {
            (Some(disabled @ Hindrance::Disabled(_)), _) => disabled,
            (_, Some(emptiness)) => emptiness,
            // Of a list that has candidates, only a newcomer is refused with no reason of its own.
            (Some(Hindrance::NoCandidates(_)), None) => Hindrance::Newcomer,
            (hindrance, None) => hindrance?,
        };
        if let Hindrance::LeftOut { undelivered, .. } = &mut hindrance {
            *undelivered = self.undelivered(domain, index);
        }
        Some(hindrance)
    }

    /// The facts that the domain wants or needs, that the action works towards, and that do not hold.
    fn undelivered(&mut self, domain: &DomainOp, action: usize) -> Vec<Reading> {
        let rules = &self.view.model.domains[domain.rules.index()];
        let amount = |index| domain.inputs.amount(index, &self.view.board);
        let is_given = |fact: &&Fact| {
            let mut effects =
                rules.actions[action].gives.iter().filter(|effect| effect.subject == fact.subject);
            effects.any(|effect| match effect.change.with(amount) {
                Change::Assign(value) => fact.test.with(amount).holds(value),
                Change::Add(_) => true,
            })
        };
        let others = rules.actions.iter().enumerate().filter(|(other, _)| *other != action);
        let facts =
            others.flat_map(|(_, other)| &other.needs).chain(rules.goals.iter().flat_map(|goal| &goal.want));
        let mut unmet = self.stand_in.unmet(domain, facts.filter(is_given));
        unmet.sort_by(|one, other| one.text.cmp(&other.text));
        unmet.dedup();
        unmet
    }
}
