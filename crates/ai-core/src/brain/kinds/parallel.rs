//! `parallel`: the parent's cursor waits at the op while each branch runs in a strand of its own.

use super::*;

/// The strands of MAIN and of the sides.
#[derive(Debug)]
pub(crate) struct ParallelOp(Box<[StrandIndex]>);

pub(super) fn compile(parallel: &Parallel, compiler: &mut Compiler, node: NodeId) -> ParallelOp {
    let mut strands = Vec::new();
    for (child, loops) in compiler.child_nodes(node).zip(&parallel.loops) {
        strands.push(compiler.branch(node, child, *loops));
    }
    ParallelOp(strands.into())
}

impl Kind for ParallelOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let inside = Inside::new(Acts, Together, [Hears; 2], Aborts::Never, Duties::NONE);
        inside.shape(Reads::NOTHING, shaper.as_first_child(), Rests::Forked)
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        for strand in &self.0 {
            thinker.set_cursor(*strand, Mode::Entering.at(thinker.program.strand(*strand).top));
            if thinker.has_firings() {
                thinker.pass_firings_down(*strand);
            }
        }
        Ok(Mode::Forked.at(op.index))
    }
}

impl Program {
    /// The strands that run while a cursor is forked at the op.
    #[inline(always)]
    pub(crate) fn branches(&self, op: OpIndex) -> &[StrandIndex] {
        if let OpKind::Parallel(ParallelOp(strands)) = &self.op(op).kind { strands } else { &[] }
    }
}

impl Thinker<'_> {
    /// Takes the branches through one phase, in the order written.
    pub(crate) fn visit_branches(&mut self, mut cursor: Cursor, phase: Phase) -> Flow<Cursor> {
        let (op, strands) = (self.program.op(cursor.op), self.program.branches(cursor.op));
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
