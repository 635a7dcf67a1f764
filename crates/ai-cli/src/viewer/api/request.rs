//! What the page asks, as the fields of a query string.

use std::ops::Range;

use ai_core::AgentId;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// The most agents or findings on a page.
const LONGEST_PAGE: usize = 100;
const MOST_LANES: usize = 32;

#[derive(Deserialize)]
pub struct Paging {
    #[serde(default)]
    pub offset: usize,
    limit: Option<usize>,
}

impl Paging {
    pub fn limit(&self) -> usize {
        self.limit.map_or(LONGEST_PAGE, |limit| limit.clamp(1, LONGEST_PAGE))
    }

    /// The page's offset; or the last page's, if the list has become too short for it.
    pub fn offset_within(&self, total: usize) -> usize {
        if self.offset < total { self.offset } else { total.saturating_sub(1) / self.limit() * self.limit() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RosterRequest {
    /// The present, unless it is given.
    pub tick: Option<u64>,
    pub search: String,
    pub brain: Option<String>,
    pub action: Option<String>,
    pub symptom: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FrameRequest {
    /// The present, unless it is given.
    pub tick: Option<u64>,
    /// An id or a name.
    pub agent: Option<String>,
    /// The digits of the overlay's categories.
    pub categories: String,
    /// What to search the map for.
    pub find: String,
    view: Option<String>,
}

impl FrameRequest {
    /// The left, top, right and bottom of the map, unless it shows everything.
    pub fn view(&self) -> Result<Option<[f32; 4]>> {
        let parse = |text: &String| serde_json::from_str(&format!("[{text}]"));
        self.view.as_ref().map(parse).transpose().context("a view is four numbers")
    }
}

#[derive(Deserialize)]
pub struct FindingsRequest {
    /// A group's id.
    pub group: Option<String>,
}

#[derive(Deserialize)]
pub struct NodesRequest {
    /// Its place in the stats.
    pub brain: usize,
    /// Leaves out those that ran.
    #[serde(default)]
    pub never_ran: bool,
}

#[derive(Deserialize)]
pub struct AttachmentRequest {
    pub key: String,
}

#[derive(Deserialize)]
pub struct RunRequest {
    pub number: u64,
}

#[derive(Deserialize)]
pub struct MomentRequest {
    pub micros: u64,
}

#[derive(Deserialize)]
pub struct TimelineRequest {
    agents: String,
    from: u64,
    to: u64,
}

impl TimelineRequest {
    pub fn agents(&self) -> Result<Vec<AgentId>> {
        let agents = self.agents.split(',').map(str::parse).collect::<Result<Vec<_>, _>>()?;
        ensure!(agents.len() <= MOST_LANES, "a timeline has at most {MOST_LANES} lanes");
        Ok(agents)
    }

    pub fn ticks(&self) -> Result<Range<u64>> {
        ensure!(self.from < self.to, "a timeline needs at least one tick");
        Ok(self.from..self.to)
    }
}

#[derive(Deserialize)]
pub struct ScoresRequest {
    pub agent: AgentId,
    pub from: u64,
    pub to: u64,
}

#[derive(Deserialize)]
pub struct DecisionRequest {
    pub agent: AgentId,
    pub tick: u64,
    pub direction: Direction,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Previous,
    Next,
}

#[derive(Deserialize)]
pub struct BreakpointRequest {
    pub brain: String,
    #[serde(default)]
    pub path: String,
    pub agent: Option<AgentId>,
    pub condition: Option<String>,
    /// Whether it also holds at each node inside.
    #[serde(default)]
    pub inside: bool,
}

#[derive(Deserialize)]
pub struct ClearRequest {
    pub id: u32,
}

#[derive(Deserialize)]
pub struct StepRequest {
    pub agent: AgentId,
    /// A node's id.
    pub leaving: Option<u32>,
}

#[derive(Deserialize)]
pub struct ResumeRequest {
    pub agent: Option<AgentId>,
}

#[derive(Deserialize)]
pub struct KeyRequest {
    pub agent: AgentId,
    pub key: String,
    #[serde(default)]
    pub value: String,
}
