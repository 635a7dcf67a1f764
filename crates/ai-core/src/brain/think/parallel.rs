//! `parallel`: the parent's cursor waits at the op while each branch runs in a strand of its own.

use super::{Flow, Notes, Phase, StopReason, Thinker};
use crate::brain::program::{Cursor, Mode, OpIndex, OpKind, StrandIndex};

impl Thinker<'_> {
    pub(crate) fn fork(&mut self, index: OpIndex, strands: &[StrandIndex]) -> Cursor {
        for strand in strands {
            self.set_cursor(*strand, Mode::Entering.at(self.program.strand(*strand).top));
            if self.has_firings() {
                self.pass_firings_down(*strand);
            }
        }
        Mode::Forked.at(index)
    }

    /// Takes the branches through one phase, in the order written.
    pub(crate) fn visit_branches(&mut self, mut cursor: Cursor, phase: Phase) -> Flow<Cursor> {
        let op = self.program.op(cursor.op);
        let OpKind::Parallel(strands) = &op.kind else { return Ok(cursor) };
        self.set_cursor(op.strand, cursor);
        for strand in strands {
            if phase == Phase::Advance && self.notes.contains(Notes::RELEASED) {
                break;
            }
            if self.cursor(*strand).mode == Mode::Idle {
                continue;
            }
            if let Some(success) = self.run_phase(*strand, phase)?
                && *strand == strands[0]
            {
                cursor.detail = 1 + u32::from(success);
                self.set_cursor(op.strand, cursor);
            }
            // In phase 1, every branch takes its result before any is stopped.
            if phase != Phase::Results {
                self.stop_sides(cursor, strands);
            }
        }
        self.stop_sides(cursor, strands);
        let is_over = strands.iter().all(|strand| self.cursor(*strand).mode == Mode::Idle);
        Ok(if is_over { self.program.exit(cursor.op, cursor.detail == 2) } else { cursor })
    }

    /// Once MAIN has ended, stops each side that allows it.
    fn stop_sides(&mut self, parallel: Cursor, strands: &[StrandIndex]) {
        for strand in strands.iter().take_while(|_| parallel.detail != 0) {
            if !self.is_shielded(*strand, parallel.op) {
                self.stop_strand(*strand, StopReason::MainEnded);
            }
        }
    }
}
