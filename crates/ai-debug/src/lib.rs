//! Wily's debugger: what an agent is doing and why, in a running world or from its log.

mod recorder;
mod replay;
mod snapshot;

pub use ai_core::inspect::{AbortScope, BrainOutline, CurveOutline, NodeKind, NodeOutline, Property};
pub use recorder::{LiveLog, RecordError, Recorder, RecorderSettings, agent_id, agent_ref};
pub use replay::{Divergence, Replay, ReplayError, Verdict};
pub use snapshot::{
    AgentSnapshot, AgentStatus, AgentSummary, DebugRow, DebugSection, RowKind, capture, capture_sections,
};
