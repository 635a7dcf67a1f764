//! `parallel`: the parent's cursor waits at the op while each branch runs in a lane of its own.

use super::phases::Phase;
use super::thinker::Notes;
use super::{Flow, StopReason, Thinker};
use crate::library::{Cursor, LaneIndex, Mode, OpIndex, OpKind};

impl Thinker<'_> {
    pub(super) fn fork(&mut self, index: OpIndex, lanes: &[LaneIndex]) -> Cursor {
        for lane in lanes {
            self.set_cursor(*lane, Mode::Entering.at(self.program.lane(*lane).top));
            if self.has_firings() {
                self.pass_firings_down(*lane);
            }
        }
        Mode::Forked.at(index)
    }

    /// Takes the branches through one phase, in the order written.
    pub(super) fn visit_branches(&mut self, mut cursor: Cursor, phase: Phase) -> Flow<Cursor> {
        let op = self.program.op(cursor.op);
        let OpKind::Parallel(lanes) = &op.kind else { return Ok(cursor) };
        self.set_cursor(op.lane, cursor);
        for lane in lanes {
            if phase == Phase::Advance && self.notes.contains(Notes::RELEASED) {
                break;
            }
            if self.cursor(*lane).mode == Mode::Idle {
                continue;
            }
            if let Some(success) = self.run_phase(*lane, phase)?
                && *lane == lanes[0]
            {
                cursor.detail = 1 + u32::from(success);
                self.set_cursor(op.lane, cursor);
            }
            // In phase 1, every branch takes its result before any is stopped.
            if phase != Phase::Results {
                self.stop_sides(cursor, lanes);
            }
        }
        self.stop_sides(cursor, lanes);
        let is_over = lanes.iter().all(|lane| self.cursor(*lane).mode == Mode::Idle);
        Ok(if is_over { self.program.exit(cursor.op, cursor.detail == 2) } else { cursor })
    }

    /// Once MAIN has ended, stops each side that allows it.
    fn stop_sides(&mut self, parallel: Cursor, lanes: &[LaneIndex]) {
        for lane in lanes.iter().take_while(|_| parallel.detail != 0) {
            if !self.is_shielded(*lane, parallel.op) {
                self.stop_lane(*lane, StopReason::MainEnded);
            }
        }
    }
}
