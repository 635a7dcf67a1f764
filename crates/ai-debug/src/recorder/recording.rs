//! One recording: turns journals into chunks, and decides when to write them.

use std::io::{self, Write};

use ai_core::World;
use ai_core::internal::{Input, InputEncoder, Journal};
use ai_diagnosis::internal::{Compression, LogWriter, RecordBatch};
use ai_diagnosis::{ChunkKind, Moment};

use super::sink::{Ring, Sink};
use super::stored::{Assets, Keyframe, seal_inputs};
use super::translate::{Clock, names, put_records, roster};
use super::{RecordError, RecorderSettings};

/// Half the second that a killed writer may lose; the frame under way takes the rest.
const FLUSH_MICROS: u64 = 500_000;
/// A stream is also flushed after this many updates, for a game that runs in slow motion.
const FLUSH_UPDATES: u32 = 32;
/// An update in which no game time has passed counts as this many, for a paused or turn-based game.
const STILL_UPDATE: u32 = 8;
const CHUNK_BYTES: usize = 128 << 10;
/// How many inputs or events are encoded between looks at the chunks' size.
const SLICE: usize = 8192;
/// This many times a keyframe's size is logged for each keyframe and each hash, which bounds their share of the time.
const KEYFRAME_RATIO: u64 = 48;
const LEAST_KEYFRAME_BYTES: u64 = 256 << 10;
/// A pose counts for this many bytes more than it takes, since it is quick to write and slow to replay.
const POSE_WEIGHT: u64 = 8;
/// What a write counts for besides its bytes, so that a small world is hashed at each.
const HASH_CREDIT: u64 = 64 << 10;
/// The headers of one write's two chunks, and the seal of its inputs.
const CHUNK_OVERHEAD: u64 = 128;

pub(super) struct Recording {
    writer: LogWriter<Sink>,
    settings: RecorderSettings,
    clock: Clock,
    records: RecordBatch,
    inputs: Vec<u8>,
    encoder: InputEncoder,
    chunk_bytes: usize,
    /// How many updates the pending records and inputs have waited for.
    waited: u32,
    /// Bytes of records and inputs, before compression, until the next keyframe.
    until_keyframe: u64,
    until_hash: u64,
    /// The bytes whose logging pays for one look at the whole world.
    interval: u64,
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
            waited: 0,
            until_keyframe: 0,
            until_hash: 0,
            interval: 0,
        };
        recording.write_keyframe(world)?;
        Ok(recording)
    }

    /// `world` is as the journal's last input left it.
    pub fn follow(&mut self, journal: &Journal, world: &World) -> Result<(), RecordError> {
        let before = self.clock.micros;
        self.encode(journal)?;
        if self.pending() > 0 && self.ring().is_none() {
            self.waited += if self.clock.micros == before { STILL_UPDATE } else { 1 };
        }
        let span = self.records.span();
        let is_due = span.last.micros - span.first.micros >= FLUSH_MICROS
            || self.waited >= FLUSH_UPDATES
            || self.pending() >= self.chunk_bytes;
        if is_due || self.until_keyframe == 0 {
            self.until_hash = self.until_hash.saturating_sub(HASH_CREDIT);
            self.flush(Some(world).filter(|_| self.until_hash == 0))?;
        }
        if self.until_keyframe == 0 {
            self.write_keyframe(world)?;
        }
        // Last, so that an update which a ring does not survive costs it nothing that it had.
        self.trim_ring();
        Ok(())
    }

    /// Writes out a journal that the world has since gone beyond.
    pub fn follow_last(&mut self, journal: &Journal) -> io::Result<()> {
        self.encode(journal)?;
        self.flush(None)
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn close(&mut self, world: Option<&World>) -> io::Result<()> {
        self.flush(world)?;
        self.writer.write_end(self.clock.now())
    }

    /// The ring, if it is one, brought up to this moment.
    pub fn whole_ring(&mut self, world: &World) -> io::Result<Option<(&Ring, Moment)>> {
        if self.ring().is_some() {
            self.flush(Some(world))?;
            self.trim_ring();
        }
        let now = self.clock.now();
        Ok(self.ring().map(|ring| (&*ring, now)))
    }

    /// The ring, if it is one, and the last moment that was written to it.
    pub fn into_ring(self) -> Option<(Ring, Moment)> {
        let Sink::Ring(ring) = self.writer.into_sink() else { return None };
        Some((ring, self.records.span().first))
    }

    fn ring(&mut self) -> Option<&mut Ring> {
        self.writer.sink_mut().ring()
    }

    fn trim_ring(&mut self) {
        if let Some(ring) = self.ring() {
            ring.trim();
        }
    }

    fn encode(&mut self, journal: &Journal) -> io::Result<()> {
        let mut spawned = journal.spawned_names();
        for (inputs, events) in journal.runs() {
            let mut rest = inputs;
            while !rest.is_empty() {
                self.flush_if_full()?;
                let (count, poses) = self.encoder.encode(&rest[..rest.len().min(SLICE)], &mut self.inputs);
                if self.clock.follow(&rest[count - 1]) {
                    self.records.advance(self.clock.now());
                }
                self.until_keyframe = self.until_keyframe.saturating_sub(poses as u64 * POSE_WEIGHT);
                rest = &rest[count..];
            }
            for slice in events.chunks(SLICE) {
                self.flush_if_full()?;
                put_records(slice, &mut spawned, &mut self.records);
            }
            if let Some(Input::Reload { library }) = inputs.last() {
                self.flush(None)?;
                self.writer.write_names(self.clock.now(), &names(library))?;
                self.until_keyframe = 0;
            }
        }
        Ok(())
    }

    fn pending(&self) -> usize {
        self.records.size() + self.inputs.len()
    }

    fn flush_if_full(&mut self) -> io::Result<()> {
        if self.pending() >= self.chunk_bytes { self.flush(None) } else { Ok(()) }
    }

    /// With a world, which must be as the pending inputs left it, the chunk of inputs ends with its state hash.
    fn flush(&mut self, world: Option<&World>) -> io::Result<()> {
        let (span, pending) = (self.records.span(), self.pending() as u64);
        if pending == 0 && world.is_none() {
            return Ok(());
        }
        let allowance =
            self.settings.compress_bytes_per_tick.saturating_mul((span.last.tick - span.first.tick).max(1));
        self.writer.set_compression(if pending <= allowance { Compression::Lz4 } else { Compression::None });
        self.writer.write_records(&self.records)?;
        seal_inputs(&mut self.inputs, world.map(World::state_hash));
        self.writer.write_chunk(ChunkKind::Inputs, span, &self.inputs)?;
        self.records.clear();
        self.inputs.clear();
        self.waited = 0;
        self.until_keyframe = self.until_keyframe.saturating_sub(pending + CHUNK_OVERHEAD);
        self.until_hash =
            if world.is_some() { self.interval } else { self.until_hash.saturating_sub(pending) };
        self.writer.sink_mut().flush()
    }

    /// A ring that cannot take it is left as it was.
    fn write_keyframe(&mut self, world: &World) -> Result<(), RecordError> {
        if let Some(ring) = self.ring() {
            ring.begin_segment();
        }
        let written = self.write_keyframe_chunks(world);
        if let (Err(_), Some(ring)) = (&written, self.ring()) {
            ring.discard_segment();
        }
        written
    }

    fn write_keyframe_chunks(&mut self, world: &World) -> Result<(), RecordError> {
        let (now, before) = (self.clock.now(), self.writer.written());
        self.writer.set_compression(Compression::Lz4);
        self.writer.write_names(now, &names(world.library()))?;
        self.writer.write_roster(now, &roster(world))?;
        let (assets, keyframe) = (Assets::encode(world.library()), Keyframe::encode(world, self.clock));
        self.writer.write_chunk(ChunkKind::Assets, now.into(), &assets)?;
        self.writer.write_chunk(ChunkKind::Keyframe, now.into(), &keyframe)?;
        self.encoder.reset();

        let stored = self.writer.written() - before;
        self.interval = keyframe.len() as u64 * KEYFRAME_RATIO;
        if self.until_hash == 0 {
            self.until_hash = self.interval;
        }
        self.until_keyframe =
            self.settings.keyframe_bytes.unwrap_or((self.interval + stored).max(LEAST_KEYFRAME_BYTES)).max(1);
        if let Sink::Ring(ring) = self.writer.sink_mut() {
            if stored > ring.capacity as u64 / 4 {
                return Err(RecordError::RingTooSmall { needed: stored * 4 });
            }
            self.until_keyframe = self.until_keyframe.min(ring.capacity as u64 / 4);
        }
        Ok(self.writer.sink_mut().flush()?)
    }
}
