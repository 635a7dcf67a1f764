//! Wily's debugger: what an agent is doing and why, in a running world or from its log.
//!
//! | To | Use |
//! |---|---|
//! | Give a game an overlay, a port and a recorder | [`Debugger`] |
//! | Ask what one agent is doing, and why | [`capture`] |
//! | Hold an agent at a node | [`Breakpoint`] |
//! | Build a panel, local or remote | [`DebugModel`] over a [`DebugOrigin`] |

mod breakpoints;
mod channel;
mod debugger;
mod entropy;
mod error;
mod history;
mod model;
mod overlay;
mod recorder;
mod replay;
mod runs;
mod snapshot;
mod stats;

/// What Wily's other crates need of this one. No part of it is promised: it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::channel::key_edit;
    pub use crate::replay::{Hindsight, Omission, Waypoints, other_behaviour, recorded_status};
    pub use crate::snapshot::{entity_label, value_text};
    pub use crate::stats::{
        BrainStats, Change, Comparison, Difference, Edit, EditKind, EditedField, Measure, NodeCounter,
        NodeStats, Stats,
    };
}

pub use ai_core::inspect::{
    AbortScope, BrainOutline, CurveOutline, NodeKind, NodeOutline, Property, TransitionOutline,
};
pub use breakpoints::{Breakpoint, BreakpointHit, BreakpointId, BreakpointInfo, Breakpoints};
pub use channel::{
    AgentPosition, AreaQuery, CHANNEL_VERSION, ChannelOrigin, DebugChannel, DebugClient, DebugMessage,
    DebugOrigin, DebugReply, FindingQuery, LocalOrigin, LogPiece, LogPlace, LogQuery, MAX_LOG_PIECE,
    MAX_PAGE, MAX_POSITIONS, MAX_REPLY_BYTES, MAX_REQUEST_BYTES, Page, RecordPage, RecordQuery, ReloadReport,
    RosterQuery, WorldStatus,
};
pub use debugger::Debugger;
pub use error::{DebugError, DebugErrorKind};
pub use history::{DecisionRecord, EventFields, FindingReport, History};
pub use model::DebugModel;
pub use overlay::{
    Color, DebugCategories, DebugCategory, DebugDraw, GameplayDebugger, LineKind, OverlayStyle,
    OverlaySystem, Pen, ScreenLine, WorldLabel, WorldLine,
};
pub use recorder::{LiveLog, LogFile, RecordError, Recorder, RecorderSettings, agent_id, agent_ref};
pub use replay::{Divergence, Replay, ReplayError, Verdict};
pub use snapshot::{
    AgentSnapshot, AgentStatus, AgentSummary, DebugRow, DebugSection, RowKind, RowMark, capture,
    capture_sections,
};
