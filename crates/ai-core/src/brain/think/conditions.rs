//! Tests conditions, and records their answers.

use super::{Flow, Parked, Reason, Thinker, Witness};
use crate::brain::program::{Answer, ConditionIndex, OpIndex, QuickTest, WideTest};

impl Thinker<'_> {
    #[inline(always)]
    pub(crate) fn test(&mut self, index: ConditionIndex) -> Flow<bool> {
        let condition = &self.program.conditions[index as usize];
        let holds = match &condition.quick {
            Some(test) => self.bits_pass(test),
            None => self.truth(&condition.formula.expr)?,
        };
        let Answer { word, bit } = condition.answer;
        self.record_answers(word, bit, u32::from(holds).wrapping_neg());
        Ok(holds)
    }

    #[inline(always)]
    pub(crate) fn bits_pass(&self, test: &QuickTest) -> bool {
        match test {
            QuickTest::Near(test) => test.holds(self.wake_state.bits),
            QuickTest::Far(test) => self.far_bits_pass(test),
        }
    }

    #[inline(never)]
    fn far_bits_pass(&self, test: &WideTest) -> bool {
        self.has_used_state.set(true);
        test.holds(self.wake_state.bits, self.row.far_words())
    }

    /// A missing condition holds.
    #[inline(always)]
    pub(crate) fn test_any(&mut self, condition: Option<ConditionIndex>) -> Flow<bool> {
        let Some(index) = condition else { return Ok(true) };
        self.test(index)
    }

    /// Tests a condition for a move rather than for a look ahead.
    pub(crate) fn act_on(&mut self, index: ConditionIndex) -> Flow<bool> {
        let holds = self.test(index)?;
        self.use_condition(holds.then_some(index));
        Ok(holds)
    }

    /// As [`Self::test_any`], and tells the witness if that stands in the op's way.
    #[inline(always)]
    pub(crate) fn passes(
        &mut self,
        condition: Option<ConditionIndex>,
        op: OpIndex,
        witness: &mut impl Witness,
    ) -> Flow<bool> {
        let answer = self.test_any(condition);
        if let (Some(index), Ok(false) | Err(Parked)) = (condition, answer) {
            witness.note(self, op, Reason::Condition { index, is_answered: answer.is_ok() });
        }
        answer
    }
}
