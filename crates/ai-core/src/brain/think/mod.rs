//! Runs one agent's brain for one think. It knows nothing of other agents, and never calls the host:
//! what it has to say goes into an [`Outbox`].
//!
//! A think has three phases: results go up, aborts land, and the cursors go on. Every move of a cursor
//! reads first and changes state last, so a move that must wait leaves the cursor where it was, and is
//! simply made again.

mod actions;
mod agent;
mod agent_range;
mod asks;
mod blackboard;
mod candidates;
mod choosing;
mod commands;
mod deliberation;
mod domain;
mod entering;
mod events;
mod failures;
mod gates;
mod leaving;
mod outbox;
mod outlook;
mod parallel;
mod phases;
mod priority;
mod setbacks;
mod shared;
mod steps;
mod thinker;
mod timing;
mod traps;
mod triggers;
mod utility;

pub(crate) use agent::*;
pub(crate) use agent_range::*;
pub(crate) use blackboard::*;
pub(crate) use candidates::*;
pub(crate) use choosing::*;
pub use commands::*;
pub(crate) use deliberation::*;
pub(crate) use domain::*;
pub use events::*;
pub(crate) use leaving::*;
pub(crate) use outbox::*;
pub(crate) use outlook::*;
pub(crate) use phases::*;
pub(crate) use priority::*;
pub(crate) use setbacks::*;
pub(crate) use shared::*;
pub(crate) use thinker::*;
pub(crate) use traps::*;
pub(crate) use triggers::*;

/// Whether traps and the journal are compiled in.
pub(crate) const DEBUG: bool = cfg!(feature = "debug");

/// The move needs something that is not there yet: a search, an asked key, the end of a slow stop, or a resume.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parked;

pub(crate) type Flow<T> = Result<T, Parked>;
