//! The numbers at which a brain may do something else, traced back to the keys and fields that a host writes.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::logic::{Values, is_opaque, plainly_tested};
use crate::check::Usage;
use crate::expr::{Arithmetic, Expr, Field};
use crate::value::{KeyId, LetId, Value};

/// Thresholds that are handed from one key to another stop at this many.
const MOST_HANDED_ON: usize = 16;

/// Where a number comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    /// A question's answers too.
    Key(KeyId),
    Field(KeyId, u8),
    Count(KeyId),
    Seconds,
    Metres,
}

#[derive(Default)]
pub(super) struct Thresholds<'a> {
    numbers: BTreeMap<Source, Vec<f64>>,
    pub points: Vec<Vec3>,
    /// Each comparison of a key with a constant, and each `is set` of one.
    pub plain_tests: BTreeMap<KeyId, Vec<&'a Expr>>,
    /// The keys whose values matter in any other way.
    pub computed_with: BTreeSet<KeyId>,
    pub lets: BTreeMap<LetId, &'a Expr>,
}

impl<'a> Thresholds<'a> {
    /// In rising order, each once.
    pub fn of(&self, source: Source) -> Vec<f64> {
        let mut numbers = self.numbers.get(&source).cloned().unwrap_or_default();
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        numbers
    }

    pub fn take_in(&mut self, usage: Usage, expr: &'a Expr) {
        match (usage, expr) {
            (Usage::Sent, Expr::Key(_)) => return,
            (Usage::Scored([low, high]), _) => {
                let along = |share: f32| f64::from(low + (high - low) * share);
                [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().for_each(|share| self.trace(expr, along(share)));
            }
            (Usage::Seconds, Expr::Constant(seconds)) => self.note(Source::Seconds, *seconds),
            (Usage::Seconds | Usage::Other, _) => {
                [0.0, 1.0].into_iter().for_each(|number| self.trace(expr, number))
            }
            (Usage::Tested | Usage::Sent | Usage::WrittenTo(_), _) => {}
        }
        self.find_comparisons(expr);
    }

    /// Comes once all have been taken in: what matters to one number matters to those that it is made of or compared with.
    pub fn hand_on(&mut self, usage: Usage, expr: &Expr) {
        if let Usage::WrittenTo(key) = usage {
            self.of(Source::Key(key))
                .into_iter()
                .take(MOST_HANDED_ON)
                .for_each(|number| self.trace(expr, number));
        }
        if let (Expr::Compare(_, pair), None) = (expr, plainly_tested(expr)) {
            for (side, other) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
                let known = source_of(other).map(|source| self.of(source)).unwrap_or_default();
                known.into_iter().take(MOST_HANDED_ON).for_each(|number| self.trace(side, number));
            }
        }
        expr.operands().iter().for_each(|operand| self.hand_on(Usage::Other, operand));
    }

    fn find_comparisons(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Compare(_, pair) => {
                for (side, other) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
                    let numbers = constant(other).map_or(vec![0.0, 10.0], |number| vec![number]);
                    numbers.into_iter().for_each(|number| self.trace(side, number));
                }
            }
            Expr::Key(key) => _ = self.computed_with.insert(*key),
            Expr::Point(point) if !self.points.contains(point) => self.points.push(*point),
            _ => {}
        }
        match plainly_tested(expr) {
            Some(key) => self.plain_tests.entry(key).or_default().push(expr),
            None => expr.operands().iter().for_each(|operand| self.find_comparisons(operand)),
        }
    }

    /// Notes the numbers that would make the expression come to `wanted`, as far as that is plain.
    fn trace(&mut self, expr: &Expr, wanted: f64) {
        match (expr, expr.operands()) {
            (Expr::Let(name), _) => {
                self.lets.get(&name.id).copied().into_iter().for_each(|it| self.trace(it, wanted))
            }
            (Expr::Negate(inner), _) => self.trace(inner, -wanted),
            (Expr::Abs(inner), _) => {
                // Only a plain operand gets both signs, so that nesting costs no more than its size.
                self.trace(inner, wanted);
                source_of(inner).into_iter().for_each(|source| self.note(source, -wanted));
            }
            (Expr::Choose(_), [_, branches @ ..]) => {
                branches.iter().for_each(|branch| self.trace(branch, wanted))
            }
            (Expr::Remainder(..), [dividend, _]) => self.trace(dividend, wanted),
            (Expr::Arithmetic(operation, ..), [left, right]) => {
                let neutral =
                    if matches!(operation, Arithmetic::Multiply | Arithmetic::Divide) { 1.0 } else { 0.0 };
                let [a, b] = [left, right].map(|side| constant(side).unwrap_or(neutral));
                let [for_left, for_right] = match operation {
                    Arithmetic::Add => [wanted - b, wanted - a],
                    Arithmetic::Subtract => [wanted + b, a - wanted],
                    Arithmetic::Multiply => [wanted / b, wanted / a],
                    Arithmetic::Divide => [wanted * b, a / wanted],
                    Arithmetic::Min | Arithmetic::Max => [wanted; 2],
                };
                self.trace(left, for_left);
                self.trace(right, for_right);
            }
            _ => source_of(expr).into_iter().for_each(|source| self.note(source, wanted)),
        }
    }

    fn note(&mut self, source: Source, number: f64) {
        let numbers = self.numbers.entry(source).or_default();
        numbers.extend((number.is_finite() && numbers.last() != Some(&number)).then_some(number + 0.0));
    }
}

fn source_of(expr: &Expr) -> Option<Source> {
    Some(match *expr {
        Expr::Key(key) => Source::Key(key),
        Expr::Question(ref question) => Source::Key(question.key),
        Expr::Item { list, field: Field::Number(number) | Field::Detail { number, .. }, .. } => {
            Source::Field(list, number)
        }
        Expr::Count(list) => Source::Count(list),
        Expr::Since(_) => Source::Seconds,
        Expr::Distance(_) => Source::Metres,
        _ => return None,
    })
}

/// Its value, if it reads nothing.
fn constant(expr: &Expr) -> Option<f64> {
    let is_constant = !expr.has(&|inner| is_opaque(inner) || matches!(inner, Expr::Key(_)));
    is_constant.then(|| expr.number(&Values(|_| Value::Unset)))
}
