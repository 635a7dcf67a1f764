//! The channel, which turns request bytes into reply bytes, and both ends of its TCP transport.

mod client;
mod lists;
mod local;
mod log;
mod message;
mod origin;
mod server;
mod wire;

use std::{fmt, io};

pub use client::{ChannelOrigin, DebugClient};
pub use local::{LocalOrigin, key_edit};
pub use log::{LogPiece, LogPlace, LogQuery, MAX_LOG_PIECE};
pub use message::{
    AgentPosition, AreaQuery, DebugMessage, DebugReply, FindingQuery, MAX_PAGE, MAX_POSITIONS, Page,
    RecordPage, RecordQuery, ReloadReport, RosterQuery, WorldStatus,
};
pub use origin::DebugOrigin;
pub(crate) use server::Server;
pub use wire::{CHANNEL_VERSION, MAX_REPLY_BYTES, MAX_REQUEST_BYTES};
use wire::{Frame, write_reply};

use crate::{DebugError, DebugErrorKind, entropy};

const MAX_TOKEN_BYTES: usize = 256;

/// Answers a remote debugger, over any transport. It begins off, read-only and with no token.
#[derive(Clone, Default)]
pub struct DebugChannel {
    /// While this is false, no request is read and every reply is empty.
    pub enabled: bool,
    /// Whether clients may set breakpoints, resume agents and write keys.
    pub grants_control: bool,
    token: Option<String>,
}

impl DebugChannel {
    /// From now on every request must carry this token, of 1 to 256 bytes.
    pub fn set_token(&mut self, token: &str) -> Result<(), DebugError> {
        if !(1..=MAX_TOKEN_BYTES).contains(&token.len()) {
            return Err(DebugError::invalid(format!(
                "a token is of 1 to {MAX_TOKEN_BYTES} bytes, not {}",
                token.len()
            )));
        }
        self.token = Some(token.to_owned());
        Ok(())
    }

    /// The token that requests must carry.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Draws a token from the system's random source, unless there is one.
    pub(crate) fn require_token(&mut self) -> io::Result<()> {
        if self.token.is_none() {
            let random =
                entropy::draw().map_err(|error| io::Error::other(format!("cannot draw a token: {error}")))?;
            self.token = Some(format!("{random:032x}"));
        }
        Ok(())
    }

    /// Replaces `reply` with the answer to one whole request, or with a refusal.
    pub fn handle(&self, request: &[u8], origin: &mut LocalOrigin<'_>, reply: &mut Vec<u8>) {
        self.admit(request, origin, reply);
    }

    /// The same. Returns whether the request was whole and carried the token.
    fn admit(&self, request: &[u8], origin: &mut LocalOrigin<'_>, reply: &mut Vec<u8>) -> bool {
        reply.clear();
        if !self.enabled {
            return false;
        }
        let frame = Frame::split(request, MAX_REQUEST_BYTES).and_then(|frame| self.check_token(frame));
        let is_admitted = frame.is_ok();
        write_reply(frame.and_then(|frame| origin.lend(self.grants_control).ask(&frame.parse()?)), reply);
        is_admitted
    }

    /// How long this takes says nothing of how much of a wrong token was right.
    fn check_token<'a>(&self, frame: Frame<'a>) -> Result<Frame<'a>, DebugError> {
        let Some(token) = self.token.as_deref().map(str::as_bytes) else { return Ok(frame) };
        constant_time_eq::constant_time_eq(token, frame.token)
            .then_some(frame)
            .ok_or_else(|| DebugError::new(DebugErrorKind::WrongToken, "the token is wrong"))
    }
}

/// Leaves out the token.
impl fmt::Debug for DebugChannel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("DebugChannel");
        fields
            .field("enabled", &self.enabled)
            .field("grants_control", &self.grants_control)
            .finish_non_exhaustive()
    }
}
