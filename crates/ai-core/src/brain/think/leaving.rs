//! How ops end: by a child's result, or by being stopped.

use super::{Flow, Notes, Phase, StopReason, Thinker};
use crate::brain::kinds::{ChildEnd, dispatch};
use crate::brain::program::{Cursor, Guard, Mode, NO_OP, OpIndex, StrandIndex};

impl Thinker<'_> {
    /// Gives the result of the cursor's op to that op's parent.
    pub(crate) fn take_result(&mut self, cursor: Cursor, phase: Phase) -> Flow<Cursor> {
        let (child, success) = (self.program.op(cursor.op), cursor.succeeded());
        let op = self.program.op(child.parent);
        let end = ChildEnd { guard: Guard { op: child.parent, branch: child.ordinal }, success, phase };
        dispatch!(&op.kind, kind => kind.child_ended(self, op, end))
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
        self.exit(self.program.op(index), success)
    }

    pub(super) fn clean_up(&mut self, index: OpIndex, success: bool) {
        dispatch!(&self.program.op(index).kind, kind => kind.clean_up(self, success));
    }

    /// Stops what runs in the strand inside `top`, innermost first. With `NO_OP` that is the whole strand.
    /// The caller moves the cursor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn stop_below(&mut self, strand: StrandIndex, top: OpIndex, reason: StopReason) {
        let cursor = self.cursor(strand);
        if cursor.mode == Mode::Running {
            self.stop_action(cursor, reason);
        } else if cursor.op != top {
            self.stop_other(cursor, reason, top);
        }
        self.trace_stop(cursor, top, reason);
        let mut index = self.program.op(cursor.op).links.unwinds_to;
        while index != NO_OP && (top == NO_OP || index > top) {
            dispatch!(&self.program.op(index).kind, kind => kind.stopped(self, reason, top));
            index = self.program.op(index).links.unwinds_to;
        }
    }

    fn stop_other(&mut self, cursor: Cursor, reason: StopReason, top: OpIndex) {
        match cursor.mode {
            Mode::Reported => self.take_report(cursor),
            Mode::Waiting | Mode::Choosing | Mode::Yielded => {
                dispatch!(&self.program.op(cursor.op).kind, kind => kind.stopped(self, reason, top))
            }
            Mode::Forked => {
                self.program.branches(cursor.op).iter().for_each(|branch| self.stop_strand(*branch, reason))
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
        let in_branch = |branch: &StrandIndex| self.is_shielded(*branch, top);
        let shield = match cursor.mode {
            Mode::Idle => return false,
            Mode::Forked if self.program.branches(cursor.op).iter().any(in_branch) => return true,
            Mode::Entering | Mode::Ended => {
                self.program.ops.get(op.parent as usize).map_or(NO_OP, |parent| parent.links.shield)
            }
            _ => op.links.shield,
        };
        shield != NO_OP && shield > top
    }
}
