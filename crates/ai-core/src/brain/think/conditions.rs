//! Tests conditions, and records their answers.

use super::{Flow, Parked, Reason, Thinker, Witness};
use crate::brain::program::{Answer, Condition, ConditionIndex, OpIndex, QuickTest};
use crate::expr::Expr;

impl Thinker<'_> {
    #[inline(always)]
    pub(crate) fn test(&mut self, index: ConditionIndex) -> Flow<bool> {
        let condition = &self.program.conditions[index as usize];
        let holds = self.holds_now(&condition.formula.expr, condition.quick.as_ref())?;
        let Answer { word, bit } = condition.answer;
        self.record_answers(word, bit, u32::from(holds).wrapping_neg());
        Ok(holds)
    }

    #[inline(always)]
    pub(crate) fn holds_now(&mut self, condition: &Expr, quick: Option<&QuickTest>) -> Flow<bool> {
        match quick {
            Some(QuickTest::Near(test)) => Ok(test.holds(self.wake_state.bits)),
            None => self.truth(condition),
            Some(other) => self.holds_otherwise(condition, other),
        }
    }

    #[inline(never)]
    fn holds_otherwise(&mut self, condition: &Expr, quick: &QuickTest) -> Flow<bool> {
        let QuickTest::Far(test) = quick else {
            return self.consulting(0, |thinker| thinker.truth(condition));
        };
        self.has_used_state.set(true);
        Ok(test.holds(self.wake_state.bits, self.row.far_words()))
    }

    /// Most looks end at a gate that the bits close, and need no more than this.
    #[inline(always)]
    pub(super) fn passes_first_test(&mut self, op: OpIndex) -> bool {
        let Some(index) = self.program.op(op).links.first_test else { return true };
        let Condition { quick, answer, .. } = &self.program.conditions[index as usize];
        let is_closed = matches!(quick, Some(QuickTest::Near(test)) if !test.holds(self.wake_state.bits));
        if is_closed {
            self.record_answers(answer.word, answer.bit, 0);
        }
        !is_closed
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
