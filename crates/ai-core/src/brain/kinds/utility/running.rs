//! When a set decides, and what follows a decision.

use super::*;
use crate::brain::think::Consulted;
use crate::value::Micros;

impl UtilityOp {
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
    pub(crate) fn running_choice(&self, set: &UtilityOp, option: u32) -> Choice {
        Choice { option, bound: self.bound_to(set.options[option as usize].for_each) }
    }

    /// Phase 2: decides again if that is due, and otherwise makes sure to be woken when it is.
    #[inline(always)]
    pub(super) fn reconsider(&mut self, index: OpIndex, set: &UtilityOp, option: u32) -> Flow<Abort> {
        if set.every > 0 && !self.is_decision_due(index, set) {
            return Ok(None);
        }
        let (running, consulted) = (self.running_choice(set, option), self.consulted.clone());
        Ok(match self.decide(index, set, Some(running))? {
            Some(best) if best.is(running) => {
                self.commit(set, best);
                if let Some(decided_from) = set.decided_from {
                    self.foresee_decision(set, decided_from, consulted);
                }
                None
            }
            Some(best) => {
                if set.has_claims {
                    self.secure_choice(set, best)?;
                }
                // The lower tiers were not looked at, and may have keys to ask for.
                if self.program.needs_upkeep && set.options[option as usize].hold {
                    self.look_again();
                }
                Some((StopReason::Outscored, Landing::Switch(best)))
            }
            None => Some((StopReason::Vetoed, Landing::Fail)),
        })
    }

    /// An agent on the move would be woken by its next step, only to find that its decision is not yet due. So it sets the
    /// time now, and heeds no more than it had `consulted` before deciding.
    #[inline(never)]
    fn foresee_decision(&mut self, set: &UtilityOp, decided_from: Slot<u32>, consulted: Consulted) {
        let Some(column) = self.program.columns.own_position else { return };
        let digest = self.row.at(column).iter().fold(0, |digest: u32, cell| digest.rotate_left(11) ^ cell);
        if self.consulted.includes(column.key_bit() & self.program.narrowable)
            && self.get(decided_from) != digest
        {
            self.arm(set.due, set.next_decision(self.block(), self.now));
            self.consulted = consulted;
        }
        self.set_quietly(decided_from, digest);
    }

    #[inline(never)]
    fn secure_choice(&mut self, set: &UtilityOp, choice: Choice) -> Flow<()> {
        let stream = if set.pick == Pick::Best { self.stream() } else { self.out.scratch.stream_before_pick };
        // The same draw comes up when the set decides again.
        self.secure(set.index, |thinker| thinker.look_at_choice(set, choice))
            .inspect_err(|_| self.rewind_stream(stream))
    }

    /// Makes a decision due now in each active set around the op.
    pub(crate) fn hasten_decisions_around(&mut self, op: OpIndex) {
        let program = self.program;
        for set in program.outwards(op).filter_map(|op| program.set_at(op.index)) {
            if set.every > 0 && self.is_active(set.index) {
                self.set_quietly(set.due, self.now);
            }
        }
    }

    /// Phase 2 has stopped the running option for this one.
    #[inline(always)]
    pub(crate) fn switch_option(&mut self, index: OpIndex, choice: Choice) -> Cursor {
        if let Some(set) = self.program.set_at(index) {
            self.unpin_points(index);
            self.commit(set, choice);
        }
        Mode::Choosing.with(index, choice.option + 1)
    }

    fn is_decision_due(&mut self, index: OpIndex, set: &UtilityOp) -> bool {
        let was_kept_waiting = self.agent.flags.contains(Flags::THROTTLED)
            || (self.agent.flags.contains(Flags::PARKED) && self.frame.round != Round::Resume);
        let previous =
            if was_kept_waiting { 0 } else { self.frame.previous_time.saturating_sub(self.agent.lag()) };
        let due = set.next_decision(self.block(), previous);
        self.set_quietly(set.due, due);
        if self.now < due {
            self.wake_by(due);
        }
        self.now >= due
            || (self.program.op(index).links.looks_at_trigger
                && self.sees_any_in(self.program.subtree(index)))
    }

    /// Fixes the next decision of each active set, for an agent whose next think cannot tell whether it slept through
    /// decisions or was kept from them.
    #[cold]
    pub(crate) fn fix_next_decisions(&mut self) {
        let program = self.program;
        for strand in 0..program.strands.len() as StrandIndex {
            let cursor = self.cursor(strand);
            for guard in program.guards_of(program.op(cursor.op)) {
                if let Some(set) = program.set_at(guard.op)
                    && set.every > 0
                {
                    self.arm(set.due, set.next_decision(self.block(), self.now));
                }
            }
        }
    }

    #[inline(always)]
    fn commit(&mut self, set: &UtilityOp, choice: Choice) {
        if set.every > 0 {
            self.set_quietly(set.decided, self.now);
            self.set_quietly(set.due, 0);
        }
        self.choose_candidate(set.options[choice.option as usize].for_each, choice.bound);
    }

    pub(super) fn decide_afresh(&mut self, index: OpIndex, set: &UtilityOp) -> Flow<Cursor> {
        self.unpin_points(index);
        let Some(choice) = self.decide(index, set, None)? else {
            return Ok(self.end(index, false, Phase::Advance));
        };
        self.commit(set, choice);
        Ok(self.launch_option(index, set, choice.option))
    }

    #[inline(always)]
    pub(super) fn launch_option(&mut self, index: OpIndex, set: &UtilityOp, option: u32) -> Cursor {
        let child = set.options[option as usize].op;
        if self.has_firings() && self.program.op(index).links.looks_at_trigger {
            // An option that reads no trigger may have won because of what one did to the others.
            let is_its_own = self.sees_any_in(self.program.subtree(child));
            self.use_triggers_in(self.program.subtree(if is_its_own { child } else { index }));
        }
        // With this one running, other options are looked at to tell whether a failed candidate gives way.
        if !set.is_simple && !self.agent.setbacks.is_empty() {
            self.look_again();
        }
        if let Some(no_repeat) = &set.no_repeat {
            no_repeat.note_start(self, option as usize);
            // An option that was left out may be so no longer.
            self.look_again();
        }
        self.launch(child)
    }

    pub(super) fn option_succeeded(&mut self, guard: Guard, set: &UtilityOp, phase: Phase) -> Flow<Cursor> {
        self.forgive_candidates(guard.op);
        if self.program.op(guard.op).links.looks_at_trigger
            && let Some(choice) =
                self.look_before_ending(guard, true, |thinker| thinker.called_option(guard, set))?
        {
            return Ok(self.switch_option(guard.op, choice));
        }
        Ok(self.end(guard.op, true, phase))
    }

    /// The choice that would displace the running one on the strength of a trigger.
    fn called_option(&mut self, guard: Guard, set: &UtilityOp) -> Flow<Option<Choice>> {
        let running = self.running_choice(set, guard.branch);
        let best = self.decide(guard.op, set, Some(running));
        let is_called = |thinker: &Self, best: &Choice| {
            !best.is(running)
                && thinker.sees_any_in(thinker.program.subtree(set.options[best.option as usize].op))
        };
        Ok(self.without_waiting(best, None)?.filter(|best| is_called(self, best)))
    }

    pub(super) fn option_failed(&mut self, index: OpIndex, set: &UtilityOp, option: u32) -> Flow<Cursor> {
        let choice = self.running_choice(set, option);
        let is_ready = self.is_choice_ready(set, choice);
        let (op, is_ready) = (set.options[option as usize].op, self.without_waiting(is_ready, true)?);
        // One that is not ready is still left out for the rest of the tick, so that the set cannot spin.
        self.leave_out(op, choice.candidate(), if is_ready { set.retry_after } else { 0 });
        if let Some(candidate) = choice.candidate().filter(|_| is_ready) {
            self.demote(op, candidate, set.retry_after);
        }
        Ok(Mode::Choosing.at(index))
    }
}
