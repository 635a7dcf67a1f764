//! One recording: turns journals into chunks, and decides when to write them.

use ai_core::World;
use ai_core::internal::{Input, InputEncoder, Journal};
use ai_diagnosis::internal::{Compression, LogWriter, RecordBatch};
use ai_diagnosis::{ChunkKind, Moment};

use super::feed::{Feed, Wants};
use super::keyframes::{FULL_PACE, Keyframes};
use super::lull::Lulls;
use super::ring::Ring;
use super::sink::{Destination, KeyframeProgress, Sink};
use super::stored::seal_inputs;
use super::translate::{Clock, names, put_records};
use super::{RecordError, RecorderSettings};

/// Half the second that a killed writer may lose; the frame under way takes the rest.
const FLUSH_MICROS: u64 = 500_000;
/// A file is also flushed after this many updates, for a game that runs in slow motion.
const FLUSH_UPDATES: u32 = 32;
/// An update in which no game time has passed counts as this many, for a paused or turn-based game.
const STILL_UPDATE: u32 = 8;
const CHUNK_BYTES: usize = 64 << 10;
/// How many inputs or events are encoded between looks at the chunks' size.
const SLICE: usize = 8192;
/// This many times a save's size is logged for each keyframe and each hash, which bounds their share of the time.
const KEYFRAME_RATIO: u64 = 48;
const LEAST_KEYFRAME_BYTES: u64 = 256 << 10;
/// A pose counts for this many bytes more than it takes, since it is small to store and slow to replay.
const POSE_WEIGHT: u64 = 8;
/// A ring or a capped file has a keyframe whenever this share of it has been logged, and drops that much at a time.
const SEGMENTS: u64 = 6;
/// At a pace above this, keyframes are too close together to wait for a lull.
const LEISURELY_PACE: usize = 4;
/// The least pace of a keyframe that a client is waiting for.
const AWAITED_PACE: usize = LEISURELY_PACE;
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
    keyframes: Keyframes,
    lulls: Lulls,
    chunk_bytes: usize,
    is_uncommitted: bool,
    /// How many updates the pending records and inputs have waited for.
    waited: u32,
    /// What has been logged since the last keyframe: before compression and with the poses' weight, and as stored.
    logged: u64,
    stored: u64,
    is_keyframe_wanted: bool,
    /// What has been logged since the last hash. Only a small world is hashed between keyframes.
    unhashed: Option<u64>,
    /// The time, and the count of `logged` with what is pending, at the end of the last update.
    last_update: (u64, u64),
    /// Whether a large world was copied at the end of the last update, and no rewind can undo that moment.
    is_at_copy: bool,
    /// Whether this update has begun a keyframe, which is enough for one frame.
    has_begun_keyframe: bool,
    /// What the feed's clients ask of this update.
    wants: Wants,
    /// Whether the latest keyframe is one that they asked for.
    is_keyframe_awaited: bool,
}

impl Recording {
    /// The first keyframe is written whole, so that the log is one from the start.
    pub fn begin(
        destination: Destination,
        feed: Option<Feed>,
        world: &World,
        clock: Clock,
        settings: RecorderSettings,
    ) -> Result<Self, RecordError> {
        let mut recording = Self::new(destination, clock, settings)?;
        recording.set_feed(feed);
        recording.keyframes.copy(world);
        recording.begin_keyframe(true)?;
        recording.has_begun_keyframe = false;
        Ok(recording)
    }

    /// It has no keyframe until a feed wants one.
    pub fn new(
        destination: Destination,
        clock: Clock,
        settings: RecorderSettings,
    ) -> Result<Self, RecordError> {
        let (is_stream, sink) = (matches!(destination, Destination::Stream(_)), Sink::new(destination));
        let chunk_bytes =
            sink.capacity().map_or(CHUNK_BYTES, |it| (it / 16).min(CHUNK_BYTES as u64) as usize);
        let writer = if is_stream { LogWriter::new(sink)? } else { LogWriter::without_preamble(sink) };
        Ok(Self {
            writer,
            settings,
            clock,
            records: RecordBatch::new(clock.now()),
            inputs: Vec::new(),
            encoder: InputEncoder::default(),
            keyframes: Keyframes::default(),
            lulls: Lulls::default(),
            chunk_bytes,
            is_uncommitted: false,
            waited: 0,
            logged: 0,
            stored: 0,
            is_keyframe_wanted: false,
            unhashed: None,
            last_update: (clock.micros, 0),
            is_at_copy: false,
            has_begun_keyframe: false,
            wants: Wants::default(),
            is_keyframe_awaited: false,
        })
    }

    /// Whether it is the host's, and not only for a feed.
    pub fn has_destination(&self) -> bool {
        !matches!(self.writer.sink().destination, Destination::Nowhere)
    }

    pub fn has_feed(&self) -> bool {
        self.writer.sink().feed.is_some()
    }

    pub fn set_feed(&mut self, feed: Option<Feed>) {
        self.writer.sink_mut().feed = feed;
    }

    /// For the next update.
    pub fn heed(&mut self, wants: Wants) {
        self.wants = wants;
    }

    /// Takes in a journal. Each update has any number of these calls, and then [`Self::end_update`].
    pub fn follow(&mut self, journal: &Journal) -> Result<(), RecordError> {
        if self.is_at_copy {
            self.reach_copy()?;
        }
        let mut spawned = journal.spawned_names();
        for (inputs, events) in journal.runs() {
            let mut rest = inputs;
            while !rest.is_empty() {
                self.write_if_overfull()?;
                let (count, poses) = self.encoder.encode(&rest[..rest.len().min(SLICE)], &mut self.inputs);
                if self.clock.follow(&rest[count - 1]) {
                    self.records.advance(self.clock.now());
                }
                self.logged += poses as u64 * POSE_WEIGHT;
                rest = &rest[count..];
            }
            for slice in events.chunks(SLICE) {
                self.write_if_overfull()?;
                put_records(slice, &mut spawned, &mut self.records);
            }
            if let Some(Input::Reload { library }) = inputs.last() {
                self.flush(None)?;
                self.writer.write_names(self.clock.now(), &names(library))?;
                self.commit()?;
                self.keyframes.forget_library();
                self.is_keyframe_wanted = true;
            }
        }
        Ok(())
    }

    /// The journals so far lead to the world as it was copied for the next keyframe.
    pub fn reach_copy(&mut self) -> Result<(), RecordError> {
        self.is_at_copy = false;
        if self.keyframes.has_copy() {
            let is_small = self.keyframes.is_small();
            self.begin_keyframe(is_small)?;
        }
        Ok(())
    }

    /// With `is_level`, the journals so far lead to the world as it is. Otherwise it is ahead of them.
    pub fn end_update(&mut self, world: &mut World, is_level: bool) -> Result<(), RecordError> {
        let (micros_before, logged_before) = self.last_update;
        if self.pending() > 0 && self.ring().is_none() {
            self.waited += if self.clock.micros == micros_before { STILL_UPDATE } else { 1 };
        }
        let span = self.records.span();
        if span.last.micros - span.first.micros >= FLUSH_MICROS
            || self.waited >= FLUSH_UPDATES
            || self.pending() >= self.chunk_bytes
            || self.is_uncommitted
            || (self.wants.flush && self.pending() > 0)
            || self.is_keyframe_due()
        {
            self.unhashed = self.unhashed.map(|unhashed| unhashed + HASH_CREDIT);
            let is_hash_due = self.unhashed >= Some(self.keyframes.save_bytes * KEYFRAME_RATIO);
            self.flush(Some(&*world).filter(|_| is_level && is_hash_due))?;
        }
        let written_to = self.records.span().first;
        let pace = self.pace((self.logged + self.pending() as u64).saturating_sub(logged_before));
        // Work on a large world's keyframe waits for a lull, if it has the time.
        let is_lull = self.lulls.is_lull(world);
        let can_work = is_lull || pace > LEISURELY_PACE || self.unhashed.is_some();
        let is_awaited = self.wants.keyframe && self.keyframes.is_done();
        if !self.keyframes.is_prepared() {
            if is_lull {
                self.keyframes.prepare(world)?;
            }
        } else if (self.is_keyframe_due() && (can_work || self.is_keyframe_wanted)) || (is_awaited && is_lull)
        {
            self.is_keyframe_awaited = self.wants.keyframe;
            self.keyframes.finish(&mut self.writer, written_to)?;
            self.keyframes.copy(world);
            if !is_level {
                self.keyframes.pin(world);
            } else if pace == FULL_PACE || self.keyframes.is_small() {
                self.begin_keyframe(true)?;
            } else {
                self.is_at_copy = true;
            }
        } else if can_work && !self.has_begun_keyframe {
            self.keyframes.grow_with(world);
            let pace =
                if self.is_keyframe_awaited || self.wants.keyframe { pace.max(AWAITED_PACE) } else { pace };
            self.keyframes.advance(&mut self.writer, written_to, pace)?;
        }
        self.last_update = (self.clock.micros, self.logged + self.pending() as u64);
        self.has_begun_keyframe = false;
        // Last, so that an update which a ring does not survive costs it nothing that it had.
        self.trim_ring();
        Ok(())
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// Writes all that it has. `world`, if there is one, must be as the journals so far left it.
    pub fn write_out(&mut self, world: Option<&World>) -> Result<(), RecordError> {
        if self.is_at_copy {
            self.reach_copy()?;
        }
        self.flush(world)?;
        self.keyframes.finish(&mut self.writer, self.clock.now())?;
        self.trim_ring();
        Ok(())
    }

    /// Ends the host's log and drops its writer. A feed can go on.
    pub fn close(&mut self, world: Option<&World>) -> Result<(), RecordError> {
        self.write_out(world)?;
        let feed = self.writer.sink_mut().feed.take();
        self.writer.write_end(self.clock.now())?;
        self.commit()?;
        (self.writer.sink_mut().destination, self.chunk_bytes) = (Destination::Nowhere, CHUNK_BYTES);
        self.set_feed(feed);
        Ok(())
    }

    pub fn ring(&mut self) -> Option<&mut Ring> {
        self.writer.sink_mut().ring()
    }

    /// The ring, if it is one, and the last moment that was written to it.
    pub fn into_ring(self) -> Option<(Ring, Moment)> {
        let Destination::Ring(ring) = self.writer.into_sink().destination else { return None };
        Some((ring, self.records.span().first))
    }

    fn trim_ring(&mut self) {
        if let Some(ring) = self.ring() {
            ring.trim();
        }
    }

    /// What is to be logged between two keyframes.
    fn interval(&self) -> u64 {
        let usual = self.keyframes.save_bytes * KEYFRAME_RATIO + self.keyframes.stored_bytes();
        self.settings.keyframe_bytes.unwrap_or(usual.max(LEAST_KEYFRAME_BYTES)).max(1)
    }

    /// The most that is to be stored between two keyframes.
    fn segment_bytes(&mut self) -> u64 {
        self.writer.sink_mut().capacity().map_or(u64::MAX, |capacity| (capacity / SEGMENTS).max(1))
    }

    fn is_keyframe_due(&mut self) -> bool {
        let is_full = self.logged >= self.interval() || self.stored >= self.segment_bytes();
        (is_full || self.is_keyframe_wanted) && !self.keyframes.has_copy() && self.keyframes.is_prepared()
    }

    /// How many updates' share of a keyframe to do in one that logged this much, so as to be done halfway to the next.
    fn pace(&mut self, logged: u64) -> usize {
        let pace = (logged * 2 * FULL_PACE as u64).div_ceil(self.interval().min(self.segment_bytes()));
        pace.clamp(1, FULL_PACE as u64) as usize
    }

    fn begin_keyframe(&mut self, is_whole: bool) -> Result<(), RecordError> {
        self.flush(None)?;
        self.encoder.reset();
        (self.logged, self.stored, self.is_keyframe_wanted) = (0, 0, false);
        self.unhashed = self.keyframes.is_small().then_some(self.unhashed.unwrap_or(0));
        self.has_begun_keyframe = true;
        self.keyframes.begin(&mut self.writer, self.clock, is_whole)
    }

    fn pending(&self) -> usize {
        self.records.size() + self.inputs.len()
    }

    /// It commits nothing, so that an update which a capped file has no room for costs it nothing that it had.
    fn write_if_overfull(&mut self) -> Result<(), RecordError> {
        if self.pending() >= 2 * self.chunk_bytes { self.write_pending(None) } else { Ok(()) }
    }

    fn flush(&mut self, world: Option<&World>) -> Result<(), RecordError> {
        self.write_pending(world)?;
        if self.is_uncommitted { self.commit() } else { Ok(()) }
    }

    /// With a world, which must be as the pending inputs left it, the chunk of inputs ends with its state hash.
    fn write_pending(&mut self, world: Option<&World>) -> Result<(), RecordError> {
        let (span, pending, before) = (self.records.span(), self.pending() as u64, self.writer.written());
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
        self.logged += pending + CHUNK_OVERHEAD;
        self.stored += self.writer.written() - before;
        self.unhashed = self.unhashed.map(|unhashed| if world.is_some() { 0 } else { unhashed + pending });
        self.is_uncommitted = true;
        Ok(())
    }

    fn commit(&mut self) -> Result<(), RecordError> {
        self.is_uncommitted = false;
        self.writer.sink_mut().commit(KeyframeProgress::default())
    }
}
