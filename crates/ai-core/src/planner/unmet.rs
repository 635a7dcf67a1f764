//! Why a goal has no plan, as data and as text.

use std::fmt;
use std::sync::Arc;

use crate::value::Value;

/// A fact that a goal wants and that does not hold, with what stands in the way of each action that gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnmetFact {
    /// The fact as written. If it compares with an expression, that one's value follows: `coins >= price (3)`.
    pub text: Arc<str>,
    /// The value of the key or belief that it reads.
    pub value: Value,
    /// That value as an asset would write it, or `unset`.
    pub value_text: String,
    /// The actions that give it or work towards it, in the order written. Empty if nothing does.
    pub providers: Vec<Provider>,
}

/// An action that gives an unmet fact.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Provider {
    /// The action's place among the domain's actions.
    pub action: usize,
    /// The action's name in the domain.
    pub name: Arc<str>,
    /// Why it was of no use.
    pub obstacle: Obstacle,
}

/// Why an action was of no use.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The action was left out, its gate was closed or its cost was unset.
    Unavailable,
    /// The action needs a fact that cannot be had.
    #[non_exhaustive]
    Needs {
        /// That fact, then one that its own provider needs and cannot have, and so on down.
        chain: Vec<Arc<str>>,
        /// Why the last of them cannot be had.
        cause: RootCause,
    },
    /// The action needs two facts that never hold together.
    NeedsBoth(Arc<str>, Arc<str>),
    /// This other fact of the goal cannot hold after the action.
    Conflicts(Arc<str>),
    /// The action cannot take a number as far as the fact asks.
    FallsShort,
    /// Nothing rules it out by itself, but no plan with it was found.
    NoPlanFound,
}

/// Why a fact cannot be had.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RootCause {
    /// No action gives it.
    NothingGives,
    /// An action gives it, but was not available.
    #[non_exhaustive]
    Unavailable {
        /// The action's place among the domain's actions.
        action: usize,
        /// The action's name in the domain.
        name: Arc<str>,
    },
    /// The fact's providers need facts that in turn depend on each other.
    Circular,
}

impl Provider {
    /// The action, this or another, whose not being available is the root of the obstacle.
    pub fn unavailable_action(&self) -> Option<usize> {
        match self.obstacle {
            Obstacle::Unavailable => Some(self.action),
            Obstacle::Needs { cause: RootCause::Unavailable { action, .. }, .. } => Some(action),
            _ => None,
        }
    }
}

impl fmt::Display for UnmetFact {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` is unmet (the value is {}): ", self.text, self.value_text)?;
        let Some((first, others)) = self.providers.split_first() else {
            return formatter.write_str("nothing gives it");
        };
        write!(formatter, "{first}")?;
        others.iter().try_for_each(|provider| write!(formatter, "; {provider}"))
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.name, self.obstacle)
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unavailable => formatter.write_str("is not available"),
            Self::Needs { chain, cause } => {
                for (depth, fact) in chain.iter().enumerate() {
                    write!(formatter, "{} `{fact}`, ", if depth == 0 { "needs" } else { "which takes" })?;
                }
                match cause {
                    RootCause::NothingGives => formatter.write_str("which nothing gives"),
                    RootCause::Unavailable { name, .. } => {
                        write!(formatter, "whose provider {name} is not available")
                    }
                    RootCause::Circular => formatter.write_str("whose providers' needs go round in a circle"),
                }
            }
            Self::NeedsBoth(first, second) => {
                write!(formatter, "needs `{first}` and `{second}`, which never hold together")
            }
            Self::Conflicts(fact) => write!(formatter, "conflicts with `{fact}`"),
            Self::FallsShort => formatter.write_str("cannot take it that far"),
            Self::NoPlanFound => formatter.write_str("gives it, but no plan with it was found"),
        }
    }
}
