//! An expression beside the values that it reads.

use std::sync::Arc;

use crate::brain::Blackboard;
use crate::expr::{Expr, Field, Scope};
use crate::model::{DomainInputs, Fact, Formula, Model, Subject};
use crate::value::{KeyId, Value, ValueType};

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
    /// The key, if it is one.
    pub key: Option<KeyId>,
    /// Its value now.
    pub value: Value,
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
    let (name, kind) = match *expr {
        Expr::Key(key) => {
            let name = model.keys[key.index()].name.clone();
            return Some(Operand { name, key: Some(key), value: board.value(key) });
        }
        Expr::Count(list) => (format!("count({})", model.keys[list.index()].name), ValueType::Int),
        Expr::Item { variable, list, field } => {
            let name = &board.program.variables[variable.index()].name;
            match field {
                Field::Entity => (name.to_string(), ValueType::Entity),
                Field::Position => (format!("{name}.position"), ValueType::Vec3),
                Field::Number(index) | Field::Flag(index) | Field::Detail { number: index, .. } => {
                    let (field, kind) = model.keys[list.index()].declared.fields.get(usize::from(index))?;
                    (format!("{name}.{field}"), *kind)
                }
            }
        }
        Expr::Let(ref name) => (name.name.to_string(), name.kind),
        Expr::Spot(ref points) => {
            (format!("{}.position", board.program.variables[points.variable.index()].name), ValueType::Vec3)
        }
        Expr::Question(ref question) => {
            let value = expr.value(board, model.keys[question.key.index()].declared.kind);
            return Some(Operand { name: question.text.to_string(), key: Some(question.key), value });
        }
        Expr::Holder(slot, ref of) => {
            let (of, slot) = (operand(of, model, board)?.name, &model.slots[slot.index()].name);
            (
                if slot.is_empty() { format!("holder({of})") } else { format!("holder({of}, {slot})") },
                ValueType::Entity,
            )
        }
        Expr::OwnEntity => ("self.entity".to_owned(), ValueType::Entity),
        _ => return None,
    };
    Some(Operand { name, key: None, value: expr.value(board, kind) })
}
