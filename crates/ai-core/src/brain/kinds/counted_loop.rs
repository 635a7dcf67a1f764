//! `repeat` and `retry` with an expression for the count. It is an op of its own, so that other loops pay nothing for that.

use super::repeat::LoopOp;
use super::*;

#[derive(Debug)]
pub(crate) struct CountedLoopOp {
    inner: LoopOp,
    count: Formula,
    /// What the count came to on entry.
    wanted: Slot<u32>,
    bookmark: Option<Bookmark>,
}

pub(super) fn compile(
    inner: LoopOp,
    count: &Formula,
    compiler: &mut Compiler,
    node: NodeId,
) -> CountedLoopOp {
    let wanted = compiler.program.slots.mark(node, Purpose::PassesWanted, Store::Count);
    CountedLoopOp { inner, count: count.clone(), wanted, bookmark: compiler.bookmark(node) }
}

impl CountedLoopOp {
    /// Unset and negative numbers give zero.
    fn evaluate(&self, thinker: &mut Thinker) -> Flow<u32> {
        Ok(thinker.number(&self.count.expr)? as u32)
    }

    /// With no pass, `repeat` has all that it wants and `retry` has not.
    fn succeeds_with_none(&self) -> bool {
        self.inner.looping.again[1]
    }
}

impl Kind for CountedLoopOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let mut shape = self.inner.shape(shaper);
        shape.reads.ahead |= shaper.values([&self.count]);
        Shape { ready: Ready::Varies, ..shape }
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        let limit =
            self.evaluate(thinker).inspect_err(|_| witness.note(thinker, op.index, Reason::Unanswered))?;
        if limit == 0 {
            let keyword = if self.succeeds_with_none() { "repeat" } else { "retry" };
            witness.note(thinker, op.index, Reason::NoPasses(keyword, &self.count));
            return Ok(Some(Outlook::of(self.succeeds_with_none())));
        }
        let looping = Looping { limit: Some(limit), ..self.inner.looping };
        Ok(Some(thinker.outlook(op.index + 1, witness)?.looped(looping)))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        let wanted = self.evaluate(thinker)?;
        thinker.set_quietly(self.wanted, wanted);
        if wanted > 0 {
            return self.inner.enter(thinker, op);
        }
        // This is its node's end.
        self.bookmark.into_iter().for_each(|bookmark| bookmark.forget(thinker));
        Ok(thinker.exit(op, self.succeeds_with_none()))
    }

    fn choose(&self, thinker: &mut Thinker, op: &Op, detail: u32) -> Flow<Cursor> {
        self.inner.choose(thinker, op, detail)
    }

    fn child_ended(&self, thinker: &mut Thinker, op: &Op, end: ChildEnd) -> Flow<Cursor> {
        Ok(self.inner.after_pass(thinker, op, end.success, Some(thinker.get(self.wanted))))
    }

    fn is_held_back(&self, thinker: &mut Thinker) -> bool {
        self.inner.is_held_back(thinker)
    }

    fn after_edit(&self, thinker: &mut Thinker, op: &Op, active: &[bool]) {
        self.inner.after_edit(thinker, op, active);
        if active[op.index as usize] && thinker.get(self.wanted) == 0 {
            let wanted = self.count.expr.number(&Blackboard { asked: None, ..thinker.blackboard() });
            thinker.set_quietly(self.wanted, wanted as u32);
        }
    }
}
