//! `parallel`: the parent's cursor waits at the op while each branch runs in a strand of its own.

use super::*;

/// The strand of each branch.
#[derive(Debug)]
pub(crate) struct ParallelOp(Box<[StrandIndex]>);

pub(super) fn compile(parallel: &Parallel, compiler: &mut Compiler, node: NodeId) -> ParallelOp {
    let mut strands = Vec::new();
    for (child, loops) in compiler.child_nodes(node).zip(&parallel.loops) {
        let part = match parallel.ends {
            ParallelEnd::Main if strands.is_empty() => StrandPart::Main,
            ParallelEnd::All if !loops => StrandPart::OneOfAll,
            ParallelEnd::Any if !loops => StrandPart::OneOfAny,
            ParallelEnd::Main | ParallelEnd::All | ParallelEnd::Any => StrandPart::Side,
        };
        strands.push(compiler.branch(node, child, *loops, part));
    }
    ParallelOp(strands.into())
}

impl Kind for ParallelOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let inside = Inside::new(Acts, Together, [Hears; 2], Aborts::Never, Duties::NONE);
        let has_main = shaper.compiler.program.has_main(&self.0);
        inside.shape(
            Reads::NOTHING,
            if has_main { shaper.as_first_child() } else { Ready::Varies },
            Rests::Forked,
        )
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        if op.visit == Visit::Own { self.look_at_branches(thinker, witness).map(Some) } else { Ok(None) }
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        if op.visit == Visit::Own && thinker.program.has_claims_inside(op.index) {
            thinker.claim_together(op.index)?;
        }
        for strand in &self.0 {
            thinker.set_cursor(*strand, Mode::Entering.at(thinker.program.strand(*strand).top));
            if thinker.has_firings() {
                thinker.pass_firings_down(*strand);
            }
        }
        Ok(Mode::Forked.at(op.index))
    }

    /// An edit may have taken away the last branch that it was waiting for.
    fn after_edit(&self, thinker: &mut Thinker, op: &Op, _: &[bool]) {
        if thinker.cursor(op.strand) == Mode::Forked.at(op.index) && thinker.are_only_sides_left(&self.0) {
            thinker.set_cursor(op.strand, Mode::Forked.with(op.index, 2u32));
        }
    }
}

impl ParallelOp {
    /// For `ends: all` and `ends: any`.
    #[inline(never)]
    fn look_at_branches(&self, thinker: &mut Thinker, witness: &mut impl Witness) -> Flow<Outlook> {
        let (mut has_started, mut instant) = (false, Outlook::Pass);
        for strand in self.0.iter().map(|strand| thinker.program.strand(*strand)) {
            if strand.part == StrandPart::Side {
                continue;
            }
            let heard = witness.clone();
            match thinker.outlook(strand.top, witness)? {
                Outlook::Start => has_started = true,
                ended if strand.part == StrandPart::OneOfAny => return Ok(ended),
                Outlook::Fail => return Ok(Outlook::Fail),
                // An earlier branch's reason stands.
                Outlook::Pass => *witness = heard,
                Outlook::Met => instant = Outlook::Met,
            }
        }
        Ok(if has_started { Outlook::Start } else { instant })
    }
}

impl Program {
    #[inline(always)]
    fn has_main(&self, branches: &[StrandIndex]) -> bool {
        self.strand(branches[0]).part == StrandPart::Main
    }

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
                && cursor.detail == 0
                && self.is_ended_by(*strand, success, strands)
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
        Ok(if is_over { self.exit(op, cursor.detail == 2) } else { cursor })
    }

    /// Whether that end of a branch is its parallel's.
    fn is_ended_by(&self, branch: StrandIndex, success: bool, branches: &[StrandIndex]) -> bool {
        match self.program.strand(branch).part {
            StrandPart::Main | StrandPart::OneOfAny => true,
            StrandPart::OneOfAll => !success || self.are_only_sides_left(branches),
            StrandPart::Side => false,
        }
    }

    fn are_only_sides_left(&self, branches: &[StrandIndex]) -> bool {
        branches.iter().all(|it| {
            self.program.strand(*it).part == StrandPart::Side || self.cursor(*it).mode == Mode::Idle
        })
    }

    /// Once its result is settled, stops each branch that allows it.
    fn stop_sides(&mut self, parallel: Cursor, strands: &[StrandIndex]) {
        for strand in strands.iter().take_while(|_| parallel.detail != 0) {
            if !self.is_shielded(*strand, parallel.op) {
                let has_main = self.program.has_main(strands);
                self.stop_strand(
                    *strand,
                    if has_main { StopReason::MainEnded } else { StopReason::ParallelEnded },
                );
            }
        }
    }
}
