//! Every call that changes a world, as data.

use glam::Vec3;

use super::{Budget, Outcome, Owner, SearchRound, World, WorldError};
use crate::library::Library;
use crate::value::{
    ActionId, AgentId, AskId, BrainId, Candidate, EntityId, GroupId, KeyId, SensesId, SightId, TeamId,
    Ticket, Value,
};

/// One call that changes a world. Each variant stands for the method of [`World`] with that name, and
/// applying a world's inputs in order to a copy of it gives the same world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the methods are documented")]
pub enum Input {
    Step {
        micros: u64,
    },
    Settle,
    Spawn {
        brain: BrainId,
        entity: EntityId,
        name: Option<Box<str>>,
    },
    Despawn {
        agent: AgentId,
    },
    SetBrain {
        agent: AgentId,
        brain: BrainId,
    },
    OverrideBrain {
        agent: AgentId,
        brain: BrainId,
    },
    EndOverride {
        agent: AgentId,
    },
    Set {
        owner: Owner,
        key: KeyId,
        value: Value,
    },
    SetList {
        owner: Owner,
        key: KeyId,
        candidates: Box<[Candidate]>,
    },
    /// The host wrote a key of some agents, and each has the value that it wrote. Bit `n` of `members` stands for
    /// the slot `first + n`, and so on for that many tiles of 64 slots. It changes nothing.
    UnchangedForAgents {
        key: KeyId,
        first: u32,
        members: u64,
        tiles: u32,
    },
    /// Likewise for a group's key, or with no group for the world's.
    UnchangedShared {
        group: Option<GroupId>,
        key: KeyId,
    },
    SetGroup {
        agent: AgentId,
        group: Option<GroupId>,
    },
    RemoveGroup {
        group: GroupId,
    },
    Finish {
        ticket: Ticket,
        outcome: Outcome,
    },
    AcknowledgeStop {
        ticket: Ticket,
    },
    Answer {
        query: AskId,
        value: Value,
    },
    SetPaused {
        agent: AgentId,
        paused: bool,
    },
    SetThinkInterval {
        agent: AgentId,
        micros: u64,
    },
    SetActionEnabled {
        agent: AgentId,
        action: ActionId,
        enabled: bool,
    },
    GivePlan {
        agent: AgentId,
        domain: BrainId,
        goal_and_steps: Box<[String]>,
    },
    SetBudget(Box<Budget>),
    SetPose {
        entity: EntityId,
        position: Vec3,
        facing: Vec3,
    },
    ShiftOrigin {
        offset: Vec3,
    },
    SetTeam {
        entity: EntityId,
        team: Option<TeamId>,
    },
    SetVisible {
        entity: EntityId,
        visible: bool,
    },
    RemoveEntity {
        entity: EntityId,
    },
    SetSenses {
        agent: AgentId,
        profile: Option<SensesId>,
    },
    MakeNoise {
        source: EntityId,
        position: Vec3,
        loudness: f32,
        range: f32,
    },
    ReportDamage {
        source: EntityId,
        victim: EntityId,
        amount: f32,
    },
    AnswerSight {
        query: SightId,
        is_clear: bool,
    },
    SetFocus {
        points: Box<[Vec3]>,
    },
    /// No call of the host's: what searches came to in the step or settle that follows. Only a world that
    /// has been told to take its plans from its inputs heeds it.
    Searches(Box<SearchRound>),
    Reload {
        library: Library,
    },
    /// With its entity ids already remapped.
    Restore {
        save: Box<[u8]>,
    },
    #[cfg(feature = "debug")]
    SetTrap(Box<super::TrapSpec>),
    #[cfg(feature = "debug")]
    ClearTrap {
        trap: super::TrapId,
    },
    #[cfg(feature = "debug")]
    Resume {
        agent: AgentId,
    },
}

impl World {
    /// Makes the call that `input` stands for.
    #[doc(hidden)]
    pub fn apply(&mut self, input: &Input) -> Result<(), WorldError> {
        match *input {
            Input::Step { micros } => self.step_micros(micros)?,
            Input::Settle => self.settle(),
            Input::Spawn { brain, entity, ref name } => {
                _ = self.spawn_agent(brain, entity, name.as_deref())?
            }
            Input::Despawn { agent } => self.despawn(agent)?,
            Input::SetBrain { agent, brain } => self.set_brain(agent, brain)?,
            Input::OverrideBrain { agent, brain } => self.override_brain(agent, brain)?,
            Input::EndOverride { agent } => self.end_override(agent)?,
            Input::Set { owner, key, value } => self.set_value(owner, key, value)?,
            Input::SetList { owner, key, ref candidates } => self.set_list(owner, key, candidates)?,
            Input::UnchangedForAgents { .. } | Input::UnchangedShared { .. } => {}
            Input::SetGroup { agent, group } => self.set_group(agent, group)?,
            Input::RemoveGroup { group } => self.remove_group(group)?,
            Input::Finish { ticket, outcome } => _ = self.finish(ticket, outcome),
            Input::AcknowledgeStop { ticket } => _ = self.acknowledge_stop(ticket),
            Input::Answer { query, value } => _ = self.answer(query, value)?,
            Input::SetPaused { agent, paused } => self.set_paused(agent, paused)?,
            Input::SetThinkInterval { agent, micros } => self.set_think_interval_micros(agent, micros)?,
            Input::SetActionEnabled { agent, action, enabled } => {
                self.set_action_enabled(agent, action, enabled)?
            }
            Input::GivePlan { agent, domain, ref goal_and_steps } => {
                let (goal, steps) =
                    goal_and_steps.split_first().map_or(("", &[][..]), |(goal, steps)| (goal, steps));
                self.give_plan(agent, domain, goal, steps)?;
            }
            Input::SetBudget(ref budget) => self.set_budget(**budget)?,
            Input::SetPose { entity, position, facing } => self.set_pose(entity, position, facing)?,
            Input::ShiftOrigin { offset } => self.shift_origin(offset)?,
            Input::SetTeam { entity, team } => self.set_team(entity, team)?,
            Input::SetVisible { entity, visible } => self.set_visible(entity, visible),
            Input::RemoveEntity { entity } => self.remove_entity(entity)?,
            Input::SetSenses { agent, profile } => self.set_senses(agent, profile)?,
            Input::MakeNoise { source, position, loudness, range } => {
                self.make_noise(source, position, loudness, range)?
            }
            Input::ReportDamage { source, victim, amount } => self.report_damage(source, victim, amount)?,
            Input::AnswerSight { query, is_clear } => _ = self.answer_sight(query, is_clear),
            Input::SetFocus { ref points } => self.set_focus(points)?,
            Input::Searches(ref round) => self.searches.supply(round),
            Input::Reload { ref library } => _ = self.reload(library)?,
            Input::Restore { ref save } => _ = self.restore(save)?,
            #[cfg(feature = "debug")]
            Input::SetTrap(ref spec) => _ = self.set_trap((**spec).clone())?,
            #[cfg(feature = "debug")]
            Input::ClearTrap { trap } => _ = self.clear_trap(trap),
            #[cfg(feature = "debug")]
            Input::Resume { agent } => self.resume(agent)?,
        }
        Ok(())
    }
}
