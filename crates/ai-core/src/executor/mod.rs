//! Runs one agent's brain for one think. It knows nothing of other agents, and never calls the host:
//! what it has to say goes into an [`Outbox`].
//!
//! A think has three phases: results go up, aborts land, and the cursors go on. Every move of a cursor
//! reads first and changes state last, so a move that must wait leaves the cursor where it was, and is
//! simply made again.

mod actions;
mod agent;
mod asks;
mod batch;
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
mod shortcuts;
mod span;
mod steps;
mod thinker;
mod timing;
mod traps;
mod triggers;
mod utility;

pub(crate) use agent::{Agent, AskState, Attention, Extra, Flags, SlowStop, Suspended};
pub(crate) use batch::Batch;
pub(crate) use blackboard::{Blackboard, write_own};
pub use commands::{Command, CommandIter, CommandKind, Commands, StopReason};
pub(crate) use deliberation::{Failure, Mind, Offer, Pending, Plan, Question, Verdict};
pub use events::{Activity, Event};
pub(crate) use outbox::{Outbox, Request, SharedWrite};
pub(crate) use setbacks::{SetbackList, Setbacks};
pub(crate) use shared::{Board, Group, Shared};
pub(crate) use shortcuts::{Shortcuts, Thinks};
pub(crate) use span::{AgentParts, PAGE, Page, Span, row_start, tile_of};
pub(crate) use thinker::{Frame, Round, Thinker};
pub(crate) use traps::Trap;
pub(crate) use triggers::{Firing, Listener};
#[cfg(feature = "debug")]
pub(crate) use {
    batch::input as consideration_input, candidates::Binding, choosing::Choice, outlook::Outlook,
};

/// Whether traps and the journal are compiled in.
pub(crate) const DEBUG: bool = cfg!(feature = "debug");

/// The move needs something that is not there yet: a search, an asked key, the end of a slow stop, or a resume.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parked;

pub(crate) type Flow<T> = Result<T, Parked>;
