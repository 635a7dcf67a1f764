//! Each agent's action values, and the runs that they are in.

use std::collections::BTreeMap;

use super::frame::HostFrame;
use super::{Action, Call, CallbackError, Context, DriverError, Ending, Progress};
use crate::{ActionId, ActionInfo, AgentId, Command, EntityId, Outcome, StopReason, Ticket, Value};

pub(super) type Factory<Host> = Box<dyn FnMut() -> Box<dyn Action<Host>> + Send>;

#[derive(Clone, Copy, PartialEq)]
enum RunState {
    Idle,
    Running(Ticket),
    WindingDown(Ticket),
}

/// One agent's value of one action.
struct Instance<Host> {
    agent: AgentId,
    /// Kept for the Stops that follow a despawn, when the world no longer knows it.
    entity: EntityId,
    action: Box<dyn Action<Host>>,
    call: Call,
    phase: RunState,
}

pub(super) struct Performers<Host> {
    pub factories: BTreeMap<ActionId, Factory<Host>>,
    pub fallback: Option<Factory<Host>>,
    /// By the agent's index. The instances in one place are all of one agent.
    agents: Vec<Vec<Instance<Host>>>,
}

/// The place for `index` in a sparse table, which grows to hold it.
pub(super) fn entry<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if table.len() <= index {
        table.resize_with(index + 1, T::default);
    }
    &mut table[index]
}

impl<Host> Performers<Host> {
    pub fn new() -> Self {
        Self { factories: BTreeMap::new(), fallback: None, agents: Vec::new() }
    }

    pub fn handles(&self, action: ActionId) -> bool {
        self.fallback.is_some() || self.factories.contains_key(&action)
    }

    /// Returns whether the action has ended already.
    pub fn start(
        &mut self,
        frame: &mut HostFrame<'_, Host>,
        agent: AgentId,
        ticket: Ticket,
        action: ActionId,
        arguments: &[Value],
    ) -> bool {
        // Despawned since the Start was issued: its Stop will find nothing to stop.
        let Ok(entity) = frame.world.entity(agent) else { return false };
        let Some(instance) = self.vacant_instance(agent, entity, action) else {
            frame.fail(|world| DriverError::NoHandler { action: world.library().action_name(action).into() });
            return frame.world.finish(ticket, Outcome::Failure);
        };
        if let RunState::WindingDown(abandoned) = std::mem::replace(&mut instance.phase, RunState::Idle) {
            frame.world.acknowledge_stop(abandoned);
        }
        arguments.clone_into(&mut instance.call.arguments);
        instance.call.elapsed = 0;
        let mut context = frame.context(agent, entity);
        if !instance.action.can_perform(&context, &instance.call) {
            // Had it been stopped slowly already, this acknowledges that.
            frame.world.finish(ticket, Outcome::Failure);
            return true;
        }
        instance.phase = RunState::Running(ticket);
        let progress = instance.action.start(&mut context, &instance.call);
        instance.report(frame, progress)
    }

    fn vacant_instance(
        &mut self,
        agent: AgentId,
        entity: EntityId,
        action: ActionId,
    ) -> Option<&mut Instance<Host>> {
        let instances = entry(&mut self.agents, agent.index());
        instances.retain(|each| each.agent == agent);
        let is_vacant = |each: &Instance<Host>| each.call.action == action && !each.is_running();
        if let Some(vacant) = instances.iter().position(is_vacant) {
            return instances.get_mut(vacant);
        }
        let call = Call { action, arguments: Vec::new(), elapsed: 0 };
        let action = self.factories.get_mut(&action).or(self.fallback.as_mut())?();
        instances.push(Instance { agent, entity, action, call, phase: RunState::Idle });
        instances.last_mut()
    }

    /// The run that an Update or a Stop is about.
    fn running(&mut self, command: Command<'_>) -> Option<&mut Instance<Host>> {
        let instances = self.agents.get_mut(command.agent().index())?;
        instances.iter_mut().find(|each| each.phase == RunState::Running(command.ticket()))
    }

    pub fn update(&mut self, command: Command<'_>) {
        if let Some(instance) = self.running(command) {
            command.arguments().clone_into(&mut instance.call.arguments);
        }
    }

    /// Returns whether a slow stop was acknowledged at once.
    pub fn stop(
        &mut self,
        frame: &mut HostFrame<'_, Host>,
        command: Command<'_>,
        reason: StopReason,
    ) -> bool {
        let (agent, ticket) = (command.agent(), command.ticket());
        let Some(instance) = self.running(command) else {
            return frame.world.acknowledge_stop(ticket);
        };
        let mut context = frame.context(agent, instance.entity);
        instance.action.stop(&mut context, &instance.call, Ending::Stopped(reason));
        let info = context.world.library().action_info(instance.call.action);
        if !(info.is_some_and(ActionInfo::stops_slowly) && context.world.contains(agent)) {
            instance.phase = RunState::Idle;
            return false;
        }
        (instance.phase, instance.call.elapsed) = (RunState::WindingDown(ticket), 0);
        instance.wind_down(&mut context, ticket)
    }

    /// Stops every run without a word to the world, whose tickets are no longer theirs.
    pub fn abandon_all(&mut self, frame: &mut HostFrame<'_, Host>) {
        for mut instance in self.agents.drain(..).flatten().filter(Instance::is_running) {
            let mut context = frame.context(instance.agent, instance.entity);
            instance.action.stop(&mut context, &instance.call, Ending::Stopped(StopReason::Reloaded));
        }
    }

    /// Gives each run its frame, and drops what despawned agents have left behind.
    pub fn tick(&mut self, frame: &mut HostFrame<'_, Host>) {
        let dt = frame.world.micros_in_step(frame.dt).unwrap_or(0);
        for instances in &mut self.agents {
            let Some(agent) = instances.first().map(|each| each.agent) else { continue };
            for instance in instances.iter_mut().filter(|each| each.phase != RunState::Idle) {
                if frame.world.contains(agent) {
                    instance.call.elapsed = instance.call.elapsed.saturating_add(dt);
                    instance.tick(frame);
                }
            }
            if !frame.world.contains(agent) && !instances.iter().any(Instance::is_running) {
                *instances = Vec::new();
            }
        }
    }
}

impl<Host> Instance<Host> {
    fn is_running(&self) -> bool {
        matches!(self.phase, RunState::Running(_))
    }

    fn tick(&mut self, frame: &mut HostFrame<'_, Host>) {
        let mut context = frame.context(self.agent, self.entity);
        match self.phase {
            RunState::Idle => {}
            RunState::WindingDown(ticket) => _ = self.wind_down(&mut context, ticket),
            RunState::Running(_) => {
                let progress = match self.action.can_perform(&context, &self.call) {
                    true => self.action.tick(&mut context, &self.call),
                    false => Ok(Progress::Failure),
                };
                self.report(frame, progress);
            }
        }
    }

    fn wind_down(&mut self, context: &mut Context<'_, Host>, ticket: Ticket) -> bool {
        if !self.action.wind_down(context, &self.call) {
            return false;
        }
        self.phase = RunState::Idle;
        context.world.acknowledge_stop(ticket)
    }

    /// Returns whether the run is over.
    fn report(&mut self, frame: &mut HostFrame<'_, Host>, progress: Result<Progress, CallbackError>) -> bool {
        let progress = progress.unwrap_or_else(|error| {
            frame.fail(|world| {
                let callback = format!("the action `{}`", world.library().action_name(self.call.action));
                DriverError::Callback { callback, agent: self.agent, error }
            });
            Progress::Failure
        });
        let (Some(outcome), RunState::Running(ticket)) = (progress.outcome(), self.phase) else {
            return false;
        };
        self.phase = RunState::Idle;
        self.action.stop(&mut frame.context(self.agent, self.entity), &self.call, Ending::Finished(outcome));
        frame.world.finish(ticket, outcome);
        true
    }
}
