//! Finds where in a program the batches, the shortcuts and the first tests can serve.

use super::can_score_ahead;
use crate::brain::program::{Duties, Guard, Layout, NO_OP, OpIndex, Program, QuickTest, Rests};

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
        let is_near =
            |test: &u32| matches!(program.conditions[*test as usize].quick, Some(QuickTest::Near(_)));
        let first_test = program.first_condition_at(index).filter(is_near);
        let links = &mut program.ops[index as usize].links;
        links.first_test = first_test;
        (links.scored_by, links.scored_option, links.only_decides) = (scored_by, scored_option, only_decides);
    }
    // A brain that is a set starts again by deciding.
    program.ops[0].links.scored_by = program.op(program.op(1).links.lands).links.scored_by;
    // A shortcut cannot list an agent again under a world key that it had come to ignore.
    let ignores_world_keys = program.narrowable & program.world_watch != 0;
    program.takes_shortcuts = !program.needs_upkeep && !ignores_world_keys && is_worth_a_table(program);
}

/// At least a quarter of the actions are in the root's strand, under aborts that the bits or a batch's scores may settle.
fn is_worth_a_table(program: &Program) -> bool {
    let (mut all, mut plain) = (0, 0);
    for op in program.ops.iter().filter(|op| program.shape(op.index).rests == Rests::Acting) {
        // A test of arithmetic is often stale, and its think then uses the agent's keys.
        let beyond_bits =
            op.links.watch >> u32::BITS | op.links.watch & u64::from(program.arithmetic.stale >> 1);
        let is_settled = beyond_bits == 0 || op.links.scored_by != NO_OP;
        let has_state =
            program.guards_of(op).iter().any(|guard| program.shape(guard.op).has(Duties::CLEANS_UP));
        all += 1;
        plain += usize::from(op.strand == 0 && is_settled && !has_state);
    }
    plain > 0 && plain * 4 >= all
}
