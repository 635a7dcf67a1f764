//! What agents see, hear, feel and are told, and the keys that follow from it.
//!
//! It knows agents only by index and reaches their keys through [`BoundKeys`]. Its caller has checked
//! that numbers are finite and that ids belong to the rules.

mod bindings;
mod entities;
mod grid;
mod hits;
mod memory;
mod region;
mod saved;
mod schedule;
mod sensing;
mod sightlines;
mod slab;
mod stimuli;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use glam::Vec3;

pub(crate) use bindings::BoundKeys;
pub(crate) use saved::SavedPerception;

pub use view::{PerceivedTarget, PerceptionView, SenseKind, SenseShape};

use self::entities::{Entities, Entity};
use self::hits::Hits;
use self::memory::{Intake, Memory, Trace};
use self::schedule::Schedule;
use self::sightlines::{Questions, Sightline};
use self::slab::{IdMap, Slab};
use self::stimuli::{Delivery, Spread, Stimulus};
use crate::model::SenseRules;
use crate::value::time::Micros;
use crate::value::{Candidate, EntityId, SensesId, TeamId};

/// The host's conventions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    /// 0, 1 or 2.
    pub up_axis: usize,
    pub units_per_metre: f32,
}

impl Space {
    fn ground_axes(self) -> [usize; 2] {
        [(self.up_axis + 1) % 3, (self.up_axis + 2) % 3]
    }
}

/// An agent that has senses.
#[derive(Clone, Debug)]
struct Listener {
    agent: u32,
    profile: SensesId,
    /// The slot of the entity that it senses from, which has no other listener.
    body: u32,
    memory: Memory,
    /// In order of target.
    sightlines: Vec<Sightline>,
    /// The last step that visited it. With `None` every sense is due.
    sensed_at: Option<Micros>,
    /// The interval that its distance from the focus points imposes.
    slowest: Micros,
    paused_at: Option<Micros>,
    alarm: Option<Micros>,
    /// The host has changed its answer about some sightline.
    has_answers: bool,
    /// Something that it knows may have been removed, or may no longer pass its filters.
    needs_review: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Perception {
    rules: Arc<SenseRules>,
    space: Space,
    now: Micros,
    entities: Entities,
    /// The slots whose `is_changed` is set.
    changed: Vec<u32>,
    listeners: Slab<Listener>,
    by_agent: IdMap,
    schedule: Schedule,
    questions: Questions,
    stimuli: Vec<Stimulus>,
    focus: Vec<Vec3>,

    // Buffers, which hold nothing from one call to the next.
    hits: Hits,
    intake: Intake,
    list: Vec<Candidate>,
    deliveries: Vec<Delivery>,
    reports: Vec<(u32, Trace)>,
}

impl Perception {
    pub fn new(rules: Arc<SenseRules>, space: Space) -> Self {
        Self {
            rules,
            space,
            now: 0,
            entities: Entities::default(),
            changed: Vec::new(),
            listeners: Slab::default(),
            by_agent: IdMap::default(),
            schedule: Schedule::default(),
            questions: Questions::default(),
            stimuli: Vec::new(),
            focus: Vec::new(),
            hits: Hits::default(),
            intake: Intake::default(),
            list: Vec::new(),
            deliveries: Vec::new(),
            reports: Vec::new(),
        }
    }

    #[inline]
    fn has_listeners(&self) -> bool {
        !self.by_agent.is_empty()
    }

    fn listener_of(&self, agent: u32) -> Option<u32> {
        self.by_agent.get(&agent.into()).copied()
    }

    fn entity(&self, id: EntityId) -> Option<&Entity> {
        Some(&self.entities.slots[self.entities.find(id)?])
    }

    /// Its position and facing.
    pub fn pose(&self, id: EntityId) -> Option<(Vec3, Vec3)> {
        self.entity(id).filter(|entity| entity.is_posed).map(|entity| (entity.position, entity.facing))
    }

    pub fn team(&self, id: EntityId) -> Option<TeamId> {
        let team = self.entity(id)?.team;
        (team != SenseRules::NO_TEAM).then_some(TeamId::from_index(team.into()))
    }

    /// `facing` has length one. False if it stood so already.
    #[inline]
    pub fn set_pose(&mut self, id: EntityId, position: Vec3, facing: Vec3) -> bool {
        let slot = self.entities.find_or_add(id);
        let entity = &self.entities.slots[slot];
        let is_change = !entity.is_posed || entity.position != position || entity.facing != facing;
        if is_change {
            self.entities.set_pose(slot, position, facing);
        }
        is_change
    }

    /// False if it was known, and was so already.
    pub fn set_visible(&mut self, id: EntityId, is_visible: bool) -> bool {
        let is_change = self.entity(id).is_none_or(|entity| entity.is_visible != is_visible);
        if is_change {
            let slot = self.entities.find_or_add(id);
            self.entities.edit(slot, |entity| entity.is_visible = is_visible);
        }
        is_change
    }

    /// False if it was known, and was on that team already.
    pub fn set_team(&mut self, id: EntityId, team: Option<TeamId>) -> bool {
        let team = SenseRules::team_index(team);
        let is_change = self.entity(id).is_none_or(|entity| entity.team != team);
        if is_change {
            let slot = self.entities.find_or_add(id);
            self.entities.edit(slot, |entity| entity.team = team);
            self.move_listener(slot, slot);
            self.mark_changed(slot);
        }
        is_change
    }

    /// False if it is unknown. An agent that sensed from it keeps its senses, and waits for a new pose.
    pub fn remove_entity(&mut self, id: EntityId) -> bool {
        let Some(slot) = self.entities.find(id) else { return false };
        self.entities.retire(slot);
        if self.entities.slots[slot].listener.is_some() {
            let successor = self.entities.find_or_add(id);
            self.move_listener(slot, successor);
        }
        self.stimuli.retain(|stimulus| {
            stimulus.source != slot && !matches!(stimulus.spread, Spread::Damage { victim } if victim == slot)
        });
        self.mark_changed(slot);
        true
    }

    /// Has a body's listener review what it knows, from a body that may be another.
    fn move_listener(&mut self, from: u32, to: u32) {
        if let Some(index) = self.entities.slots[from].listener.take() {
            self.entities.slots[to].listener = Some(index);
            let listener = &mut self.listeners[index];
            (listener.body, listener.needs_review) = (to, true);
            self.schedule.pending.insert(index);
        }
    }

    fn mark_changed(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.entities.slots[slot].is_changed, true) {
            self.changed.push(slot);
        }
        if !self.has_listeners() {
            self.release_changed_entities();
        }
    }

    fn release_changed_entities(&mut self) {
        for slot in self.changed.drain(..) {
            let entity = &mut self.entities.slots[slot];
            entity.is_changed = false;
            if entity.is_removed {
                self.entities.slots.remove(slot);
            }
        }
    }

    pub fn profile(&self, agent: u32) -> Option<SensesId> {
        Some(self.listeners[self.listener_of(agent)?].profile)
    }

    /// Gives senses to an agent that has none. It first senses in the next step.
    pub fn add_listener(&mut self, agent: u32, body: EntityId, profile: SensesId) {
        let body = self.entities.find_or_add(body);
        let index = self.listeners.insert(Listener {
            agent,
            profile,
            body,

            memory: Memory::new(Vec::new(), &self.rules.profiles[profile.index()]),
            sightlines: Vec::new(),
            sensed_at: None,
            slowest: 0,
            paused_at: None,
            alarm: None,
            has_answers: false,
            needs_review: true,
        });
        self.enrol(index);
    }

    /// Enters a listener in everything that is derived from the listeners.
    fn enrol(&mut self, index: u32) {
        self.schedule.make_room(self.listeners.places().len());
        let listener = &self.listeners[index];
        self.entities.slots[listener.body].listener = Some(index);
        self.by_agent.insert(listener.agent.into(), index);
        if listener.has_answers || listener.needs_review {
            self.schedule.pending.insert(index);
        }
        self.set_alarm(index);
    }

    /// Writes the agent's bound keys as they are when nothing is perceived.
    pub fn release_keys(&self, agent: u32, keys: &mut impl BoundKeys) {
        let bindings =
            self.profile(agent).into_iter().flat_map(|id| &self.rules.profiles[id.index()].bindings);
        bindings
            .flat_map(|binding| &binding.outputs)
            .for_each(|output| bindings::release(agent, output, keys));
    }

    #[inline]
    pub fn remove_listener(&mut self, agent: u32) {
        let Some(index) = self.by_agent.remove(&agent.into()) else { return };
        let body = &mut self.entities.slots[self.listeners[index].body];
        body.listener = None;
        self.listeners.remove(index);
        self.schedule.forget(index);

        let is_blank = !body.is_posed && body.is_visible && body.team == SenseRules::NO_TEAM;
        if is_blank {
            let id = body.id;
            self.remove_entity(id);
        }
        if !self.has_listeners() {
            self.stimuli.clear();
            self.questions.waiting.clear();
            self.questions.open.clear();
            self.entities.drop_index();
            self.release_changed_entities();
        }
    }

    /// A paused listener senses nothing and forgets nothing, save entities that are removed.
    pub fn set_paused(&mut self, agent: u32, is_paused: bool) {
        let Some(index) = self.listener_of(agent) else { return };
        let listener = &mut self.listeners[index];
        if is_paused {
            listener.paused_at.get_or_insert(self.now);
        } else if let Some(since) = listener.paused_at.take() {
            listener.memory.delay(self.now.saturating_sub(since));
            listener.sensed_at = None;
        }
        self.set_alarm(index);
    }

    /// `range` is in metres. False if the source is unknown.
    pub fn make_noise(&mut self, source: EntityId, position: Vec3, loudness: f32, range: f32) -> bool {
        let Some(source) = self.entities.find(source) else { return false };
        if self.has_listeners() {
            self.stimuli.push(Stimulus {
                source,
                position,
                strength: loudness,
                spread: Spread::Noise { range },
            });
        }
        true
    }

    /// False if the source has no pose. A victim with no senses feels nothing.
    pub fn deal_damage(&mut self, source: EntityId, victim: EntityId, amount: f32) -> bool {
        let (Some(source), Some((position, _))) = (self.entities.find(source), self.pose(source)) else {
            return false;
        };
        if let Some(victim) = self.entities.find(victim).filter(|_| self.has_listeners()) {
            self.stimuli.push(Stimulus {
                source,
                position,
                strength: amount,
                spread: Spread::Damage { victim },
            });
        }
        true
    }

    pub fn focus(&self) -> &[Vec3] {
        &self.focus
    }

    pub fn set_focus(&mut self, points: &[Vec3]) {
        self.focus.clear();
        self.focus.extend_from_slice(points);
    }

    /// Replaces every position that is held.
    pub fn move_positions(&mut self, moved: impl Fn(Vec3) -> Vec3) {
        let shift = |position: &mut Vec3| *position = moved(*position);
        self.entities.drop_index();
        let posed = self.entities.slots.iter_mut().filter(|(_, entity)| entity.is_posed);
        posed.for_each(|(_, entity)| shift(&mut entity.position));
        for (_, listener) in self.listeners.iter_mut() {
            listener.memory.traces.iter_mut().for_each(|trace| shift(&mut trace.position));
            listener
                .sightlines
                .iter_mut()
                .filter_map(|sightline| sightline.clear_at.as_mut())
                .for_each(shift);
        }
        self.questions.open.iter_mut().for_each(|open| shift(&mut open.target_position));
        self.stimuli.iter_mut().for_each(|stimulus| shift(&mut stimulus.position));
        self.focus.iter_mut().for_each(shift);
    }
}
