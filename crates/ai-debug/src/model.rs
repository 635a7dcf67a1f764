//! The state of a debugger's panel.

use ai_core::AgentId;
use ai_core::inspect::BrainOutline;

use crate::{
    AgentSnapshot, AgentSummary, Breakpoint, Breakpoints, DebugDraw, DebugError, DebugErrorKind, DebugOrigin,
    DebugRow, GameplayDebugger, Page, RosterQuery, WorldStatus,
};

/// What a panel shows: a page of the roster, the selected agent, and the breakpoints.
///
/// Each call is lent a [`DebugOrigin`], so a local world, a replayed log and a remote game look alike. Only what
/// is shown is fetched. After an error it shows what it did before. For positions, records and findings, which
/// it does not keep, ask the origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DebugModel {
    /// Which page of the roster the next refresh fetches.
    pub query: RosterQuery,
    /// The overlay's view. Its `selected` is the agent whose snapshot the next refresh fetches.
    pub view: GameplayDebugger,
    status: WorldStatus,
    roster: Page<AgentSummary>,
    breakpoints: Breakpoints,
    snapshot: Option<AgentSnapshot>,
    /// The selected agent's last snapshot that differed from this one.
    earlier: Option<AgentSnapshot>,
    outline: Option<BrainOutline>,
}

impl DebugModel {
    /// Fetches everything again. If the selected agent has left the world, none is selected.
    pub fn refresh(&mut self, origin: &mut dyn DebugOrigin) -> Result<(), DebugError> {
        let (status, roster, breakpoints) =
            (origin.status()?, origin.roster(&self.query)?, origin.breakpoints()?);
        let snapshot = match self.view.selected.map(|agent| origin.snapshot(agent)).transpose() {
            Err(error) if error.kind == DebugErrorKind::UnknownAgent => None,
            snapshot => snapshot?,
        };
        let brain = snapshot.as_ref().map(|snapshot| &snapshot.agent.brain);
        if status.assets != self.status.assets || brain != self.outline.as_ref().map(|outline| &outline.name)
        {
            self.outline = brain.map(|brain| origin.outline(brain)).transpose()?;
        }
        self.view.selected = snapshot.as_ref().map(|snapshot| snapshot.agent.id);
        if snapshot != self.snapshot {
            let earlier = std::mem::replace(&mut self.snapshot, snapshot);
            self.earlier = earlier.filter(|earlier| Some(earlier.agent.id) == self.view.selected);
        }
        (self.status, self.roster, self.breakpoints) = (status, roster, breakpoints);
        Ok(())
    }

    /// Selects an agent, or none, and refreshes.
    pub fn select(&mut self, origin: &mut dyn DebugOrigin, agent: Option<AgentId>) -> Result<(), DebugError> {
        let before = std::mem::replace(&mut self.view.selected, agent);
        self.refresh(origin).inspect_err(|_| self.view.selected = before)
    }

    /// Takes away the breakpoints on a node of a brain's outline; or if it has none, sets one for every agent.
    pub fn toggle_breakpoint(
        &mut self,
        origin: &mut dyn DebugOrigin,
        brain: &str,
        node: u32,
    ) -> Result<(), DebugError> {
        let mut set = origin.breakpoints()?.set;
        set.retain(|each| each.breakpoint.brain == brain && each.node_id == node);
        if set.is_empty() {
            let path = origin.outline(brain)?.nodes.into_iter().nth(node as usize).map(|node| node.path);
            let path = path.ok_or_else(|| DebugError::invalid(format!("`{brain}` has no node {node}")))?;
            origin.set_breakpoint(&Breakpoint::new(brain, path))?;
        }
        set.iter().try_for_each(|each| origin.clear_breakpoint(each.id))?;
        self.refresh(origin)
    }

    /// Lets one held agent go on, or with `None` all of them. The breakpoints stay.
    pub fn resume(&mut self, origin: &mut dyn DebugOrigin, agent: Option<AgentId>) -> Result<(), DebugError> {
        origin.resume(agent)?;
        self.refresh(origin)
    }

    /// Writes one of the selected agent's keys, as [`DebugOrigin::write_key`] does.
    pub fn write_key(
        &mut self,
        origin: &mut dyn DebugOrigin,
        key: &str,
        value: &str,
    ) -> Result<(), DebugError> {
        origin.write_key(
            self.view.selected.ok_or_else(|| DebugError::invalid("no agent is selected"))?,
            key,
            value,
        )?;
        self.refresh(origin)
    }

    /// The overlay's lists for its view.
    pub fn draw(&self, origin: &mut dyn DebugOrigin) -> Result<DebugDraw, DebugError> {
        origin.draw(&self.view)
    }

    /// Which world it is, and where that has got to.
    pub fn status(&self) -> &WorldStatus {
        &self.status
    }

    /// The page of agents.
    pub fn roster(&self) -> &Page<AgentSummary> {
        &self.roster
    }

    /// The breakpoints, and whom they hold.
    pub fn breakpoints(&self) -> &Breakpoints {
        &self.breakpoints
    }

    /// The selected agent's rows.
    pub fn snapshot(&self) -> Option<&AgentSnapshot> {
        self.snapshot.as_ref()
    }

    /// The selected agent's brain.
    pub fn outline(&self) -> Option<&BrainOutline> {
        self.outline.as_ref()
    }

    /// Whether a row of the snapshot is new, or reads differently, since the one before.
    pub fn has_changed(&self, row: &DebugRow) -> bool {
        let is_same = |old: &DebugRow| {
            (old.kind, old.node, &old.name, &old.value, old.active)
                == (row.kind, row.node, &row.name, &row.value, row.active)
        };
        self.earlier.as_ref().is_some_and(|earlier| !earlier.rows.iter().any(is_same))
    }
}
