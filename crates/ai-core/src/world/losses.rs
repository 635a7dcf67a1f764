//! What a change of library costs a world.

use crate::value::{AgentId, EntityId, Ticket};

/// What did not survive a change of library.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// The keys that are gone, and those that have lost a value to a change of type, scope, values or fields.
    pub keys: Vec<String>,
    /// The running actions that cannot go on. After a reload each has a Stop among the commands; after a
    /// restore it is just not resumed.
    pub actions: Vec<LostAction>,
    /// The agents that were despawned because their brain is gone.
    pub agents: Vec<LostAgent>,
    /// The breakpoints that were cleared, each as its brain and the path that its node had: `guard: hunt/set#2`.
    pub breakpoints: Vec<String>,
}

/// A running action whose node is gone or has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LostAction {
    /// Whose it was.
    pub agent: AgentId,
    /// That of its Start.
    pub ticket: Ticket,
    /// Its name, which the library may no longer have.
    pub action: String,
}

/// An agent whose brain is gone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LostAgent {
    /// The id that it had.
    pub agent: AgentId,
    /// Its entity, for which the host may spawn another.
    pub entity: EntityId,
    /// The name of the brain.
    pub brain: String,
}
