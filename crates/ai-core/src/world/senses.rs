//! Giving agents senses, telling them of noises and damage, and running perception in a step.

use glam::Vec3;

use super::keys::Holder;
use super::{Input, World, WorldError, WorldSettings};
use crate::brain::{DEBUG, Event, Flags};
use crate::expr::Scope;
use crate::model::{Output, Sense, SenseMethod};
use crate::perception::{BoundKeys, Perception, PerceptionView, ViewedKeys};
use crate::space::Conventions;
use crate::value::limits::MAX_FOCUS_POINTS;
use crate::value::{AgentId, Candidate, EntityId, KeyId, Origin, SensesId, SightId, Value, cell};

/// The most noises and hits between two steps.
const MAX_STIMULI: usize = 1 << 20;

fn check_amount(what: &str, amount: f32) -> Result<(), WorldError> {
    WorldError::check((0.0..=f32::MAX).contains(&amount), what, "finite, and zero or more", amount)
}

impl World {
    /// Gives an agent a profile of senses, or with `None` takes its senses away. It first senses in the next
    /// step. A change of profile empties its memory, and the keys that the old profile bound.
    pub fn set_senses(
        &mut self,
        agent: AgentId,
        profile: impl Into<Option<SensesId>>,
    ) -> Result<(), WorldError> {
        let (slot, profile) = (self.agents.find(agent)?, profile.into());
        if let Some(profile) = profile.filter(|&profile| self.library.senses_name(profile).is_empty()) {
            return Err(WorldError::UnknownId { what: "sense profile", index: profile.index() });
        }
        if self.perception.as_ref().and_then(|perception| perception.profile(slot)) == profile {
            return Ok(());
        }
        self.journal.input(|| Input::SetSenses { agent, profile });
        self.with_perception(|perception, keys| {
            perception.release_keys(slot, keys);
            perception.remove_listener(slot);
        });
        if let Some(profile) = profile {
            let entity = self.agents.entities[slot as usize];
            self.perception_mut().add_listener(slot, entity, profile);
            self.freeze_senses(slot);
        }
        Ok(())
    }

    /// An agent's senses and what they have found, or `None` if it has none.
    pub fn perception(&self, agent: AgentId) -> Result<Option<PerceptionView<'_>>, WorldError> {
        let slot = self.agents.find(agent)?;
        Ok(self.perception.as_ref().and_then(|perception| perception.view(slot, self)))
    }

    /// Makes a noise, which is heard in the next step. It fades in a straight line from `loudness` at
    /// `position` to zero at `range` metres. Those who hear it take `source` to be at `position`.
    pub fn make_noise(
        &mut self,
        source: impl Into<EntityId>,
        position: impl Into<Vec3>,
        loudness: f32,
        range: f32,
    ) -> Result<(), WorldError> {
        let (source, position) = (source.into(), position.into());
        WorldError::check_point("a noise's position", position)?;
        check_amount("a noise's loudness", loudness)?;
        check_amount("a noise's range", range)?;
        self.add_stimulus(source, |senses| senses.make_noise(source, position, loudness + 0.0, range))?;
        self.journal.input(|| Input::MakeNoise { source, position, loudness, range });
        Ok(())
    }

    /// Tells `victim`, in the next step, that `source` hurt it from where `source` now stands. A victim that
    /// has no `damage` sense feels nothing.
    pub fn report_damage(
        &mut self,
        source: impl Into<EntityId>,
        victim: impl Into<EntityId>,
        amount: f32,
    ) -> Result<(), WorldError> {
        let (source, victim) = (source.into(), victim.into());
        check_amount("an amount of damage", amount)?;
        self.add_stimulus(source, |senses| senses.deal_damage(source, victim, amount + 0.0))?;
        self.journal.input(|| Input::ReportDamage { source, victim, amount });
        Ok(())
    }

    /// `add` returns whether it knew the source.
    #[inline]
    fn add_stimulus(
        &mut self,
        source: EntityId,
        add: impl FnOnce(&mut Perception) -> bool,
    ) -> Result<(), WorldError> {
        let Some(perception) = &mut self.perception else { return Err(WorldError::UnknownEntity(source)) };
        let count = perception.waiting_stimuli() + 1;
        WorldError::check_count("noises and hits between two steps", count, MAX_STIMULI)?;
        if add(perception) { Ok(()) } else { Err(WorldError::UnknownEntity(source)) }
    }

    /// Says whether a line of sight is clear. The agent's keys follow in the next step or settle.
    ///
    /// Returns whether the query was still open. Answering one that has expired, or whose target is no longer
    /// in the agent's cone or in the world, does nothing. A query about a noise outlasts its source.
    pub fn answer_sight(&mut self, query: SightId, is_clear: bool) -> bool {
        let was_open =
            self.perception.as_mut().is_some_and(|perception| perception.answer(query.0, is_clear));
        if was_open {
            self.journal.input(|| Input::AnswerSight { query, is_clear });
        }
        was_open
    }

    /// Makes an agent forget one target until it senses it anew. The keys that its senses bind follow at once.
    ///
    /// Returns whether it knew of the target.
    pub fn forget(&mut self, agent: AgentId, target: impl Into<EntityId>) -> Result<bool, WorldError> {
        let (slot, target) = (self.agents.find(agent)?, target.into());
        self.journal.input(|| Input::Forget { agent, target });
        Ok(self.forget_target(slot, target))
    }

    /// Replaces the points, such as players and cameras, from which a profile's `far` bands are measured.
    /// With none, nobody is far.
    pub fn set_focus(&mut self, points: &[Vec3]) -> Result<(), WorldError> {
        WorldError::check_count("focus points", points.len(), MAX_FOCUS_POINTS)?;
        points.iter().try_for_each(|&point| WorldError::check_point("a focus point", point))?;
        if self.perception.as_ref().map_or(&[][..], |perception| perception.focus()) != points {
            self.journal.input(|| Input::SetFocus { points: points.into() });
            self.perception_mut().set_focus(points);
        }
        Ok(())
    }

    /// Makes an agent forget an entity until it senses it anew, and writes its bound keys. It journals nothing, and
    /// may not be called while agents think.
    ///
    /// False, and nothing changes, if the agent neither knew of the entity nor was asking about it.
    pub(crate) fn forget_target(&mut self, slot: u32, entity: EntityId) -> bool {
        let mut was_known = false;
        self.with_perception(|perception, keys| was_known = perception.forget(slot, entity, keys));
        was_known
    }

    pub(crate) fn space(&self) -> Conventions {
        let WorldSettings { up_axis, units_per_metre, .. } = self.settings;
        Conventions { up_axis: up_axis as usize, units_per_metre }
    }

    /// A world that is never told of an entity has no perception at all.
    #[inline(always)]
    pub(super) fn perception_mut(&mut self) -> &mut Perception {
        let (rules, space) = (&self.library.0.model.senses, self.space());
        self.perception.get_or_insert_with(|| Perception::boxed(rules, space))
    }

    /// Lends out perception and the agents' keys together.
    #[inline]
    pub(crate) fn with_perception(&mut self, act: impl FnOnce(&mut Perception, &mut AgentKeys<'_>)) {
        if let Some(mut perception) = self.perception.take() {
            act(&mut perception, &mut AgentKeys(self));
            self.perception = Some(perception);
        }
    }

    /// Comes before any agent thinks, so that each sees in this step what it sensed in it.
    #[inline]
    pub(super) fn step_senses(&mut self) {
        let (now, budget) = (self.time, self.settings.budget.sight_queries);
        self.with_perception(|perception, keys| perception.step(now, budget, keys));
        let Some(perception) = &mut self.perception else { return };
        perception.unanswered.dedup();
        for slot in perception.unanswered.drain(..) {
            self.journal.event(self.agents.id(slot), Event::SightExpired);
        }
        let issued = &mut self.queries.issued.sight;
        // So that a host which never takes them does not let them pile up.
        issued.retain(|query| perception.is_open(query.id.0));
        let before = issued.len();
        perception.open_questions(budget as usize, |slot| self.agents.id(slot), issued);
        self.stats.queries += (issued.len() - before) as u64;
    }

    #[inline]
    pub(super) fn settle_senses(&mut self) {
        let budget = self.settings.budget.sight_queries;
        self.with_perception(|perception, keys| perception.settle(budget, keys));
    }

    /// An agent's senses stand still while its clock does.
    pub(super) fn freeze_senses(&mut self, slot: u32) {
        if let Some(perception) = &mut self.perception {
            perception.set_paused(slot, self.agents[slot].flags.intersects(Flags::FROZEN));
        }
    }

    #[inline]
    pub(super) fn freeze_senses_of_held_agents(&mut self) {
        if let Some(perception) = self.perception.as_mut().filter(|_| DEBUG && !self.traps.is_empty()) {
            let held = self.agents.live().filter(|&slot| self.agents[slot].flags.contains(Flags::HELD));
            held.for_each(|slot| perception.set_paused(slot, true));
        }
    }
}

impl ViewedKeys for World {
    fn method(&self, agent: u32, sense: &Sense) -> SenseMethod {
        sense.method_in(&self.blackboard(agent))
    }
}

/// The keys that senses write. All are of `agent` scope.
pub(crate) struct AgentKeys<'a>(pub &'a mut World);

impl BoundKeys for AgentKeys<'_> {
    fn value(&self, agent: u32, key: KeyId) -> Value {
        let row = self.0.agents.row(agent, &self.0.library.0);
        row.program
            .columns
            .own(key)
            .map_or_else(|| self.0.blackboard(agent).value(key), |column| row.value_at(column))
    }

    fn list(&self, agent: u32, key: KeyId) -> &[Candidate] {
        self.0.list(self.0.agents.id(agent), key).unwrap_or_default()
    }

    fn origin(&self) -> Origin {
        self.0.shared.origin
    }

    fn are_left_alone(&self) -> bool {
        !(self.0.agents.has_host_written_bound_keys || self.0.library.0.writes_bound_keys)
    }

    fn is_direction(&self, key: KeyId) -> bool {
        self.0.library.0.layout.place(key).is_direction
    }

    #[inline]
    fn write(&mut self, agent: u32, key: KeyId, value: Value) {
        self.0.write(Holder::Agent(agent), key, value);
    }

    #[inline(always)]
    fn write_outputs(
        &mut self,
        agent: u32,
        outputs: &[(KeyId, Output)],
        mut value_of: impl FnMut(&Output) -> Option<Value>,
    ) {
        let (library, mut changed) = (&self.0.library.0, 0);
        let (wake_state, mut row) = self.0.agents.keys_mut(agent, library);
        for (key, output) in outputs {
            let Some(value) = value_of(output) else { continue };
            changed |=
                row.write(*key, &cell::encode(value), &mut wake_state.bits, &library.layout).unwrap_or(0);
        }
        self.0.schedule.woken.insert_if(agent, wake_state.hears(changed, row.borrowed()));
    }

    fn write_list(&mut self, agent: u32, key: KeyId, candidates: &[Candidate]) {
        self.0.write_list(Holder::Agent(agent), key, crate::model::ListView { candidates, details: &[] });
    }
}
