use std::fmt;

use ai_core::internal::Activity;
use ai_core::{AgentId, EntityId, World, WorldError};
use serde::{Deserialize, Serialize};

/// How an agent is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AgentStatus {
    /// An action, a `wait` or an `until` is running.
    Busy,
    /// Nothing is running, and nothing explains it.
    Idle,
    /// It has no goal to pursue, or awaits a search, a query, a claim, a slow stop or a cooldown's end.
    Excused,
    /// A breakpoint holds it.
    Held,
    /// The host has paused it.
    Paused,
}

impl AgentStatus {
    pub(crate) fn of(world: &World, agent: AgentId) -> Result<Self, WorldError> {
        Ok(match world.activity(agent)? {
            _ if world.held_at(agent)?.is_some() => Self::Held,
            _ if world.is_paused(agent)? => Self::Paused,
            Activity::Busy => Self::Busy,
            Activity::Idle => Self::Idle,
            Activity::Excused => Self::Excused,
        })
    }

    /// Its name in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Busy => "busy",
            Self::Idle => "idle",
            Self::Excused => "excused",
            Self::Held => "held",
            Self::Paused => "paused",
        }
    }
}

impl fmt::Display for AgentStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Who an agent is and what it is running: one line of a roster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AgentSummary {
    /// Its id.
    pub id: AgentId,
    /// Its name, or else its id.
    pub name: String,
    /// The host's id for it.
    pub entity: u64,
    /// The name of the brain that it is running.
    pub brain: String,
    /// Its running action; in a `parallel`, that of the first branch which has one.
    pub action: Option<String>,
    /// How it is getting on.
    pub status: AgentStatus,
    /// In the host's space, if the host has given it a pose.
    pub position: Option<[f32; 3]>,
}

impl AgentSummary {
    /// Describes an agent, without looking inside its brain.
    pub fn of(world: &World, agent: AgentId) -> Result<Self, WorldError> {
        let (library, entity, running) =
            (world.library(), world.entity(agent)?, world.running_actions(agent)?);
        Ok(Self {
            id: agent,
            name: agent_name(world, agent),
            entity: entity.0,
            brain: library.brain_name(world.brain(agent)?).to_owned(),
            action: running.first().map(|running| library.action_name(running.action).to_owned()),
            status: AgentStatus::of(world, agent)?,
            position: world.pose(entity).map(|(position, _)| position.to_array()),
        })
    }
}

pub(crate) fn agent_name(world: &World, agent: AgentId) -> String {
    world.name(agent).ok().flatten().map_or_else(|| agent.to_string(), str::to_owned)
}

/// The name of its agent, or else its own, or else its agent's id.
pub fn entity_label(world: &World, entity: EntityId) -> Option<String> {
    let agent = world.agent_of(entity);
    let name = agent.and_then(|agent| world.name(agent).ok()?).or(world.entity_name(entity));
    name.map(str::to_owned).or_else(|| Some(format!("agent {}", agent?)))
}
