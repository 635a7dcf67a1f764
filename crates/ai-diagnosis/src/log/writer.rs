use std::io::{self, Write};

use super::chunk::MAGIC;
use super::{Chunk, ChunkKind, FORMAT_VERSION, RecordBatch, Span, tables};
use crate::{Moment, Names, Roster};

/// Whether chunks are compressed. One that would not shrink never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// LZ4.
    #[default]
    Lz4,
    /// None: larger, and several times quicker to write.
    None,
}

/// Appends chunks to a log. It never seeks, and keeps nothing back.
///
/// After an error the sink may end in part of a chunk, which readers report and skip.
pub struct LogWriter<W> {
    sink: W,
    compression: Compression,
    scratch: Vec<u8>,
    written: u64,
}

impl<W: Write> LogWriter<W> {
    /// Begins a log by writing its preamble.
    pub fn new(mut sink: W) -> io::Result<Self> {
        let preamble = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat();
        sink.write_all(&preamble)?;
        Ok(Self { written: preamble.len() as u64, ..Self::without_preamble(sink) })
    }

    /// Writes bare chunks, to be placed in a log later.
    pub fn without_preamble(sink: W) -> Self {
        Self { sink, compression: Compression::default(), scratch: Vec::new(), written: 0 }
    }

    /// Sets how later chunks are stored.
    pub fn set_compression(&mut self, compression: Compression) {
        self.compression = compression;
    }

    /// Writes the names that later records use.
    pub fn write_names(&mut self, at: Moment, names: &Names) -> io::Result<()> {
        self.write_chunk(ChunkKind::Names, at.into(), &tables::encode_names(names))
    }

    /// Writes the agents that are alive after all records written so far.
    pub fn write_roster(&mut self, at: Moment, roster: &Roster) -> io::Result<()> {
        self.write_chunk(ChunkKind::Roster, at.into(), &tables::encode_roster(roster))
    }

    /// Writes a batch of records.
    pub fn write_records(&mut self, batch: &RecordBatch) -> io::Result<()> {
        self.write_chunk(ChunkKind::Decisions, batch.span(), batch.bytes())
    }

    /// Writes a chunk of any kind. One larger than [`ChunkKind::max_bytes`] is refused, and nothing is written.
    pub fn write_chunk(&mut self, kind: ChunkKind, span: Span, payload: &[u8]) -> io::Result<()> {
        if payload.len() > kind.max_bytes() {
            let (size, limit) = (payload.len(), kind.max_bytes());
            let message = format!("a {kind:?} chunk of {size} bytes is over the limit of {limit}");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let mut stored = payload;
        if self.compression == Compression::Lz4 {
            let room = lz4_flex::block::get_maximum_output_size(payload.len());
            self.scratch.resize(room.max(self.scratch.len()), 0);
            let size =
                lz4_flex::block::compress_into(payload, &mut self.scratch).map_err(io::Error::other)?;
            if size < payload.len() {
                stored = &self.scratch[..size];
            }
        }
        let chunk = Chunk {
            kind,
            span,
            offset: self.written,
            compressed: stored.len() < payload.len(),
            stored_bytes: stored.len() as u32,
            plain_bytes: payload.len() as u32,
            checksum: crc32fast::hash(stored),
        };
        self.sink.write_all(&chunk.encode_header())?;
        self.sink.write_all(stored)?;
        self.written += chunk.size();
        Ok(())
    }

    /// Closes the log at its last tick, and flushes the sink.
    pub fn write_end(&mut self, last: Moment) -> io::Result<()> {
        self.write_chunk(ChunkKind::End, last.into(), &[])?;
        self.sink.flush()
    }

    /// How many bytes it has written.
    pub fn written(&self) -> u64 {
        self.written
    }

    /// The sink.
    pub fn sink_mut(&mut self) -> &mut W {
        &mut self.sink
    }

    /// Gives the sink back.
    pub fn into_sink(self) -> W {
        self.sink
    }
}
