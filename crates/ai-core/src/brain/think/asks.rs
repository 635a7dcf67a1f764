//! Asked keys: waiting for a first answer, and asking again when the last is too old.

use super::{AskState, Flow, Notes, Parked, Request, Thinker};
use crate::brain::program::Op;
use crate::expr::Expr;
use crate::value::time::NEVER;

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
        if op.links.awaits == 0 { Ok(()) } else { self.await_answers(op.links.awaits) }
    }

    /// `asked` has a bit for each key.
    #[cold]
    fn await_answers(&mut self, asked: u64) -> Flow<()> {
        let states = self.agent.rare.as_ref().map_or(&[][..], |rare| &rare.asks);
        let is_answered = |number: usize| states.get(number).is_some_and(|state| state.answered_at.is_some());
        if (0..64).all(|number| asked >> number & 1 == 0 || is_answered(number)) {
            return Ok(());
        }
        self.asked |= asked;
        self.notes |= Notes::ASKING;
        Err(Parked)
    }

    pub(crate) fn truth(&mut self, expr: &Expr) -> Flow<bool> {
        self.read(|thinker| expr.truth(&thinker.blackboard()))
    }

    pub(crate) fn number(&mut self, expr: &Expr) -> Flow<f64> {
        self.read(|thinker| expr.number(&thinker.blackboard()))
    }

    /// Asks for each key that this think read and whose answer is too old, and wakes when the others will be.
    pub(crate) fn refresh_asks(&mut self) {
        let (needed, declared) = (self.asked | self.asked_just_now.take(), &self.frame.library.layout.asked);
        if needed == 0 {
            return;
        }
        self.agent.rare().asks.resize(declared.len(), AskState::default());
        for (number, (_, ask)) in declared.iter().enumerate().filter(|(number, _)| needed >> number & 1 == 1)
        {
            let state = self.agent.rare().asks[number];
            match state.answered_at.map(|time| time + ask.max_age.max(1)) {
                _ if state.open.is_some() => {}
                Some(stale_at) if self.now < stale_at => self.wake_by(stale_at),
                _ => {
                    self.agent.rare().asks[number].open = Some((self.agent.next_serial(), NEVER));
                    self.request(Request::Ask(number as u8));
                }
            }
        }
    }

    /// A query that expires counts as answered with the value that the key has.
    pub(crate) fn expire_asks(&mut self) {
        let (now, mut next) = (self.now, NEVER);
        for state in &mut self.agent.rare().asks {
            match state.open {
                Some((_, deadline)) if now < deadline => next = next.min(deadline),
                Some(_) => *state = AskState { answered_at: Some(now), open: None },
                None => {}
            }
        }
        self.wake_by(next);
    }
}
