//! What a world keeps for debugging, and the debugger's errors.

use std::fmt::Display;
use std::io;

use ai_core::World;
use ai_debug::{DebugError, DebugErrorKind, DebugOrigin, Debugger, RecordError};
use ai_diagnosis::LogError;

use crate::boundary::{
    Arena, Error, Result, WILY_ERROR_INVALID_ARGUMENT, WILY_ERROR_INVALID_DATA, WILY_ERROR_INVALID_ID,
    WILY_ERROR_IO, WILY_ERROR_REFUSED, WilyText,
};

/// The debugger, and the memory behind each of its views. It allocates nothing until it is used.
#[derive(Default)]
pub(crate) struct Tools {
    pub(crate) debugger: Debugger,
    pub(super) breakpoints: Arena,
    pub(super) draw: Arena,
    pub(super) findings: Arena,
    pub(super) outline: Arena,
    pub(super) snapshot: Arena,
    pub(super) dump: Vec<u8>,
    pub(super) reply: Vec<u8>,
    answer: Arena,
}

impl Tools {
    pub(super) fn ask(&mut self, world: &mut World, json: &str) -> Result<WilyText> {
        let refuse =
            |error| Error::new(WILY_ERROR_INVALID_ARGUMENT, format_args!("`json` is not a request: {error}"));
        let reply = self.debugger.origin(world).ask(&serde_json::from_str(json).map_err(refuse)?)?;
        Ok(self.answer.emptied().text(serde_json::to_string(&reply).map_err(refuse)?))
    }
}

/// For `map_err`, where `attempt` reads like "open nightly.wlog".
pub(super) fn cannot(attempt: impl Display) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::new(WILY_ERROR_IO, format_args!("cannot {attempt}: {error}"))
}

impl From<DebugError> for Error {
    fn from(error: DebugError) -> Self {
        let is_agent = error.kind == DebugErrorKind::UnknownAgent;
        Self::new(if is_agent { WILY_ERROR_INVALID_ID } else { WILY_ERROR_INVALID_ARGUMENT }, error)
    }
}

impl From<RecordError> for Error {
    fn from(error: RecordError) -> Self {
        match error {
            RecordError::Io(cause) => cannot("write the log")(cause),
            other => Self::new(WILY_ERROR_REFUSED, other),
        }
    }
}

impl From<LogError> for Error {
    fn from(error: LogError) -> Self {
        match error {
            LogError::Io(cause) => cannot("read the log")(cause),
            other => Self::new(WILY_ERROR_INVALID_DATA, other),
        }
    }
}
