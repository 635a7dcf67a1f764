//! The whole state of perception as flat data, for saves, state hashes and reloads.
//!
//! Teams, profiles, senses and bindings are matched by name, so it can be restored under other rules.

use std::sync::Arc;

use bincode::{Decode, Encode};
use glam::Vec3;

use super::bindings::{self, BoundKeys};
use super::entities::{Entities, Entity};
use super::memory::{Memory, Presence, Trace};
use super::sightlines::{OpenQuestion, Question, Sightline};
use super::stimuli::{Spread, Stimulus};
use super::{Listener, Perception, Space};
use crate::model::{Organ, SenseProfile, SenseRules};
use crate::value::{EntityId, SensesId};

type Point = [f32; 3];

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct SavedPerception {
    now: u64,
    teams: Vec<String>,
    profiles: Vec<SavedProfile>,
    entities: Vec<Option<SavedEntity>>,
    listeners: Vec<Option<SavedListener>>,
    last_serial: u64,
    waiting: Vec<SavedQuestion>,
    /// Each with the target's position and the deadline.
    open: Vec<(SavedQuestion, Point, u64)>,
    stimuli: Vec<SavedStimulus>,
    focus: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct SavedProfile {
    name: String,
    senses: Vec<String>,
    bindings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct SavedEntity {
    id: u64,
    pose: Option<(Point, Point)>,
    team: u8,
    is_visible: bool,
    is_removed: bool,
    is_changed: bool,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct SavedListener {
    agent: u32,
    profile: u32,
    body: u32,
    traces: Vec<SavedTrace>,
    /// Each one's target, question and last clear position.
    sightlines: Vec<(u32, u64, Option<Point>)>,
    sensed_at: Option<u64>,
    slowest: u64,
    paused_at: Option<u64>,
    has_answers: bool,
    needs_review: bool,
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

/// Its serial, listener and target.
type SavedQuestion = (u64, u32, u32);

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct SavedStimulus {
    source: u32,
    position: Point,
    strength: f32,
    range: f32,
    /// Only damage has one.
    victim: Option<u32>,
}

/// What is wrong with saved senses.
pub(crate) type Fault = &'static str;

fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

fn point(point: Point) -> Result<Vec3, Fault> {
    Some(Vec3::from(point)).filter(|point| point.is_finite()).ok_or("a position is not finite")
}

fn amount(amount: f32) -> Result<f32, Fault> {
    Some(amount).filter(|amount| (0.0..=f32::MAX).contains(amount)).ok_or("a strength or a range is invalid")
}

impl SavedPerception {
    /// Gives every entity the id that it has in another process.
    pub fn remap_entities(&mut self, mut new_id: impl FnMut(EntityId) -> EntityId) {
        for entity in self.entities.iter_mut().flatten().filter(|entity| !entity.is_removed) {
            entity.id = new_id(EntityId(entity.id)).0;
        }
    }

    /// The time of the last step that it took.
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
        let question = |question: &Question| (question.serial, question.listener, question.target);
        let open =
            |open: &OpenQuestion| (question(&open.question), open.target_position.into(), open.deadline);
        SavedPerception {
            now: self.now,
            teams: self.rules.teams.iter().map(|team| team.name.clone()).collect(),
            profiles: self.rules.profiles.iter().map(SavedProfile::of).collect(),
            entities: self
                .entities
                .slots
                .places()
                .iter()
                .map(|place| place.as_ref().map(SavedEntity::of))
                .collect(),
            listeners: self
                .listeners
                .places()
                .iter()
                .map(|place| place.as_ref().map(SavedListener::of))
                .collect(),
            last_serial: self.questions.last_serial,
            waiting: self.questions.waiting.iter().map(question).collect(),
            open: self.questions.open.iter().map(open).collect(),
            stimuli: self.stimuli.iter().map(SavedStimulus::of).collect(),
            focus: self.focus.iter().map(|&point| point.into()).collect(),
        }
    }

    /// An agent whose profile the rules lack has no senses, and a member of a team that they lack has no team.
    pub fn restore(saved: &SavedPerception, rules: Arc<SenseRules>, space: Space) -> Result<Self, Fault> {
        let mut restored = Self::new(rules, space);
        restored.now = saved.now;
        restored.focus = saved.focus.iter().map(|&focus| point(focus)).collect::<Result<_, _>>()?;

        let entity = |saved_entity: &SavedEntity| saved_entity.restore(&saved.teams, &restored.rules);
        let slots = saved.entities.iter().map(|place| place.as_ref().map(entity).transpose());
        restored.entities =
            Entities::from_slots(slots.collect::<Result<_, _>>()?).ok_or("two entities share an id")?;
        let changed = restored.entities.slots.iter().filter(|(_, entity)| entity.is_changed);
        restored.changed = changed.map(|(slot, _)| slot).collect();

        let listener = |place: &Option<SavedListener>| match place {
            Some(listener) => listener.restore(&saved.profiles, &restored),
            None => Ok(None),
        };
        restored.listeners = saved.listeners.iter().map(listener).collect::<Result<_, _>>()?;
        for index in 0..saved.listeners.len() as u32 {
            if let Some(listener) = restored.listeners.get(index) {
                require(restored.listener_of(listener.agent).is_none(), "an agent has two sets of senses")?;
                require(
                    restored.entities.slots[listener.body].listener.is_none(),
                    "an entity has two agents",
                )?;
                restored.enrol(index);
            }
        }

        restored.questions.last_serial = saved.last_serial;
        require(saved.last_serial < 1 << 55, "the count of sight queries is impossible")?;
        if !restored.has_listeners() {
            restored.release_changed_entities();
            return Ok(restored);
        }
        let question = |&(serial, listener, target): &SavedQuestion| Question { serial, listener, target };
        restored.questions.waiting = saved.waiting.iter().map(question).collect();
        for &(ref open, position, deadline) in &saved.open {
            let open = OpenQuestion { question: question(open), target_position: point(position)?, deadline };
            restored.questions.open.push(open);
        }
        let stimuli = saved.stimuli.iter().map(|stimulus| stimulus.restore(&restored.entities));
        restored.stimuli = stimuli.collect::<Result<_, _>>()?;
        Ok(restored)
    }

    /// Empties the keys that were bound in `before` and no longer are. Key ids must mean the same in both.
    pub fn release_unbound_keys(&self, before: &Self, keys: &mut impl BoundKeys) {
        for (_, old) in before.listeners.iter() {
            let kept =
                self.profile(old.agent).map_or(&[][..], |id| &self.rules.profiles[id.index()].bindings);
            let outputs =
                before.rules.profiles[old.profile.index()].bindings.iter().flat_map(|old| &old.outputs);
            for output in outputs {
                if !kept.iter().flat_map(|binding| &binding.outputs).any(|(key, _)| *key == output.0) {
                    bindings::release(old.agent, output, keys);
                }
            }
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

    /// Moves one bit for each saved binding to where that binding is in `profile`.
    fn translate(&self, bits: u8, profile: &SenseProfile) -> u8 {
        let names = (0..u8::BITS).zip(&self.bindings).filter(|(place, _)| bits >> place & 1 != 0);
        names
            .filter_map(|(_, name)| profile.bindings.iter().position(|binding| binding.name == *name))
            .fold(0, |bits, place| bits | 1 << place)
    }
}

impl SavedEntity {
    fn of(entity: &Entity) -> Self {
        let Entity { team, is_visible, is_removed, is_changed, .. } = *entity;
        let pose = entity.is_posed.then_some((entity.position.into(), entity.facing.into()));
        Self { id: entity.id.0, pose, team, is_visible, is_removed, is_changed }
    }

    fn restore(&self, teams: &[String], rules: &SenseRules) -> Result<Entity, Fault> {
        let Self { is_visible, is_removed, is_changed, .. } = *self;
        require(!is_removed || is_changed && self.pose.is_none(), "a removed entity is still present")?;
        let name = teams.get(usize::from(self.team));
        let team = rules.teams.iter().position(|team| !team.retired && Some(&team.name) == name);
        let team = team.map_or(SenseRules::NO_TEAM, |team| team as u8);
        let blank = Entity::new(EntityId(self.id));
        let mut entity = Entity { team, is_visible, is_removed, is_changed, may_be_known: true, ..blank };
        if let Some((position, facing)) = self.pose {
            (entity.position, entity.facing, entity.is_posed) = (point(position)?, point(facing)?, true);
        }
        Ok(entity)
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
            sightlines: listener.sightlines.iter().map(sightline).collect(),
            sensed_at,
            slowest,
            paused_at,
            has_answers,
            needs_review,
        }
    }

    fn restore(&self, profiles: &[SavedProfile], into: &Perception) -> Result<Option<Listener>, Fault> {
        let Self { agent, body, sensed_at, slowest, paused_at, has_answers, needs_review, .. } = *self;
        let names = profiles.get(self.profile as usize).ok_or("an agent's sense profile is missing")?;
        let mut current = into.rules.profiles.iter().enumerate();
        let Some((id, profile)) = current.find(|(_, profile)| !profile.retired && profile.name == names.name)
        else {
            return Ok(None);
        };
        let known = |slot: u32| into.entities.slots.get(slot).ok_or("an agent knows of a missing entity");
        require(!known(body)?.is_removed, "an agent senses from a removed entity")?;

        let mut traces = Vec::new();
        for saved in &self.traces {
            let id = known(saved.target)?.id;
            let name = names.senses.get(usize::from(saved.sense)).ok_or("a memory's sense is missing")?;
            let Some(sense) = profile.senses.iter().position(|sense| sense.name == *name) else { continue };
            let presence = if saved.is_sensed { Presence::Sensed } else { Presence::Remembered };
            traces.push(Trace {
                id,
                strength: amount(saved.strength)?,
                held_by: names.translate(saved.held_by, profile),
                chosen_by: names.translate(saved.chosen_by, profile),
                ..Trace::new(saved.target, sense as u8, presence, point(saved.position)?, saved.time)
            });
        }
        traces.sort_by_key(Trace::key);
        traces.dedup_by_key(|trace| trace.key());

        let mut sightlines = Vec::new();
        if profile
            .senses
            .iter()
            .any(|sense| matches!(sense.organ, Organ::Sight { line_of_sight: Some(_), .. }))
        {
            require(
                self.sightlines.is_sorted_by(|left, right| left.0 < right.0),
                "sightlines are out of order",
            )?;
            for &(target, question, clear_at) in &self.sightlines {
                known(target)?;
                sightlines.push(Sightline { target, question, clear_at: clear_at.map(point).transpose()? });
            }
        }
        Ok(Some(Listener {
            agent,
            profile: SensesId::from_index(id),
            body,

            memory: Memory::new(traces, profile),
            sightlines,
            sensed_at,
            slowest,
            paused_at,
            alarm: None,
            has_answers,
            needs_review: needs_review || *names != SavedProfile::of(profile),
        }))
    }
}

impl SavedStimulus {
    fn of(stimulus: &Stimulus) -> Self {
        let (range, victim) = match stimulus.spread {
            Spread::Noise { range } => (range, None),
            Spread::Damage { victim } => (0.0, Some(victim)),
        };
        Self {
            source: stimulus.source,
            position: stimulus.position.into(),
            strength: stimulus.strength,
            range,
            victim,
        }
    }

    fn restore(&self, entities: &Entities) -> Result<Stimulus, Fault> {
        let is_present = |slot: u32| entities.slots.get(slot).is_some_and(|entity| !entity.is_removed);
        require(
            is_present(self.source) && self.victim.is_none_or(is_present),
            "a stimulus names a missing entity",
        )?;
        let spread = match self.victim {
            Some(victim) => Spread::Damage { victim },
            None => Spread::Noise { range: amount(self.range)? },
        };
        Ok(Stimulus {
            source: self.source,
            position: point(self.position)?,
            strength: amount(self.strength)?,
            spread,
        })
    }
}
