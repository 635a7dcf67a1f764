//! Planning with no world: for tools, tests, and games that carry out plans themselves.
//!
//! An [`Objective`] says what to plan for, and a [`Situation`] where to start. A [`Planner`] holds the memory
//! that searches reuse.

mod answer;
mod costs;
mod error;
mod objective;
mod planner;
mod reading;
mod situation;

pub use answer::{NoPlan, Plan, PlanAnswer, PlanFailure, PlanStep};
pub use error::PlanError;
pub use objective::Objective;
pub use planner::Planner;
pub use situation::Situation;

#[cfg(all(test, feature = "yaml"))]
mod tests;
