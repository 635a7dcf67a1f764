//! Spawning and despawning agents, and changing their brains.

use super::{Input, World, WorldError};
use crate::brain::{
    Event, Firing, Flags, Mode, OpIndex, Planning, Program, Recipient, SetbackList, StopReason, Suspended,
};
use crate::limits::MAX_NAME_LENGTH;
use crate::model::BrainStatus;
use crate::value::{AgentId, BrainId, EntityId, cell, mix};

impl World {
    /// Adds an agent for one of the host's entities, which can have only one. It first thinks in the next
    /// step or settle.
    pub fn spawn(&mut self, brain: BrainId, entity: impl Into<EntityId>) -> Result<AgentId, WorldError> {
        self.spawn_agent(brain, entity.into(), None)
    }

    /// As [`Self::spawn`], with a name for the debugger and the log.
    pub fn spawn_named(
        &mut self,
        brain: BrainId,
        entity: impl Into<EntityId>,
        name: &str,
    ) -> Result<AgentId, WorldError> {
        self.spawn_agent(brain, entity.into(), Some(name))
    }

    pub(crate) fn spawn_agent(
        &mut self,
        brain: BrainId,
        entity: EntityId,
        name: Option<&str>,
    ) -> Result<AgentId, WorldError> {
        self.check_brain(brain)?;
        let length = name.map_or(0, |name| name.chars().count());
        WorldError::check_count("characters in an agent's name", length, MAX_NAME_LENGTH)?;
        let slot = self.agents.occupy(entity)?;
        self.agents.reset_keys(slot, brain, &self.library.0, &self.shared.defaults);
        self.journal.input(|| Input::Spawn { brain, entity, name: name.map(Into::into) });
        self.schedule.make_room(self.agents.slots.len());
        if let Some(name) = name {
            self.agents[slot].rare().name = Some(name.into());
        }
        self.install(slot, brain);
        if let Some((position, _)) = self.pose(entity) {
            self.write_own_position(entity, position.into());
        }
        let id = self.agents.id(slot);
        self.journal.spawned(id, brain, entity, name);
        Ok(id)
    }

    /// Makes room for that many more agents at once, so that spawning them moves no memory and wastes none.
    pub fn reserve(&mut self, agents: usize) -> Result<(), WorldError> {
        self.agents.reserve(agents)?;
        self.schedule.reserve(self.agents.slots.capacity());
        Ok(())
    }

    /// Removes an agent. Each action that it was running gets a Stop, uninterruptible or not.
    pub fn despawn(&mut self, agent: AgentId) -> Result<(), WorldError> {
        let slot = self.agents.find(agent)?;
        self.journal.input(|| Input::Despawn { agent });
        self.remove_agent(slot, StopReason::Despawned);
        #[cfg(feature = "debug")]
        self.clear_traps_of(agent);
        Ok(())
    }

    pub(crate) fn remove_agent(&mut self, slot: u32, reason: StopReason) {
        let agent = self.agents.id(slot);
        self.remove_brains(slot, reason);
        self.release_all_claims(slot);
        self.vacate(slot);
        self.journal.event(agent, Event::Despawned);
    }

    /// Frees the slot of an agent that has no brain.
    pub(crate) fn vacate(&mut self, slot: u32) {
        self.move_to_group(slot, None);
        self.schedule.forget(slot);
        if let Some(perception) = &mut self.perception {
            perception.remove_listener(slot);
        }
        self.agents.vacate(slot);
    }

    /// Stops what the agent is doing, an override included, and starts it afresh on another brain. It keeps its keys.
    pub fn set_brain(&mut self, agent: AgentId, brain: BrainId) -> Result<(), WorldError> {
        let slot = self.agents.find(agent)?;
        self.check_brain(brain)?;
        self.journal.input(|| Input::SetBrain { agent, brain });
        self.remove_brains(slot, StopReason::BrainChanged);
        self.install(slot, brain);
        self.journal.event(agent, Event::BrainChanged { brain });
        Ok(())
    }

    /// Sets the agent's brain aside and runs another, as for a cut-scene, until [`Self::end_override`].
    /// Its running actions are stopped. A second override replaces the first.
    pub fn override_brain(&mut self, agent: AgentId, brain: BrainId) -> Result<(), WorldError> {
        let slot = self.agents.find(agent)?;
        self.check_brain(brain)?;
        self.journal.input(|| Input::OverrideBrain { agent, brain });
        if self.is_overridden_at(slot) {
            self.uninstall(slot, StopReason::BrainChanged);
        } else {
            self.suspend(slot);
        }
        self.install(slot, brain);
        self.journal.event(agent, Event::BrainChanged { brain });
        Ok(())
    }

    /// Stops the override and goes on with the brain that it set aside, whose timers have stood still and
    /// whose actions start again. Without an override it does nothing.
    pub fn end_override(&mut self, agent: AgentId) -> Result<(), WorldError> {
        let slot = self.agents.find(agent)?;
        if self.is_overridden_at(slot) {
            self.journal.input(|| Input::EndOverride { agent });
            self.uninstall(slot, StopReason::BrainChanged);
            self.reinstate(slot);
            self.journal.event(agent, Event::BrainChanged { brain: self.agents.brain(slot) });
            if self.journal.is_on() {
                self.unmet(slot)
                    .into_iter()
                    .for_each(|node| self.journal.event(agent, Event::Waiting { node }));
            }
        }
        Ok(())
    }

    /// How many agents there are.
    pub fn agent_count(&self) -> usize {
        self.agents.len()
    }

    /// Every agent, by index.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.agents.live().map(|slot| self.agents.id(slot))
    }

    /// Whether the agent is in this world.
    pub fn contains(&self, agent: AgentId) -> bool {
        self.agents.find(agent).is_ok()
    }

    /// The agent of one of the host's entities.
    pub fn agent_of(&self, entity: impl Into<EntityId>) -> Option<AgentId> {
        self.agents.with_entity(entity.into()).map(|slot| self.agents.id(slot))
    }

    /// The entity that the agent was spawned for.
    pub fn entity(&self, agent: AgentId) -> Result<EntityId, WorldError> {
        Ok(self.agents.entities[self.agents.find(agent)? as usize])
    }

    /// The name that it was spawned with.
    pub fn name(&self, agent: AgentId) -> Result<Option<&str>, WorldError> {
        Ok(self.agents[self.agents.find(agent)?].rare.as_ref().and_then(|rare| rare.name.as_deref()))
    }

    /// The brain that it is running, which during an override is the override.
    pub fn brain(&self, agent: AgentId) -> Result<BrainId, WorldError> {
        Ok(self.agents.brain(self.agents.find(agent)?))
    }

    /// Whether it has a brain set aside.
    pub fn is_overridden(&self, agent: AgentId) -> Result<bool, WorldError> {
        Ok(self.is_overridden_at(self.agents.find(agent)?))
    }

    pub(crate) fn program(&self, slot: u32) -> &Program {
        self.library.0.program(self.agents.brain(slot))
    }

    pub(crate) fn is_overridden_at(&self, slot: u32) -> bool {
        self.agents[slot].rare.as_ref().is_some_and(|rare| rare.suspended.is_some())
    }

    pub(super) fn check_brain(&self, id: BrainId) -> Result<(), WorldError> {
        match self.library.0.model.brains.get(id.index()).map(|brain| (&brain.name, &brain.status)) {
            Some((_, BrainStatus::Runnable)) => Ok(()),
            Some((name, BrainStatus::NeedsArgument(parameter))) => {
                Err(WorldError::NeedsArgument { brain: name.clone(), parameter: parameter.clone() })
            }
            _ => Err(WorldError::UnknownId { what: "brain", index: id.index() }),
        }
    }

    /// Gives an agent that has no brain a fresh one.
    pub(super) fn install(&mut self, slot: u32, brain: BrainId) {
        let program = self.library.0.program(brain);
        let (agent, page) = self.agents.with_page(slot);
        (agent.cursor, agent.block) = (Mode::Entering.at(0), page.allocate(program.slots.size));
        if let Some(stream) = program.random_stream {
            let seed = mix(mix(self.settings.seed, u64::from(slot)), u64::from(agent.next_serial()));
            stream.set(&mut page.blocks[agent.block as usize..], seed);
        }
        if program.needs_upkeep {
            let rare = agent.rare();
            (rare.planning, rare.firings) =
                (Planning::new(program, &self.library.0), Firing::list_for(program));
            rare.asks.resize(self.library.0.layout.asked.len(), Default::default());
        }
        let follows_keys = !program.followed.is_empty();
        self.greet_brain(slot, brain);
        if follows_keys {
            self.with_thinker(slot, |thinker| thinker.note_changes());
        }
    }

    /// Brings what depends on the agent's brain into line with it, and wakes the agent.
    fn greet_brain(&mut self, slot: u32, brain: BrainId) {
        let (library, program) = (&self.library.0, self.library.0.program(brain));
        self.agents.watch_for(slot, brain, program.always_watched, library);
        for key in &program.triggers {
            let missed = Firing { trigger: *key, recipient: Recipient::Brain, is_used: false };
            let has_fired =
                self.agents[slot].rare().firings.extract_if(.., |each| *each == missed).count() > 0;
            let cells = [cell::FALSE, if has_fired { cell::TRUE } else { cell::FALSE }];
            let (wake_state, mut row) = self.agents.keys_mut(slot, library);
            row.write(*key, &cells, &mut wake_state.bits, &library.layout);
        }
        let (entity, agent) = (self.agents.entities[slot as usize], &mut self.agents[slot]);
        if program.is_extended {
            agent.extended_mut().entity = entity;
        }
        agent.flags |= Flags::PARKED;
        if let Some(rare) = &mut agent.rare {
            rare.stopping.iter_mut().for_each(|stop| stop.strand = 0..OpIndex::MAX);
            rare.trapped_at = None;
        }
        self.release_hold(slot);
        self.enlist_watcher(slot);
        self.schedule.announcements.exempt(slot);
        self.schedule.woken.insert(slot);
    }

    /// Stops the agent's brain and frees its state.
    pub(crate) fn uninstall(&mut self, slot: u32, reason: StopReason) {
        self.direct(slot, |thinker| thinker.stop_strand(0, reason));
        let (library, program) = (&self.library.0, self.library.0.program(self.agents.brain(slot)));
        for key in &program.triggers {
            self.agents.keys_mut(slot, library).1.store(*key, &[cell::FALSE; 2], &library.layout);
        }
        let (agent, page) = self.agents.with_page(slot);
        page.release(agent.block, program.slots.size);
        page.setbacks.retain(&mut agent.setbacks, |_| false);
        if let Some(rare) = &mut agent.rare {
            (rare.planning, rare.firings) = Default::default();
        }
        self.clear_node_records(slot);
    }

    fn remove_brains(&mut self, slot: u32, reason: StopReason) {
        self.uninstall(slot, reason);
        if self.is_overridden_at(slot) {
            // So that the `finally`s of the brain set aside still run.
            self.reinstate(slot);
            self.uninstall(slot, reason);
        }
    }

    fn suspend(&mut self, slot: u32) {
        self.direct(slot, |thinker| thinker.suspend_actions());
        self.set_node_records_aside(slot);
        let (library, brain) = (&self.library.0, self.agents.brain(slot));
        for key in &library.program(brain).triggers {
            if self.agents.row(slot, library).get(*key, &library.layout)[1] == cell::TRUE {
                Firing::add(&mut self.agents[slot].rare().firings, *key, Recipient::Brain);
            }
        }
        let agent = &mut self.agents[slot];
        let suspended = Suspended {
            brain,
            cursor: agent.cursor,
            block: agent.block,
            setbacks: std::mem::replace(&mut agent.setbacks, SetbackList::EMPTY),
            since: agent.now(self.time),
            planning: Planning { pending: None, ..std::mem::take(&mut agent.rare().planning) },
            firings: std::mem::take(&mut agent.rare().firings),
        };
        agent.rare().suspended = Some(Box::new(suspended));
    }

    pub(crate) fn reinstate(&mut self, slot: u32) {
        let (agent, page) = self.agents.with_page(slot);
        let Some(suspended) = agent.rare().suspended.take() else { return };
        let Suspended { brain, cursor, block, setbacks, planning, firings, since } = *suspended;
        (agent.cursor, agent.block, agent.setbacks) = (cursor, block, setbacks);
        (agent.rare().planning, agent.rare().firings) = (planning, firings);

        let (program, block) = (self.library.0.program(brain), &mut page.blocks[block as usize..]);
        let now = agent.now(self.time);
        let delayed = |deadline| if deadline == 0 { 0 } else { deadline + (now - since) };
        let times = program
            .slots
            .deadlines
            .iter()
            .chain(program.slots.stopwatches.iter().map(|stopwatch| &stopwatch.0));
        times.for_each(|time| time.set(block, delayed(time.get(block))));
        program.slots.moments.iter().for_each(|moment| moment.set(block, moment.get(block) + (now - since)));
        page.setbacks.retain(&mut agent.setbacks, |setback| {
            setback.left_out_until = delayed(setback.left_out_until);
            setback.demoted_until = delayed(setback.demoted_until);
            true
        });
        // Its next think looks at all its timers.
        agent.wake_at = now;
        self.schedule.set_timer(slot, agent);
        self.greet_brain(slot, brain);
        self.take_up_node_records(slot, now - since);
    }
}
