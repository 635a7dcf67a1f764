//! An expression beside the values that it reads.

use std::sync::Arc;

use super::questions::{Missing, Unserved};
use crate::brain::Blackboard;
use crate::expr::{Expr, Field, NEVER_CHANGED, Scope};
use crate::model::{DomainInputs, Fact, Formula, Model, Subject};
use crate::value::{Value, ValueType};

/// An expression or a fact as written, with what it reads as that is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// As written.
    pub text: Arc<str>,
    /// Each once, in the order written, through beliefs and parameters.
    pub operands: Vec<Operand>,
}

/// A key, a question, a holder, a name of a `let`, a list's length or part of a `for_each` candidate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Operand {
    /// As an expression would spell it.
    pub name: String,
    /// Its value now.
    pub value: Value,
    /// That value's name, if it is an enum's; or `never`, for a `since` before any change.
    pub value_name: Option<String>,
    /// Set if the value is unknown for want of an answer.
    pub missing: Option<Missing>,
}

impl Operand {
    pub(super) fn new(name: String, value: Value, enum_values: &[String]) -> Self {
        let value_name = if let Value::Enum(index) = value { enum_values.get(index as usize) } else { None };
        Self { name, value, value_name: value_name.cloned(), missing: None }
    }

    /// For what may hold a `since`.
    pub(super) fn or_never(self) -> Self {
        let is_never = self.value == Value::Float(NEVER_CHANGED);
        if is_never { Self { value_name: Some("never".to_owned()), ..self } } else { self }
    }
}

impl Reading {
    pub(super) fn of(formula: &Formula, model: &Model, board: &Blackboard<'_>) -> Self {
        Self::of_expr(&formula.text, &formula.expr, model, board)
    }

    pub(super) fn of_fact(fact: &Fact, inputs: &DomainInputs, model: &Model, board: &Blackboard<'_>) -> Self {
        let subject = match fact.subject {
            Subject::Key(key) | Subject::IsSet(key) => Expr::Key(key),
            Subject::Belief(id) => Expr::Belief(id, model.beliefs[id.index()].body.clone()),
        };
        let amount = fact.test.amount().map(|index| inputs.amounts[index as usize].formula.expr.clone());
        Self::of_expr(&fact.text, &Expr::All([subject].into_iter().chain(amount).collect()), model, board)
    }

    pub(super) fn of_expr(text: &Arc<str>, expr: &Expr, model: &Model, board: &Blackboard<'_>) -> Self {
        let (mut operands, mut pending) = (Vec::new(), vec![expr]);
        while let Some(expr) = pending.pop() {
            // A point that is running no longer follows its centre.
            pending.extend(expr.operands().iter().rev().filter(|_| !matches!(expr, Expr::Spot(_))));
            let new = operand(expr, model, board).filter(|operand| !operands.contains(operand));
            operands.extend(new);
        }
        Self { text: text.clone(), operands }
    }
}

fn operand(expr: &Expr, model: &Model, board: &Blackboard<'_>) -> Option<Operand> {
    let plain = |name: String, kind| (name, kind, &[][..]);
    let (name, kind, enum_values) = match *expr {
        Expr::Key(key) => {
            let declared = &model.keys[key.index()];
            return Some(Operand::new(declared.name.clone(), board.value(key), &declared.declared.values));
        }
        Expr::Count(list) => plain(format!("count({})", model.keys[list.index()].name), ValueType::Int),
        Expr::Item { variable, list, field } => {
            let (name, list) =
                (&board.program.variables[variable.index()].name, &model.keys[list.index()].declared);
            match field {
                Field::Entity => plain(name.to_string(), ValueType::Entity),
                Field::Position => plain(format!("{name}.position"), ValueType::Vec3),
                Field::Number(index) | Field::Flag(index) | Field::Detail { number: index, .. } => {
                    let (field, kind) = list.fields.get(usize::from(index))?;
                    (format!("{name}.{field}"), *kind, &list.field_types.get(usize::from(index))?.values[..])
                }
            }
        }
        Expr::Let(ref name) => (name.name.to_string(), name.kind, &name.values[..]),
        Expr::Spot(ref points) => plain(
            format!("{}.position", board.program.variables[points.variable.index()].name),
            ValueType::Vec3,
        ),
        Expr::Question(ref question) => {
            let declared = &model.keys[question.key.index()].declared;
            (question.text.to_string(), declared.kind, &declared.values[..])
        }
        Expr::Holder(slot, ref of) => {
            let (of, slot) = (operand(of, model, board)?.name, &model.slots[slot.index()].name);
            let name =
                if slot.is_empty() { format!("holder({of})") } else { format!("holder({of}, {slot})") };
            plain(name, ValueType::Entity)
        }
        Expr::Since(key) => plain(format!("since({})", model.keys[key.index()].name), ValueType::Float),
        Expr::OwnEntity => plain("self.entity".to_owned(), ValueType::Entity),
        _ => return None,
    };
    let (value, missing) = unless_missing(board, || expr.value(board, kind));
    let operand = Operand { missing, ..Operand::new(name, value, enum_values) };
    Some(if matches!(expr, Expr::Since(_) | Expr::Let(_)) { operand.or_never() } else { operand })
}

/// What `evaluate` gives, and why that is unknown if it read a question with no answer that serves.
pub(super) fn unless_missing<T>(
    board: &Blackboard<'_>,
    evaluate: impl FnOnce() -> T,
) -> (T, Option<Missing>) {
    let Some(thinker) = board.thinker else { return (evaluate(), None) };
    let (value, unserved) = Unserved::during(thinker, evaluate);
    (value, unserved.map(|unserved| unserved.missing))
}
