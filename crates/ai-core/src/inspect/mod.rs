//! A read-only look inside a brain: see [`Library::outline`](crate::Library::outline). To look inside an agent,
//! use `ai_debug::capture`.

// What must be worked out afresh for an `AgentView`, such as a score or a plan, is worked out on a copy of the
// agent, so looking changes nothing.

mod agent_text;

pub(crate) mod candidates;
pub(crate) mod hindrance;
mod outline;

pub(crate) mod kinds;
pub(crate) mod provenance;
pub(crate) mod questions;
pub(crate) mod reading;
pub(crate) mod records;
mod stand_in;
pub(crate) mod view;
mod why_not;
mod witness;

pub use crate::model::NodeKind;
pub use agent_text::ParseAgentError;
pub use outline::{AbortScope, BrainOutline, CurveOutline, NodeOutline, Property, TransitionOutline};
