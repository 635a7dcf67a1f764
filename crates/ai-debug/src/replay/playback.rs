//! A world that is fed a log's inputs, and checked against its records as it goes.

use std::io::{Read, Seek};

use ai_core::internal::{Input, Journal, Scenery, spelled_out};
use ai_core::{BEHAVIOUR_VERSION, Commands, Library, Queries, World, WorldError};
use ai_diagnosis::{IndexedLog, Record};

use super::causes::may_be_caused_by;
use super::keyframes::{assets_of, level_of, save_in_pieces};
use super::other_version::{is_compared, other_arguments, other_candidate};
use super::tape::{Beat, Cue, Tape};
use super::{Divergence, ReplayError};
use crate::agent_ref;
use crate::recorder::stored::{Assets, Keyframe};
use crate::recorder::translate::{Clock, translate};
use crate::runs::OpenRuns;

pub(super) struct Playback {
    pub world: World,
    pub clock: Clock,
    pub tape: Tape,
    /// The chunk that it began at.
    pub keyframe: usize,
    /// That of the recording build.
    pub behaviour_version: u32,
    /// Whether the inputs, or the records to check them by, have run out.
    pub is_over: bool,
    /// Whether it has been given inputs that came after its last step or settle.
    pub is_past_beat: bool,
    /// The nodes that the agents are in, if it traces them.
    pub runs: Option<OpenRuns>,
    /// Whether it has played an input that [`moves_untraced`].
    pub has_moved_untraced: bool,
    journal: Journal,
    /// Room for what the last beat issued.
    issued: (Commands, Queries),
}

/// Gives a world an input from a log of that behaviour version.
#[inline]
pub(super) fn apply(world: &mut World, input: &Input, behaviour_version: u32) -> Result<(), WorldError> {
    match input {
        Input::Reload { library } if behaviour_version == 1 => world.reload_renumbering(library).map(drop),
        _ => world.apply(input),
    }
}

/// Whether the input puts agents into nodes and takes them out with no passage.
pub(super) fn moves_untraced(input: &Input) -> bool {
    matches!(input, Input::Restore { .. } | Input::Reload { .. })
}

impl Playback {
    /// `None` if the keyframe is damaged or unfinished, or its assets are damaged. `known` is used if the assets are its own.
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
        let (Keyframe { behaviour_version, clock, save }, names, provenance) =
            Keyframe::decode_whole(&payload)
                .ok_or(ReplayError::Unreadable { offset: log.chunks()[keyframe].offset })?;
        let pieces = if save.is_empty() { save_in_pieces(log, keyframe, clock.steps)? } else { None };
        let Some(save) = pieces.as_deref().or(Some(save).filter(|save| !save.is_empty())) else {
            return Ok(None);
        };
        let (mut world, _) =
            World::from_save(known.insert(library).clone(), save).map_err(ReplayError::Keyframe)?;
        provenance.inspect(|provenance| world.set_provenance(provenance));
        world.set_scenery(Scenery::new(names, level_of(log, keyframe)?));
        Ok(Some(Self::new(
            world,
            keyframe,
            behaviour_version,
            clock,
            Tape::after(keyframe, behaviour_version != BEHAVIOUR_VERSION),
        )))
    }

    pub fn new(mut world: World, keyframe: usize, behaviour_version: u32, clock: Clock, tape: Tape) -> Self {
        world.set_journaling(true);
        let (is_over, is_past_beat, runs, has_moved_untraced, journal, issued) = Default::default();
        Self {
            world,
            clock,
            tape,
            keyframe,
            behaviour_version,
            is_over,
            is_past_beat,
            runs,
            has_moved_untraced,
            journal,
            issued,
        }
    }

    /// Begins or ceases to keep [`Self::runs`].
    pub fn keep_runs(&mut self, is_wanted: bool) {
        self.world.set_tracing(is_wanted);
        self.runs = is_wanted.then(|| {
            self.runs.take().unwrap_or_else(|| {
                let mut runs = OpenRuns::new(self.clock.micros);
                runs.join(&mut self.world, &mut |_, _, _| {});
                runs
            })
        });
    }

    /// Another version's planner may have found other plans, or taken another time over them.
    pub fn with_recorded_plans(mut self) -> Self {
        if self.other_version().is_some() {
            self.world.take_plans_from_inputs();
        }
        self
    }

    /// The log's behaviour version, unless it is this build's.
    pub fn other_version(&self) -> Option<u32> {
        Some(self.behaviour_version).filter(|&version| version != BEHAVIOUR_VERSION)
    }

    /// Plays up to and including the next step or settle, if `wanted` says so, and returns whether it did.
    /// `watch` sees each input before the world does, and may take what the world has issued.
    pub fn play<R: Read + Seek>(
        &mut self,
        log: &mut IndexedLog<R>,
        wanted: impl FnOnce(Beat, Clock) -> bool,
        watch: impl FnMut(&mut World, &Input),
    ) -> Result<bool, ReplayError> {
        let (beat, count) = self.tape.peek(log)?;
        if self.is_over || !wanted(beat, self.clock) {
            return Ok(false);
        }
        self.play_cues(log, count, watch)?;
        self.is_past_beat = false;
        if beat == Beat::Last {
            self.is_over = true;
            if let Some(unmatched) = self.tape.next_record(log)?.filter(|_| self.tape.is_whole(log)) {
                return Err(self.lacks(unmatched));
            }
        } else if self.other_version().is_some() && !self.is_over {
            self.check_candidates()?;
            self.check_nothing_is_missing(log)?;
        }
        Ok(true)
    }

    /// Plays all that the log has so far. It can go on when that has grown.
    pub fn play_all<R: Read + Seek>(
        &mut self,
        log: &mut IndexedLog<R>,
        mut watch: impl FnMut(&mut World, &Input),
    ) -> Result<(), ReplayError> {
        while self.play(log, |beat, _| beat != Beat::Last, &mut watch)? {}
        let (_, count) = self.tape.peek(log)?;
        if self.is_over || self.tape.inputs_ahead(count).next().is_none() {
            return Ok(());
        }
        self.is_past_beat = true;
        self.play_cues(log, count, watch)
    }

    fn play_cues<R: Read + Seek>(
        &mut self,
        log: &mut IndexedLog<R>,
        count: usize,
        mut watch: impl FnMut(&mut World, &Input),
    ) -> Result<(), ReplayError> {
        self.world.take_commands(&mut self.issued.0);
        self.world.take_queries(&mut self.issued.1);
        let (before, is_of_other_version, mut fault) = (self.clock, self.other_version().is_some(), None);
        for cue in self.tape.take_cues(count) {
            let of_world = |clock: Clock, [recorded, replayed]: [String; 2]| {
                Divergence::of_world(clock.now(), recorded, replayed)
            };
            fault = match cue {
                Cue::Input(input) => {
                    watch(&mut self.world, &input);
                    self.clock.follow(&input);
                    let applied = apply(&mut self.world, &input, self.behaviour_version);
                    self.has_moved_untraced |= moves_untraced(&input);
                    match (&mut self.runs, &input) {
                        (Some(runs), _) if moves_untraced(&input) => {
                            runs.join(&mut self.world, &mut |_, _, _| {})
                        }
                        (Some(runs), Input::Step { .. } | Input::Settle) => {
                            runs.update(&mut self.world, &mut |_, _, _| {})
                        }
                        _ => {}
                    }
                    applied.err().map(|error| {
                        of_world(
                            self.clock,
                            ["an input was accepted".into(), format!("it is refused: {error}")],
                        )
                    })
                }
                // Another version may keep other state on its way to the same decisions.
                Cue::Hash(recorded) if !is_of_other_version => Some([recorded, self.world.state_hash()])
                    .filter(|[recorded, replayed]| recorded != replayed)
                    .map(|hashes| of_world(self.clock, hashes.map(|hash| format!("state hash {hash:016x}")))),
                Cue::Keyframe(keyframe) if is_of_other_version => {
                    Self::open(log, keyframe, &mut Some(self.world.library().clone()))?
                        .and_then(|kept| other_arguments(self.clock.now(), &kept.world, &self.world))
                }
                Cue::Hash(_) | Cue::Keyframe(_) => None,
            };
            if fault.is_some() {
                break;
            }
        }
        self.check_records(log, before)?;
        fault.map_or(Ok(()), |divergence| Err(ReplayError::Diverged(divergence)))
    }

    /// Whether what was last played has ended a tick: it was a step or a settle, and no other settle follows.
    pub fn has_ended_tick<R: Read + Seek>(&mut self, log: &mut IndexedLog<R>) -> Result<bool, ReplayError> {
        Ok(!self.is_over && self.clock.steps > 0 && self.tape.peek(log)?.0 != Beat::Settle)
    }

    /// Finds a start of the last beat that a log of behaviour 1 had for another candidate.
    fn check_candidates(&self) -> Result<(), ReplayError> {
        let events = self.journal.events().filter(|_| self.behaviour_version == 1);
        let mut choosers =
            events.filter(|(_, event)| matches!(event, ai_core::internal::Event::Chose { .. }));
        let divergence =
            choosers.find_map(|(agent, _)| other_candidate(self.clock.now(), &self.world, agent));
        divergence.map_or(Ok(()), |divergence| Err(ReplayError::Diverged(divergence)))
    }

    /// At the end of a tick, finds a decision of that tick which was recorded and has not been made.
    fn check_nothing_is_missing<R: Read + Seek>(
        &mut self,
        log: &mut IndexedLog<R>,
    ) -> Result<(), ReplayError> {
        let (next, count) = self.tape.peek(log)?;
        let has_ended = next == Beat::Step || (next == Beat::Last && self.tape.is_whole(log));
        if !has_ended || self.clock.steps == 0 {
            return Ok(());
        }
        let Some(record) = self.tape.next_record(log)? else { return Ok(()) };
        let may_come = may_be_caused_by(&record.event, self.tape.inputs_ahead(count));
        if record.at.tick < self.clock.steps && !may_come {
            return Err(self.lacks(record));
        }
        self.tape.put_back(record);
        Ok(())
    }

    fn lacks(&self, record: Record) -> ReplayError {
        ReplayError::Diverged(Divergence::of_records(Some(record), None, &self.world))
    }

    fn check_records<R: Read + Seek>(
        &mut self,
        log: &mut IndexedLog<R>,
        mut clock: Clock,
    ) -> Result<(), ReplayError> {
        self.world.take_journal(&mut self.journal);
        let (mut names, is_of_other_version) = (self.journal.spawned_names(), self.other_version().is_some());
        for (inputs, events) in self.journal.runs() {
            inputs.iter().for_each(|input| _ = clock.follow(input));
            for (agent, event) in spelled_out(events) {
                let replayed = translate(&event, &mut names)
                    .map(|event| Record::new(clock.now(), agent_ref(agent), event));
                if is_of_other_version
                    && replayed
                        .as_ref()
                        .is_some_and(|it| !(log.can_hold(&it.event) && is_compared(&it.event)))
                {
                    continue;
                }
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
