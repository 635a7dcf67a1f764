//! Wily's runtime: behaviour trees, utility sets and GOAP over one set of actions.

mod expr;
mod model;
mod perception;
mod planner;
mod utility;
mod value;

pub use glam::Vec3;
pub use perception::{PerceivedTarget, SenseKind, SenseShape, SensesView};
pub use planner::{Obstacle, Provider, RootCause, UnmetFact};
pub use value::{
    ActionId, BrainId, Candidate, EntityId, KeyId, KeyScope, SensesId, TeamId, Value, ValueType,
};
