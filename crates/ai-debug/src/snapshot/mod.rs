//! Turns an agent into rows. Everything downstream reads only those.

mod ages;
mod claims;
mod data;
mod doing;
mod obstacles;
mod questions;
mod row;
mod states;
mod summary;
mod text;
mod why;

pub(crate) use ages::{Entries, Entry, StartSearch, recorded_nodes};
use ai_core::internal::{AgentView, SeenCandidate};
use ai_core::{AgentId, NodeId, World, WorldError};
pub(crate) use claims::{claim_name, holding_text};
pub(crate) use obstacles::brief_hindrance;
pub use row::{DebugRow, DebugSection, RowKind, RowMark};
use serde::{Deserialize, Serialize};
pub(crate) use summary::agent_name;
pub use summary::{AgentStatus, AgentSummary, entity_label};
pub use text::value_text;
pub(crate) use text::{call_text, choice_name, missing_text, question_text, rounded};

use self::text::more;

/// What one agent is doing at one moment, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AgentSnapshot {
    /// Who it is and what it is running.
    pub agent: AgentSummary,
    /// The last tick that was stepped; zero before the first too.
    pub tick: u64,
    /// Game time in microseconds.
    pub micros: u64,
    /// By section.
    pub rows: Vec<DebugRow>,
}

impl AgentSnapshot {
    /// The rows of one section.
    pub fn section(&self, section: DebugSection) -> impl Iterator<Item = &DebugRow> {
        self.rows.iter().filter(move |row| row.section == section)
    }
}

/// Takes an agent's picture, which changes nothing.
pub fn capture(world: &World, agent: AgentId) -> Result<AgentSnapshot, WorldError> {
    capture_sections(world, agent, DebugSection::ALL)
}

/// As [`capture`], but only of some sections. Only [`DebugSection::Why`] can take a search.
pub fn capture_sections(
    world: &World,
    agent: AgentId,
    sections: &[DebugSection],
) -> Result<AgentSnapshot, WorldError> {
    let mut capture = Capture { world, agent, view: world.inspect(agent)?, rows: Vec::new() };
    for section in DebugSection::ALL.iter().copied().filter(|section| sections.contains(section)) {
        match section {
            DebugSection::Doing => capture.doing()?,
            DebugSection::Why => capture.why(),
            DebugSection::Data => capture.data()?,
            DebugSection::Senses => capture.senses()?,
        }
    }
    let agent = AgentSummary::of(world, agent)?;
    Ok(AgentSnapshot { agent, tick: last_tick(world), micros: world.time_micros(), rows: capture.rows })
}

pub(crate) fn last_tick(world: &World) -> u64 {
    world.steps().saturating_sub(1)
}

struct Capture<'w> {
    world: &'w World,
    agent: AgentId,
    view: AgentView<'w>,
    rows: Vec<DebugRow>,
}

impl Capture<'_> {
    /// A row about a node, under that node's label.
    fn node_row(
        &self,
        kind: RowKind,
        node: NodeId,
        candidate: Option<SeenCandidate>,
        value: impl Into<String>,
    ) -> DebugRow {
        let row = DebugRow::new(kind, choice_name(&self.view, node, candidate), value);
        row.at(node, self.view.parent(node)).for_candidate(candidate).with_detail([])
    }

    /// Says how many of the `total` rows of that kind are left out, if any are.
    fn note_omitted(&mut self, kind: RowKind, name: &str, (total, shown): (usize, usize), depth: u8) {
        self.rows
            .extend(more(total, shown).map(|rest| DebugRow { depth, ..DebugRow::new(kind, name, rest) }));
    }

    fn depth(&self, node: NodeId) -> u8 {
        std::iter::successors(self.view.parent(node), |node| self.view.parent(*node)).count() as u8
    }
}
