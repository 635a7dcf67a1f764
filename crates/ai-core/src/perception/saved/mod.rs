//! The whole state of perception as flat data, for saves and reloads.
//!
//! Teams, profiles, senses and bindings are matched by name, so it can be restored under other rules.

mod extras;
mod pieces;
mod restore;

use bincode::{Decode, Encode};

use self::extras::Extras;
use super::memory::Trace;
use super::questions::{Question, waiting_sightlines};
use super::sightlines::Sightline;
use super::stimuli::{Spread, Stimulus};
use super::{Listener, Perception};
use crate::model::SenseProfile;
use crate::space::{Entity, Standing};
use crate::value::{Added, EntityId};

type Point = [f32; 3];

/// `Perception::save_piece` writes these fields one by one, and `hash_piece` hashes them.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[bincode(decode_context = "crate::value::SaveVersion")]
pub(crate) struct SavedPerception {
    now: u64,
    teams: Vec<String>,
    profiles: Vec<SavedProfile>,
    entities: Vec<Option<SavedEntity>>,
    listeners: Vec<Option<SavedListener>>,
    last_serial: u64,
    waiting: Vec<Question>,
    /// Each with the target's position and the deadline.
    open: Vec<(Question, Point, u64)>,
    stimuli: Vec<SavedStimulus>,
    focus: Vec<Point>,
    query_turns: Added<u64>,
    next_crowd_turn: Added<u32>,
    extras: Added<Extras>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct SavedProfile {
    name: String,
    senses: Vec<String>,
    bindings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[bincode(decode_context = "crate::value::SaveVersion")]
struct SavedEntity {
    id: u64,
    pose: Option<(Point, Point)>,
    team: u8,
    is_visible: bool,
    is_removed: bool,
    is_changed: bool,
    has_departed: Added<bool>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[bincode(decode_context = "crate::value::SaveVersion")]
struct SavedListener {
    agent: u32,
    profile: u32,
    body: u32,
    traces: Vec<SavedTrace>,
    /// Each sightline's target, question and last clear position.
    sightlines: Vec<(u32, u64, Option<Point>)>,
    sensed_at: Option<u64>,
    slowest: u64,
    paused_at: Option<u64>,
    has_answers: bool,
    needs_review: bool,
    owed: Added<u16>,
    sweep: Added<Option<u32>>,
    last_turn: Added<u64>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct SavedTrace {
    target: u32,
    sense: u8,
    is_sensed: bool,
    time: u64,
    position: Point,
    strength: f32,
    held_by: u8,
    chosen_by: u8,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[bincode(decode_context = "crate::value::SaveVersion")]
struct SavedStimulus {
    source: u32,
    position: Point,
    strength: f32,
    range: f32,
    /// Only damage has one.
    victim: Option<u32>,
    /// The source's team at the time. `None` is the team that it has now.
    team: Added<Option<u8>>,
}

/// What is wrong with saved senses.
pub(crate) type Fault = &'static str;

impl SavedPerception {
    /// Gives every entity the id that it has in another process.
    pub fn remap_entities(&mut self, mut new_id: impl FnMut(EntityId) -> EntityId) {
        for entity in self.entities.iter_mut().flatten().filter(|entity| !entity.is_removed) {
            entity.id = new_id(EntityId(entity.id)).0;
        }
    }

    /// The time of the last step before the save.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// For restoring under other rules, which the next step then applies to all that is known.
    pub fn for_review(&self) -> Self {
        let mut saved = self.clone();
        for listener in saved.listeners.iter_mut().flatten() {
            (listener.needs_review, listener.sensed_at) = (true, None);
        }
        saved
    }

    /// The index of each agent that has senses, and the entity that it senses from.
    pub fn listeners(&self) -> impl Iterator<Item = (u32, Option<EntityId>)> {
        self.listeners.iter().flatten().map(|listener| {
            let body = self.entities.get(listener.body as usize).and_then(Option::as_ref);
            (listener.agent, body.map(|body| EntityId(body.id)))
        })
    }
}

impl Perception {
    pub fn save(&self) -> SavedPerception {
        let waiting =
            self.questions.asking.iter().flat_map(|index| waiting_sightlines(index, &self.listeners));
        SavedPerception {
            now: self.now,
            teams: self.saved_teams(),
            profiles: self.saved_profiles(),
            entities: (0..self.entities.slots.place_count() as u32)
                .map(|slot| self.saved_entity(slot))
                .collect(),
            listeners: self.listeners.map_places(SavedListener::of),
            last_serial: self.questions.last_serial,
            waiting: waiting.collect(),
            open: self.saved_open_questions().collect(),
            stimuli: self.stimuli.waiting().iter().map(SavedStimulus::of).collect(),
            focus: self.focus.iter().map(|&point| point.into()).collect(),
            query_turns: Added(self.questions.turns),
            next_crowd_turn: Added(self.crowds.next_turn),
            extras: Added(Extras::of(self)),
        }
    }

    fn saved_teams(&self) -> Vec<String> {
        self.rules.teams.iter().map(|team| team.name.clone()).collect()
    }

    fn saved_profiles(&self) -> Vec<SavedProfile> {
        self.rules.profiles.iter().map(SavedProfile::of).collect()
    }

    #[inline(always)]
    fn saved_entity(&self, slot: u32) -> Option<SavedEntity> {
        self.entities.slots.get(slot).map(SavedEntity::of)
    }

    fn saved_open_questions(&self) -> impl Iterator<Item = (Question, Point, u64)> {
        self.questions.open.iter().map(|open| (open.question, open.target_position.into(), open.deadline))
    }
}

impl SavedProfile {
    fn of(profile: &SenseProfile) -> Self {
        Self {
            name: profile.name.clone(),
            senses: profile.senses.iter().map(|sense| sense.name.clone()).collect(),
            bindings: profile.bindings.iter().map(|binding| binding.name.clone()).collect(),
        }
    }
}

impl SavedEntity {
    #[inline(always)]
    fn of(entity: &Entity) -> Self {
        let Entity { team, is_visible, is_changed, .. } = *entity;
        let (is_removed, has_departed) = (entity.standing == Standing::Removed, Added(entity.has_departed()));
        let pose = entity.is_posed.then_some((entity.position.into(), entity.facing.into()));
        Self { id: entity.id.0, pose, team, is_visible, is_removed, is_changed, has_departed }
    }
}

impl SavedListener {
    fn of(listener: &Listener) -> Self {
        let Listener { agent, body, sensed_at, slowest, paused_at, has_answers, needs_review, .. } =
            *listener;
        let trace = |trace: &Trace| {
            let Trace { target, sense, time, strength, held_by, chosen_by, .. } = *trace;
            let (is_sensed, position) = (trace.is_sensed(), trace.position.into());
            SavedTrace { target, sense, is_sensed, time, position, strength, held_by, chosen_by }
        };
        let sightline = |line: &Sightline| (line.target, line.question, line.clear_at.map(Point::from));
        Self {
            agent,
            profile: listener.profile.index() as u32,
            body,
            traces: listener.memory.traces.iter().map(trace).collect(),
            sightlines: listener.sightlines.lines().iter().map(sightline).collect(),
            sensed_at,
            slowest,
            paused_at,
            has_answers,
            needs_review,
            owed: Added(listener.owed),
            sweep: Added(listener.sightlines.sweep),
            last_turn: Added(listener.sightlines.last_turn),
        }
    }
}

impl SavedStimulus {
    fn of(stimulus: &Stimulus) -> Self {
        let (range, victim) = match stimulus.spread {
            Spread::Noise { range } => (range, None),
            Spread::Damage { victim } => (0.0, Some(victim)),
        };
        let Stimulus { source, position, strength, team, .. } = *stimulus;
        Self { source, position: position.into(), strength, range, victim, team: Added(Some(team)) }
    }
}
