//! What an agent keeps of its plans and searches, which has no fixed size.

use super::*;
use crate::brain::Compiled;
use crate::planner::{Problem, SearchEnd};
use crate::value::{DomainId, EntityId};

/// Beyond two for each goal, for domains that are looked at once for each candidate of a `for_each`.
const SPARE_VERDICTS: usize = 64;

/// Room made for a plan before the agent first thinks. A longer one grows it.
const USUAL_PLAN_LENGTH: usize = 32;

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SearchTopic {
    pub site: u32,
    pub goal: u32,
    /// Without the actions that have failed in the goal's turn.
    pub avoids_failed: bool,
    /// The running action, which may head the plan although it has undone some of its own needs.
    pub under_way: Option<u32>,
    /// The candidate of the nearest `for_each` around the domain.
    pub candidate: Option<EntityId>,
}

impl SearchTopic {
    /// The goal in whose turn a failure keeps the action out of this search, if any does.
    #[inline(always)]
    pub(super) fn avoided_for(self, action: u32) -> Option<u32> {
        (self.avoids_failed && self.under_way != Some(action)).then_some(self.goal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Verdict {
    pub question: SearchTopic,
    /// Of the facts, and of which actions were available.
    pub fingerprint: u64,
    pub end: SearchEnd,
    /// It was reached in the deliberation that is going on.
    pub is_fresh: bool,
}

/// A search that has been asked for and has not ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pending {
    pub question: SearchTopic,
    pub fingerprint: u64,
    /// Tells it from the agent's earlier searches.
    pub serial: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    pub steps: Vec<u32>,
    /// How many steps have been begun.
    pub begun: usize,
    pub cost: f64,
}

crate::value::copy_fields!(Plan: steps, begun, cost);

/// A plan of the host's own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Offer {
    pub rules: DomainId,
    pub goal: u32,
    pub steps: Vec<u32>,
}

crate::value::copy_fields!(Offer: rules, goal, steps);

/// An action that has failed in a goal's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Failure {
    pub site: u32,
    pub goal: u32,
    pub action: u32,
    pub candidate: Option<EntityId>,
}

/// An agent's plans and searches.
#[derive(Clone, Debug, Default)]
pub(crate) struct Planning {
    /// By site.
    pub plans: Vec<Plan>,
    pub failures: Vec<Failure>,
    pub verdicts: Vec<Verdict>,
    pub offer: Option<Offer>,
    pub pending: Option<Pending>,
    /// That of the pending search, or of the last one.
    pub problem: Problem,
    /// The question that `found` answers, until a domain takes that plan up.
    pub found_for: Option<SearchTopic>,
    pub found: Plan,
    /// The tick in which the deliberation began.
    pub deliberating_since: Option<u32>,
    /// Where to take up a think that parked in this tick. Always `None` between the host's calls.
    pub resume: Option<(Phase, Notes, OpIndex)>,
}

crate::value::copy_fields! {
    Planning: plans, failures, verdicts, offer, pending, problem, found_for, found, deliberating_since, resume
}

impl Planning {
    /// With room for what the brain usually needs, so that its steps do not allocate.
    pub(crate) fn new(program: &Program, library: &Compiled) -> Self {
        let mut planning = Self::default();
        let plan = || Plan { steps: Vec::with_capacity(USUAL_PLAN_LENGTH), ..Plan::default() };
        for domain in program.domains() {
            planning.plans.push(plan());
            let space = &library.spaces[domain.rules.index()];
            planning.problem.state.reserve(domain.state_length(space));
            planning.problem.costs.reserve(space.cost_count());
        }
        if !planning.plans.is_empty() {
            planning.found = plan();
            planning.verdicts.reserve(program.domains().map(|domain| domain.goals.len() * 2).sum());
            planning.failures.reserve(4);
        }
        planning
    }

    /// Takes the result of the pending search.
    pub(crate) fn conclude(&mut self, program: &Program, end: SearchEnd, steps: &[u32], cost: f64) {
        let Some(Pending { question, fingerprint, .. }) = self.pending.take() else { return };
        let verdict = Verdict { question, fingerprint, end, is_fresh: true };
        if let Some(known) = self.verdicts.iter_mut().find(|known| known.question == question) {
            *known = verdict;
        } else {
            let goals: usize = program.domains().map(|domain| domain.goals.len()).sum();
            if self.verdicts.len() >= goals * 2 + SPARE_VERDICTS {
                self.verdicts.remove(0);
            }
            self.verdicts.push(verdict);
        }
        self.found_for = (end == SearchEnd::Found).then_some(question);
        self.found.steps.clear();
        self.found.steps.extend_from_slice(if end == SearchEnd::Found { steps } else { &[] });
        self.found.cost = cost;
    }
}
