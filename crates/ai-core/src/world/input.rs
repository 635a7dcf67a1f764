//! Every call that changes a world, as data.

use glam::Vec3;

use super::{Budget, Outcome, Owner, SearchRound};
use crate::library::Library;
use crate::value::{
    ActionId, AgentId, AskId, BrainId, Candidate, EntityId, GroupId, KeyId, SensesId, SightId, TeamId,
    Ticket, Value,
};

/// One call that changes a world. Each variant stands for the method of [`World`](super::World) with that name, and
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
    /// The host wrote the value that a group's key already has, or with no group, the world's.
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
