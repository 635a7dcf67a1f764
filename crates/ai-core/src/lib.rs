//! Wily's runtime: behaviour trees, utility sets and GOAP over one set of actions.

pub mod asset;
mod check;
pub mod document;
mod expr;
mod model;
mod perception;
mod planner;
mod utility;
mod value;

pub use check::Handles;
pub use document::{Diagnostic, LoadError, Severity, Source};
pub use glam::Vec3;
pub use perception::{PerceivedTarget, SenseKind, SenseShape, SensesView};
pub use planner::{Obstacle, Provider, RootCause, UnmetFact};
pub use value::limits;
pub use value::{
    ActionId, BrainId, Candidate, EntityId, KeyId, KeyScope, SensesId, TeamId, Value, ValueType,
};
