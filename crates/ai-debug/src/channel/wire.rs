//! The bytes of a message: a header, the token, and JSON.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 4 | `WILY` |
//! | 2 | The version, little-endian |
//! | 2 | The token's length; zero in a reply |
//! | 4 | The body's length |
//!
//! Nothing is ever allocated by a stated length: buffers grow only as bytes arrive.

use serde::{Deserialize, Serialize};

use super::{DebugMessage, DebugReply};
use crate::{DebugError, DebugErrorKind};

/// Goes up whenever an older client or host would misread a message.
pub const CHANNEL_VERSION: u16 = 1;
/// The most bytes in a request, with its header.
pub const MAX_REQUEST_BYTES: usize = 64 << 10;
/// The most bytes in a reply, with its header.
pub const MAX_REPLY_BYTES: usize = 32 << 20;
pub(super) const HEADER_BYTES: usize = 12;
const MAGIC: [u8; 4] = *b"WILY";

pub(super) struct Frame<'a> {
    pub token: &'a [u8],
    body: &'a [u8],
}

fn refusal<T>(kind: DebugErrorKind, message: impl Into<String>) -> Result<T, DebugError> {
    Err(DebugError::new(kind, message))
}

fn oversized<T>(length: u64, most: usize) -> Result<T, DebugError> {
    refusal(DebugErrorKind::Oversized, format!("the message is of {length} bytes, and the limit is {most}"))
}

/// The length of the token, and of the whole message that `bytes` begin with. `None` until the header is whole.
pub(super) fn measure(bytes: &[u8], most: usize) -> Result<Option<(usize, usize)>, DebugError> {
    if bytes.iter().zip(MAGIC).any(|(byte, expected)| *byte != expected) {
        return refusal(DebugErrorKind::Malformed, "this is not a message of Wily's debugger");
    }
    let Some(&[_, _, _, _, v0, v1, t0, t1, b0, b1, b2, b3]) = bytes.first_chunk::<HEADER_BYTES>() else {
        return Ok(None);
    };
    let (version, token) = (u16::from_le_bytes([v0, v1]), u16::from_le_bytes([t0, t1]));
    if version != CHANNEL_VERSION {
        let message =
            format!("the message is of version {version}, and its reader of version {CHANNEL_VERSION}");
        return refusal(DebugErrorKind::WrongVersion, message);
    }
    match HEADER_BYTES as u64 + u64::from(token) + u64::from(u32::from_le_bytes([b0, b1, b2, b3])) {
        length if length > most as u64 => oversized(length, most),
        length => Ok(Some((usize::from(token), length as usize))),
    }
}

impl<'a> Frame<'a> {
    pub(super) fn split(bytes: &'a [u8], most: usize) -> Result<Self, DebugError> {
        match measure(bytes, most)? {
            _ if bytes.len() > most => oversized(bytes.len() as u64, most),
            Some((token, length)) if length == bytes.len() => {
                let (token, body) = bytes[HEADER_BYTES..].split_at(token);
                Ok(Self { token, body })
            }
            Some((_, length)) if length < bytes.len() => {
                refusal(DebugErrorKind::Malformed, "there are bytes after the message")
            }
            _ => refusal(DebugErrorKind::Truncated, "the message is cut short"),
        }
    }

    pub(super) fn parse<T: Deserialize<'a>>(&self) -> Result<T, DebugError> {
        serde_json::from_slice(self.body)
            .or_else(|error| refusal(DebugErrorKind::Malformed, format!("cannot read the message: {error}")))
    }
}

/// Replaces `bytes`.
fn write(token: &str, body: &impl Serialize, most: usize, bytes: &mut Vec<u8>) -> Result<(), DebugError> {
    bytes.clear();
    bytes.extend(
        MAGIC.into_iter().chain(CHANNEL_VERSION.to_le_bytes()).chain((token.len() as u16).to_le_bytes()),
    );
    bytes.extend([0; 4].iter().chain(token.as_bytes()));
    serde_json::to_writer(&mut *bytes, body)
        .or_else(|error| refusal(DebugErrorKind::Invalid, error.to_string()))?;
    if bytes.len() > most {
        return oversized(bytes.len() as u64, most);
    }
    let length = (bytes.len() - HEADER_BYTES - token.len()) as u32;
    bytes[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
    Ok(())
}

impl DebugMessage {
    /// The request's bytes, for a channel with that token.
    pub fn encode(&self, token: &str) -> Result<Vec<u8>, DebugError> {
        let mut bytes = Vec::new();
        write(token, self, MAX_REQUEST_BYTES, &mut bytes).map(|()| bytes)
    }
}

impl DebugReply {
    /// Reads a reply's bytes. A refusal is an error.
    pub fn decode(bytes: &[u8]) -> Result<Self, DebugError> {
        if bytes.is_empty() {
            return refusal(
                DebugErrorKind::Unreachable,
                "the host gave no answer; its debug channel may be off",
            );
        }
        Frame::split(bytes, MAX_REPLY_BYTES)?.parse::<Result<Self, DebugError>>()?
    }
}

/// Replaces `bytes`. A reply that is too large becomes a refusal.
pub(super) fn write_reply(reply: Result<DebugReply, DebugError>, bytes: &mut Vec<u8>) {
    if let Err(error) = write("", &reply, MAX_REPLY_BYTES, bytes) {
        write_reply(Err(error), bytes);
    }
}
