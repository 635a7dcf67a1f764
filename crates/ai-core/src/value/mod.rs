//! Values, ids and time: the vocabulary of every other module.

mod ids;
pub mod limits;
pub(crate) mod time;
mod types;

pub use ids::{ActionId, BrainId, EntityId, KeyId, SensesId, TeamId};
pub(crate) use ids::{BeliefId, CooldownId, DomainId, VariableId};
pub use types::{Candidate, KeyScope, Value, ValueType};
