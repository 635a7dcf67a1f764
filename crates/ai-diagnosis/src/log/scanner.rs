//! Finds the chunks in a stream of bytes, and finds them again after damage.

use std::io::{self, Read, Seek};

use super::capped::{HEAD_BYTES, Source, Window};
use super::chunk::{HEADER_BYTES, MAGIC, PREAMBLE_BYTES, SYNC};
use super::{Chunk, ChunkKind, DamageKind, DamageReport, FORMAT_VERSION, LogError};
use crate::Moment;

/// How much is read at a time while looking for a sync marker.
const SEARCH_BYTES: usize = 64 << 10;

pub(super) struct Scanner<R> {
    pub source: Source<R>,
    /// That of the log's format.
    pub version: u32,
    /// Bytes from the source; those before `cursor` are spent. It grows by what arrives, never by a stated length.
    buffer: Vec<u8>,
    cursor: usize,
    /// The file offset of `cursor`.
    offset: u64,
    /// The end of the last chunk found corrupt. Bytes before it have been reported already.
    reported_until: u64,
    closed: bool,
    finished: bool,
    /// Whether decisions may have been lost since this was last cleared.
    pub lost_decisions: bool,
    pub last: Option<Moment>,
    pub damage: DamageReport,
}

impl<R: Read> Scanner<R> {
    pub fn new(source: Source<R>) -> Result<Self, LogError> {
        let mut scanner = Self {
            source,
            version: FORMAT_VERSION,
            buffer: Vec::new(),
            cursor: 0,
            offset: 0,
            reported_until: 0,
            closed: false,
            finished: false,
            lost_decisions: false,
            last: None,
            damage: DamageReport::default(),
        };
        let start = scanner.fill(HEAD_BYTES)?;
        let window = Window::in_head(start);
        let Some((&[magic @ .., a, b, c, d], rest)) = start.split_first_chunk::<PREAMBLE_BYTES>() else {
            let is_prefix = start.iter().zip(MAGIC).all(|(&byte, expected)| byte == expected);
            return Err(if is_prefix { LogError::NoData } else { LogError::NotALog });
        };
        if magic != MAGIC && window.is_none() && Chunk::decode_header(rest, 0).is_none() {
            return Err(LogError::NotALog);
        }
        let version = u32::from_le_bytes([a, b, c, d]);
        if !(1..=FORMAT_VERSION).contains(&version) {
            return Err(LogError::Version(version));
        }
        scanner.version = version;
        if magic != MAGIC {
            scanner.damage.add(DamageKind::Unreadable, 0..MAGIC.len() as u64, None);
        }
        scanner.advance(PREAMBLE_BYTES);
        if let Some(window) = window {
            scanner.buffer.truncate(PREAMBLE_BYTES);
            scanner.source.unroll(window);
        }
        Ok(scanner)
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Moves to the next sound header, and leaves the cursor on it.
    pub fn next_header(&mut self) -> io::Result<Option<Chunk>> {
        let start = self.offset.max(self.reported_until);
        let mut wanted = HEADER_BYTES;
        loop {
            let offset = self.offset;
            let bytes = self.fill(wanted)?;
            if bytes.len() < HEADER_BYTES {
                let rest = bytes.len();
                self.advance(rest);
                self.finish(start);
                return Ok(None);
            }
            if let Some(chunk) = Chunk::decode_header(bytes, offset) {
                if offset > start {
                    self.lost_decisions = true;
                    self.damage.add(DamageKind::Unreadable, start..offset, self.last);
                }
                return Ok(Some(chunk));
            }
            let next = bytes[1..].iter().position(|&byte| byte == SYNC[0]).map_or(bytes.len(), |at| at + 1);
            wanted = if bytes.len() - next < HEADER_BYTES { SEARCH_BYTES } else { HEADER_BYTES };
            self.advance(next);
        }
    }

    /// Moves past the chunk under the cursor, and says whether its payload is whole.
    pub fn check_payload(&mut self, chunk: &Chunk) -> io::Result<bool> {
        let size = chunk.size() as usize;
        let bytes = self.fill(size)?;
        let present = bytes.len().min(size);
        if present == size && crc32fast::hash(&bytes[HEADER_BYTES..size]) == chunk.checksum {
            self.advance(size);
            self.accept(chunk);
            return Ok(true);
        }
        if present == size {
            self.reject(chunk);
        }
        // If bytes went missing, the next chunk begins inside this one's stated length. Looking
        // there only once keeps nested forgeries from costing quadratic time.
        let nested = chunk.offset < self.reported_until;
        self.advance(if nested { present } else { HEADER_BYTES });
        self.reported_until = self.reported_until.max(chunk.offset + present as u64);
        self.closed = false;
        if present < size {
            self.lost_decisions |= chunk.kind == ChunkKind::Decisions;
            self.damage.add(DamageKind::CutShort, chunk.offset..self.reported_until, self.last);
            self.finished = true;
        }
        Ok(false)
    }

    /// The stored payload of the chunk that was just found whole, and the report to tell if it is nonsense.
    pub fn payload(&mut self, chunk: &Chunk) -> (&[u8], &mut DamageReport) {
        (&self.buffer[self.cursor - chunk.stored_bytes as usize..self.cursor], &mut self.damage)
    }

    pub fn reject(&mut self, chunk: &Chunk) {
        self.lost_decisions |= chunk.kind == ChunkKind::Decisions;
        self.damage.add(DamageKind::Corrupt(chunk.kind), chunk.offset..chunk.end(), Some(chunk.span.first));
    }

    fn accept(&mut self, chunk: &Chunk) {
        self.closed = chunk.kind == ChunkKind::End;
        self.last = self.last.max(Some(chunk.span.last));
    }

    /// Reports what is wrong with the end of the file, where nothing from `start` on was a chunk.
    fn finish(&mut self, start: u64) {
        if std::mem::replace(&mut self.finished, true) {
            return;
        }
        if self.offset >= start + HEADER_BYTES as u64 || (self.closed && self.offset > start) {
            self.damage.add(DamageKind::Unreadable, start..self.offset, self.last);
        }
        if !self.closed {
            self.damage.add(DamageKind::CutShort, start.min(self.offset)..self.offset, self.last);
        }
    }

    /// The unspent bytes: at least `wanted`, unless the source ends first.
    fn fill(&mut self, wanted: usize) -> io::Result<&[u8]> {
        let missing = wanted.saturating_sub(self.buffer.len() - self.cursor);
        if missing > 0 {
            self.buffer.drain(..self.cursor);
            self.cursor = 0;
            self.source.by_ref().take(missing as u64).read_to_end(&mut self.buffer)?;
        }
        Ok(&self.buffer[self.cursor..])
    }

    fn advance(&mut self, bytes: usize) {
        self.cursor += bytes;
        self.offset += bytes as u64;
    }
}

impl<R: Read + Seek> Scanner<R> {
    /// Moves past the chunk under the cursor without reading its payload.
    pub fn skip_payload(&mut self, chunk: &Chunk) -> io::Result<()> {
        self.accept(chunk);
        self.seek(chunk.end())
    }

    /// Takes back what it has said of the bytes from there on, which were then the file's last.
    pub fn go_on_from(&mut self, offset: u64) -> io::Result<()> {
        (self.finished, self.lost_decisions, self.reported_until) = (false, false, offset);
        self.damage.forget_from(offset);
        self.seek(offset)
    }

    /// Reads a chunk that an earlier scan found, and says whether it is whole.
    pub fn revisit(&mut self, chunk: &Chunk) -> io::Result<bool> {
        self.seek(chunk.offset)?;
        let size = chunk.size() as usize;
        let whole = self.fill(size)?.get(HEADER_BYTES..size).map(crc32fast::hash) == Some(chunk.checksum);
        if whole {
            self.advance(size);
        } else {
            self.reject(chunk);
        }
        Ok(whole)
    }

    fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.source.seek(offset)?;
        self.buffer.clear();
        (self.cursor, self.offset) = (0, offset);
        Ok(())
    }
}
