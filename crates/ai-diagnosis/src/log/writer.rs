use std::io::{self, Write};

use super::chunk::preamble;
use super::{Chunk, ChunkKind, RecordBatch, RosterBatch, Span, tables};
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

/// A chunk that is compressed once and written many times.
#[derive(Clone, Debug)]
pub struct PackedChunk {
    chunk: Chunk,
    stored: Vec<u8>,
}

impl PackedChunk {
    /// One larger than [`ChunkKind::max_bytes`] is refused.
    pub fn new(kind: ChunkKind, payload: &[u8]) -> io::Result<Self> {
        let mut scratch = Vec::new();
        let (chunk, stored) = pack(kind, payload, Compression::Lz4, &mut scratch)?;
        Ok(Self { chunk, stored: stored.to_vec() })
    }

    /// The names that later records use.
    pub fn of_names(names: &Names) -> io::Result<Self> {
        Self::new(ChunkKind::Names, &tables::encode_names(names))
    }
}

/// The payload as it is stored, and its header but for the span.
fn pack<'a>(
    kind: ChunkKind,
    payload: &'a [u8],
    compression: Compression,
    scratch: &'a mut Vec<u8>,
) -> io::Result<(Chunk, &'a [u8])> {
    if payload.len() > kind.max_bytes() {
        let (size, limit) = (payload.len(), kind.max_bytes());
        let message = format!("a {kind:?} chunk of {size} bytes is over the limit of {limit}");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    let mut stored = payload;
    if compression == Compression::Lz4 {
        let room = lz4_flex::block::get_maximum_output_size(payload.len());
        scratch.resize(room.max(scratch.len()), 0);
        let size = lz4_flex::block::compress_into(payload, scratch).map_err(io::Error::other)?;
        if size < payload.len() {
            stored = &scratch[..size];
        }
    }
    let chunk = Chunk {
        kind,
        span: Span::default(),
        offset: 0,
        compressed: stored.len() < payload.len(),
        stored_bytes: stored.len() as u32,
        plain_bytes: payload.len() as u32,
        checksum: crc32fast::hash(stored),
    };
    Ok((chunk, stored))
}

/// Returns the chunk's size.
fn put(sink: &mut impl Write, chunk: Chunk, stored: &[u8]) -> io::Result<u64> {
    sink.write_all(&chunk.encode_header())?;
    sink.write_all(stored)?;
    Ok(chunk.size())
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
        let preamble = preamble(super::FORMAT_VERSION);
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
        let mut batch = RosterBatch::default();
        roster.iter().for_each(|entry| batch.push(entry));
        self.write_roster_batch(at, &batch)
    }

    /// As [`Self::write_roster`].
    pub fn write_roster_batch(&mut self, at: Moment, batch: &RosterBatch) -> io::Result<()> {
        self.write_chunk(ChunkKind::Roster, at.into(), &batch.0)
    }

    /// Writes a batch of records.
    pub fn write_records(&mut self, batch: &RecordBatch) -> io::Result<()> {
        self.write_chunk(ChunkKind::Decisions, batch.span(), batch.bytes())
    }

    /// Writes a chunk of any kind. One larger than [`ChunkKind::max_bytes`] is refused, and nothing is written.
    pub fn write_chunk(&mut self, kind: ChunkKind, span: Span, payload: &[u8]) -> io::Result<()> {
        let (chunk, stored) = pack(kind, payload, self.compression, &mut self.scratch)?;
        self.written += put(&mut self.sink, Chunk { span, ..chunk }, stored)?;
        Ok(())
    }

    /// Writes a chunk that was made ready earlier.
    pub fn write_packed(&mut self, at: Moment, packed: &PackedChunk) -> io::Result<()> {
        self.written += put(&mut self.sink, Chunk { span: at.into(), ..packed.chunk }, &packed.stored)?;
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
    pub fn sink(&self) -> &W {
        &self.sink
    }

    /// The same.
    pub fn sink_mut(&mut self) -> &mut W {
        &mut self.sink
    }

    /// Gives the sink back.
    pub fn into_sink(self) -> W {
        self.sink
    }
}
