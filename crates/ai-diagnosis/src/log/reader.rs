use std::io::{Read, Seek};

use super::capped::Source;
use super::scanner::Scanner;
use super::{Chunk, ChunkKind, DamageKind, DamageReport, LogError, Records, tables};
use crate::{Moment, Names, Roster};

/// Reads a log from start to end, a chunk at a time, checking every byte and skipping damage.
///
/// It holds one chunk in memory, and buffers for itself.
pub struct LogReader<R> {
    scanner: Scanner<R>,
    scratch: Vec<u8>,
    /// A chunk that is whole, and waits while the gap before it is reported.
    waiting: Option<Chunk>,
    /// The end of the last whole chunk.
    whole_until: u64,
}

impl<R> std::fmt::Debug for LogReader<R> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("LogReader").finish_non_exhaustive()
    }
}

/// What a [`LogReader`] meets.
#[derive(Debug)]
#[non_exhaustive]
pub enum Content<'a> {
    /// The names that the following records use.
    Names(Names),
    /// The living agents, after all earlier records.
    Roster(Roster),
    /// Decisions, in order.
    Records(Records<'a>),
    /// Records may be missing before this chunk, whose content comes next.
    Gap,
    /// A chunk that holds nothing for this crate: the end, data for replay, or nonsense, which is reported.
    Other,
}

impl<R: Read + Seek> LogReader<R> {
    /// As [`new`](Self::new), and reads a capped log in no more memory than any other.
    pub fn seekable(source: R) -> Result<Self, LogError> {
        Self::of(Source::seekable(source))
    }

    /// At the end of a plain log, makes ready to read what has been added to it since.
    #[doc(hidden)]
    pub fn go_on(&mut self) -> Result<(), LogError> {
        self.scanner.source.file_bytes()?;
        Ok(self.scanner.go_on_from(self.whole_until)?)
    }
}

impl<R: Read> LogReader<R> {
    /// Reads the preamble.
    ///
    /// A capped log that has gone round has its latest part first, and this reader then holds that part in memory.
    pub fn new(source: R) -> Result<Self, LogError> {
        Self::of(Source::stream(source))
    }

    fn of(source: Source<R>) -> Result<Self, LogError> {
        let scanner = Scanner::new(source)?;
        Ok(Self { whole_until: scanner.offset(), scanner, scratch: Vec::new(), waiting: None })
    }

    /// The next whole chunk and its content, or `None` at the end of the log.
    pub fn next_chunk(&mut self) -> Result<Option<(Chunk, Content<'_>)>, LogError> {
        let chunk = loop {
            if let Some(chunk) = self.waiting.take() {
                break chunk;
            }
            let Some(chunk) = self.scanner.next_header()? else { return Ok(None) };
            self.waiting = self.scanner.check_payload(&chunk)?.then_some(chunk);
            if self.waiting.is_some() && std::mem::take(&mut self.scanner.lost_decisions) {
                return Ok(Some((chunk, Content::Gap)));
            }
        };
        self.whole_until = chunk.end();
        let (stored, damage) = self.scanner.payload(&chunk);
        Ok(Some((chunk, decode(&chunk, stored, &mut self.scratch, damage))))
    }

    /// The damage met so far. That the log is cut short is known only at its end.
    pub fn damage(&self) -> &DamageReport {
        &self.scanner.damage
    }

    /// The latest moment of any chunk read so far.
    pub fn last_moment(&self) -> Option<Moment> {
        self.scanner.last
    }

    /// How many bytes of the file are behind it.
    pub fn position(&self) -> u64 {
        self.scanner.offset()
    }
}

pub(super) fn decode<'a>(
    chunk: &Chunk,
    stored: &'a [u8],
    scratch: &'a mut Vec<u8>,
    damage: &'a mut DamageReport,
) -> Content<'a> {
    let content = match chunk.kind {
        ChunkKind::Names => chunk.unpack(stored, scratch).and_then(tables::decode_names).map(Content::Names),
        ChunkKind::Roster => {
            chunk.unpack(stored, scratch).and_then(tables::decode_roster).map(Content::Roster)
        }
        ChunkKind::Decisions => match chunk.unpack(stored, scratch) {
            Some(bytes) => return Content::Records(Records::new(*chunk, bytes, damage)),
            None => None,
        },
        _ => Some(Content::Other),
    };
    content.unwrap_or_else(|| {
        damage.add(DamageKind::Corrupt(chunk.kind), chunk.offset..chunk.end(), Some(chunk.span.first));
        Content::Other
    })
}
