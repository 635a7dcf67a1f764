//! Every call that changes a world, as data.

use glam::Vec3;

#[cfg(feature = "debug")]
use super::journal::stored::{Encoded, variants};
use super::{Budget, CandidateEdit, HostClaim, ListWithFields, Outcome, Owner, SearchRound};
use crate::library::Library;
use crate::value::{
    ActionId, AgentId, AskId, BrainId, Candidate, EntityId, GroupId, KeyId, SensesId, SightId, TeamId,
    Ticket, Value,
};

/// Each line is an input's number in a log, which is never given to another, and its variant.
macro_rules! inputs {
    ($(
        $(#[$attribute:meta])*
        $tag:literal => $variant:ident $(($only:ident: $only_type:ty))? $({ $($field:ident: $type:ty),* })?,
    )*) => {
        /// One call that changes a world. Each variant stands for the method of [`World`](super::World) with that name, and
        /// applying a world's inputs in order to a copy of it gives the same world.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the methods are documented")]
        pub enum Input { $($(#[$attribute])* $variant $(($only_type))? $({ $($field: $type),* })?),* }

        #[cfg(feature = "debug")]
        variants! { Input: $($tag => $variant $(($only))? $({ $($field),* })?,)* }
    };
}

inputs! {
    0 => Step { micros: u64 },
    1 => Settle,
    2 => Spawn { brain: BrainId, entity: EntityId, name: Option<Box<str>> },
    3 => Despawn { agent: AgentId },
    4 => SetBrain { agent: AgentId, brain: BrainId },
    5 => OverrideBrain { agent: AgentId, brain: BrainId },
    6 => EndOverride { agent: AgentId },
    7 => Set { owner: Owner, key: KeyId, value: Value },
    /// Stands for a `Set` of the key for each of many agents. A decoder gives those in its place.
    250 => PackedWrites { key: KeyId, bytes: Box<[u8]> },
    8 => SetList { owner: Owner, key: KeyId, candidates: Box<[Candidate]> },
    42 => SetListWithFields { owner: Owner, key: KeyId, list: Box<ListWithFields> },
    /// Any of the calls that change one candidate.
    43 => EditCandidate { owner: Owner, key: KeyId, edit: Box<(EntityId, CandidateEdit)> },
    /// The host wrote a key of some agents, and each has the value that it wrote. Bit `n` of `members` stands for
    /// the slot `first + n`, and so on for that many tiles of 64 slots. It changes nothing.
    40 => UnchangedForAgents { key: KeyId, first: u32, members: u64, tiles: u32 },
    /// The host wrote the value that a group's key already has, or with no group, the world's.
    41 => UnchangedShared { group: Option<GroupId>, key: KeyId },
    9 => SetGroup { agent: AgentId, group: Option<GroupId> },
    10 => RemoveGroup { group: GroupId },
    11 => Finish { ticket: Ticket, outcome: Outcome },
    12 => AcknowledgeStop { ticket: Ticket },
    13 => Answer { query: AskId, value: Value },
    14 => SetPaused { agent: AgentId, paused: bool },
    15 => SetThinkInterval { agent: AgentId, micros: u64 },
    16 => SetActionEnabled { agent: AgentId, action: ActionId, enabled: bool },
    17 => GivePlan { agent: AgentId, domain: BrainId, goal_and_steps: Box<[String]> },
    18 => SetBudget(budget: Box<Budget>),
    19 => SetPose { entity: EntityId, position: Vec3, facing: Vec3 },
    20 => ShiftOrigin { offset: Vec3 },
    25 => SetTeam { entity: EntityId, team: Option<TeamId> },
    26 => SetVisible { entity: EntityId, visible: bool },
    27 => RemoveEntity { entity: EntityId },
    28 => SetSenses { agent: AgentId, profile: Option<SensesId> },
    29 => MakeNoise { source: EntityId, position: Vec3, loudness: f32, range: f32 },
    30 => ReportDamage { source: EntityId, victim: EntityId, amount: f32 },
    31 => AnswerSight { query: SightId, is_clear: bool },
    32 => SetFocus { points: Box<[Vec3]> },
    44 => Forget { agent: AgentId, target: EntityId },
    45 => Claim(claim: Box<HostClaim>),
    46 => Seize(claim: Box<HostClaim>),
    47 => Release(claim: Box<HostClaim>),
    48 => SetEntityName { entity: EntityId, name: Box<str> },
    /// A part's name, and its lines.
    49 => SetLevelLines(part: Box<(Box<str>, Box<[[Vec3; 2]]>)>),
    /// No call of the host's: what searches came to in the step or settle that follows. Only a world that
    /// has been told to take its plans from its inputs heeds it.
    24 => Searches(round: Box<SearchRound>),
    33 => Reload { library: Library },
    /// With its entity ids already remapped.
    34 => Restore { save: Box<[u8]> },
    #[cfg(feature = "debug")]
    21 => SetTrap(spec: Box<super::TrapSpec>),
    #[cfg(feature = "debug")]
    22 => ClearTrap { trap: super::TrapId },
    #[cfg(feature = "debug")]
    23 => Resume { agent: AgentId },
}
