//! What each action costs in a situation, if it is available.

use super::situation::{Considering, Situation};
use crate::model::{DomainAction, Formula, Gate, cheaper};
use crate::value::{Candidate, EntityId};

/// An action whose cost or gate depends on the situation.
#[derive(Debug)]
pub(super) struct Varying {
    /// The action's place among the domain's actions.
    pub index: usize,
    pub action: DomainAction,
    pub gate: Gate,
}

impl Varying {
    /// The first of its `if` and `while` that is false.
    fn closed_by(&self, scope: &Considering) -> Option<(&'static str, &Formula)> {
        let tests = [("if", &self.gate.only_if), ("while", &self.gate.only_while)];
        tests
            .into_iter()
            .find_map(|(word, test)| Some((word, test.as_ref().filter(|test| !test.expr.truth(scope))?)))
    }
}

/// Its cost, or NaN; and for a `for_each`, the candidate that has it.
pub(super) fn current(varying: &Varying, situation: &Situation) -> (f64, Option<EntityId>) {
    let cost_with = |candidate: Option<&Candidate>| {
        let scope = Considering { situation, candidate };
        let is_open = varying.closed_by(&scope).is_none();
        let cost = if is_open { varying.action.cost.expr.number(&scope) } else { f64::NAN };
        (cost, candidate.map(|candidate| candidate.entity))
    };
    let cheapest = match &varying.action.for_each {
        Some(for_each) => situation.list(for_each.list).iter().map(Some).map(cost_with).fold(None, cheaper),
        None => cheaper(None, cost_with(None)),
    };
    cheapest.unwrap_or((f64::NAN, None))
}

/// For an action whose current cost is NaN.
pub(super) fn why_unavailable(varying: &Varying, situation: &Situation) -> String {
    let action = &varying.action;
    if let Some(for_each) = &action.for_each {
        let list = &situation.library.0.model.keys[for_each.list.index()].name;
        return match situation.list(for_each.list) {
            [] => format!("the list `{list}` is empty"),
            _ => format!("no `{}` in `{list}` passes its gate and has a cost", for_each.name),
        };
    }
    match varying.closed_by(&Considering { situation, candidate: None }) {
        Some((word, gate)) => format!("`{word}: {}` is false", gate.text),
        None => format!("its cost, `{}`, is unset", action.cost.text),
    }
}
