//! Values, ids and time: the vocabulary of every other module.

pub(crate) mod added;
pub(crate) mod bits;
pub(crate) mod buffers;
pub(crate) mod cell;
mod fit;
mod handles;
mod ids;
pub mod limits;
pub(crate) mod mix;
pub(crate) mod origin;
pub(crate) mod time;
mod types;

pub(crate) use buffers::reserve_gently;
pub(crate) use fit::{Misfit, repeated_entity};
pub(crate) use handles::MAX_SLOTS;
pub use handles::{AgentId, AskId, GroupId, SightId, Ticket};
pub use ids::{ActionId, BeliefId, BrainId, EntityId, KeyId, NodeId, SensesId, TeamId};
pub(crate) use ids::{CooldownId, DomainId, VariableId};
pub use types::{Candidate, KeyScope, Value, ValueType};
