use std::sync::Arc;

use super::Node;
use crate::expr::Expr;
use crate::value::{KeyScope, Micros, Origin, Value, ValueType};

/// An expression beside its text, which the debugger shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Formula {
    pub text: Arc<str>,
    pub expr: Expr,
}

/// A type with what its declaration adds. A value, field or parameter that a reload has removed leaves a *gap*, whose
/// name is empty, so that the others keep their numbers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Type {
    pub kind: ValueType,
    /// An enum's values, by number.
    pub values: Vec<String>,
    /// Their numbers, in the order written.
    pub written_order: Vec<usize>,
    /// A list's fields, by number.
    pub fields: Vec<(String, ValueType)>,
    /// Their types in full.
    pub field_types: Vec<Type>,
    /// A `vec3` that an origin shift leaves alone.
    pub is_direction: bool,
}

impl Type {
    pub(crate) fn has_value(&self, number: u32) -> bool {
        self.values.get(number as usize).is_some_and(|name| !name.is_empty())
    }

    pub(crate) fn written_values(&self) -> impl Iterator<Item = &String> {
        self.written_order.iter().map(|number| &self.values[*number])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Key {
    pub name: String,
    pub declared: Type,
    pub scope: KeyScope,
    pub default: Value,
    /// Only on agent-scoped keys that are neither triggers nor lists. Such a key starts unset.
    pub ask: Option<Ask>,
    /// An asked key that has any is a *question*. Its answers are kept apart from the keys.
    pub parameters: Vec<(String, Type)>,
    /// A reload removed it. Its id stays taken, so that the host's other handles keep their meaning.
    pub retired: bool,
}

impl Key {
    pub(crate) fn is_question(&self) -> bool {
        !self.parameters.is_empty()
    }

    /// Moves the positions among a question's arguments.
    pub(crate) fn shift_arguments(&self, arguments: &mut [Value], shift: Origin) {
        let positions =
            arguments.iter_mut().zip(&self.parameters).filter(|(_, (_, declared))| !declared.is_direction);
        positions.for_each(|(argument, _)| *argument = shift.shift(*argument));
    }
}

/// How the host is asked for a key's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ask {
    /// How long an answer serves.
    pub max_age: Micros,
    /// How long a query stays open.
    pub timeout: Micros,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Belief {
    pub name: String,
    pub text: Arc<str>,
    pub body: Arc<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Action {
    pub name: String,
    /// By number. The argument for a gap is unset.
    pub parameters: Vec<(String, Type)>,
    /// The longest that its successor waits for the host to acknowledge a Stop.
    pub slow_stop: Option<Micros>,
    /// See [`Key::retired`].
    pub retired: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SharedCooldown {
    pub name: String,
    pub scope: KeyScope,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Brain {
    pub name: String,
    pub status: BrainStatus,
    /// Empty unless it is runnable.
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BrainStatus {
    Runnable,
    /// It has this parameter with no default, so only a `run` can start it.
    NeedsArgument(String),
    /// See [`Key::retired`].
    Retired,
}
