//! When a node is sure to be ready, and what it needs if it is to be.

use super::Review;
use super::logic::Condition;
use crate::check::kinds::Structure;
use crate::expr::{Arithmetic, Expr};
use crate::model::{Decorators, Formula, Gate, Rewrite, UtilitySet, Visit, is_unset_without_target};
use crate::value::{KeyId, NodeId, Value};

/// When a kind is ready, and would fail only if the host failed an action.
pub(crate) enum Readiness<'a> {
    /// Never for certain.
    Unknown,
    Always,
    /// Just when that is true.
    When(&'a Formula),
    /// Just when those are all set.
    Given(&'a [Formula]),
    WithAllChildren,
    WithAnyChild,
    WithAnyOption(&'a UtilitySet),
}

impl<'a> Review<'a> {
    /// When the node is ready for certain, and has no way of its own to fail. One that is written to give up, as by
    /// a `timeout`, is meant to have something fall back on it.
    pub(super) fn sure_when(&self, id: NodeId) -> Condition<'a> {
        let node = &self.nodes[id.index()];
        let Decorators { gate, timeout, result, looping, finally: _, services: _ } = &node.decorators;
        let may_refuse = |gate: &Gate| gate.is_rationed() || gate.chance.is_some();
        if !self.logic.spend(1)
            || gate.as_ref().is_some_and(may_refuse)
            || timeout.is_some()
            || result.is_some_and(|result| result != Rewrite::Success)
            || looping.as_ref().is_some_and(|looping| looping.count.is_some())
        {
            return Condition::NEVER;
        }
        let children = self.children(id);
        let inside = match node.data.rules().readiness() {
            Readiness::Unknown => Condition::NEVER,
            Readiness::Always => Condition::ALWAYS,
            Readiness::When(condition) => self.logic.condition(&condition.expr),
            Readiness::Given(values) => self.all_set(values),
            Readiness::WithAllChildren => Condition::all(children.map(|child| self.sure_when(child))),
            Readiness::WithAnyChild => Condition::any(children.map(|child| self.sure_when(child))),
            Readiness::WithAnyOption(set) => Condition::any(
                set.options.iter().zip(children).map(|(option, id)| self.unvetoed_when(option, id)),
            ),
        };
        Condition::all([self.open_when(id), inside])
    }

    /// Its `if` and its `while`.
    pub(super) fn open_when(&self, id: NodeId) -> Condition<'a> {
        let tests = self.gate(id).into_iter().flat_map(|gate| gate.only_if.iter().chain(&gate.only_while));
        Condition::all(tests.map(|test| self.logic.condition(&test.expr)))
    }

    /// The conditions without which the node is not ready. `with_arguments` adds that those are set.
    pub(super) fn needs(&self, id: NodeId, with_arguments: bool) -> Condition<'a> {
        let node = &self.nodes[id.index()];
        let Decorators { result, looping, services, .. } = &node.decorators;
        let (rules, mut children) = (node.data.rules(), self.children(id));
        let needs = |child| self.needs(child, with_arguments);
        let inside = match (rules.readiness(), rules.structure()) {
            _ if !self.logic.spend(1) => Condition::Unknown,
            _ if result.is_some() || looping.is_some() || services.is_some() => Condition::ALWAYS,
            (Readiness::When(condition), _) => self.logic.condition(&condition.expr),
            (Readiness::Given(values), _) if with_arguments => self.all_set(values),
            (Readiness::WithAnyChild | Readiness::WithAnyOption(_), _) => Condition::any(children.map(needs)),
            (_, Structure::Over(Visit::First)) => children.next().map_or(Condition::ALWAYS, needs),
            (_, Structure::Over(Visit::WhilePassing)) => {
                let is_test = |child: &NodeId| {
                    let child = &self.nodes[child.index()];
                    matches!(child.data.rules().readiness(), Readiness::When(_))
                        && child.decorators == Decorators::default()
                };
                let tests = self.children(id).take_while(is_test).count();
                Condition::all(children.take(tests + 1).map(needs))
            }
            _ => Condition::ALWAYS,
        };
        Condition::all([self.open_when(id), inside])
    }

    fn all_set(&self, values: &'a [Formula]) -> Condition<'a> {
        Condition::all(values.iter().map(|value| self.set_when(&value.expr)))
    }

    pub(super) fn set_when(&self, expr: &'a Expr) -> Condition<'a> {
        match expr {
            _ if !self.logic.spend(1) => Condition::Unknown,
            Expr::Constant(number) if !number.is_nan() => Condition::ALWAYS,
            Expr::Key(key) if self.stays_set(*key) => Condition::ALWAYS,
            Expr::Point(_) | Expr::OwnEntity | Expr::Count(_) | Expr::Since(_) => Condition::ALWAYS,
            Expr::Belief(..) | Expr::Not(_) | Expr::All(_) | Expr::Any(_) => Condition::ALWAYS,
            Expr::IsSet(_) | Expr::Compare(..) | Expr::Same(..) => Condition::ALWAYS,
            Expr::Arithmetic(Arithmetic::Divide, ..) => Condition::is_set(expr),
            Expr::Arithmetic(..) | Expr::Negate(_) | Expr::Abs(_) | Expr::Distance(_) => {
                Condition::all(expr.operands().iter().map(|operand| self.set_when(operand)))
            }
            _ => Condition::is_set(expr),
        }
    }

    /// Whether it starts with a value, which nothing in the library takes away.
    fn stays_set(&self, id: KeyId) -> bool {
        let key = &self.model.keys[id.index()];
        let is_lost_with_target =
            is_unset_without_target(key.declared.kind) && self.library.binders.contains_key(&id);
        Some(id) == self.model.own_position
            || (key.default != Value::Unset && !is_lost_with_target && !self.is_cleared(id))
    }
}
