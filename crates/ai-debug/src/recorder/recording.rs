//! One recording: turns journals into chunks, and decides when to write them.

use std::io::{self, Write};

use ai_core::{InputEncoder, Journal, World};
use ai_diagnosis::{ChunkKind, Compression, LogWriter, RecordBatch};

use super::sink::Sink;
use super::translate::{Clock, agent_ref, names, roster, translate};
use super::{RecordError, RecorderSettings};

/// Half the second that a killed writer may lose; the frame under way takes the rest.
const FLUSH_MICROS: u64 = 500_000;
const CHUNK_BYTES: usize = 128 << 10;
/// How many inputs or events are encoded between looks at the chunks' size.
const SLICE: usize = 8192;
/// At least this many times a keyframe's size is logged before the next, which bounds what keyframes cost.
const KEYFRAME_RATIO: u64 = 16;

pub(super) struct Recording {
    writer: LogWriter<Sink>,
    settings: RecorderSettings,
    clock: Clock,
    records: RecordBatch,
    inputs: Vec<u8>,
    encoder: InputEncoder,
    chunk_bytes: usize,
    /// Bytes of records and inputs, before compression, until the next keyframe.
    until_keyframe: u64,
}

impl Recording {
    pub fn begin(
        sink: Sink,
        world: &World,
        clock: Clock,
        settings: RecorderSettings,
    ) -> Result<Self, RecordError> {
        let (chunk_bytes, writer) = match &sink {
            Sink::Stream(_) => (CHUNK_BYTES, LogWriter::new(sink)?),
            Sink::Ring(ring) => (CHUNK_BYTES.min(ring.capacity / 16), LogWriter::without_preamble(sink)),
        };
        let mut recording = Self {
            writer,
            settings,
            clock,
            records: RecordBatch::new(clock.now()),
            inputs: Vec::new(),
            encoder: InputEncoder::default(),
            chunk_bytes,
            until_keyframe: 0,
        };
        recording.write_keyframe(world)?;
        Ok(recording)
    }

    /// `world` is as the journal's last input left it.
    pub fn follow(&mut self, journal: &Journal, world: &World) -> Result<(), RecordError> {
        for (inputs, events) in journal.runs() {
            for slice in inputs.chunks(SLICE) {
                self.flush_if_full()?;
                for input in slice {
                    self.encoder.encode(input, &mut self.inputs);
                    if self.clock.follow(input) {
                        self.records.advance(self.clock.now());
                    }
                }
            }
            for slice in events.chunks(SLICE) {
                self.flush_if_full()?;
                for (agent, event) in slice {
                    translate(
                        event,
                        inputs,
                        #[inline(always)]
                        |event| self.records.push(agent_ref(*agent), &event),
                    );
                }
            }
        }
        let span = self.records.span();
        if span.last.micros - span.first.micros >= FLUSH_MICROS || self.pending() >= self.chunk_bytes {
            self.flush()?;
        }
        if self.until_keyframe == 0 {
            self.flush()?;
            self.write_keyframe(world)?;
        }
        Ok(())
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn close(&mut self) -> io::Result<()> {
        self.flush()?;
        self.writer.write_end(self.clock.now())
    }

    pub fn dump(&mut self, destination: &mut dyn Write) -> Result<(), RecordError> {
        self.flush()?;
        let Sink::Ring(ring) = self.writer.sink_mut() else { return Err(RecordError::NoRing) };
        let mut copy = LogWriter::new(destination)?;
        ring.segments().try_for_each(|segment| copy.sink_mut().write_all(segment))?;
        Ok(copy.write_end(self.clock.now())?)
    }

    fn pending(&self) -> usize {
        self.records.size() + self.inputs.len()
    }

    fn flush_if_full(&mut self) -> io::Result<()> {
        if self.pending() >= self.chunk_bytes { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        let (span, pending) = (self.records.span(), self.pending() as u64);
        if pending == 0 {
            return Ok(());
        }
        let allowance =
            self.settings.compress_bytes_per_tick.saturating_mul((span.last.tick - span.first.tick).max(1));
        self.writer.set_compression(if pending <= allowance { Compression::Lz4 } else { Compression::None });
        self.writer.write_records(&self.records)?;
        self.writer.write_chunk(ChunkKind::Inputs, span, &self.inputs)?;
        self.records.clear();
        self.inputs.clear();
        self.until_keyframe = self.until_keyframe.saturating_sub(pending);
        self.writer.sink_mut().flush()
    }

    fn write_keyframe(&mut self, world: &World) -> Result<(), RecordError> {
        if let Sink::Ring(ring) = self.writer.sink_mut() {
            ring.begin_segment();
        }
        let (now, before) = (self.clock.now(), self.writer.written());
        self.writer.set_compression(Compression::Lz4);
        self.writer.write_names(now, &names(world.library()))?;
        self.writer.write_roster(now, &roster(world))?;
        self.encoder = InputEncoder::default();

        let stored = self.writer.written() - before;
        self.until_keyframe = self.settings.keyframe_bytes.max(stored * KEYFRAME_RATIO);
        if let Sink::Ring(ring) = self.writer.sink_mut() {
            if stored > ring.capacity as u64 / 4 {
                return Err(RecordError::RingTooSmall { needed: stored * 4 });
            }
            self.until_keyframe = self.until_keyframe.min(ring.capacity as u64 / 4);
        }
        Ok(self.writer.sink_mut().flush()?)
    }
}
