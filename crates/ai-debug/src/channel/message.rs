//! What a client can ask, and what it gets back.

use std::collections::BTreeSet;

use ai_core::inspect::BrainOutline;
use ai_core::{AgentId, Losses};
use serde::{Deserialize, Serialize};

use super::{LogPiece, LogQuery};
use crate::{
    AgentSnapshot, AgentStatus, AgentSummary, Breakpoint, BreakpointId, Breakpoints, DebugDraw,
    DecisionRecord, FindingReport, GameplayDebugger,
};

/// A request. Each is the method of [`DebugOrigin`](crate::DebugOrigin) with that name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the methods are documented")]
pub enum DebugMessage {
    Status,
    Roster(RosterQuery),
    Positions(AreaQuery),
    Outline { brain: String },
    Snapshot { agent: AgentId },
    Draw(GameplayDebugger),
    Records(RecordQuery),
    Findings(FindingQuery),
    Breakpoints,
    SetBreakpoint(Breakpoint),
    ClearBreakpoint { id: BreakpointId },
    Resume { agent: Option<AgentId> },
    WriteKey { agent: AgentId, key: String, value: String },
    Step { agent: AgentId, leaving: Option<u32> },
    Log(LogQuery),
}

/// The answer to a [`DebugMessage`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the types are documented")]
pub enum DebugReply {
    Status(WorldStatus),
    Roster(Page<AgentSummary>),
    Positions(Page<AgentPosition>),
    Outline(BrainOutline),
    Snapshot(AgentSnapshot),
    Draw(DebugDraw),
    Records(RecordPage),
    Findings(Page<FindingReport>),
    Breakpoints(Breakpoints),
    /// The new breakpoint's id.
    BreakpointSet(BreakpointId),
    Done(()),
    Log(LogPiece),
}

/// Which world this is, and where it has got to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorldStatus {
    /// What the host calls it, which tells apart the worlds of one process.
    pub name: String,
    /// The last tick that was stepped.
    pub tick: u64,
    /// Game time in microseconds.
    pub micros: u64,
    /// How many agents it has.
    pub agents: u64,
    /// Which of a position's three numbers is its height.
    pub up_axis: u8,
    /// How many of the host's units make a metre.
    pub units_per_metre: f32,
    /// A checksum of its assets. When it changes, outlines are out of date.
    pub assets: u32,
    /// The brains' names.
    pub brains: Vec<String>,
    /// The actions' names. A reload may change their places.
    pub actions: Vec<String>,
    /// Whether this client may set breakpoints, resume and write keys.
    pub has_control: bool,
    /// The digit and the name of each of the overlay's categories that the game draws.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub game_categories: Vec<(u32, String)>,
    /// What its last reload cost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_reload: Option<ReloadReport>,
    /// Why a later edit of its assets was not taken up, if the host has [said](crate::Debugger::report_refused_reload).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused_reload: Option<String>,
}

/// A reload's [`Losses`] as a client gets them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ReloadReport {
    /// Which of the world's reloads it was, from 1.
    pub number: u64,
    /// The keys that are gone or have lost their values.
    pub keys: Vec<String>,
    /// The brains that are gone, whose agents were despawned.
    pub brains: Vec<String>,
    /// How many running actions were stopped.
    pub stopped_actions: u64,
    /// The breakpoints that were cleared, each as its brain and its node's path.
    pub breakpoints: Vec<String>,
}

impl ReloadReport {
    pub(super) fn of((number, Losses { keys, actions, agents, breakpoints, .. }): (u64, &Losses)) -> Self {
        let brains =
            BTreeSet::from_iter(agents.iter().map(|lost| &lost.brain)).into_iter().cloned().collect();
        let (keys, breakpoints) = (keys.clone(), breakpoints.clone());
        Self { number, keys, brains, stopped_actions: actions.len() as u64, breakpoints }
    }
}

/// Some of a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Page<T> {
    /// The length of the whole list, after filtering.
    pub total: u64,
    /// The part asked for.
    pub items: Vec<T>,
    /// How many more there have been, which the host has not kept. Only a live world's findings are ever dropped,
    /// and this counts those of all its agents.
    #[serde(default)]
    pub dropped: u64,
}

impl<T> Default for Page<T> {
    fn default() -> Self {
        Self { total: 0, items: Vec::new(), dropped: 0 }
    }
}

/// The most items in a page of agents, records or findings.
pub const MAX_PAGE: u32 = 1000;
/// The most positions in one reply.
pub const MAX_POSITIONS: u32 = 10_000;
const USUAL_PAGE: u32 = 100;

/// Which agents to list, by index. An agent must pass every filter that is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RosterQuery {
    /// Part of its name, in either case; or the whole of its id or its entity's.
    pub search: String,
    /// Its brain's name.
    pub brain: Option<String>,
    /// The name of an action that it is running.
    pub action: Option<String>,
    /// Its status.
    pub status: Option<AgentStatus>,
    /// The name of a symptom that has been found in it.
    pub symptom: Option<String>,
    /// How many to pass over.
    pub offset: u32,
    /// How many to list: 100 by default, and at most [`MAX_PAGE`].
    pub limit: u32,
}

impl Default for RosterQuery {
    fn default() -> Self {
        Self {
            search: String::new(),
            brain: None,
            action: None,
            status: None,
            symptom: None,
            offset: 0,
            limit: USUAL_PAGE,
        }
    }
}

/// Which agents' positions to fetch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct AreaQuery {
    /// A box's least and greatest corners, in the host's space; or everywhere.
    pub within: Option<[[f32; 3]; 2]>,
    /// Where there are more, an even sample is taken. The default and the most is [`MAX_POSITIONS`].
    pub limit: u32,
}

impl Default for AreaQuery {
    fn default() -> Self {
        Self { within: None, limit: MAX_POSITIONS }
    }
}

/// An agent on a map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentPosition {
    /// Who.
    pub id: AgentId,
    /// In the host's space.
    pub position: [f32; 3],
    /// At length one.
    pub facing: [f32; 3],
    /// Its running action, as an index into [`WorldStatus::actions`].
    pub action: Option<u32>,
    /// How it is getting on.
    pub status: AgentStatus,
}

/// Which decision records to fetch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RecordQuery {
    /// The first tick.
    pub since: u64,
    /// How many of that tick's records to pass over, whoever's they are.
    pub skip: u32,
    /// One agent's, or all.
    pub agent: Option<AgentId>,
    /// How many: 100 by default, and at most [`MAX_PAGE`].
    pub limit: u32,
}

impl Default for RecordQuery {
    fn default() -> Self {
        Self { since: 0, skip: 0, agent: None, limit: USUAL_PAGE }
    }
}

/// Some decision records, oldest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RecordPage {
    /// The records.
    pub records: Vec<DecisionRecord>,
    /// Asks for those after them, now or later.
    pub next: RecordQuery,
    /// The tick of the oldest record that the host still keeps. Any before it are lost.
    pub oldest: Option<u64>,
}

/// Which findings to list, in order of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FindingQuery {
    /// One agent's, or all.
    pub agent: Option<AgentId>,
    /// How many to pass over.
    pub offset: u32,
    /// How many to list: 100 by default, and at most [`MAX_PAGE`].
    pub limit: u32,
}

impl Default for FindingQuery {
    fn default() -> Self {
        Self { agent: None, offset: 0, limit: USUAL_PAGE }
    }
}
