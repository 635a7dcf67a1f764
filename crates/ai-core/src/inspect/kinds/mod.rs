//! What the planners have to show beyond their shapes: scores, goals and plans.

pub(crate) mod goap;
pub(crate) mod utility;

use super::why_not::WhyNot;
use crate::brain::OpIndex;

impl WhyNot<'_, '_> {
    /// Notes what a planner at that op is not running. Any other op has nothing to note.
    pub(super) fn planner_alternatives(&mut self, core: OpIndex) {
        let program = self.view.program;
        if let Some(set) = program.set_at(core) {
            self.options(program.op(core).node, set);
        } else if let Some(domain) = program.domain_at(core) {
            self.goals(program.op(core).node, domain);
        }
    }
}
