//! Values, ids and time: the vocabulary of every other module.

pub(crate) mod added;
pub(crate) mod bits;
pub(crate) mod cell;
mod handles;
mod ids;
pub mod limits;
pub(crate) mod mix;
pub(crate) mod origin;
pub(crate) mod time;
mod types;

pub(crate) use handles::MAX_SLOTS;
pub use handles::{AgentId, AskId, GroupId, SightId, Ticket};
pub use ids::{ActionId, BeliefId, BrainId, EntityId, KeyId, NodeId, SensesId, TeamId};
pub(crate) use ids::{CooldownId, DomainId, VariableId};
pub use types::{Candidate, KeyScope, Value, ValueType};

/// Makes room, growing by an eighth where a `Vec` would double: for buffers that are as long as the crowd is large.
#[inline(always)]
pub(crate) fn reserve_gently<T>(items: &mut Vec<T>, additional: usize) {
    if items.capacity() - items.len() < additional {
        items.reserve_exact(additional.max(items.len() / 8).max(64));
    }
}
