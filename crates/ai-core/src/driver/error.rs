use super::CallbackError;
use crate::{AgentId, WorldError};

/// What went wrong in a [`Driver`](crate::Driver).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum DriverError {
    #[error("nothing performs the action `{action}`; give it a handler with `Driver::action`")]
    #[non_exhaustive]
    NoHandler { action: String },
    #[error(
        "nothing answers the asked key `{key}`; give it a closure with `Driver::answer`, `answer_question` or `answer_later`"
    )]
    #[non_exhaustive]
    NoAnswer { key: String },
    #[error("nothing answers sight queries; give the driver a closure with `Driver::line_of_sight`")]
    NoLineOfSight,
    #[error("{callback} failed for agent {agent}: {error}")]
    #[non_exhaustive]
    Callback { callback: String, agent: AgentId, error: CallbackError },
    #[error(transparent)]
    World(#[from] WorldError),
}
