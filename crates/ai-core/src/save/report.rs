//! What a restore or a reload has to tell the host.

use crate::brain::Commands;
use crate::value::{AgentId, EntityId, Ticket};
use crate::world::{KeyQuery, Question, RunningAction};

/// What the host must do to fall in with a restored world, in the order of these fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Restored {
    /// The Stop of each action that the host had been given by the world that was replaced. Carry these out
    /// first, and acknowledge none: the restored world may use the same tickets.
    pub stops: Commands,
    /// The actions that were running. They get no new Start, and their tickets are valid.
    pub resume: Vec<(AgentId, RunningAction)>,
    /// The asked keys whose queries the host had taken and not answered. Answer them, or let them expire.
    pub queries: Vec<KeyQuery>,
    /// The same for questions.
    pub questions: Vec<Question>,
    /// What the save held and the library has no place for.
    pub losses: Losses,
}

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
