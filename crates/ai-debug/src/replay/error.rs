use ai_core::{LoadError, WorldError};
use ai_diagnosis::LogError;

use super::Divergence;

/// Why a log, or one tick of it, cannot be replayed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The log cannot be read.
    #[error(transparent)]
    Log(#[from] LogError),
    /// It has no whole keyframe, or no whole step after one.
    #[error("no data: the log holds nothing that can be replayed")]
    NoData,
    /// A chunk passes its checksum, and yet is not what this build writes.
    #[error("the chunk at byte {offset} cannot be understood: it is forged, or a newer build wrote it")]
    #[non_exhaustive]
    Unreadable {
        /// Where it lies in the file.
        offset: u64,
    },
    /// The assets in the log do not load.
    #[error("the recorded assets do not load")]
    RecordedAssets(#[source] LoadError),
    /// The assets given to [`Replay::compare`](super::Replay::compare) do not load.
    #[error(transparent)]
    Assets(LoadError),
    /// A keyframe does not open.
    #[error("a keyframe cannot be restored")]
    Keyframe(#[source] WorldError),
    /// The log does not cover the tick.
    #[error("there is no tick {tick} in the log, which runs from tick {first} to {last}")]
    #[non_exhaustive]
    NoSuchTick {
        /// The one asked for.
        tick: u64,
        /// The log's first.
        first: u64,
        /// Its last.
        last: u64,
    },
    /// What leads up to the tick was damaged or cut off.
    #[error(
        "tick {tick} cannot be reached: the log is damaged or cut short between it and the keyframe before"
    )]
    #[non_exhaustive]
    Lost {
        /// The one asked for.
        tick: u64,
    },
    /// On the way to the tick this build decided otherwise, so its world would not be the recorded one.
    #[error("this build does not repeat the recorded run: {0}")]
    Diverged(Box<Divergence>),
}
