//! What each action costs in a situation, if it is available.

use super::objective::Prepared;
use super::situation::{Considering, Situation};
use crate::model::{Candidates, DomainAction, Formula, Gate, cheaper, moved};
use crate::value::EntityId;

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

impl Prepared {
    /// `None` for an action whose cost is fixed.
    pub(super) fn varying(&self, action: usize) -> Option<&Varying> {
        let place = self.varying.binary_search_by_key(&action, |varying| varying.index).ok()?;
        Some(&self.varying[place])
    }

    fn unset_input(&self, varying: &Varying, situation: &Situation) -> Option<(&'static str, &Formula)> {
        self.inputs.unset_in(&self.rules.actions[varying.index], &Considering { situation, action: None })
    }
}

/// Its cost once an earlier step has left the agent at `place`, or NaN; and for a `for_each`, the candidate that has it.
pub(super) fn current(
    objective: &Prepared,
    varying: &Varying,
    place: Option<u32>,
    situation: &Situation,
) -> (f64, Option<EntityId>) {
    let position =
        place.map(|place| objective.inputs.position(place, &Considering { situation, action: None }));
    if position == Some(None) || objective.unset_input(varying, situation).is_some() {
        return (f64::NAN, None);
    }
    let (cost, own_position) = (&varying.action.cost.expr, situation.library.0.model.own_position);
    let cost_with = |candidate: usize| {
        let scope = Considering { situation, action: Some((&varying.gate, candidate)) };
        match place.zip(position.flatten()) {
            _ if varying.closed_by(&scope).is_some() => f64::NAN,
            Some(whereabouts) => cost.number(&moved(&scope, whereabouts, own_position)),
            None => cost.number(&scope),
        }
    };
    let cheapest = match varying.action.for_each.as_ref().map(|for_each| &for_each.source) {
        Some(Candidates::List(list)) => {
            let candidates = situation.list(*list).candidates.iter().enumerate();
            candidates
                .map(|(place, candidate)| (cost_with(place), Some(candidate.entity)))
                .fold(None, cheaper)
        }
        Some(Candidates::Points(points)) => {
            let scope = Considering { situation, action: None };
            let placed = (0..points.offsets.len()).filter(|index| points.position(*index, &scope).is_some());
            placed.map(|index| (cost_with(index), Some(EntityId(index as u64)))).fold(None, cheaper)
        }
        None => cheaper(None, (cost_with(0), None)),
    };
    cheapest.unwrap_or((f64::NAN, None))
}

/// For an action whose current cost is NaN.
pub(super) fn why_unavailable(objective: &Prepared, varying: &Varying, situation: &Situation) -> String {
    if let Some((what, formula)) = objective.unset_input(varying, situation) {
        return format!("its {what}, `{}`, is unset", formula.text);
    }
    let action = &varying.action;
    if let Some(for_each) = &action.for_each {
        let source = match &for_each.source {
            Candidates::List(list) => situation.library.0.model.keys[list.index()].name.as_str(),
            Candidates::Points(points) => &points.text,
        };
        return match for_each.source.list().map(|list| situation.list(list).candidates) {
            Some([]) => format!("the list `{source}` is empty"),
            _ => format!("no `{}` in `{source}` passes its gate and has a cost", for_each.name),
        };
    }
    match varying.closed_by(&Considering { situation, action: Some((&varying.gate, 0)) }) {
        Some((word, gate)) => format!("`{word}: {}` is false", gate.text),
        None => format!("its cost, `{}`, is unset", action.cost.text),
    }
}
