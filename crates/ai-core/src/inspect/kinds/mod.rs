//! What some kinds have to show beyond their shapes: scores, goals, plans and transitions.

pub(crate) mod composites;
pub(crate) mod exits;
pub(crate) mod goap;
mod options;
pub(crate) mod states;
pub(crate) mod utility;

use super::why_not::WhyNot;
use crate::brain::OpIndex;

impl WhyNot<'_, '_> {
    /// Notes what a planner or a machine at that op is not running. `None` for any other op.
    pub(super) fn planner_alternatives(&mut self, core: OpIndex) -> Option<()> {
        let (program, node) = (self.view.program, self.view.program.op(core).node);
        match program.set_at(core) {
            Some(set) => self.options(node, set),
            None if program.machine_at(core).is_some() => self.states(node),
            None => self.goals(node, program.domain_at(core)?),
        }
        Some(())
    }
}
