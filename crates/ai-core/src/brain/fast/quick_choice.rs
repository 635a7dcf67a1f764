//! Finds the first ready child of a `priority` whose every child is ready exactly when one test of the bits holds.

use std::ops::Range;

use crate::brain::compile::Shaper;
use crate::brain::program::{Answer, BitsTest, OpIndex, QuickTest, Ready, Slot, WideTest};
use crate::brain::think::Thinker;

const WORD: u32 = u32::BITS;

#[derive(Debug)]
pub(crate) struct QuickChoice {
    /// Where to enter each child once its test has passed.
    pub entries: Box<[OpIndex]>,
    /// The tests of the first children, as far as they read the first word alone and are fewer than its bits.
    near: Box<[BitsTest]>,
    /// Those of the others.
    wide: Box<[WideTest]>,
    /// The children's last answers, each at the bit of its ordinal.
    first_answers: Slot<u64>,
    more_answers: Box<[Slot<u64>]>,
}

impl QuickChoice {
    pub(crate) fn of(children: &[OpIndex], shaper: &mut Shaper) -> Option<Self> {
        let program = &shaper.compiler.program;
        let condition_of = |&child: &OpIndex| {
            if shaper.always_starts(child) {
                return Some(None);
            }
            let Ready::When(index) = shaper.shape_of(child).ready else { return None };
            let condition = &program.conditions[index as usize];
            let is_plain = !condition.reads_trigger && program.op(child).links.held.is_none();
            (is_plain && condition.quick.is_some()).then_some(Some(index as usize))
        };
        let conditions: Vec<_> = children
            .iter()
            .map(condition_of)
            .collect::<Option<_>>()
            .filter(|_| shaper.compiler.fast_paths)?;
        let program = &mut shaper.compiler.program;
        let words: Vec<_> = conditions.chunks(WORD as usize).map(|_| program.slots.answer_word()).collect();
        let (mut near, mut wide) = (Vec::new(), Vec::new());
        for (ordinal, index) in (0..).zip(&conditions) {
            let test = index.and_then(|index| {
                let condition = &mut program.conditions[index];
                condition.answer =
                    Answer { word: words[(ordinal / WORD) as usize], bit: 1 << (ordinal % WORD) };
                condition.quick.clone()
            });
            match test.unwrap_or(QuickTest::Near(BitsTest::default())) {
                QuickTest::Near(test) if wide.is_empty() && ordinal + 1 < WORD => near.push(test),
                QuickTest::Near(test) => wide.push(test.into()),
                QuickTest::Far(test) => wide.push(*test),
                QuickTest::Unused => return None,
            }
        }
        let entries = children.iter().zip(&conditions).map(|(child, gate)| child + u32::from(gate.is_some()));
        let (first_answers, more_answers) = words.split_first()?;
        Some(Self {
            entries: entries.collect(),
            near: near.into(),
            wide: wide.into(),
            first_answers: *first_answers,
            more_answers: more_answers.into(),
        })
    }

    /// The near children are tested with no branch on any of them.
    #[inline(always)]
    pub(crate) fn first_ready(&self, thinker: &mut Thinker, among: Range<u32>) -> Option<u32> {
        let (bits, near) = (thinker.wake_state.bits, self.near.len() as u32);
        let asked = (1u32 << among.end.min(near)).saturating_sub(1 << among.start.min(near));
        let ready =
            asked & self.near.iter().rev().fold(0, |ready, test| ready << 1 | u32::from(test.holds(bits)));
        thinker.record_answers(self.first_answers, asked & (ready ^ ready.wrapping_sub(1)), ready);
        match ready {
            0 if among.end > near => self.first_wide_ready(thinker, among.start.max(near)..among.end),
            0 => None,
            _ => Some(ready.trailing_zeros()),
        }
    }

    #[inline(never)]
    fn first_wide_ready(&self, thinker: &mut Thinker, among: Range<u32>) -> Option<u32> {
        let (bits, far_words, near) =
            (thinker.wake_state.bits, thinker.row.far_words(), self.near.len() as u32);
        thinker.has_used_state.set(thinker.has_used_state.get() | (thinker.program.columns.far_words > 0));
        let tests = &self.wide[(among.start - near) as usize..(among.end - near) as usize];
        let ready =
            tests.iter().position(|test| test.holds(bits, far_words)).map(|nth| among.start + nth as u32);
        let end = ready.map_or(among.end, |ready| ready + 1);
        for word in among.start / WORD..end.div_ceil(WORD) {
            let below = |ordinal: u32| !u32::MAX.unbounded_shl(ordinal.saturating_sub(word * WORD));
            let answers = self.more_answers.get(word.wrapping_sub(1) as usize).unwrap_or(&self.first_answers);
            thinker.record_answers(*answers, below(end) ^ below(among.start), !below(ready.unwrap_or(end)));
        }
        ready
    }
}
