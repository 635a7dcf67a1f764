use std::fmt::Display;

use glam::Vec3;

use crate::document::LoadError;
use crate::library::LookupError;
use crate::value::{AgentId, EntityId, GroupId, KeyScope, Misfit, Value, ValueType};

/// Why a call on a world was refused. The world is as it was.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum WorldError {
    #[error("agent {0} is not in this world; it may have been despawned")]
    UnknownAgent(AgentId),
    #[error("entity {} already has an agent, {agent}", entity.0)]
    #[non_exhaustive]
    EntityInUse { entity: EntityId, agent: AgentId },
    #[error("entity {} has no pose in this world; call `set_pose` first", .0.0)]
    UnknownEntity(EntityId),
    #[error("group {} has never had a member or a key written", .0.0)]
    UnknownGroup(GroupId),
    #[error("the library has no {what} with id {index}; a reload may have removed it")]
    #[non_exhaustive]
    UnknownId { what: &'static str, index: usize },
    #[error(transparent)]
    UnknownName(#[from] LookupError),
    #[error("the key `{key}` is of type {declared}, not {given}")]
    #[non_exhaustive]
    WrongType { key: String, declared: ValueType, given: ValueType },
    #[error("the key `{key}` belongs to {}", if *scope == KeyScope::Agent { "each agent; name one" } else { "each group; name one, or one of its agents" })]
    #[non_exhaustive]
    WrongScope { key: String, scope: KeyScope },
    #[error("{what} must be {expected}, not {given}")]
    #[non_exhaustive]
    OutOfRange { what: String, expected: &'static str, given: String },
    #[error("the list `{key}` would hold entity {} twice", entity.0)]
    #[non_exhaustive]
    DuplicateCandidate { key: String, entity: EntityId },
    #[error("the brain `{brain}` cannot be an agent's own: its parameter `{parameter}` has no default")]
    #[non_exhaustive]
    NeedsArgument { brain: String, parameter: String },
    #[error("the brain of agent {agent} does not run a GOAP domain named `{domain}`")]
    #[non_exhaustive]
    DomainNotRun { agent: AgentId, domain: String },
    #[error("a world holds at most {limit} {what}")]
    #[non_exhaustive]
    TooMany { what: &'static str, limit: usize },
    #[error("{limit} commands and arguments are waiting; call `take_commands` after each step and settle")]
    #[non_exhaustive]
    CommandsNotTaken { limit: usize },
    #[error(transparent)]
    Invalid(#[from] LoadError),
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error("the list `{key}` has no candidate with entity {}", entity.0)]
    #[non_exhaustive]
    UnknownCandidate { key: String, entity: EntityId },
    #[error("the key `{key}` is a question, which holds no value; answer its queries")]
    #[non_exhaustive]
    IsQuestion { key: String },
    #[error("the slot `{slot}` {problem}")]
    #[non_exhaustive]
    UnfitClaim { slot: String, problem: &'static str },
    #[error("the checkpoint is empty: no world has been copied into it")]
    EmptyCheckpoint,
    #[error("the checkpoint was taken under another library than this world has; restore its save instead")]
    CheckpointOfOtherLibrary,
}

impl WorldError {
    #[cold]
    pub(crate) fn out_of_range(what: impl Into<String>, expected: &'static str, given: impl Display) -> Self {
        Self::OutOfRange { what: what.into(), expected, given: given.to_string() }
    }

    /// For a value that a key of that name and type cannot hold.
    #[cold]
    pub(super) fn misfit(name: &str, declared: ValueType, value: Value, misfit: Misfit) -> Self {
        let (expected, given) = match (misfit, value) {
            (Misfit::Type(given), _) => return Self::WrongType { key: name.to_owned(), declared, given },
            (_, Value::Int(number)) => ("within ±2,147,483,647", number.to_string()),
            (_, Value::Vec3(point)) => ("finite", point.to_string()),
            (_, Value::Enum(number)) => ("the index of one of its values", number.to_string()),
            _ => ("finite", value.to_number().to_string()),
        };
        Self::out_of_range(format!("the key `{name}`"), expected, given)
    }

    /// Refuses what is `given` unless it `is_valid`.
    #[inline(always)]
    pub(super) fn check(
        is_valid: bool,
        what: &str,
        expected: &'static str,
        given: impl Display,
    ) -> Result<(), Self> {
        if is_valid { Ok(()) } else { Err(Self::out_of_range(what, expected, given)) }
    }

    /// Refuses what cannot be a duration.
    #[inline]
    pub(crate) fn check_seconds(what: &str, seconds: f64) -> Result<(), Self> {
        let is_valid = seconds.is_finite() && seconds >= 0.0;
        Self::check(is_valid, what, "a finite number of seconds, zero or more", seconds)
    }

    #[inline]
    pub(super) fn check_point(what: &str, point: Vec3) -> Result<(), Self> {
        Self::check(point.is_finite(), what, "finite", point)
    }

    /// Refuses a `count` above the limit.
    #[inline(always)]
    pub(super) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count <= limit { Ok(()) } else { Err(Self::TooMany { what, limit }) }
    }
}

/// Why a save was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum SaveError {
    #[error("this is not a Wily save: it does not begin with `WILYSAVE`")]
    NotASave,
    #[error("the save has format version {version}, and this build of Wily reads up to {supported}")]
    #[non_exhaustive]
    Newer { version: u32, supported: u32 },
    #[error("the save is damaged: {0}")]
    Damaged(&'static str),
    #[error(
        "the save or checkpoint was made with another up axis or other units per metre than this world has"
    )]
    OtherSpace,
    #[error("the save would hold entity {} twice; each needs an id of its own", .0.0)]
    DuplicateEntity(EntityId),
}
