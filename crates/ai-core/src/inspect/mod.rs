//! A read-only look inside brains and agents, on which a debugger is built.
//!
//! [`Library::outline`](crate::Library::outline) describes a brain, and
//! [`World::inspect`](crate::World::inspect) one agent. Whatever must be worked out afresh, such as a score
//! or a plan, is worked out on a copy of the agent, so looking changes nothing.

mod agent_text;
mod authored;
mod hindrance;
mod outline;
mod reading;
mod scores;
mod stand_in;
mod view;
mod why_not;

pub use agent_text::ParseAgentError;
pub use hindrance::{Hindered, Hindrance};
pub use outline::{AbortScope, BrainOutline, CurveOutline, NodeKind, NodeOutline, Property};
pub use reading::{Operand, Reading};
pub use scores::{Factor, OptionScore};
pub(crate) use stand_in::StandIn;
pub use view::{ActiveNode, AgentView, ConditionAnswer, NodeState, Pursuit};
