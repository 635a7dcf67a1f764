use ai_core::limits::MAX_ERROR_TEXT;
use ai_core::{LookupError, WorldError};
use serde::{Deserialize, Serialize};

/// Why the debugger did not do what was asked. The world is as it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct DebugError {
    /// For a program.
    pub kind: DebugErrorKind,
    /// For a person.
    pub message: String,
}

/// The kinds of [`DebugError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DebugErrorKind {
    /// The bytes are not a message.
    Malformed,
    /// They end before the message does.
    Truncated,
    /// A request, or its reply, is over the size limit.
    Oversized,
    /// The two ends speak different versions.
    WrongVersion,
    /// The token is not the channel's.
    WrongToken,
    /// It would change the world, and the host has not granted control.
    ReadOnly,
    /// The agent is not in the world.
    UnknownAgent,
    /// It names something else that is not there, or gives a value that does not fit.
    Invalid,
    /// The other end gave no answer: the connection failed, or its channel is off.
    Unreachable,
}

impl DebugError {
    /// An error of that kind. A very long message is cut short.
    pub fn new(kind: DebugErrorKind, message: impl Into<String>) -> Self {
        let mut message = message.into();
        if let Some((cut, _)) = message.char_indices().nth(MAX_ERROR_TEXT - 100) {
            message.replace_range(cut.., "…");
        }
        Self { kind, message }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(DebugErrorKind::Invalid, message)
    }
}

impl From<WorldError> for DebugError {
    fn from(error: WorldError) -> Self {
        let is_gone = matches!(error, WorldError::UnknownAgent(_));
        Self::new(
            if is_gone { DebugErrorKind::UnknownAgent } else { DebugErrorKind::Invalid },
            error.to_string(),
        )
    }
}

impl From<LookupError> for DebugError {
    fn from(error: LookupError) -> Self {
        Self::invalid(error.to_string())
    }
}
