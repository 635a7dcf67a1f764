//! Runs one agent's brain for one think. It knows nothing of other agents, and never calls the host:
//! what it has to say goes into an [`Outbox`].
//!
//! A think has three phases: results go up, aborts land, and the cursors go on. Every move of a cursor
//! reads first and changes state last, so a move that must wait leaves the cursor where it was, and is
//! simply made again.

mod agent;
mod agent_range;
mod answers;
mod asks;
mod blackboard;
mod candidates;
mod chance;
mod changes;
mod claiming;
mod commands;
mod conditions;
mod entering;
mod events;
mod extended;
mod failures;
mod groups;
mod leaving;
mod narrowing;
mod outbox;
mod outlook;
mod pace;
mod phases;
mod questions;
mod reading;
mod setbacks;
mod shared;
mod slow_stops;
mod state;
mod stop_reason;
mod thinker;
mod timers;
mod tracing;
mod traps;
mod triggers;

pub(crate) use agent::*;
pub(crate) use agent_range::*;
pub(crate) use answers::*;
pub(crate) use blackboard::*;
pub(crate) use candidates::*;
pub(crate) use chance::*;
pub use commands::*;
pub use events::*;
pub(crate) use extended::*;
pub(crate) use groups::{Group, Groups};
pub(crate) use narrowing::Consulted;
pub(crate) use outbox::*;
pub(crate) use outlook::*;
pub(crate) use phases::*;
pub(crate) use questions::*;
pub(crate) use setbacks::*;
pub use shared::*;
pub use stop_reason::*;
pub(crate) use thinker::*;
pub use tracing::*;
pub use traps::*;
pub(crate) use triggers::*;

/// Whether traps, tracing and the journal are compiled in.
pub(crate) const DEBUG: bool = cfg!(feature = "debug");

/// The move needs something that is not there yet: a search, an asked key, a claim, the end of a slow stop, or a resume.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parked;

pub(crate) type Flow<T> = Result<T, Parked>;
