//! Traps follow their nodes. A build without them saves none, and reads past those that it finds.

use super::catalog::Matching;
use super::{SaveError, format};
use crate::world::World;

#[cfg(feature = "debug")]
impl World {
    pub(super) fn saved_traps(&self) -> format::Traps {
        let traps = self.traps().map(|(id, spec)| format::Trap {
            id: id.0,
            brain: spec.brain.0,
            node: spec.node.0,
            agent: spec.agent.map(|agent| (agent.slot, agent.count)),
            condition: spec.condition.clone(),
        });
        format::Traps { traps: traps.collect(), last_id: self.trap_specs.last_id }
    }

    /// One whose node is gone, or whose condition no longer compiles, is cleared.
    pub(super) fn restore_traps(
        &mut self,
        saved: &format::Traps,
        matching: &Matching<'_>,
    ) -> Result<(), SaveError> {
        use crate::world::traps::{MAX_TRAPS, TrapId, TrapSpec};

        super::require(saved.traps.len() <= MAX_TRAPS, "it has too many breakpoints")?;
        for trap in &saved.traps {
            let Some(nodes) = matching.brain(trap.brain)? else { continue };
            let Some(node) = nodes.node(trap.node)? else { continue };
            let agent = trap.agent.map(super::handover::agent_id).transpose()?;
            let spec = TrapSpec { brain: nodes.brain, node, agent, condition: trap.condition.clone() };
            if let Ok(compiled) = spec.compile(&self.library.0) {
                self.traps.push(compiled);
                self.trap_specs.specs.push((TrapId(trap.id), spec));
            }
        }
        self.trap_specs.last_id = saved.last_id;
        self.release_holds(false);
        Ok(())
    }

    /// Takes over the traps of the world that this one replaces. If that never had any, no debugger is there to
    /// let a held agent go on.
    pub(super) fn inherit_traps(&mut self, from: &mut Self) {
        (self.traps, self.trap_specs) =
            (std::mem::take(&mut from.traps), std::mem::take(&mut from.trap_specs));
        self.release_holds(self.trap_specs.last_id == 0);
    }
}

#[cfg(not(feature = "debug"))]
impl World {
    pub(super) fn saved_traps(&self) -> format::Traps {
        format::Traps::default()
    }

    pub(super) fn restore_traps(&mut self, _: &format::Traps, _: &Matching<'_>) -> Result<(), SaveError> {
        self.release_holds(true);
        Ok(())
    }

    pub(super) fn inherit_traps(&mut self, _: &mut Self) {
        self.release_holds(true);
    }
}
