//! How ops end: by a child's result, or by being stopped.

use super::{Choice, Flow, Notes, Phase, PlanChange, StopReason, Thinker};
use crate::brain::program::{Cursor, Guard, Mode, NO_OP, OpIndex, OpKind, StrandIndex};

/// What an op does once it has stopped its child.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Landing {
    Fail,
    TakeOver { child: u32 },
    Switch(Choice),
    Plan(PlanChange),
}

impl Thinker<'_> {
    /// Gives the result of the cursor's op to that op's parent.
    pub(crate) fn take_result(&mut self, cursor: Cursor, phase: Phase) -> Flow<Cursor> {
        let (child, success) = (self.program.op(cursor.op), cursor.succeeded());
        let index = child.parent;
        let guard = Guard { op: index, branch: child.ordinal };
        let result = match &self.program.op(index).kind {
            OpKind::Priority(priority) => return self.child_ended(guard, priority, success),
            OpKind::Utility(set) if success => return self.option_succeeded(guard, set, phase),
            OpKind::Utility(set) => return self.option_failed(index, set, child.ordinal),
            OpKind::Random(_) if !self.has_untried_child(index) => false,
            OpKind::Random(_) => return Ok(Mode::Choosing.at(index)),
            OpKind::Goap(domain) if self.step_ended(domain, child.ordinal, success) => {
                return Ok(self.goal_met(guard, domain, phase));
            }
            OpKind::Goap(_) => return Ok(Mode::Choosing.at(index)),
            OpKind::Loop(looping)
                if looping.limit.is_some_and(|(most, passes)| passes.get(self.block) < most) =>
            {
                return Ok(Mode::Choosing.at(index));
            }
            _ => success,
        };
        Ok(self.end(index, result, phase))
    }

    /// Ends an op that was entered, and says where the cursor goes.
    pub(crate) fn end(&mut self, index: OpIndex, success: bool, phase: Phase) -> Cursor {
        self.clean_up(index, success);
        if self.program.op(index).links.shield == index {
            // An abort can only have been held up by what was running before this move.
            let was_running = phase != Phase::Results && !self.program.contains(self.fresh_shield, index);
            if self.fresh_shield == index {
                self.fresh_shield = NO_OP;
            }
            if was_running {
                self.notes |= Notes::RELEASED;
                return Mode::Released.with(index, success);
            }
        }
        self.program.exit(index, success)
    }

    /// What an op does as it ends, however it ends.
    fn clean_up(&mut self, index: OpIndex, success: bool) {
        match &self.program.op(index).kind {
            OpKind::Gate(gate) => self.leave_gate(gate, success),
            OpKind::Finally(assignments) => self.assign(assignments),
            OpKind::Timeout { deadline, .. } => deadline.set(self.block, 0),
            OpKind::Services(services) => services.iter().for_each(|service| service.due.set(self.block, 0)),
            OpKind::Utility(set) => set.due.set(self.block, 0),
            OpKind::Goap(domain) => self.forget_goal(domain),
            _ => {}
        }
    }

    #[inline(always)]
    pub(crate) fn land(&mut self, index: OpIndex, landing: Landing) -> Cursor {
        self.notes |= Notes::MOVED;
        match (landing, &self.program.op(index).kind) {
            (Landing::TakeOver { child }, _) => Mode::Choosing.with(index, child),
            (Landing::Switch(choice), OpKind::Utility(set)) => {
                self.commit(set, choice);
                Mode::Choosing.with(index, choice.option + 1)
            }
            (Landing::Plan(change), OpKind::Goap(domain)) => {
                let is_met = self.change_plan(domain, change);
                if is_met { self.end(index, true, Phase::Aborts) } else { Mode::Choosing.at(index) }
            }
            _ => self.end(index, false, Phase::Aborts),
        }
    }

    /// Stops what runs in the strand inside `top`, innermost first. With `NO_OP` that is the whole strand.
    /// The caller moves the cursor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn stop_below(&mut self, strand: StrandIndex, top: OpIndex, reason: StopReason) {
        let cursor = self.cursor(strand);
        if cursor.mode == Mode::Running {
            self.stop_action(cursor, reason);
        } else if cursor.op != top {
            self.stop_other(cursor, reason);
        }
        let mut index = self.program.op(cursor.op).links.unwinds_to;
        while index != NO_OP && (top == NO_OP || index > top) {
            self.clean_up(index, false);
            index = self.program.op(index).links.unwinds_to;
        }
    }

    fn stop_other(&mut self, cursor: Cursor, reason: StopReason) {
        let op = self.program.op(cursor.op);
        match (cursor.mode, &op.kind) {
            (Mode::Reported, _) => self.take_report(cursor),
            (Mode::Waiting, OpKind::Wait(_)) => self.program.strand(op.strand).wait.set(self.block, 0),
            (Mode::Choosing | Mode::Yielded, _) => self.clean_up(cursor.op, false),
            (Mode::Forked, OpKind::Parallel(strands)) => {
                strands.iter().for_each(|strand| self.stop_strand(*strand, reason))
            }
            _ => {}
        }
    }

    #[inline(never)]
    pub(crate) fn stop_strand(&mut self, strand: StrandIndex, reason: StopReason) {
        if self.cursor(strand).mode != Mode::Idle {
            self.stop_below(strand, NO_OP, reason);
            self.set_cursor(strand, Cursor::default());
        }
    }

    /// Whether something uninterruptible is running in the strand, strictly inside `top`.
    pub(crate) fn is_shielded(&self, strand: StrandIndex, top: OpIndex) -> bool {
        let cursor = self.cursor(strand);
        let op = self.program.op(cursor.op);
        let shield = match (cursor.mode, &op.kind) {
            (Mode::Idle, _) => return false,
            (Mode::Forked, OpKind::Parallel(strands))
                if strands.iter().any(|strand| self.is_shielded(*strand, top)) =>
            {
                return true;
            }
            (Mode::Entering | Mode::Ended, _) => {
                self.program.ops.get(op.parent as usize).map_or(NO_OP, |parent| parent.links.shield)
            }
            _ => op.links.shield,
        };
        shield != NO_OP && shield > top
    }
}
