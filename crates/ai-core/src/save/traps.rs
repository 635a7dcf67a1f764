//! Traps follow their nodes. A build without them saves none, and reads past those that it finds.

use super::catalog::Matching;
use super::{SaveResult, format};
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
            reach: crate::value::Added(spec.reach as u8),
        });
        format::Traps { traps: traps.collect(), last_id: self.trap_specs.last_id }
    }

    /// One whose node is gone, or whose condition no longer compiles, is cleared. Returns where those were.
    pub(super) fn restore_traps(
        &mut self,
        saved: &format::Traps,
        matching: &Matching,
    ) -> SaveResult<Vec<String>> {
        use crate::world::traps::{MAX_TRAPS, TrapId, TrapSpec};

        super::require(saved.traps.len() <= MAX_TRAPS, "it has too many breakpoints")?;
        let mut cleared = Vec::new();
        for trap in &saved.traps {
            let agent = trap.agent.map(super::untaken::agent_id).transpose()?;
            let nodes = matching.brain(trap.brain)?;
            let node = nodes.map(|nodes| nodes.node(trap.node)).transpose()?.flatten();
            let (brain, condition) = (nodes.map(|nodes| nodes.brain), trap.condition.clone());
            let reach = crate::brain::Reach::from_code(trap.reach.0);
            let reach = reach.ok_or(super::SaveError::Damaged("a breakpoint is of no known kind"))?;
            let spec = brain.zip(node).map(|(brain, node)| TrapSpec { brain, node, agent, condition, reach });
            match spec.and_then(|spec| Some((spec.compile(&self.library.0).ok()?, spec))) {
                Some((compiled, spec)) => {
                    self.traps.push(compiled);
                    self.trap_specs.specs.push((TrapId(trap.id), spec));
                }
                None if reach.is_step() => {}
                None => cleared.push(place_of(trap, matching.catalog)?),
            }
        }
        self.trap_specs.cleared.clone_from(&cleared);
        self.trap_specs.last_id = saved.last_id;
        self.release_holds(false);
        Ok(cleared)
    }

    /// Takes over the traps of the world that this one replaces. If that never had any, no debugger is there to
    /// let a held agent go on.
    pub(super) fn inherit_traps(&mut self, from: &mut Self) {
        (self.traps, self.trap_specs) =
            (std::mem::take(&mut from.traps), std::mem::take(&mut from.trap_specs));
        self.release_holds(self.trap_specs.last_id == 0);
    }

    /// As much of another world's traps as its save holds.
    pub(super) fn copy_saved_traps(&mut self, source: &Self) {
        if self.trap_specs.specs != source.trap_specs.specs {
            self.trap_specs.specs.clone_from(&source.trap_specs.specs);
        }
        self.trap_specs.last_id = source.trap_specs.last_id;
    }

    /// The same rule after a rewind, which may be to a checkpoint of another world.
    pub(super) fn release_strangers_holds(&mut self, past: &Self) {
        if self.trap_specs.last_id == 0 && past.trap_specs.last_id != 0 {
            self.release_holds(true);
        }
    }
}

/// Its brain and its node's path.
#[cfg(feature = "debug")]
fn place_of(trap: &format::Trap, catalog: &format::Catalog) -> SaveResult<String> {
    use crate::limits::{MAX_NAME_LENGTH, MAX_NODE_DEPTH};

    // A name is short and a path ends, unless they are forged.
    let short = |name: &str| name.chars().take(MAX_NAME_LENGTH).collect::<String>();
    let (brain, nodes) = super::entry(&catalog.brains, trap.brain)?;
    let above = |node: &&format::Node| nodes.get(node.anchor? as usize);
    let steps = std::iter::successors(Some(super::entry(nodes, trap.node)?), above).take(MAX_NODE_DEPTH);
    let path = crate::brain::Paths::spell(steps.map(|node| (short(&node.label), node.ordinal)));
    Ok(format!("{}: {path}", short(brain)))
}

#[cfg(not(feature = "debug"))]
impl World {
    pub(super) fn saved_traps(&self) -> format::Traps {
        format::Traps::default()
    }

    pub(super) fn restore_traps(&mut self, _: &format::Traps, _: &Matching) -> SaveResult<Vec<String>> {
        self.release_holds(true);
        Ok(Vec::new())
    }

    pub(super) fn inherit_traps(&mut self, _: &mut Self) {
        self.release_holds(true);
    }

    pub(super) fn copy_saved_traps(&mut self, _: &Self) {}

    pub(super) fn release_strangers_holds(&mut self, _: &Self) {}
}
