//! A world that is fed a log's inputs, and checked against its records as it goes.

use std::io::{Read, Seek};

use ai_core::internal::{Input, Journal};
use ai_core::{BEHAVIOUR_VERSION, Commands, Library, Queries, World};
use ai_diagnosis::{ChunkKind, IndexedLog, Record};

use super::tape::{Beat, Cue, Tape};
use super::{Divergence, ReplayError};
use crate::agent_ref;
use crate::recorder::stored::{Assets, Keyframe};
use crate::recorder::translate::{Clock, translate};

pub(super) struct Playback {
    pub world: World,
    pub clock: Clock,
    pub tape: Tape,
    /// What the last beat issued.
    pub commands: Commands,
    pub queries: Queries,
    /// That of the recording build.
    pub behaviour_version: u32,
    /// Whether the inputs, or the records to check them by, have run out.
    pub is_over: bool,
    journal: Journal,
}

/// The assets that were written with a keyframe, unless they are damaged.
pub(super) fn assets_of<R: Read + Seek>(
    log: &mut IndexedLog<R>,
    keyframe: usize,
) -> Result<Option<Assets>, ReplayError> {
    let is_beside = |&index: &usize| {
        let [assets, keyframe] = [index, keyframe].map(|index| log.chunks()[index]);
        assets.kind == ChunkKind::Assets && assets.offset + assets.size() == keyframe.offset
    };
    let Some(index) = keyframe.checked_sub(1).filter(is_beside) else { return Ok(None) };
    let Some(payload) = log.payload(index)? else { return Ok(None) };
    Assets::decode(&payload).map(Some).ok_or(ReplayError::Unreadable { offset: log.chunks()[index].offset })
}

impl Playback {
    /// `None` if the keyframe or its assets are damaged. `known` is used if the assets are its own.
    pub fn open<R: Read + Seek>(
        log: &mut IndexedLog<R>,
        keyframe: usize,
        known: &mut Option<Library>,
    ) -> Result<Option<Self>, ReplayError> {
        let (Some(Assets { sources, handles }), Some(payload)) =
            (assets_of(log, keyframe)?, log.payload(keyframe)?)
        else {
            return Ok(None);
        };
        let library = match known
            .take()
            .filter(|known| known.sources() == sources && known.handles() == handles)
        {
            Some(library) => library,
            None => Library::load_with_handles(&sources, &handles).map_err(ReplayError::RecordedAssets)?,
        };
        let Keyframe { behaviour_version, clock, save } = Keyframe::decode(&payload)
            .ok_or(ReplayError::Unreadable { offset: log.chunks()[keyframe].offset })?;
        Self::restore(known.insert(library).clone(), save, behaviour_version, clock, Tape::after(keyframe))
            .map(Some)
    }

    pub fn restore(
        library: Library,
        save: &[u8],
        behaviour_version: u32,
        clock: Clock,
        tape: Tape,
    ) -> Result<Self, ReplayError> {
        let (mut world, _) = World::from_save(library, save).map_err(ReplayError::Keyframe)?;
        if behaviour_version != BEHAVIOUR_VERSION {
            world.take_plans_from_inputs();
        }
        world.set_journaling(true);
        let (commands, queries, journal) = Default::default();
        Ok(Self { world, clock, tape, commands, queries, behaviour_version, is_over: false, journal })
    }

    /// Plays up to and including the next step or settle, if `wanted` says so, and returns whether it did.
    /// `also` sees each input.
    pub fn play<R: Read + Seek>(
        &mut self,
        log: &mut IndexedLog<R>,
        wanted: impl FnOnce(Beat, Clock) -> bool,
        mut also: impl FnMut(&Input),
    ) -> Result<bool, ReplayError> {
        let (beat, count) = self.tape.peek(log)?;
        if self.is_over || !wanted(beat, self.clock) {
            return Ok(false);
        }
        let (before, mut fault) = (self.clock, None);
        for cue in self.tape.take_cues(count) {
            let differs = match cue {
                Cue::Input(input) => {
                    also(&input);
                    self.clock.follow(&input);
                    let refusal = self.world.apply(&input).err();
                    refusal
                        .map(|error| ["an input was accepted".to_owned(), format!("it is refused: {error}")])
                }
                // Another version may keep other state on its way to the same decisions.
                Cue::Hash(_) if self.behaviour_version != BEHAVIOUR_VERSION => None,
                Cue::Hash(recorded) => Some([recorded, self.world.state_hash()])
                    .filter(|[recorded, replayed]| recorded != replayed)
                    .map(|hashes| hashes.map(|hash| format!("state hash {hash:016x}"))),
            };
            if let Some([recorded, replayed]) = differs {
                fault = Some(Divergence::of_world(self.clock.now(), recorded, replayed));
                break;
            }
        }
        self.world.take_commands(&mut self.commands);
        self.world.take_queries(&mut self.queries);
        self.check_records(log, before)?;
        fault.map_or(Ok(()), |divergence| Err(ReplayError::Diverged(divergence)))?;
        if beat == Beat::Last {
            self.is_over = true;
            if let Some(unmatched) = self.tape.next_record(log)?.filter(|_| self.tape.is_whole(log)) {
                return Err(ReplayError::Diverged(Divergence::of_records(
                    Some(unmatched),
                    None,
                    &self.world,
                )));
            }
        }
        Ok(true)
    }

    fn check_records<R: Read + Seek>(
        &mut self,
        log: &mut IndexedLog<R>,
        mut clock: Clock,
    ) -> Result<(), ReplayError> {
        self.world.take_journal(&mut self.journal);
        let mut names = self.journal.spawned_names();
        for (inputs, events) in self.journal.runs() {
            inputs.iter().for_each(|input| _ = clock.follow(input));
            for (agent, event) in events {
                let mut replayed = None;
                translate(event, &mut names, |event| {
                    replayed = Some(Record::new(clock.now(), agent_ref(*agent), event))
                });
                let recorded = self.tape.next_record(log)?;
                if recorded.is_none() && !self.tape.is_whole(log) {
                    self.is_over = true;
                    return Ok(());
                } else if recorded != replayed {
                    return Err(ReplayError::Diverged(Divergence::of_records(
                        recorded,
                        replayed,
                        &self.world,
                    )));
                }
            }
        }
        Ok(())
    }
}
