//! What a restore has to tell the host.

use crate::brain::Commands;
use crate::value::AgentId;
use crate::world::{KeyQuery, Losses, Question, RunningAction};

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
