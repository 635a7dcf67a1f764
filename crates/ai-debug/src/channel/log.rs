//! Fetching a game's log as it is made.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The most bytes of log in one reply.
pub const MAX_LOG_PIECE: u32 = 16 << 20;
const USUAL_PIECE: u32 = 64 << 10;

/// A byte of a game's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogPlace {
    /// It differs once the game has started again.
    pub run: u32,
    /// It differs once the game has dropped what it kept. One stream is one log, with no gap.
    pub stream: u32,
    /// How many bytes of that stream come before it.
    pub position: u64,
}

/// Which part of the log to fetch. The first request makes the game begin to keep one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LogQuery {
    /// Without it, or if the game no longer has it, the piece begins at the oldest keyframe that is kept.
    pub from: Option<LogPlace>,
    /// How many bytes: 64 KiB by default, and at most [`MAX_LOG_PIECE`].
    pub limit: u32,
    /// Has the game's next update add all up to then. Otherwise the log is up to half a game second behind.
    pub flush: bool,
}

impl Default for LogQuery {
    fn default() -> Self {
        Self { from: None, limit: USUAL_PIECE, flush: false }
    }
}

/// Some bytes of a log's chunks. It may end inside one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogPiece {
    /// The log's format version.
    pub format: u32,
    /// Where it begins. `None` until the game has made a keyframe, so ask again.
    pub from: Option<LogPlace>,
    /// How many more bytes the game has. Those end with a whole update.
    pub left: u64,
    /// In base64, on the wire.
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

impl LogPiece {
    /// Where the next piece begins.
    pub fn next(&self) -> Option<LogPlace> {
        self.from
            .map(|from| LogPlace { position: from.position.saturating_add(self.bytes.len() as u64), ..from })
    }
}

fn to_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    BASE64_STANDARD.encode(bytes).serialize(serializer)
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}
