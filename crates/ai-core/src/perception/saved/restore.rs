//! Checks saved senses, and makes them live again.

use std::sync::Arc;

use glam::Vec3;

use super::{
    Fault, Point, SavedEntity, SavedListener, SavedPerception, SavedProfile, SavedQuestion, SavedStimulus,
};
use crate::model::{Organ, SenseProfile, SenseRules};
use crate::perception::bindings::{self, BoundKeys};
use crate::perception::entities::{Entities, Entity};
use crate::perception::memory::{Memory, Presence, Trace};
use crate::perception::sightlines::{OpenQuestion, Question, Sightline};
use crate::perception::stimuli::{Spread, Stimulus};
use crate::perception::{Listener, Perception, Space};
use crate::value::{EntityId, KeyId, SensesId};

fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

fn point(point: Point) -> Result<Vec3, Fault> {
    Some(Vec3::from(point)).filter(|point| point.is_finite()).ok_or("a position is not finite")
}

fn amount(amount: f32) -> Result<f32, Fault> {
    Some(amount).filter(|amount| (0.0..=f32::MAX).contains(amount)).ok_or("a strength or a range is invalid")
}

impl Perception {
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

    /// Empties each key that a listener's profile writes, unless it `stays_bound` by that profile.
    pub fn release_unbound_keys(
        &self,
        stays_bound: impl Fn(SensesId, KeyId) -> bool,
        keys: &mut impl BoundKeys,
    ) {
        for (_, listener) in self.listeners.iter() {
            let bindings = &self.rules.profiles[listener.profile.index()].bindings;
            let outputs = bindings.iter().flat_map(|binding| &binding.outputs);
            for output in outputs.filter(|(key, _)| !stays_bound(listener.profile, *key)) {
                bindings::release(listener.agent, output, keys);
            }
        }
    }
}

impl SavedProfile {
    /// Moves one bit for each saved binding to where that binding is in `profile`.
    fn translate(&self, bits: u8, profile: &SenseProfile) -> u8 {
        let names = (0..u8::BITS).zip(&self.bindings).filter(|(place, _)| bits >> place & 1 != 0);
        names
            .filter_map(|(_, name)| profile.bindings.iter().position(|binding| binding.name == *name))
            .fold(0, |bits, place| bits | 1 << place)
    }
}

impl SavedEntity {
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
