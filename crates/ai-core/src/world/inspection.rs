//! Lends an agent to [`crate::inspect`].

use super::{World, WorldError};
use crate::inspect::{AgentView, StandIn};
use crate::value::AgentId;

impl World {
    /// A read-only look inside an agent.
    #[doc(hidden)]
    pub fn inspect(&self, agent: AgentId) -> Result<AgentView<'_>, WorldError> {
        let slot = self.agents.find(agent)?;
        Ok(AgentView::new(self, slot, self.agents.brain(slot), &self.agents[slot], self.blackboard(slot)))
    }

    pub(crate) fn stand_in(&self, slot: u32) -> StandIn<'_> {
        let (agents, limit) = (&self.agents, self.settings.budget.work_per_search);
        let (row, block, setbacks) = (agents.row(slot), agents.block(slot), &agents.page(slot).setbacks);
        let wake_state = agents.wake_states[slot as usize];
        StandIn::new(
            self.still_frame(),
            agents.id(slot),
            (&agents[slot], wake_state),
            row,
            block,
            setbacks,
            limit,
        )
    }
}
