//! A read-only look inside a brain: see [`Library::outline`](crate::Library::outline). To look inside an agent,
//! use `ai_debug::capture`.

// What must be worked out afresh for an `AgentView`, such as a score or a plan, is worked out on a copy of the
// agent, so looking changes nothing.

mod agent_text;
mod authored;
pub(crate) mod hindrance;
mod outline;
mod properties;
pub(crate) mod reading;
pub(crate) mod scores;
mod stand_in;
pub(crate) mod view;
mod why_not;

pub use agent_text::ParseAgentError;
use hindrance::{Hindered, Hindrance};
pub use outline::{AbortScope, BrainOutline, CurveOutline, NodeKind, NodeOutline, Property};
use reading::Reading;
use scores::{Factor, OptionScore};
pub(crate) use stand_in::StandIn;
pub(crate) use view::{ActiveNode, AgentView, NodeState};
