//! Slots, and what a `claim` names.

use super::Formula;
use crate::expr::{Expr, Field, Scope};
use crate::value::{EntityId, KeyScope, Micros, SlotId};

/// An entry of the `slots` section.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SlotRules {
    pub name: String,
    /// Reads only shared keys.
    pub capacity: Formula,
    /// `Group` or `World`.
    pub scope: KeyScope,
    pub rest: Micros,
    pub linger: Micros,
    /// In metres, and above zero. Only a slot that has one can be claimed at a point.
    pub radius: Option<f32>,
}

impl SlotRules {
    /// Those of `SlotId::ENTITIES`, which has no name.
    pub(crate) fn for_entities() -> Self {
        let capacity = Formula { text: "1".into(), expr: Expr::Constant(1.0) };
        Self { name: String::new(), capacity, scope: KeyScope::World, rest: 0, linger: 0, radius: None }
    }

    /// How many places it has now. An unset capacity is none.
    pub(crate) fn places(&self, scope: &impl Scope) -> usize {
        self.capacity.expr.number(scope) as usize
    }
}

/// One of the things that a `claim` names.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ClaimPart {
    pub slot: SlotId,
    pub target: ClaimTarget,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ClaimTarget {
    Whole,
    On(Formula),
    At(Formula),
}

impl ClaimPart {
    /// False only if it is plain that the part names no entity that `is_meant`, with any candidate.
    pub(crate) fn may_name(&self, scope: &impl Scope, is_meant: impl Fn(EntityId) -> bool) -> bool {
        let ClaimTarget::On(formula) = &self.target else { return true };
        match formula.expr {
            Expr::Item { list, field: Field::Entity, .. } => {
                scope.list(list).iter().any(|it| is_meant(it.entity))
            }
            Expr::Key(key) => scope.value(key).as_entity().is_some_and(is_meant),
            Expr::OwnEntity => scope.own_entity().is_some_and(is_meant),
            _ => true,
        }
    }

    pub(crate) fn formula(&self) -> Option<&Formula> {
        match &self.target {
            ClaimTarget::Whole => None,
            ClaimTarget::On(formula) | ClaimTarget::At(formula) => Some(formula),
        }
    }
}
