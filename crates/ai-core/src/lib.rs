//! Wily's runtime: behaviour trees, utility sets and GOAP over one set of actions.

mod apply;
pub mod asset;
mod brain;
mod check;
mod document;
mod driver;

mod expr;
#[cfg(feature = "debug")]
pub mod inspect;
#[doc(hidden)]
pub mod internal;
mod library;
mod model;
mod perception;
mod planner;
#[cfg(feature = "debug")]
mod probe;
mod rules;
mod save;
mod space;
mod standalone;
mod utility;
mod value;
mod world;

pub use brain::{Command, CommandIter, CommandKind, Commands, StopReason};
pub use document::{Diagnostic, LoadError, Severity, Source};
pub use driver::{Action, Call, CallbackError, Context, Driver, DriverError, Ending, Progress};
pub use glam::Vec3;
pub use library::{ActionInfo, Key, KeyInfo, KeyType, KeyValue, Library, LookupError};
pub use perception::{PerceivedTarget, PerceptionView, SenseKind, SenseShape};
pub use planner::{Obstacle, Provider, RootCause, UnmetFact};
pub use rules::{BrokenRule, RuleWatch};
pub use save::{Checkpoint, Losses, LostAction, LostAgent, Restored};
pub use standalone::{
    NoPlan, Objective, Plan, PlanAnswer, PlanError, PlanFailure, PlanStep, Planner, Situation,
};
pub use value::limits;
pub use value::{
    ActionId, AgentId, AskId, BeliefId, BrainId, Candidate, EntityId, GroupId, KeyId, KeyScope, NodeId,
    SensesId, SightId, TeamId, Ticket, Value, ValueType,
};
#[cfg(feature = "debug")]
pub use world::BEHAVIOUR_VERSION;
#[cfg(feature = "threads")]
pub use world::ThreadPool;
pub use world::{
    Axis, Budget, Claim, Holding, HoldingState, KeyQuery, Outcome, Owner, Queries, Question, RunningAction,
    SaveError, SightQuery, StepStats, Workers, World, WorldError, WorldSettings,
};
