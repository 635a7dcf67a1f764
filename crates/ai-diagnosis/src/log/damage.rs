//! What can be wrong with a log: errors, which stop a reader, and damage, which it reads past.

use std::ops::Range;
use std::{fmt, io};

use super::{ChunkKind, FORMAT_VERSION};
use crate::Moment;

/// Why a log cannot be read at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is empty, or holds no record that can be read.
    #[error("no data: the log holds no readable record")]
    NoData,
    /// It does not begin as a log does.
    #[error("not a Wily log")]
    NotALog,
    /// It was written in a format that this build does not know.
    #[error("the log's format is version {0}, and this build reads up to version {FORMAT_VERSION}")]
    Version(u32),
}

/// What is wrong with a part of a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DamageKind {
    /// These bytes are no chunk: a header is damaged, or states an impossible length.
    Unreadable,
    /// This chunk fails its checksum, or does not hold what its kind should.
    Corrupt(ChunkKind),
    /// The log has no closing chunk: its writer was killed, or is still running.
    CutShort,
}

/// One part of a log that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// What is wrong.
    pub kind: DamageKind,
    /// Where in the file.
    pub bytes: Range<u64>,
    /// The last moment known before it.
    pub after: Option<Moment>,
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Range { start, end } = self.bytes;
        match self.kind {
            DamageKind::Unreadable => {
                write!(formatter, "bytes {start} to {end} are damaged and were skipped")?
            }
            DamageKind::Corrupt(kind) => {
                let kind = format!("{kind:?}").to_lowercase();
                write!(formatter, "the {kind} chunk at byte {start} is damaged and was skipped")?;
            }
            DamageKind::CutShort => write!(formatter, "the log is cut short at byte {end}")?,
        }
        self.after.map_or(Ok(()), |after| write!(formatter, ", after tick {} ({after})", after.tick))
    }
}

/// The damage that a reader has met so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DamageReport {
    places: Vec<Damage>,
    count: u64,
}

impl DamageReport {
    const MAX_PLACES: usize = 100;

    /// Whether nothing was wrong.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The first hundred damaged places.
    pub fn places(&self) -> &[Damage] {
        &self.places
    }

    /// How many damaged places there are, listed or not.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub(super) fn forget_from(&mut self, offset: u64) {
        self.count -= self.places.extract_if(.., |place| place.bytes.start >= offset).count() as u64;
    }

    pub(super) fn add(&mut self, kind: DamageKind, bytes: Range<u64>, after: Option<Moment>) {
        if self.places.iter().any(|known| known.kind == kind && known.bytes == bytes) {
            return;
        }
        self.count += 1;
        if self.places.len() < Self::MAX_PLACES {
            self.places.push(Damage { kind, bytes, after });
        }
    }
}
