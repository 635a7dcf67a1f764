//! The host's control of one agent: pausing it, slowing it, disabling an action, and giving it a plan.

use super::{Input, World, WorldError};
use crate::brain::{Event, Flags, Offer};
use crate::library::LookupError;
use crate::value::{ActionId, AgentId, BrainId, LONGEST, micros, seconds};

impl World {
    /// Pauses an agent, or lets it go on. While it is paused it does not think and its timers stand still.
    /// Its actions are not stopped; results and writes wait for it.
    pub fn set_paused(&mut self, agent: AgentId, paused: bool) -> Result<(), WorldError> {
        let slot = self.agents.find(agent)?;
        if self.agents[slot].flags.contains(Flags::PAUSED) != paused {
            self.journal.input(|| Input::SetPaused { agent, paused });
            self.journal.event(agent, if paused { Event::Paused } else { Event::Unpaused });
            self.freeze(slot, Flags::PAUSED, paused);
        }
        Ok(())
    }

    /// Whether the host has paused it.
    pub fn is_paused(&self, agent: AgentId) -> Result<bool, WorldError> {
        Ok(self.agents[self.agents.find(agent)?].flags.contains(Flags::PAUSED))
    }

    fn freeze(&mut self, slot: u32, cause: Flags, frozen: bool) {
        self.agents[slot].freeze(cause, frozen, self.time);
        self.schedule.set_timer(slot, &self.agents[slot]);
        self.schedule.next_step.insert_if(slot, !frozen);
        self.freeze_senses(slot);
    }

    /// Lets the agent go if a trap holds it.
    pub(crate) fn release_hold(&mut self, slot: u32) {
        if self.agents[slot].flags.contains(Flags::HELD) {
            self.journal.event(self.agents.id(slot), Event::Resumed);
            self.freeze(slot, Flags::HELD, false);
        }
    }

    /// Lets the agent think at most once in that many seconds, as for one far from the player.
    /// Zero, the default, lets it think whenever it has cause to. Agents of one rate take turns.
    pub fn set_think_interval(&mut self, agent: AgentId, interval: f64) -> Result<(), WorldError> {
        WorldError::check_seconds("a think interval", interval)?;
        self.set_think_interval_micros(agent, micros(interval))
    }

    pub(crate) fn set_think_interval_micros(&mut self, id: AgentId, interval: u64) -> Result<(), WorldError> {
        let (slot, interval) = (self.agents.find(id)?, interval.min(LONGEST));
        let agent = &mut self.agents[slot];
        if agent.rare.as_ref().map_or(0, |rare| rare.think_interval) != interval {
            self.journal.input(|| Input::SetThinkInterval { agent: id, micros: interval });
            agent.flags.set(Flags::THROTTLED, interval > 0);
            // The agent may have been kept waiting, so its next think looks at all its timers.
            agent.flags |= Flags::PARKED;
            agent.wake_at = agent.now(self.time);
            (agent.rare().think_interval, agent.rare().next_think) = (interval, 0);
            self.schedule.set_timer(slot, agent);
            let wake_state = &mut self.agents.wake_states[slot as usize];
            wake_state.watch =
                self.library.0.program(wake_state.brain).arithmetic.paced(wake_state.watch, interval > 0);
        }
        Ok(())
    }

    /// The agent's think interval, in seconds.
    pub fn think_interval(&self, agent: AgentId) -> Result<f64, WorldError> {
        let rare = self.agents[self.agents.find(agent)?].rare.as_ref();
        Ok(rare.map_or(0.0, |rare| seconds(rare.think_interval)))
    }

    /// Disables an action for one agent, or enables it again. A `do` of it is not ready and fails on entry,
    /// plans go round it, and if it is running it is stopped in the next step.
    pub fn set_action_enabled(
        &mut self,
        agent: AgentId,
        action: ActionId,
        enabled: bool,
    ) -> Result<(), WorldError> {
        if self.is_action_enabled(agent, action)? == enabled {
            return Ok(());
        }
        self.journal.input(|| Input::SetActionEnabled { agent, action, enabled });
        let mut disabled = std::mem::take(&mut self.agents[agent.slot].rare().disabled).into_vec();
        match disabled.binary_search(&action) {
            Ok(place) => drop(disabled.remove(place)),
            Err(place) => disabled.insert(place, action),
        }
        self.agents[agent.slot].flags.set(Flags::RESTRICTED, !disabled.is_empty());
        self.agents[agent.slot].rare().disabled = disabled.into();
        self.schedule.woken.insert(agent.slot);
        Ok(())
    }

    /// Whether the agent may do the action.
    pub fn is_action_enabled(&self, agent: AgentId, action: ActionId) -> Result<bool, WorldError> {
        let rare = self.agents[self.agents.find(agent)?].rare.as_ref();
        self.library
            .action_info(action)
            .ok_or(WorldError::UnknownId { what: "action", index: action.index() })?;
        Ok(rare.is_none_or(|rare| rare.disabled.binary_search(&action).is_err()))
    }

    /// Hands the agent a plan of the host's own: the names of some of a domain's actions, for one of its goals.
    ///
    /// The domain takes it up in place of its own plan as soon as it runs, and follows it like any other:
    /// needs are checked before each step, and if the plan breaks the agent plans for itself.
    pub fn give_plan(
        &mut self,
        agent: AgentId,
        domain: BrainId,
        goal: &str,
        steps: &[impl AsRef<str>],
    ) -> Result<(), WorldError> {
        let (slot, library) = (self.agents.find(agent)?, &self.library.0);
        let name = self.library.brain_name(domain);
        if name.is_empty() {
            return Err(WorldError::UnknownId { what: "brain", index: domain.index() });
        }
        let mut run = library.program(self.agents.brain(slot)).domains().map(|site| site.rules);
        let Some(id) = run.find(|id| library.model.domains[id.index()].brain == domain) else {
            return Err(WorldError::DomainNotRun { agent, domain: name.to_owned() });
        };
        WorldError::check(!steps.is_empty(), "a plan's length", "at least 1", 0)?;
        let rules = &library.model.domains[id.index()];
        let find = |step: &str| {
            let names = rules.actions.iter().map(|action| &*action.name);
            LookupError::position("GOAP action", step, names).map(|index| index as u32)
        };
        let offer = Offer {
            rules: id,
            goal: LookupError::position("goal", goal, rules.goals.iter().map(|goal| &*goal.name))? as u32,
            steps: steps.iter().map(|step| find(step.as_ref())).collect::<Result<_, _>>()?,
        };
        self.journal.input(|| {
            let names = std::iter::once(goal).chain(steps.iter().map(AsRef::as_ref));
            Input::GivePlan { agent, domain, goal_and_steps: names.map(str::to_owned).collect() }
        });
        self.agents[slot].rare().planning.offer = Some(offer);
        self.schedule.woken.insert(slot);
        Ok(())
    }
}
