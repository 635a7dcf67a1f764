//! Evaluates expressions for a move, which parks until each asked key that it reads has had an answer.

use super::{Flow, Notes, Parked, Thinker};
use crate::brain::program::Op;
use crate::expr::Expr;

impl Thinker<'_> {
    /// Evaluates something, and parks if that read an asked key which has never been answered.
    #[inline]
    pub(crate) fn read<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> Flow<T> {
        self.asked |= self.asked_just_now.take();
        let value = evaluate(self);
        let asked = self.asked_just_now.get();
        if asked != 0 {
            self.await_answers(asked)?;
        }
        Ok(value)
    }

    /// Parks until each asked key that the op will read without being able to wait has had an answer.
    #[inline(always)]
    pub(crate) fn await_reads_of(&mut self, op: &Op) -> Flow<()> {
        if op.links.awaits == 0 { Ok(()) } else { self.await_all_named(op) }
    }

    #[cold]
    fn await_all_named(&mut self, op: &Op) -> Flow<()> {
        let questions = op.links.awaits & self.frame.library.layout.questions;
        let keys = self.await_answers(op.links.awaits ^ questions);
        if questions == 0 { keys } else { self.read(|thinker| thinker.read_questions_of(op.index)).and(keys) }
    }

    /// `asked` has a bit for each key that has been read, and for each question that had no answer to serve.
    #[cold]
    fn await_answers(&mut self, asked: u64) -> Flow<()> {
        let states = self.agent.rare.as_ref().map_or(&[][..], |rare| &rare.asks);
        let is_answered = |number: usize| states.get(number).is_some_and(|state| state.answered_at.is_some());
        if asked & self.frame.library.layout.questions == 0
            && (0..64).all(|number| asked >> number & 1 == 0 || is_answered(number))
        {
            return Ok(());
        }
        self.asked |= asked;
        self.notes |= Notes::ASKING;
        Err(Parked)
    }

    pub(crate) fn truth(&mut self, expr: &Expr) -> Flow<bool> {
        self.read(|thinker| expr.truth(&thinker.blackboard())).inspect(|holds| self.trace_test(expr, *holds))
    }

    pub(crate) fn number(&mut self, expr: &Expr) -> Flow<f64> {
        self.read(|thinker| expr.number(&thinker.blackboard()))
    }
}
