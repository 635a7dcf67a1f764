//! What agents see, hear, feel and are told, and the keys that follow from it.
//!
//! Perception knows agents only by index and reaches their keys through [`BoundKeys`]. Its caller has checked
//! that numbers are finite and that ids belong to the rules.

mod allies;
mod bindings;
mod conditions;
mod crowds;
mod forgetting;
mod glance;
mod held_noises;
mod keys;
mod memory;
mod questions;
mod removal;
mod saved;
mod schedule;
mod sensing;
mod shrinking;
mod sightlines;
mod stimuli;
#[cfg(test)]
mod tests;
mod view;
mod walls;

use std::sync::Arc;

use glam::Vec3;

pub(crate) use keys::BoundKeys;
pub use questions::SightQuery;
pub(crate) use saved::SavedPerception;
pub(crate) use view::ViewedKeys;
pub use view::{PerceivedTarget, PerceptionView, SenseKind, SenseShape};

use self::allies::Reports;
use self::crowds::{Allowance, Crowds};
use self::forgetting::Forgotten;
use self::glance::Glance;
use self::held_noises::HeldNoises;
use self::memory::{Intake, Memory};
use self::questions::Questions;
use self::schedule::{ListenerSet, Schedule};
use self::sightlines::Sightlines;
use self::stimuli::{Spread, Stimuli, Stimulus};
use crate::model::SenseRules;
use crate::space::{Conventions, Entities, Entity, Hits, IdMap, Slab};
use crate::value::{Candidate, EntityId, Micros, SensesId, TeamId};

/// An agent that has senses.
#[derive(Clone, Debug)]
struct Listener {
    agent: u32,
    profile: SensesId,
    /// The slot of the entity that it senses from, which has no other listener.
    body: u32,
    memory: Memory,
    sightlines: Sightlines,
    /// The time of the last step that visited the listener. With `None` every sense is due.
    sensed_at: Option<Micros>,
    /// The interval that its distance from the focus points imposes.
    slowest: Micros,
    paused_at: Option<Micros>,
    /// The host has changed its answer about some sightline.
    has_answers: bool,
    /// A known target may have been removed, or may no longer pass its filters.
    needs_review: bool,
    /// One bit for each sense that waits its turn to search a crowd.
    owed: u16,
}

crate::value::copy_fields! {
    Listener: agent, profile, body, memory, sightlines, sensed_at, slowest, paused_at, has_answers,
    needs_review, owed
}

impl Listener {
    /// The slots of the entities that the listener refers to, some more than once.
    fn known(&self) -> impl Iterator<Item = u32> {
        let traced = self.memory.traces.iter().map(|trace| trace.target);
        traced.chain(self.sightlines.lines().iter().map(|sightline| sightline.target))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Perception {
    rules: Arc<SenseRules>,
    space: Conventions,
    now: Micros,
    entities: Entities,
    /// The slots whose `is_changed` is set.
    changed: Vec<u32>,
    /// False only if no entity has departed, which saves looking for those that have.
    may_have_departed: bool,
    listeners: Slab<Listener>,
    by_agent: IdMap,
    schedule: Schedule,
    questions: Questions,
    crowds: Crowds,
    stimuli: Stimuli,
    noises: HeldNoises,
    forgotten: Forgotten,
    /// The listeners with a binding whose `if` reads a key.
    key_followers: ListenerSet,
    focus: Vec<Vec3>,

    // Buffers, which hold nothing from one call to the next.
    allowance: Allowance,
    hits: Hits,
    intake: Intake,
    list: Vec<Candidate>,
    glance: Glance,
    reports: Reports,
    /// The agents whose queries have expired in this step.
    pub unanswered: Vec<u32>,
    /// Zero if the buffers are small.
    steps_until_shrink: u8,
}

crate::value::copy_fields! {
    Perception: rules, space, now, entities, changed, may_have_departed, listeners, by_agent, schedule,
    questions, crowds, stimuli, noises, forgotten, key_followers, focus; except allowance, hits, intake, list,
    glance, reports, unanswered, steps_until_shrink
}

impl Perception {
    pub fn new(rules: Arc<SenseRules>, space: Conventions) -> Self {
        Self { rules, space, ..Self::default() }
    }

    #[cold]
    pub fn boxed(rules: &Arc<SenseRules>, space: Conventions) -> Box<Self> {
        Box::new(Self::new(rules.clone(), space))
    }

    #[inline]
    fn has_listeners(&self) -> bool {
        !self.by_agent.is_empty()
    }

    fn listener_of(&self, agent: u32) -> Option<u32> {
        self.by_agent.get(&agent.into()).copied()
    }

    fn entity(&self, id: EntityId) -> Option<&Entity> {
        Some(&self.entities.slots[self.entities.find(id)?]).filter(|entity| !entity.has_departed())
    }

    /// The slot of an entity that the host speaks of. One that has departed comes back as new.
    #[inline(always)]
    fn introduce(&mut self, id: EntityId) -> u32 {
        let slot = self.entities.find_or_add(id);
        if self.entities.slots[slot].has_departed() {
            self.bring_back(slot);
        }
        slot
    }

    /// See [`crate::value::copy_share`].
    pub fn copy_share_of(&mut self, source: &Self, share: usize) {
        self.listeners.copy_share_of(&source.listeners, share);
    }

    /// An entity's position and facing.
    pub fn pose(&self, id: EntityId) -> Option<(Vec3, Vec3)> {
        self.entity(id).filter(|entity| entity.is_posed).map(|entity| (entity.position, entity.facing))
    }

    pub fn posed_entities(&self) -> impl Iterator<Item = (EntityId, Vec3)> {
        let posed =
            self.entities.slots.iter().filter(|(_, entity)| entity.is_posed && !entity.has_departed());
        posed.map(|(_, entity)| (entity.id, entity.position))
    }

    pub fn team(&self, id: EntityId) -> Option<TeamId> {
        let team = self.entity(id)?.team;
        (team != SenseRules::NO_TEAM).then_some(TeamId::from_index(team.into()))
    }

    /// `facing` has length one. Returns whether the pose changed.
    #[inline(always)]
    pub fn set_pose(&mut self, id: EntityId, position: Vec3, facing: Vec3) -> bool {
        let slot = self.introduce(id);
        let entity = &self.entities.slots[slot];
        let is_change = !entity.is_posed || entity.position != position || entity.facing != facing;
        if is_change {
            self.entities.set_pose(slot, position, facing);
        }
        is_change
    }

    /// Returns whether the entity is new or its visibility changed.
    pub fn set_visible(&mut self, id: EntityId, is_visible: bool) -> bool {
        let is_change = self.entity(id).is_none_or(|entity| entity.is_visible != is_visible);
        if is_change {
            let slot = self.introduce(id);
            self.entities.edit(slot, |entity| entity.is_visible = is_visible);
        }
        is_change
    }

    /// Returns whether the entity is new or its team changed.
    pub fn set_team(&mut self, id: EntityId, team: Option<TeamId>) -> bool {
        let team = SenseRules::team_index(team);
        let is_change = self.entity(id).is_none_or(|entity| entity.team != team);
        if is_change {
            let slot = self.introduce(id);
            self.entities.edit(slot, |entity| entity.team = team);
            self.review_listener(slot);
            self.mark_changed(slot);
        }
        is_change
    }

    pub fn profile(&self, agent: u32) -> Option<SensesId> {
        Some(self.listeners[self.listener_of(agent)?].profile)
    }

    /// Gives senses to an agent that has none. It first senses in the next step.
    pub fn add_listener(&mut self, agent: u32, body: EntityId, profile: SensesId) {
        let body = self.introduce(body);
        let index = self.listeners.insert(Listener {
            agent,
            profile,
            body,
            memory: Memory::new(Vec::new(), &self.rules.profiles[profile.index()]),
            sightlines: Sightlines::default(),
            sensed_at: None,
            slowest: 0,
            paused_at: None,
            has_answers: false,
            needs_review: true,
            owed: 0,
        });
        self.enrol(index);
    }

    /// Enters a listener in everything that is derived from the listeners.
    fn enrol(&mut self, index: u32) {
        let places = self.listeners.place_count();
        self.schedule.make_room(places);
        self.questions.asking.make_room(places);
        self.crowds.owed.make_room(places);
        let listener = &self.listeners[index];
        self.entities.slots[listener.body].listener = Some(index);
        self.by_agent.insert(listener.agent.into(), index);
        if listener.has_answers || listener.needs_review {
            self.schedule.pending.insert(index);
        }
        if listener.owed != 0 {
            self.crowds.owed.insert(index);
        }
        let profile = &self.rules.profiles[listener.profile.index()];
        if conditions::follows_keys(profile) {
            self.key_followers.admit(index);
        }
        if profile.senses.iter().any(|sense| sense.method.walls().is_some()) {
            self.noises.make_room(index);
        }
        self.set_alarm(index);
    }

    /// Writes the agent's bound keys as they are when nothing is perceived.
    pub fn release_keys(&self, agent: u32, keys: &mut impl BoundKeys) {
        let Some(profile) = self.profile(agent) else { return };
        let outputs = self.rules.profiles[profile.index()].bindings.iter().flat_map(|it| &it.outputs);
        outputs.for_each(|output| bindings::release(agent, output, keys));
    }

    #[inline]
    pub fn remove_listener(&mut self, agent: u32) {
        let Some(index) = self.by_agent.remove(&agent.into()) else { return };
        let body = &mut self.entities.slots[self.listeners[index].body];
        body.listener = None;
        self.listeners.remove(index);
        self.schedule.forget(index);
        self.questions.asking.remove(index);
        self.crowds.owed.remove(index);
        self.key_followers.dismiss(index);
        self.noises.retain(index, |_| false);
        self.forgotten.remove_listener(index);

        let is_blank = !body.is_posed && body.is_visible && body.team == SenseRules::NO_TEAM;
        if is_blank {
            let id = body.id;
            self.remove_entity(id);
        }
        if !self.has_listeners() {
            self.fall_idle();
        }
    }

    /// Frees all that only listeners need, once the last has gone.
    fn fall_idle(&mut self) {
        self.stimuli.retain(&mut self.entities, |_, _| false);
        self.questions.open.clear();
        self.entities.drop_index();
        self.release_changed_entities();
        self.release_the_departed();
        self.shrink_buffers();
    }

    /// A paused listener senses nothing and forgets nothing, save entities that are removed.
    pub fn set_paused(&mut self, agent: u32, is_paused: bool) {
        let Some(index) = self.listener_of(agent) else { return };
        let listener = &mut self.listeners[index];
        if is_paused {
            listener.paused_at.get_or_insert(self.now);
        } else if let Some(since) = listener.paused_at.take() {
            let delay = self.now.saturating_sub(since);
            listener.memory.delay(delay);
            self.noises.delay(index, delay);
            listener.sensed_at = None;
        }
        self.set_alarm(index);
    }

    /// `range` is in metres. False if the source is unknown.
    pub fn make_noise(&mut self, source: EntityId, position: Vec3, loudness: f32, range: f32) -> bool {
        let Some(source) = self.entities.find(source) else { return false };
        self.add_stimulus(source, position, loudness, Spread::Noise { range });
        true
    }

    /// False if the source has no pose. A victim with no senses feels nothing.
    pub fn deal_damage(&mut self, source: EntityId, victim: EntityId, amount: f32) -> bool {
        let (Some(source), Some((position, _))) = (self.entities.find(source), self.pose(source)) else {
            return false;
        };
        if let Some(victim) = self.entities.find(victim) {
            self.add_stimulus(source, position, amount, Spread::Damage { victim });
        }
        true
    }

    /// How many noises and hits the next step has to deliver.
    pub fn waiting_stimuli(&self) -> usize {
        self.stimuli.waiting().len()
    }

    fn add_stimulus(&mut self, source: u32, position: Vec3, strength: f32, spread: Spread) {
        if self.has_listeners() {
            let team = self.entities.slots[source].team;
            self.stimuli.add(Stimulus { source, team, position, strength, spread }, &mut self.entities);
        }
    }

    pub fn focus(&self) -> &[Vec3] {
        &self.focus
    }

    pub fn set_focus(&mut self, points: &[Vec3]) {
        points.clone_into(&mut self.focus);
    }

    /// Replaces every position that is held.
    pub fn move_positions(&mut self, moved: impl Fn(Vec3) -> Vec3) {
        let shift = |position: &mut Vec3| *position = moved(*position);
        self.entities.drop_index();
        let posed = self.entities.slots.iter_mut().filter(|(_, entity)| entity.is_posed);
        posed.for_each(|(_, entity)| shift(&mut entity.position));
        for (_, listener) in self.listeners.iter_mut() {
            listener.memory.traces.iter_mut().for_each(|trace| shift(&mut trace.position));
            listener.sightlines.positions_mut().for_each(shift);
        }
        self.questions.open.iter_mut().for_each(|open| shift(&mut open.target_position));
        self.stimuli.positions_mut().for_each(shift);
        self.noises.positions_mut().for_each(shift);
        self.focus.iter_mut().for_each(shift);
    }
}
