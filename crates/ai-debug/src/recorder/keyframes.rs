//! Writes keyframes. A large one is encoded from a copy of the world, a little in each update, and written in pieces.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ai_core::internal::{Level, SaveEncoder};
use ai_core::{Checkpoint, World};
use ai_diagnosis::internal::{Compression, LogWriter, PackedChunk, RosterBatch};
use ai_diagnosis::{ChunkKind, Moment};

use super::RecordError;
use super::sink::{KeyframeProgress, Sink};
use super::stored::{Assets, Keyframe, Piece, encode_level};
use super::translate::{Clock, names, put_roster};

/// At the slowest pace, a keyframe is encoded over this many updates, and then written over that many.
const ENCODING_UPDATES: usize = 96;
const WRITING_UPDATES: usize = 32;
/// The pace at which a keyframe takes one update for each of those.
pub(super) const FULL_PACE: usize = ENCODING_UPDATES + WRITING_UPDATES;
/// In the encoder's units, of which an agent takes some tens. A world that takes no more is written in one update.
const SMALL_WORK: usize = 8192;
const LEAST_WORK: usize = 2048;
const LEAST_PIECE_BYTES: usize = 32 << 10;
/// A world's memory is taken to have grown when it has made this many times the steps of its last copy.
const AGE_RATIO: u64 = 6;
const FEW_AGENTS: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Done,
    /// The world has been copied, and the log has yet to reach that moment.
    Copied,
    Encoding,
    /// With how many of the save's bytes are written.
    Writing(usize),
}

#[derive(Default)]
pub(super) struct Keyframes {
    /// A rewind may fill it again, from inside the world.
    copy: Arc<Mutex<Checkpoint>>,
    /// The world's steps and agents when the copy last had room for it.
    room: Option<(u64, usize)>,
    /// The next turn at making more.
    turn: usize,
    encoder: SaveEncoder,
    stage: Stage,
    /// The Names and Assets chunks, until a reload.
    library: Option<[PackedChunk; 2]>,
    /// The Level chunk, and the lines that it holds.
    level: Option<(Arc<Level>, PackedChunk)>,
    roster: RosterBatch,
    payload: Vec<u8>,
    /// The log's count of steps at the latest keyframe.
    steps: u64,
    /// What the latest keyframe's chunks take so far.
    stored_bytes: u64,
    /// The size of the last save that was encoded; or while the first is, a guess of a byte for each unit of work.
    pub save_bytes: u64,
}

fn lock(copy: &Mutex<Checkpoint>) -> MutexGuard<'_, Checkpoint> {
    copy.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Keyframes {
    /// Whether the world has been copied for a keyframe that has not been begun.
    pub fn has_copy(&self) -> bool {
        self.stage == Stage::Copied
    }

    pub fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    /// Whether the copy is of a world that is written in one update.
    pub fn is_small(&mut self) -> bool {
        self.encoder.advance(&lock(&self.copy), 0);
        self.encoder.total_work() <= SMALL_WORK
    }

    pub fn stored_bytes(&self) -> u64 {
        self.stored_bytes
    }

    pub fn forget_library(&mut self) {
        self.library = None;
    }

    /// The last keyframe must be whole.
    pub fn copy(&mut self, world: &World) {
        world.copy_into(&mut lock(&self.copy));
        self.stage = Stage::Copied;
        self.note_room(world);
    }

    pub fn is_prepared(&self) -> bool {
        self.room.is_some()
    }

    /// Does one update's share of what would make the first keyframe slower than the rest.
    pub fn prepare(&mut self, world: &World) -> Result<(), RecordError> {
        if world.agent_count() <= FEW_AGENTS {
            self.note_room(world);
        } else if self.library.is_none() {
            self.pack(world)?;
        } else {
            self.make_room(world);
        }
        Ok(())
    }

    fn make_room(&mut self, world: &World) {
        let is_last = world.prepare_copy(&mut lock(&self.copy), self.turn);
        self.turn += 1;
        if is_last {
            self.note_room(world);
        }
    }

    fn note_room(&mut self, world: &World) {
        (self.room, self.turn) = (Some((world.steps(), world.agent_count())), 0);
    }

    /// Compresses what seldom changes, unless it has not.
    fn pack(&mut self, world: &World) -> io::Result<()> {
        if self.library.is_none() {
            let assets = PackedChunk::new(ChunkKind::Assets, &Assets::encode(world.library()))?;
            self.library = Some([PackedChunk::of_names(&names(world.library()))?, assets]);
        }
        let level = world.scenery().level();
        self.level.take_if(|(known, _)| !Arc::ptr_eq(known, level));
        if self.level.is_none() && !level.is_empty() {
            self.level = Some((Arc::clone(level), PackedChunk::new(ChunkKind::Level, &encode_level(level))?));
        }
        Ok(())
    }

    /// A copy into new memory takes several times as long as one into used memory. So a world that is young, or is
    /// gaining agents, has room made for it now and then, and no one copy has much to grow by.
    pub fn grow_with(&mut self, world: &World) {
        let is_outgrown = self.room.is_some_and(|(steps, agents)| {
            world.steps() > steps.saturating_mul(AGE_RATIO)
                || world.agent_count() > agents + agents / 4 + FEW_AGENTS
        });
        if is_outgrown && self.stage == Stage::Done && world.agent_count() > FEW_AGENTS {
            self.make_room(world);
        }
    }

    /// Has the world say when its journal reaches the moment of the copy.
    pub fn pin(&self, world: &mut World) {
        let copy = Arc::downgrade(&self.copy);
        world.pin_journal(Arc::new(move |world| {
            copy.upgrade().inspect(|copy| world.copy_into(&mut lock(copy)));
        }));
    }

    /// Writes what marks the copy's place in the log. With `is_whole` that includes its save.
    pub fn begin(
        &mut self,
        writer: &mut LogWriter<Sink>,
        clock: Clock,
        is_whole: bool,
    ) -> Result<(), RecordError> {
        let copy = Arc::clone(&self.copy);
        let copy = lock(&copy);
        let Some(world) = copy.world() else { return Ok(()) };
        self.pack(world)?;
        let Some([names, assets]) = &self.library else { return Ok(()) };
        put_roster(world, &mut self.roster);
        let mut save = &[][..];
        self.encoder.advance(&copy, if is_whole { usize::MAX } else { 0 });
        if is_whole {
            save = self.encoder.bytes();
            self.save_bytes = save.len() as u64;
        } else if self.save_bytes == 0 {
            self.save_bytes = self.encoder.total_work() as u64;
        }

        let (now, before) = (clock.now(), writer.written());
        writer.set_compression(Compression::Lz4);
        writer.write_packed(now, names)?;
        writer.write_roster_batch(now, &self.roster)?;
        self.level.iter().try_for_each(|(_, level)| writer.write_packed(now, level))?;
        writer.write_packed(now, assets)?;
        writer.write_chunk(
            ChunkKind::Keyframe,
            now.into(),
            &Keyframe::encode(clock, save, &world.provenance(), world.scenery()),
        )?;
        (self.steps, self.stored_bytes) = (clock.steps, writer.written() - before);
        self.stage = if is_whole { Stage::Done } else { Stage::Encoding };
        drop(copy);
        self.commit(writer, KeyframeProgress { begins: true, ends: is_whole })
    }

    /// Does `pace` updates' share of any keyframe that has been begun. `now` is the last moment that is in the log.
    pub fn advance(
        &mut self,
        writer: &mut LogWriter<Sink>,
        now: Moment,
        pace: usize,
    ) -> Result<(), RecordError> {
        match self.stage {
            Stage::Done | Stage::Copied => Ok(()),
            Stage::Encoding => {
                self.encode(pace);
                Ok(())
            }
            Stage::Writing(written) => {
                let share = self.encoder.bytes().len().div_ceil(WRITING_UPDATES).saturating_mul(pace);
                self.write_piece(writer, now, written, share.max(LEAST_PIECE_BYTES))?;
                self.commit(writer, KeyframeProgress { begins: false, ends: self.stage == Stage::Done })
            }
        }
    }

    /// Does all that is left of any keyframe that has been begun.
    pub fn finish(&mut self, writer: &mut LogWriter<Sink>, now: Moment) -> Result<(), RecordError> {
        while matches!(self.stage, Stage::Encoding | Stage::Writing(_)) {
            self.advance(writer, now, FULL_PACE)?;
        }
        Ok(())
    }

    fn encode(&mut self, pace: usize) {
        let share = self.encoder.total_work().div_ceil(ENCODING_UPDATES).saturating_mul(pace);
        if self.encoder.advance(&lock(&self.copy), share.max(LEAST_WORK)) {
            (self.stage, self.save_bytes) = (Stage::Writing(0), self.encoder.bytes().len() as u64);
        }
    }

    fn write_piece(
        &mut self,
        writer: &mut LogWriter<impl io::Write>,
        now: Moment,
        offset: usize,
        most_bytes: usize,
    ) -> io::Result<()> {
        let (save, before) = (self.encoder.bytes(), writer.written());
        let bytes = &save[offset..save.len().min(offset.saturating_add(most_bytes))];
        let (steps, hash, end) = (self.steps, self.encoder.state_hash(), offset + bytes.len());
        Piece { steps, hash, offset: offset as u64, is_last: end == save.len(), bytes }
            .encode_into(&mut self.payload);
        self.stage = if end == save.len() { Stage::Done } else { Stage::Writing(end) };
        writer.set_compression(Compression::Lz4);
        writer.write_chunk(ChunkKind::KeyframePiece, now.into(), &self.payload)?;
        self.stored_bytes += writer.written() - before;
        Ok(())
    }

    fn commit(
        &mut self,
        writer: &mut LogWriter<Sink>,
        progress: KeyframeProgress,
    ) -> Result<(), RecordError> {
        let sink = writer.sink_mut();
        if sink.suits(self.stored_bytes) {
            return sink.commit(progress);
        }
        // The error names the size that would do, so the rest is measured.
        while self.stage == Stage::Encoding {
            self.encode(FULL_PACE);
        }
        while let Stage::Writing(written) = self.stage {
            let nowhere = &mut LogWriter::without_preamble(io::sink());
            self.write_piece(nowhere, Moment::default(), written, LEAST_PIECE_BYTES)?;
        }
        Err(sink.too_small_for(self.stored_bytes))
    }
}
