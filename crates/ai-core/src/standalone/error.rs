use crate::document::LoadError;
use crate::library::LookupError;
use crate::limits::MAX_DOMAIN_FACTS;
use crate::value::{Value, ValueType};

/// Why a question could not be put to the planner. That it has no plan is an answer, not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// A domain, a goal or a belief does not exist.
    #[error(transparent)]
    UnknownName(#[from] LookupError),
    /// A wanted fact cannot be read.
    #[error(transparent)]
    InvalidFact(#[from] LoadError),
    /// The domain's costs and gates cannot be worked out except where it is run.
    #[error("the domain `{domain}` cannot be planned by itself: its parameter `{parameter}` has no default")]
    #[non_exhaustive]
    NeedsArgument {
        /// The domain's name.
        domain: String,
        /// The first such parameter.
        parameter: String,
    },
    /// More facts are wanted than a whole domain may have.
    #[error("more facts are wanted than the limit of {MAX_DOMAIN_FACTS}")]
    TooManyFacts,
    /// The value is of another type, or is not finite, or is out of range.
    #[error("the key `{key}`, of type {declared}, cannot hold {given:?}")]
    #[non_exhaustive]
    UnfitValue {
        /// The key's name.
        key: String,
        /// The key's type.
        declared: ValueType,
        /// What was refused.
        given: Value,
    },
    /// Something else that was given cannot be used.
    #[error("{what} must be {expected}")]
    #[non_exhaustive]
    OutOfRange {
        /// What was refused.
        what: &'static str,
        /// What would do.
        expected: &'static str,
    },
    /// A handle, or an objective and a situation, come from different libraries.
    #[error("the {0} belongs to another library")]
    OtherLibrary(&'static str),
}
