//! `sequence`: its children in order, until one fails.

use super::*;

#[derive(Debug)]
pub(crate) struct SequenceOp;

impl Kind for SequenceOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let inside = Inside::new(Passes, InTurn, [Ends(false), Next], Aborts::Never, Duties::NONE);
        inside.shape(Reads::NOTHING, shaper.as_first_child(), Rests::Never)
    }
}

/// One with `resume`. It is an op of its own, since the other costs nothing.
#[derive(Debug)]
pub(crate) struct ResumingSequenceOp {
    index: OpIndex,
    children: Box<[OpIndex]>,
    resume: Resume,
}

pub(super) fn compile(compiler: &mut Compiler, node: NodeId) -> OpKind {
    let (index, children) = (compiler.core(node).index, compiler.children(node));
    match Resume::compile(compiler, node) {
        Some(resume) => OpKind::ResumingSequence(ResumingSequenceOp { index, children, resume }.into()),
        None => OpKind::Sequence(SequenceOp),
    }
}

impl Kind for ResumingSequenceOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let inside = Inside::new(Acts, InTurn, [Ends(false), Next], Aborts::Never, Duties::CLEANS_UP);
        inside.shape(self.resume.reads(shaper), Ready::Varies, Rests::Never)
    }

    #[inline(never)]
    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        thinker.await_reads_of(op).inspect_err(|_| witness.note(thinker, op.index, Reason::Unanswered))?;
        let first = self.children[self.resume.bookmark.place(thinker).unwrap_or(0) as usize];
        thinker.look_at_children(op, first, Visit::WhilePassing, witness).map(Some)
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.await_reads_of(op)?;
        Ok(Mode::Entering.at(self.children[self.resume.begin(thinker) as usize]))
    }

    #[inline(never)]
    fn stopped(&self, thinker: &mut Thinker, _: StopReason, by: OpIndex) {
        let program = thinker.program;
        let cursor = thinker.cursor(program.op(self.index).strand);
        let has_ended = matches!(cursor.mode, Mode::Reported | Mode::Released);
        let next = if has_ended { program.exit(cursor.op, cursor.succeeded()) } else { cursor };
        if let Some(child) = self.children.iter().position(|child| program.contains(*child, next.op)) {
            self.resume.stopped_at(thinker, child as u32, by);
        }
    }
}
