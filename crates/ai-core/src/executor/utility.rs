//! A utility set as a node: when it decides, and what follows a decision.

use super::choosing::Choice;
use super::leaving::Landing;
use super::phases::{Abort, Phase};
use super::thinker::Notes;
use super::{Flags, Flow, StopReason, Thinker};
use crate::library::{Cursor, Mode, OpIndex, Set};
use crate::value::time::Micros;

impl Set {
    /// When the next decision falls. A set that has slept would have decided the same at every multiple of
    /// its interval up to `unchanged_until`.
    pub(crate) fn next_decision(&self, block: &[u8], unchanged_until: Micros) -> Micros {
        let due = self.due.get(block);
        if due != 0 || self.every == 0 {
            return due;
        }
        let since = unchanged_until.max(self.decided.get(block));
        since + self.every - since.saturating_sub(self.entered.get(block)) % self.every
    }
}

impl Thinker<'_> {
    #[inline(always)]
    pub(crate) fn running_choice(&self, set: &Set, option: u32) -> Choice {
        Choice { option, binding: self.binding(set.options[option as usize].for_each) }
    }

    /// Phase 2: decides again if that is due, and otherwise makes sure to be woken when it is.
    #[inline(always)]
    pub(super) fn reconsider(&mut self, index: OpIndex, set: &Set, option: u32) -> Flow<Abort> {
        if set.every > 0 && !self.is_decision_due(set) {
            return Ok(None);
        }
        let running = self.running_choice(set, option);
        Ok(match self.decide(index, set, Some(running))? {
            Some(best) if best.is(running) => {
                self.commit(set, best);
                None
            }
            Some(best) => Some((StopReason::Outscored, Landing::Switch(best))),
            None => Some((StopReason::Vetoed, Landing::Fail)),
        })
    }

    fn is_decision_due(&mut self, set: &Set) -> bool {
        let was_kept_waiting = self.agent.flags.intersects(Flags::THROTTLED | Flags::PARKED);
        let previous =
            if was_kept_waiting { 0 } else { self.frame.previous_time.saturating_sub(self.agent.lag()) };
        let due = set.next_decision(self.block, previous);
        set.due.set(self.block, due);
        if self.now < due {
            self.wake_by(due);
        }
        self.now >= due || (set.reads_trigger && self.sees_trigger())
    }

    #[inline(always)]
    pub(super) fn commit(&mut self, set: &Set, choice: Choice) {
        if set.every > 0 {
            set.decided.set(self.block, self.now);
            set.due.set(self.block, 0);
        }
        if set.reads_trigger {
            self.notes |= Notes::USED_TRIGGER;
        }
        self.bind(set.options[choice.option as usize].for_each, choice.binding);
    }

    /// Phase 3: enters the option that phase 2 chose, or decides now.
    #[inline(always)]
    pub(super) fn next_option(&mut self, index: OpIndex, set: &Set, chosen: Option<u32>) -> Flow<Cursor> {
        match chosen {
            Some(option) => Ok(self.launch(set.options[option as usize].op)),
            None => self.decide_afresh(index, set),
        }
    }

    fn decide_afresh(&mut self, index: OpIndex, set: &Set) -> Flow<Cursor> {
        let Some(choice) = self.decide(index, set, None)? else {
            return Ok(self.end(index, false, Phase::Advance));
        };
        self.commit(set, choice);
        Ok(self.launch(set.options[choice.option as usize].op))
    }

    pub(super) fn option_failed(&mut self, index: OpIndex, set: &Set, option: u32) -> Flow<Cursor> {
        let choice = self.running_choice(set, option);
        let is_ready = self.is_choice_ready(set, choice);
        // One that is not ready is still left out for the rest of the tick, so that the set cannot spin.
        let retry_after = if self.without_waiting(is_ready, true)? { set.retry_after } else { 0 };
        self.leave_out(set.options[option as usize].op, choice.candidate(), retry_after);
        Ok(Mode::Choosing.at(index))
    }
}
