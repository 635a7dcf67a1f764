//! The parts of an expression for which an agent keeps something: the names of a `let`, and questions.

use std::sync::Arc;

use super::{Expr, Scope};
use crate::value::limits::MAX_QUESTION_PARAMETERS;
use crate::value::{KeyId, LetId, Value, ValueType, VariableId};

#[derive(Debug, PartialEq)]
pub(crate) struct LetName {
    pub id: LetId,
    pub name: Arc<str>,
    pub kind: ValueType,
    /// An enum's values, by number.
    pub values: Vec<String>,
    pub is_direction: bool,
    /// The `for_each` variables on which its value depends.
    pub variables: Vec<VariableId>,
}

/// Tells an expression from others, whatever its value is now.
#[derive(Debug, PartialEq)]
pub(crate) struct Site {
    pub digest: u64,
    /// Those on which its value depends. It stands for something else with each of their candidates.
    pub variables: Vec<VariableId>,
    pub reads_self: bool,
}

/// A call of an asked key that has parameters.
#[derive(Debug, PartialEq)]
pub(crate) struct Question {
    pub key: KeyId,
    pub text: Arc<str>,
    pub site: Site,
    pub arguments: Vec<Expr>,
    /// By argument: its type, whether it is a direction, and its site if a decision keeps it while it waits.
    pub parameters: Vec<(ValueType, bool, Option<Site>)>,
}

impl Question {
    /// Unset if an argument is.
    pub(crate) fn answer(&self, scope: &impl Scope) -> Value {
        let mut values = [Value::Unset; MAX_QUESTION_PARAMETERS];
        let given = self.arguments.iter().zip(&self.parameters);
        for (value, (argument, (kind, is_direction, site))) in values.iter_mut().zip(given) {
            let live = argument.stored(scope, *kind, *is_direction);
            *value = site.as_ref().map_or(live, |site| scope.kept(site, live));
            if *value == Value::Unset {
                return Value::Unset;
            }
        }
        scope.answer(self, None, values)
    }
}

impl Expr {
    /// The `for_each` variables on which its value depends, each once and in order.
    pub(crate) fn variables(&self) -> Vec<VariableId> {
        let (mut variables, mut pending) = (Vec::new(), vec![self]);
        while let Some(expr) = pending.pop() {
            pending.extend(expr.operands());
            match expr {
                Self::Item { variable, .. } => variables.push(*variable),
                Self::Spot(points) => variables.push(points.variable),
                Self::Let(name) => variables.extend(&name.variables),
                _ => {}
            }
        }
        variables.sort_unstable();
        variables.dedup();
        variables
    }
}
