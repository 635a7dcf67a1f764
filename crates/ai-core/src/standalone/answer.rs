//! What the planner answers. It borrows the planner, so that nothing is allocated or worked out until it is read.

use std::fmt;

use super::objective::Prepared;
use super::{Situation, costs};
use crate::planner::{Problem, Search, UnmetFact, explain};
use crate::value::EntityId;

/// A question, and the search that has answered it.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    pub objective: &'a Prepared,
    pub situation: &'a Situation,
    pub problem: &'a Problem,
    pub search: &'a Search,
}

/// How a search ended.
#[derive(Clone, Copy, Debug)]
pub enum PlanAnswer<'a> {
    /// With a cheapest plan.
    Plan(Plan<'a>),
    /// With no plan.
    NoPlan(NoPlan<'a>),
}

impl PlanAnswer<'_> {
    /// The work that the search took, in the units of a budget.
    pub fn work(self) -> u64 {
        let (Self::Plan(Plan(asked)) | Self::NoPlan(NoPlan(asked, _))) = self;
        asked.search.spent()
    }
}

/// A cheapest list of actions that makes an objective true.
#[derive(Clone, Copy)]
pub struct Plan<'a>(pub(super) Asked<'a>);

/// One action of a plan.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlanStep<'a> {
    /// The action's place among the domain's actions.
    pub action: usize,
    /// The action's name in the domain.
    pub name: &'a str,
    /// What the action costs in this situation, from where the earlier steps leave the agent.
    pub cost: f64,
    /// For a `for_each` action, the candidate that has that cost.
    pub candidate: Option<EntityId>,
}

impl<'a> Plan<'a> {
    /// In the order to take them. There are none if the objective was already met.
    pub fn steps(self) -> impl ExactSizeIterator<Item = PlanStep<'a>> {
        let (Asked { objective, situation, problem, search }, mut place) = (self.0, None);
        search.steps().iter().map(move |&step| {
            let (action, from) = (step as usize, place);
            let rule = &objective.rules.actions[action];
            place = rule.place.or(place);
            let candidate =
                objective.varying(action).and_then(|it| costs::current(objective, it, from, situation).1);
            let cost = problem.costs[objective.space.places.cost_index(step, from)];
            PlanStep { action, name: &rule.name, cost, candidate }
        })
    }

    /// The sum of its steps' costs.
    pub fn cost(self) -> f64 {
        self.0.search.cost()
    }
}

impl fmt::Debug for Plan<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.steps()).finish()
    }
}

/// Why a search ended with no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlanFailure {
    /// It is proved that there is no plan.
    Unreachable,
    /// The budget ran out. There may be one.
    Budget,
}

impl fmt::Display for PlanFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unreachable => "unreachable",
            Self::Budget => "budget",
        })
    }
}

/// The end of a search that found no plan.
#[derive(Clone, Copy)]
pub struct NoPlan<'a>(pub(super) Asked<'a>, pub(super) PlanFailure);

impl NoPlan<'_> {
    /// Whether it is proved that there is no plan.
    pub fn failure(self) -> PlanFailure {
        self.1
    }

    /// The wanted facts that do not hold, and why each action that gives them was of no use.
    pub fn explain(self) -> Vec<UnmetFact> {
        explain(&self.0.objective.space, &self.0.objective.rules, self.0.problem)
    }

    /// The gate, the list or the unset expression that made an action unavailable; `None` if it was available.
    /// See [`Provider::unavailable_action`](crate::Provider::unavailable_action).
    pub fn why_unavailable(self, action: usize) -> Option<String> {
        let action = self.0.objective.varying(action).filter(|_| self.0.problem.costs[action].is_nan())?;
        Some(costs::why_unavailable(self.0.objective, action, self.0.situation))
    }
}

impl fmt::Debug for NoPlan<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("NoPlan").field(&self.1).finish()
    }
}
