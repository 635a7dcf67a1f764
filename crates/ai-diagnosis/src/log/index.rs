use std::io::{Read, Seek, SeekFrom};
use std::ops::{ControlFlow, RangeInclusive};

use super::capped::Source;
use super::reader::decode;
use super::scanner::Scanner;
use super::{Chunk, ChunkKind, Content, DamageReport, Item, LogError, Span};
use crate::{Event, Moment, Names, Record, Roster};

/// A log opened for jumping about in. Opening reads only the chunks' headers.
///
/// A damaged payload is therefore found, and added to [`damage`](Self::damage), when it is first read.
pub struct IndexedLog<R> {
    scanner: Scanner<R>,
    scratch: Vec<u8>,
    chunks: Vec<Chunk>,
    was_read: Vec<bool>,
    span: Span,
    /// How long the file was when it was last looked through.
    file_bytes: u64,
}

impl<R> std::fmt::Debug for IndexedLog<R> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("IndexedLog").field("span", &self.span).finish_non_exhaustive()
    }
}

impl<R: Read + Seek> IndexedLog<R> {
    /// Finds the chunks of a log, be it whole, damaged or still being written.
    pub fn open(mut source: R) -> Result<Self, LogError> {
        let file_bytes = source.seek(SeekFrom::End(0))?;
        source.rewind()?;
        let scanner = Scanner::new(Source::seekable(source))?;
        let (scratch, chunks, was_read, span) = Default::default();
        let mut log = Self { scanner, scratch, chunks, was_read, span, file_bytes };
        log.find_chunks()?;
        Ok(log)
    }

    /// Finds the chunks that have been added to a plain log since, and returns whether there are any.
    #[doc(hidden)]
    pub fn grow(&mut self) -> Result<bool, LogError> {
        let (known, source) = (self.chunks.len(), &mut self.scanner.source);
        if source.is_capped()
            || std::mem::replace(&mut self.file_bytes, source.file_bytes()?) == self.file_bytes
        {
            return Ok(false);
        }
        self.scanner.go_on_from(self.chunks[known - 1].end())?;
        self.find_chunks()?;
        Ok(self.chunks.len() > known)
    }

    fn find_chunks(&mut self) -> Result<(), LogError> {
        let Self { scanner, chunks, .. } = self;
        let length = scanner.source.end(self.file_bytes);
        while let Some(chunk) = scanner.next_header()? {
            if chunk.end() <= length {
                scanner.skip_payload(&chunk)?;
                chunks.push(chunk);
            } else if scanner.check_payload(&chunk)? {
                chunks.push(chunk);
            }
        }
        let first = chunks.first().ok_or(LogError::NoData)?.span.first;
        self.span = Span { first, last: scanner.last.unwrap_or(first) };
        self.was_read.resize(chunks.len(), false);
        Ok(())
    }

    /// The ticks and times that the log covers.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The version of the log's format.
    #[doc(hidden)]
    pub fn format(&self) -> u32 {
        self.scanner.version
    }

    /// Whether the log's format has a record for the event. One that it lacks is no difference in a replay.
    #[doc(hidden)]
    pub fn can_hold(&self, event: &Event) -> bool {
        use Event::{Chose, ChosePoint, Delivered, Expired, Missed, SightExpired, WaitEnded, Waiting};
        let is_about_candidate = matches!(event, Chose { .. } | ChosePoint { .. });
        let is_about_progress =
            matches!(event, Waiting { .. } | WaitEnded { .. } | Delivered { .. } | Missed { .. });
        self.format() >= 2
            || !(is_about_candidate || is_about_progress || matches!(event, Expired { .. } | SightExpired))
    }

    /// Its chunks, in the order written. Other methods take an index into this.
    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    /// The damage met so far.
    pub fn damage(&self) -> &DamageReport {
        &self.scanner.damage
    }

    /// Checks each chunk that has not been read, so that [`damage`](Self::damage) is complete.
    pub fn check_unread(&mut self) -> Result<(), LogError> {
        for index in 0..self.chunks.len() {
            if !self.was_read[index] {
                self.read(index)?;
            }
        }
        Ok(())
    }

    /// A chunk's bytes as they were given to the writer, or `None` if it is damaged.
    #[doc(hidden)]
    pub fn payload(&mut self, index: usize) -> Result<Option<Vec<u8>>, LogError> {
        let Some(chunk) = self.read(index)? else { return Ok(None) };
        let payload = chunk.unpack(self.scanner.payload(&chunk).0, &mut self.scratch).map(<[u8]>::to_vec);
        if payload.is_none() {
            self.scanner.reject(&chunk);
        }
        Ok(payload)
    }

    /// A chunk's content: [`Content::Gap`] if it is damaged.
    pub fn content(&mut self, index: usize) -> Result<Content<'_>, LogError> {
        let Some(chunk) = self.read(index)? else { return Ok(Content::Gap) };
        let (stored, damage) = self.scanner.payload(&chunk);
        Ok(decode(&chunk, stored, &mut self.scratch, damage))
    }

    /// The names in force after `tick`; empty if none can be read.
    pub fn names_at(&mut self, tick: u64) -> Result<Names, LogError> {
        let split = self.chunks.partition_point(|chunk| chunk.span.last.tick <= tick);
        for index in (0..split).rev().chain(split..self.chunks.len()) {
            if self.chunks[index].kind == ChunkKind::Names
                && let Content::Names(names) = self.content(index)?
            {
                return Ok(names);
            }
        }
        Ok(Names::default())
    }

    /// The living agents after `tick`: the roster of the keyframe before it, carried forward.
    pub fn roster_at(&mut self, tick: u64) -> Result<Roster, LogError> {
        let (mut roster, next) = self.roster_before(tick.saturating_add(1))?;
        self.visit_from(next, tick, |record| {
            roster.apply(&record);
            ControlFlow::Continue(())
        })?;
        Ok(roster)
    }

    /// Visits the records of some ticks, in order, until `visit` breaks. Only their chunks are read.
    pub fn visit_records(
        &mut self,
        ticks: RangeInclusive<u64>,
        mut visit: impl FnMut(Record) -> ControlFlow<()>,
    ) -> Result<(), LogError> {
        let first = self.chunks.iter().position(|chunk| chunk.span.last.tick >= *ticks.start());
        self.visit_from(first.unwrap_or(self.chunks.len()), *ticks.end(), |record| {
            if record.at.tick < *ticks.start() { ControlFlow::Continue(()) } else { visit(record) }
        })
    }

    /// The last tick at or before a game time, or `None` if the log begins later.
    pub fn moment_at_time(&mut self, micros: u64) -> Result<Option<Moment>, LogError> {
        self.last_moment_where(|moment| moment.micros <= micros)
    }

    /// A tick with its time: the last one of the log if it ends sooner, or `None` if it begins later.
    pub fn moment_at_tick(&mut self, tick: u64) -> Result<Option<Moment>, LogError> {
        self.last_moment_where(|moment| moment.tick <= tick)
    }

    fn last_moment_where(&mut self, early: impl Fn(Moment) -> bool) -> Result<Option<Moment>, LogError> {
        let holds_it = |chunk: &Chunk| chunk.kind == ChunkKind::Decisions && early(chunk.span.first);
        let Some(index) = self.chunks.iter().rposition(holds_it) else {
            return Ok(Some(self.span.first).filter(|&first| early(first)));
        };
        let mut found = self.chunks[index].span.first;
        if let Content::Records(mut records) = self.content(index)? {
            while let Some(item) = records.next_item() {
                match item {
                    Item::Tick(moment) if early(moment) => found = moment,
                    Item::Tick(_) => break,
                    Item::Event(..) | Item::Phrase => {}
                }
            }
        }
        Ok(Some(found))
    }

    /// The last readable roster from before `tick`, or else the log's first, and the chunk that follows it.
    pub(super) fn roster_before(&mut self, tick: u64) -> Result<(Roster, usize), LogError> {
        let opening = self.chunks.iter().take_while(|chunk| chunk.kind != ChunkKind::Decisions).count();
        for index in (0..self.chunks.len()).rev() {
            let chunk = self.chunks[index];
            if chunk.kind == ChunkKind::Roster
                && (chunk.span.last.tick < tick || index < opening)
                && let Content::Roster(roster) = self.content(index)?
            {
                return Ok((roster, index + 1));
            }
        }
        Ok((Roster::default(), 0))
    }

    pub(super) fn visit_from(
        &mut self,
        first_chunk: usize,
        last_tick: u64,
        mut visit: impl FnMut(Record) -> ControlFlow<()>,
    ) -> Result<(), LogError> {
        for index in first_chunk..self.chunks.len() {
            let chunk = self.chunks[index];
            if chunk.span.first.tick > last_tick {
                break;
            }
            if chunk.kind == ChunkKind::Decisions
                && let Content::Records(records) = self.content(index)?
                && records
                    .take_while(|record| record.at.tick <= last_tick)
                    .try_for_each(&mut visit)
                    .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    fn read(&mut self, index: usize) -> Result<Option<Chunk>, LogError> {
        let Some(&chunk) = self.chunks.get(index) else { return Ok(None) };
        self.was_read[index] = true;
        Ok(self.scanner.revisit(&chunk)?.then_some(chunk))
    }
}
