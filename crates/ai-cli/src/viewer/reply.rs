//! What the page is told. web/types.d.ts is the other side.

use ai_core::AgentId;
use ai_debug::{AgentSnapshot, DebugRow};
use serde::Serialize;

use super::request::Paging;

/// In a list, a longer name is cut.
const LONGEST_TEXT: usize = 120;

pub fn clipped(text: &str) -> String {
    text.char_indices()
        .nth(LONGEST_TEXT)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// A path keeps its end, which is what tells it from others.
pub fn clipped_path(path: &str) -> String {
    let start = path.char_indices().nth_back(2 * LONGEST_TEXT);
    start.map_or_else(|| path.to_owned(), |(start, _)| format!("…{}", &path[start..]))
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Moment {
    pub tick: u64,
    pub micros: u64,
}

impl From<ai_diagnosis::Moment> for Moment {
    fn from(ai_diagnosis::Moment { tick, micros }: ai_diagnosis::Moment) -> Self {
        Self { tick, micros }
    }
}

#[derive(Clone, Default, Serialize)]
pub struct Session {
    pub title: String,
    pub clock: Vec<Moment>,
    pub brains: Vec<String>,
    pub actions: Vec<String>,
    pub warnings: Vec<String>,
    pub findings: usize,
    pub diagnosed: f64,
    pub indexed: f64,
    pub live: Option<Live>,
}

#[derive(Serialize)]
pub struct LogSession {
    #[serde(flatten)]
    pub session: Session,
    pub opening: u64,
    pub has_newer: bool,
    pub has_good_logs: bool,
    pub counted: f64,
}

#[derive(Clone, Default, Serialize)]
pub struct Live {
    pub lost: Option<String>,
    pub has_control: bool,
    pub breakpoints: Vec<Breakpoint>,
    pub held: Vec<Held>,
    pub held_count: u64,
}

#[derive(Clone, Serialize)]
pub struct Breakpoint {
    pub brain: String,
    pub node: u32,
    pub label: String,
    pub agent: Option<AgentId>,
}

#[derive(Clone, Serialize)]
pub struct Held {
    pub id: AgentId,
    pub name: String,
    pub node: String,
}

#[derive(Serialize)]
pub struct Page<T> {
    pub total: usize,
    pub offset: usize,
    pub items: Vec<T>,
}

impl<T> Page<T> {
    pub fn of<S>(all: &[S], paging: &Paging, describe: impl FnMut(&S) -> T) -> Self {
        let offset = paging.offset_within(all.len());
        Self {
            total: all.len(),
            offset,
            items: all[offset..].iter().take(paging.limit()).map(describe).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Member {
    pub id: String,
    pub name: String,
    pub brain: String,
    pub action: Option<String>,
    pub status: &'static str,
    pub symptoms: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Finding {
    pub symptom: String,
    pub agent: String,
    pub name: String,
    pub summary: String,
    pub first: Moment,
    pub last: Moment,
}

/// The findings with one symptom at one place of one brain.
#[derive(Serialize)]
pub struct FindingGroup {
    pub id: String,
    pub brain: String,
    pub place: String,
    pub findings: usize,
    pub agents: usize,
    pub earliest: Finding,
}

#[derive(Default, Serialize)]
pub struct Timeline {
    pub actions: Vec<String>,
    pub lanes: Vec<Lane>,
}

#[derive(Serialize)]
pub struct Lane {
    pub agent: String,
    pub runs: Vec<Run>,
    pub notes: Vec<Note>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Run {
    pub action: usize,
    pub start: u64,
    pub end: u64,
    pub ending: String,
    pub row: usize,
    pub count: usize,
}

#[derive(Clone, Serialize)]
pub struct Note {
    pub tick: u64,
    pub kind: &'static str,
    pub text: String,
}

#[derive(Default, Serialize)]
pub struct Frame {
    pub at: Moment,
    pub snapshot: Option<AgentSnapshot>,
    pub previous: Option<Vec<DebugRow>>,
    pub outline: Option<String>,
    pub problem: Option<String>,
    pub recorded_only: Option<String>,
    pub ground: Ground,
}

/// In metres, with y down the page.
pub type Point = [f32; 2];

#[derive(Default, Serialize)]
pub struct Ground {
    pub bounds: Option<[f32; 4]>,
    pub in_view: u64,
    pub actions: Vec<String>,
    pub dots: Vec<(AgentId, f32, f32, Option<u32>, bool)>,
    pub lines: Vec<Line>,
    pub labels: Vec<Label>,
    pub screen: Vec<Caption>,
}

#[derive(Serialize)]
pub struct Line {
    pub from: Point,
    pub to: Point,
    pub colour: String,
}

#[derive(Serialize)]
pub struct Label {
    /// `None` for that of a candidate or a claim.
    pub agent: Option<AgentId>,
    pub at: Point,
    pub text: String,
    pub colour: String,
}

#[derive(Serialize)]
pub struct Caption {
    pub text: String,
    pub colour: String,
}

#[derive(Serialize)]
pub struct ScoreSample {
    pub tick: u64,
    pub scores: Vec<(u32, String, f32)>,
}
