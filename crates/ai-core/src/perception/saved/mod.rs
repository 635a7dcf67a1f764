//! The whole state of perception as flat data, for saves, state hashes and reloads.
//!
//! Teams, profiles, senses and bindings are matched by name, so it can be restored under other rules.

mod extras;
mod restore;

use bincode::{Decode, Encode};

use self::extras::Extras;
use super::memory::Trace;
use super::questions::{OpenQuestion, Question, waiting_sightlines};
use super::sightlines::Sightline;
use super::stimuli::{Spread, Stimulus};
use super::{Listener, Perception};
use crate::model::SenseProfile;
use crate::space::{Entity, Standing};
use crate::value::{Added, EntityId};

type Point = [f32; 3];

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

    /// Keeps only the teams and profiles that are in use, in the order of their names.
    pub fn sort_names(&mut self) {
        let members = self.entities.iter_mut().flatten().map(|entity| &mut entity.team);
        let members = members.chain(self.stimuli.iter_mut().flat_map(|stimulus| &mut stimulus.team.0));
        let members = members.chain(self.extras.0.teams_mut());
        let members: Vec<_> = members.filter(|team| usize::from(**team) < self.teams.len()).collect();
        let places =
            keep_sorted(&mut self.teams, members.iter().map(|team| usize::from(**team)), |name| name);
        members.into_iter().for_each(|team| *team = places[usize::from(*team)] as u8);
        let used = self.listeners.iter().flatten().map(|listener| listener.profile as usize);
        let places = keep_sorted(&mut self.profiles, used, |profile| &profile.name);
        self.listeners.iter_mut().flatten().for_each(|it| it.profile = places[it.profile as usize] as u32);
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

/// Keeps the items at the `used` places, by name. Returns the new place for each of those.
fn keep_sorted<T: Clone>(
    items: &mut Vec<T>,
    used: impl Iterator<Item = usize>,
    name: fn(&T) -> &String,
) -> Vec<usize> {
    let (mut is_used, mut places) = (vec![false; items.len()], vec![0; items.len()]);
    used.for_each(|place| is_used[place] = true);
    let mut kept: Vec<usize> = (0..items.len()).filter(|place| is_used[*place]).collect();
    kept.sort_unstable_by_key(|place| name(&items[*place]));
    kept.iter().enumerate().for_each(|(new, old)| places[*old] = new);
    *items = kept.iter().map(|place| items[*place].clone()).collect();
    places
}

impl Perception {
    pub fn save(&self) -> SavedPerception {
        let open = |open: &OpenQuestion| (open.question, open.target_position.into(), open.deadline);
        let waiting =
            self.questions.asking.iter().flat_map(|index| waiting_sightlines(index, &self.listeners));
        let mut waiting: Vec<_> = waiting.collect();
        waiting.sort_unstable();
        SavedPerception {
            now: self.now,
            teams: self.rules.teams.iter().map(|team| team.name.clone()).collect(),
            profiles: self.rules.profiles.iter().map(SavedProfile::of).collect(),
            entities: self.entities.slots.map_places(SavedEntity::of),
            listeners: self.listeners.map_places(SavedListener::of),
            last_serial: self.questions.last_serial,
            waiting,
            open: self.questions.open.iter().map(open).collect(),
            stimuli: self.stimuli.waiting().iter().map(SavedStimulus::of).collect(),
            focus: self.focus.iter().map(|&point| point.into()).collect(),
            query_turns: Added(self.questions.turns),
            next_crowd_turn: Added(self.crowds.next_turn),
            extras: Added(Extras::of(self)),
        }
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
