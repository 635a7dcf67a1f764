//! Turns an agent into rows. Everything downstream reads only those.

mod data;
mod doing;
mod obstacles;
mod row;
mod summary;
mod text;
mod why;

use ai_core::internal::AgentView;
use ai_core::{AgentId, EntityId, NodeId, World, WorldError};
pub use row::{DebugRow, DebugSection, RowKind};
use serde::{Deserialize, Serialize};
pub(crate) use summary::agent_name;
pub use summary::{AgentStatus, AgentSummary};
pub(crate) use text::call_text;

/// What one agent is doing at one moment, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        candidate: Option<EntityId>,
        value: impl Into<String>,
    ) -> DebugRow {
        let row = DebugRow::new(kind, self.choice_name(node, candidate), value);
        row.at(node, self.view.parent(node)).for_entity(candidate)
    }

    fn choice_name(&self, node: NodeId, candidate: Option<EntityId>) -> String {
        let label = self.view.label(node);
        candidate.map_or_else(|| label.to_string(), |entity| format!("{label} [{}]", entity.0))
    }

    fn depth(&self, node: NodeId) -> u8 {
        std::iter::successors(self.view.parent(node), |node| self.view.parent(*node)).count() as u8
    }
}
