//! Finds where in a program the batches and the shortcuts can serve.

use super::can_score_ahead;
use crate::brain::program::{Duties, Guard, Layout, NO_OP, OpIndex, Program, Rests};

pub(crate) fn link_fast_paths(program: &mut Program, layout: &Layout) {
    for index in 0..program.ops.len() as OpIndex {
        let op = program.op(index);
        let parent = program.ops.get(op.parent as usize).filter(|parent| parent.strand == op.strand);
        let (scored_by, scored_option) = match parent {
            _ if can_score_ahead(program, layout, index) => (index, 0),
            Some(parent) if parent.links.scored_by == parent.index => (parent.index, op.ordinal),
            Some(parent) => (parent.links.scored_by, parent.links.scored_option),
            None => (NO_OP, 0),
        };
        let is_its_set = |guard: &Guard| guard.op == scored_by && program.op(guard.op).links.held.is_none();
        let only_decides = !program.needs_upkeep
            && op.links.serviced_by == NO_OP
            && program.call_at(index).is_some_and(|call| !call.track)
            && matches!(program.guards_of(op), [guard] if is_its_set(guard));
        let links = &mut program.ops[index as usize].links;
        (links.scored_by, links.scored_option, links.only_decides) = (scored_by, scored_option, only_decides);
    }
    // A brain that is a set starts again by deciding.
    program.ops[0].links.scored_by = program.op(program.op(1).links.lands).links.scored_by;
    program.takes_shortcuts = !program.needs_upkeep && is_worth_a_table(program);
}

/// At least a quarter of the actions are in the root's strand, under aborts that the bits or a batch's scores may settle.
fn is_worth_a_table(program: &Program) -> bool {
    let (mut all, mut plain) = (0, 0);
    for op in program.ops.iter().filter(|op| program.shape(op.index).rests == Rests::Acting) {
        let is_settled = op.links.watch >> u32::BITS == 0 || op.links.scored_by != NO_OP;
        let has_state =
            program.guards_of(op).iter().any(|guard| program.shape(guard.op).has(Duties::CLEANS_UP));
        all += 1;
        plain += usize::from(op.strand == 0 && is_settled && !has_state);
    }
    plain > 0 && plain * 4 >= all
}
