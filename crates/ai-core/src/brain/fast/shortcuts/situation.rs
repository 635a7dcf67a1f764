//! What a shortcut is looked up by.

use super::TABLE_SIZE;
use crate::brain::program::{Mode, OpIndex, OpKind, Program};
use crate::brain::think::Agent;

/// All that a shortcut depends on, within one brain.
#[derive(Clone, Copy)]
pub(crate) struct Situation {
    /// A `do`.
    pub op: OpIndex,
    /// Whether it succeeded, if the host has reported.
    pub report: Option<bool>,
    pub bits: u32,
    /// What the set around it would choose, going by scores alone.
    pub best_option: Option<u32>,
}

/// How a brain's situations are numbered, bits aside. No two of a library's share a number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbering {
    first: u32,
    for_each_option: u32,
    bit_count: u32,
    pub has_conditions: bool,
}

impl Numbering {
    /// `None` if the brain takes no shortcuts, or the numbers have run out.
    pub(crate) fn next(program: &Program, used: &mut u32) -> Option<Self> {
        let options = program.ops.iter().filter(|_| program.takes_shortcuts).map(|op| match &op.kind {
            OpKind::Utility(set) => set.options.len() as u32,
            _ => 0,
        });
        let (first, for_each_option) = (*used, program.ops.len() as u32 * 3);
        *used = for_each_option.checked_mul(options.max()? + 1)?.checked_add(first)?;
        let (bit_count, has_conditions) = (program.readers.bit_count, !program.conditions.is_empty());
        Some(Self { first, for_each_option, bit_count, has_conditions })
    }

    /// The situation's key, and its entry. Those of a small brain are neighbours, and never displace each other.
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
