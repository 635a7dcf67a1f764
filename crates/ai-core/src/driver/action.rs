//! What a host implements, and what its callbacks are given.

use crate::{ActionId, AgentId, EntityId, KeyType, Outcome, StopReason, Value, World};

/// Whatever a callback fails with. `?` converts any error to it.
pub type CallbackError = Box<dyn std::error::Error + Send + Sync>;

/// How far an action has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The action goes on next frame.
    Running,
    /// The action has succeeded.
    Success,
    /// The action has failed.
    Failure,
}

impl Progress {
    /// Success once `done`, and running until then.
    pub fn success_if(done: bool) -> Self {
        if done { Self::Success } else { Self::Running }
    }

    pub(super) fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Running => None,
            Self::Success => Some(Outcome::Success),
            Self::Failure => Some(Outcome::Failure),
        }
    }
}

/// How a run of an action ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The action ended by itself.
    Finished(Outcome),
    /// The world stopped it.
    Stopped(StopReason),
}

/// The game, the world, and the agent that a callback is about.
///
/// A callback may write to the world, and spawn and despawn. Stepping it and taking its commands and
/// queries are the driver's job.
#[non_exhaustive]
pub struct Context<'a, Host> {
    /// What was passed to [`Driver::update`](crate::Driver::update).
    pub host: &'a mut Host,
    /// The world that was passed with it.
    pub world: &'a mut World,
    /// Stale in the `stop` that follows a despawn.
    pub agent: AgentId,
    /// The entity that the agent was spawned for.
    pub entity: EntityId,
    /// The frame's length in seconds.
    pub dt: f64,
}

impl<Host> std::fmt::Debug for Context<'_, Host> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Context")
            .field("agent", &self.agent)
            .field("entity", &self.entity)
            .field("dt", &self.dt)
            .finish_non_exhaustive()
    }
}

/// One run of an action, from its Start to its end.
#[derive(Clone, Debug)]
pub struct Call {
    pub(super) action: ActionId,
    pub(super) arguments: Vec<Value>,
    /// Microseconds, as the world counts: ten frames of 0.1 s make exactly one second.
    pub(super) elapsed: u64,
}

impl Call {
    /// Which action.
    pub fn action(&self) -> ActionId {
        self.action
    }

    /// One value for each parameter, as the world's library lists them. With `track: true` they are the latest.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }

    /// The argument in that place, from zero.
    pub fn argument<T: KeyType>(&self, place: usize) -> Result<T, CallbackError> {
        let value = self.arguments.get(place).copied().and_then(T::from_value);
        value.ok_or_else(|| format!("it has no parameter of type {} in place {place}", T::TYPE).into())
    }

    /// Seconds since the start, this frame included. In a wind-down, seconds since the stop.
    pub fn elapsed(&self) -> f64 {
        self.elapsed as f64 / 1e6
    }
}

/// How the game performs one action.
///
/// Each agent gets a value of its own when it first does the action, and keeps it until it is despawned, so
/// fields are state per agent. It gets a second only if it runs the action twice at once, in a `parallel`.
///
/// An error from `start` or `tick` fails the action, and [`Driver::update`](crate::Driver::update) returns it.
#[allow(unused_variables, reason = "the names document the parameters")]
pub trait Action<Host>: Send {
    /// Asked before `start` and before each `tick`. False fails the action.
    fn can_perform(&self, context: &Context<'_, Host>, call: &Call) -> bool {
        true
    }

    /// Begins a run. If that ends it, the agent goes on in the same frame.
    fn start(&mut self, context: &mut Context<'_, Host>, call: &Call) -> Result<Progress, CallbackError> {
        Ok(Progress::Running)
    }

    /// Called once in each later frame, before the world steps.
    fn tick(&mut self, context: &mut Context<'_, Host>, call: &Call) -> Result<Progress, CallbackError>;

    /// Called exactly once for each `start`, however the run ends, and before its successor starts.
    fn stop(&mut self, context: &mut Context<'_, Host>, call: &Call, ending: Ending) {}

    /// For an action with a `slow_stop` that the world has stopped: called straight after `stop` and then
    /// once a frame, until it returns true, which lets the successor start.
    ///
    /// The calls also end if the agent is despawned, or starts this action again.
    fn wind_down(&mut self, context: &mut Context<'_, Host>, call: &Call) -> bool {
        true
    }
}

/// A closure is an action that has only a `tick`.
pub(super) struct TickOnly<F>(pub F);

impl<Host, F> Action<Host> for TickOnly<F>
where
    F: FnMut(&mut Context<'_, Host>, &Call) -> Result<Progress, CallbackError> + Send,
{
    fn tick(&mut self, context: &mut Context<'_, Host>, call: &Call) -> Result<Progress, CallbackError> {
        (self.0)(context, call)
    }
}
