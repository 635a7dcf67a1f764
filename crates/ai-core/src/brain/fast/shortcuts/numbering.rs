//! What a shortcut is looked up by: the running action, the host's report on it, the agent's bits, and the option that the
//! set around it would choose by scores alone.

use super::TABLE_SIZE;
use crate::brain::program::{Mode, Op, Program};
use crate::brain::think::Agent;

/// Numbers each of a brain's cases, bits aside. No two of a library's share a number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CaseNumbers {
    first: u32,
    for_each_option: u32,
    bit_count: u32,
    pub has_conditions: bool,
}

impl CaseNumbers {
    /// `None` if the brain takes no shortcuts, or the numbers have run out.
    pub(crate) fn next(program: &Program, used: &mut u32) -> Option<Self> {
        let options = |op: &Op| {
            if op.links.scored_by == op.index { program.children(op.index).count() as u32 } else { 0 }
        };
        let options = program.ops.iter().filter(|_| program.takes_shortcuts).map(options);
        let (first, for_each_option) = (*used, program.ops.len() as u32 * 3);
        *used = for_each_option.checked_mul(options.max()? + 1)?.checked_add(first)?;
        let (bit_count, has_conditions) = (program.readers.bit_count, !program.conditions.is_empty());
        Some(Self { first, for_each_option, bit_count, has_conditions })
    }

    /// The case's key, and its entry. Those of a small brain are neighbours, and never displace each other.
    #[inline(always)]
    pub(crate) fn find(self, agent: &Agent, bits: u32, best_option: u32) -> (u64, usize) {
        let is_reported = agent.cursor.mode == Mode::Reported;
        let report = u32::from(is_reported) + u32::from(is_reported & agent.cursor.succeeded());
        let number =
            self.first + best_option.wrapping_add(1) * self.for_each_option + agent.cursor.op * 3 + report;
        let dense = u64::from(number) << self.bit_count | u64::from(bits);
        let entry = (dense ^ dense >> 11 ^ dense >> 22) as usize % TABLE_SIZE;
        (u64::from(number) << 32 | u64::from(bits), entry)
    }
}
