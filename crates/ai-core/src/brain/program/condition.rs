//! The tests of `if`, `while`, `check` and `until`, and where their last answers are kept.

use super::{BitsTest, Slot, WideTest};
use crate::model::Formula;
use crate::value::NodeId;

pub(crate) type ConditionIndex = u32;

#[derive(Debug)]
pub(crate) struct Condition {
    pub node: NodeId,
    pub keyword: &'static str,
    pub formula: Formula,
    /// The same test on the agent's bits, where it can be put so.
    pub quick: Option<QuickTest>,
    pub reads_trigger: bool,
    pub answer: Answer,
}

#[derive(Clone, Debug)]
pub(crate) enum QuickTest {
    Near(BitsTest),
    Far(Box<WideTest>),
    /// Without fast paths: the expression is evaluated, though the bits alone say when that matters.
    Unused,
}

impl From<WideTest> for QuickTest {
    fn from(test: WideTest) -> Self {
        test.near().map_or_else(|| Self::Far(Box::new(test)), Self::Near)
    }
}

/// Where a condition's last answer is kept: one bit of a word's low half for "seen", and of its high half for "true".
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Answer {
    pub word: Slot<u64>,
    pub bit: u32,
}

impl Answer {
    /// Records that the conditions of `seen` were tested, and that those of `true_ones` among them held.
    #[inline(always)]
    pub(crate) fn record(word: Slot<u64>, block: &mut [u8], seen: u32, true_ones: u32) {
        word.set(block, Self::merged(word.get(block), Self::word(seen, true_ones)));
    }

    #[inline(always)]
    pub(crate) fn word(seen: u32, true_ones: u32) -> u64 {
        u64::from(seen) | u64::from(true_ones & seen) << 32
    }

    #[inline(always)]
    pub(crate) fn merged(older: u64, newer: u64) -> u64 {
        older & !(newer << 32) | newer
    }

    pub(crate) fn last(self, block: &[u8]) -> Option<bool> {
        let word = self.word.get(block);
        (word as u32 & self.bit != 0).then_some((word >> 32) as u32 & self.bit != 0)
    }
}
