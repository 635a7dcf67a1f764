//! Wily's runtime: behaviour trees, utility sets and GOAP over one set of actions.

mod expr;
mod model;
mod planner;
mod utility;
mod value;

pub use glam::Vec3;
pub use planner::{Obstacle, Provider, RootCause, UnmetFact};
pub use value::{ActionId, BrainId, Candidate, EntityId, KeyId, KeyScope, Value, ValueType};
