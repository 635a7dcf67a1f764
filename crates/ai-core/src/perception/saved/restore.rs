//! Checks saved senses, and makes them live again.

use std::sync::Arc;

use glam::Vec3;

use super::{Fault, Point, SavedEntity, SavedListener, SavedPerception, SavedProfile, SavedStimulus};
use crate::model::{SenseProfile, SenseRules};
use crate::perception::memory::{Memory, Presence, Trace};
use crate::perception::questions::{OpenQuestion, Question};
use crate::perception::sightlines::{Sightline, Sightlines};
use crate::perception::stimuli::{Spread, Stimulus};
use crate::perception::{BoundKeys, Listener, Perception, bindings};
use crate::space::{Conventions, Entities, Entity, Standing};
use crate::value::{EntityId, KeyId, SensesId};

pub(super) fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

pub(super) fn point(point: Point) -> Result<Vec3, Fault> {
    Some(Vec3::from(point)).filter(|point| point.is_finite()).ok_or("a position is not finite")
}

pub(super) fn amount(amount: f32) -> Result<f32, Fault> {
    Some(amount).filter(|amount| (0.0..=f32::MAX).contains(amount)).ok_or("a strength or a range is invalid")
}

/// The place in `rules` of the team that had that place among the saved `names`.
pub(super) fn team(team: u8, names: &[String], rules: &SenseRules) -> u8 {
    let name = names.get(usize::from(team));
    let place = rules.teams.iter().position(|team| !team.retired && Some(&team.name) == name);
    place.map_or(SenseRules::NO_TEAM, |place| place as u8)
}

impl Perception {
    /// An agent whose profile the rules lack has no senses, and a member of a team that they lack has no team.
    pub fn restore(
        saved: &SavedPerception,
        rules: Arc<SenseRules>,
        space: Conventions,
    ) -> Result<Self, Fault> {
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
                let body = &restored.entities.slots[listener.body];
                require(body.listener.is_none(), "an entity has two agents")?;
                restored.enrol(index);
            }
        }

        restored.questions.last_serial = saved.last_serial;
        (restored.questions.turns, restored.crowds.next_turn) =
            (saved.query_turns.0, saved.next_crowd_turn.0);
        require(
            saved.last_serial.max(saved.query_turns.0) < 1 << 55,
            "the count of sight queries is impossible",
        )?;
        restored.may_have_departed = true;
        if !restored.has_listeners() {
            restored.fall_idle();
            return Ok(restored);
        }
        // A question whose sightline has gone, or holds another serial, is void.
        for &Question { serial, listener: index, target } in &saved.waiting {
            if let Some(listener) = restored.listeners.get_mut(index)
                && listener.sightlines.get(target).is_some_and(|line| line.question == serial)
            {
                listener.sightlines.set_waiting(target, true);
                restored.questions.asking.insert(index);
            }
        }
        for &(question, position, deadline) in &saved.open {
            let open = OpenQuestion { question, target_position: point(position)?, deadline };
            restored.questions.open.push(open);
        }
        for stimulus in &saved.stimuli {
            let stimulus = stimulus.restore(&saved.teams, &restored)?;
            restored.stimuli.add(stimulus, &mut restored.entities);
        }
        saved.extras.0.restore(saved, &mut restored)?;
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
    pub(super) fn translate(&self, bits: u8, profile: &SenseProfile) -> u8 {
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
        require(!self.has_departed.0 || self.pose.is_none(), "a removed entity is still present")?;
        let standing = match (is_removed, self.has_departed.0) {
            (true, _) => Standing::Removed,
            (false, true) => Standing::Departed,
            (false, false) => Standing::Present,
        };
        let team = team(self.team, teams, rules);
        let blank = Entity::new(EntityId(self.id));
        let mut entity = Entity { team, is_visible, standing, is_changed, may_be_known: true, ..blank };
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
        require(known(body)?.standing != Standing::Removed, "an agent senses from a removed entity")?;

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
        if profile.senses.iter().any(|sense| sense.method.asks_host()) {
            let is_sorted = self.sightlines.is_sorted_by(|left, right| left.0 < right.0);
            require(is_sorted, "sightlines are out of order")?;
            for &(target, question, clear_at) in &self.sightlines {
                known(target)?;
                let clear_at = clear_at.map(point).transpose()?;
                sightlines.push(Sightline {
                    target,
                    question,
                    is_waiting: false,
                    clear_at,
                    is_answered: None,
                });
            }
        }
        Ok(Some(Listener {
            agent,
            profile: SensesId::from_index(id),
            body,
            memory: Memory::new(traces, profile),
            sightlines: Sightlines::new(sightlines, self.sweep.0, self.last_turn.0),
            sensed_at,
            slowest,
            paused_at,
            has_answers,
            needs_review: needs_review || *names != SavedProfile::of(profile),
            owed: self.owed.0,
        }))
    }
}

impl SavedStimulus {
    fn restore(&self, teams: &[String], into: &Perception) -> Result<Stimulus, Fault> {
        let slots = &into.entities.slots;
        let source = (slots.get(self.source).filter(|source| source.standing != Standing::Removed))
            .filter(|_| self.victim.is_none_or(|victim| slots.get(victim).is_some()))
            .ok_or("a stimulus names a missing entity")?;
        let spread = match self.victim {
            Some(victim) => Spread::Damage { victim },
            None => Spread::Noise { range: amount(self.range)? },
        };
        Ok(Stimulus {
            source: self.source,
            team: self.team.0.map_or(source.team, |then| team(then, teams, &into.rules)),
            position: point(self.position)?,
            strength: amount(self.strength)?,
            spread,
        })
    }
}
