//! What the planners have to show beyond their shapes: scores, goals and plans.

pub(crate) mod goap;
mod options;
pub(crate) mod utility;

use super::why_not::WhyNot;
use crate::brain::OpIndex;

impl WhyNot<'_, '_> {
    /// Notes what a planner at that op is not running. `None` for any other op.
    pub(super) fn planner_alternatives(&mut self, core: OpIndex) -> Option<()> {
        let (program, node) = (self.view.program, self.view.program.op(core).node);
        match program.set_at(core) {
            Some(set) => self.options(node, set),
            None => self.goals(node, program.domain_at(core)?),
        }
        Some(())
    }
}
