//! Conditions, and the decorators that decide whether a node may be entered.

use super::{Abort, Flow, Landing, Notes, SharedWrite, StopReason, Thinker};
use crate::brain::program::{Answer, ConditionIndex, Gate, OpIndex, Slot};
use crate::model::{Cooldown, CooldownStart};
use crate::value::time::Micros;

impl Thinker<'_> {
    #[inline(always)]
    pub(crate) fn test(&mut self, index: ConditionIndex) -> Flow<bool> {
        let condition = &self.program.conditions[index as usize];
        let holds = match condition.quick {
            Some(test) => test.holds(self.wake_state.bits),
            None => self.truth(&condition.formula.expr)?,
        };
        let Answer { word, bit } = condition.answer;
        Answer::record(word, self.block, bit, u32::from(holds).wrapping_neg());
        Ok(holds)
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

    #[inline(always)]
    pub(crate) fn while_abort(&mut self, gate: &Gate) -> Flow<Abort> {
        Ok((!self.test_any(gate.only_while)?).then_some((StopReason::While, Landing::Fail)))
    }

    pub(crate) fn is_open(&mut self, gate: &Gate) -> Flow<bool> {
        let ends = gate.cooldown.as_ref().map_or(0, |(cooldown, own)| self.cooldown_end(cooldown, *own));
        if !(self.test_any(gate.only_if)? && self.test_any(gate.only_while)?) {
            return Ok(false);
        }
        if self.now < ends {
            self.notes |= Notes::COOLING;
            self.wake_by(ends);
        }
        Ok(self.now >= ends)
    }

    pub(crate) fn pass_gate(&mut self, index: OpIndex, gate: &Gate) -> Flow<bool> {
        if !self.is_open(gate)? {
            return Ok(false);
        }
        self.await_reads_of(self.program.op(index))?;
        if let Some(chance) = &gate.chance {
            let odds = self.number(&chance.expr)?;
            if odds.is_nan() || self.random() >= odds {
                return Ok(false);
            }
        }
        self.use_condition(gate.only_if);
        self.use_condition(gate.only_while);
        if gate.uninterruptible && !self.program.contains(self.fresh_shield, index) {
            self.fresh_shield = index;
        }
        self.start_cooldown(gate, CooldownStart::Start);
        Ok(true)
    }

    pub(crate) fn leave_gate(&mut self, gate: &Gate, success: bool) {
        self.start_cooldown(gate, CooldownStart::End);
        if success {
            self.start_cooldown(gate, CooldownStart::Success);
        }
    }

    /// On the agent's own clock.
    pub(crate) fn cooldown_end(&self, cooldown: &Cooldown, own: Slot<Micros>) -> Micros {
        let Some(id) = cooldown.shared else { return own.get(self.block) };
        let (scope, rare) =
            (self.frame.library.model.cooldowns[id.index()].scope, self.agent.rare.as_deref());
        let Some(board) = self.frame.shared.board(scope, rare.and_then(|rare| rare.group)) else {
            return rare.and_then(|rare| rare.cooldowns.get(id.index()).copied()).unwrap_or(0);
        };
        let written = self.out.shared_writes.iter().filter_map(|write| match write {
            SharedWrite::Cooldown(written, ends) if *written == id => Some(*ends),
            _ => None,
        });
        written.fold(board.cooldowns[id.index()], Micros::max).saturating_sub(self.frame.time - self.now)
    }

    fn start_cooldown(&mut self, gate: &Gate, moment: CooldownStart) {
        let Some((cooldown, own)) = gate.cooldown.as_ref().filter(|(cooldown, _)| cooldown.from == moment)
        else {
            return;
        };
        let length = self.duration(&cooldown.seconds);
        if length == 0 {
            return;
        }
        self.notes |= Notes::MOVED;
        self.changed |= self.program.cooldown_watch;
        self.wake_by(self.now + length);
        let Some(id) = cooldown.shared else { return own.set(self.block, self.now + length) };
        let (declared, rare) = (&self.frame.library.model.cooldowns, self.agent.rare());
        if self.frame.shared.board(declared[id.index()].scope, rare.group).is_some() {
            self.out.shared_writes.push(SharedWrite::Cooldown(id, self.frame.time + length));
        } else {
            rare.cooldowns.resize(declared.len(), 0);
            rare.cooldowns[id.index()] = rare.cooldowns[id.index()].max(self.now + length);
        }
    }
}
