//! What each action costs in a situation, if it is available.

use super::situation::{Considering, Situation};
use crate::expr::Expr;
use crate::model::{DomainAction, Formula};
use crate::planner::counted_cost;
use crate::value::EntityId;

fn gates(action: &DomainAction) -> impl Iterator<Item = (&'static str, &Formula)> {
    let decorators = &action.node.decorators;
    let gates = [("if", &decorators.only_if), ("while", &decorators.only_while)];
    gates.into_iter().filter_map(|(word, gate)| Some((word, gate.as_ref()?)))
}

/// Its cost, if that and its being available do not depend on the situation.
pub(super) fn fixed(action: &DomainAction) -> Option<f64> {
    match action.cost.expr {
        Expr::Constant(cost)
            if !cost.is_nan() && action.for_each.is_none() && gates(action).next().is_none() =>
        {
            Some(counted_cost(cost))
        }
        _ => None,
    }
}

/// Its cost, or NaN. For a `for_each`, that of the first of the cheapest candidates, and which that is.
pub(super) fn current(action: &DomainAction, situation: &Situation) -> (f64, Option<EntityId>) {
    let cost_with = |candidate| {
        let scope = Considering { situation, candidate };
        let is_open = gates(action).all(|(_, gate)| gate.expr.truth(&scope));
        if is_open { counted_cost(action.cost.expr.number(&scope)) } else { f64::NAN }
    };
    let Some(for_each) = &action.for_each else { return (cost_with(None), None) };
    let costed =
        situation.list(for_each.list).iter().map(|candidate| (cost_with(Some(candidate)), candidate.entity));
    let cheapest = costed.filter(|(cost, _)| !cost.is_nan()).min_by(|left, right| left.0.total_cmp(&right.0));
    cheapest.map_or((f64::NAN, None), |(cost, entity)| (cost, Some(entity)))
}

/// For an action whose current cost is NaN.
pub(super) fn why_unavailable(action: &DomainAction, situation: &Situation) -> String {
    if let Some(for_each) = &action.for_each {
        let list = &situation.library.0.model.keys[for_each.list.index()].name;
        return match situation.list(for_each.list) {
            [] => format!("the list `{list}` is empty"),
            _ => format!("no `{}` in `{list}` passes its gate and has a cost", for_each.name),
        };
    }
    let scope = Considering { situation, candidate: None };
    match gates(action).find(|(_, gate)| !gate.expr.truth(&scope)) {
        Some((word, gate)) => format!("`{word}: {}` is false", gate.text),
        None => format!("its cost, `{}`, is unset", action.cost.text),
    }
}
