//! `timeout`: stops and fails its node after a time.

use super::*;

#[derive(Debug)]
pub(crate) struct TimeoutOp {
    seconds: Seconds,
    deadline: Slot<Micros>,
}

pub(super) fn compile(timeout: &Timeout, compiler: &mut Compiler, node: NodeId) -> TimeoutOp {
    let seconds = compiler.seconds(&timeout.0);
    TimeoutOp { seconds, deadline: compiler.program.slots.deadline(node, Purpose::TimeoutExpires) }
}

impl Kind for TimeoutOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let length = self.seconds.formulas();
        let reads =
            Reads { ahead: 0, entry: shaper.values(length), active: 0, awaited: shaper.asked(length) };
        let inside = Inside::new(Acts, InTurn, [Hears; 2], Aborts::InsideChild, Duties::CLEANS_UP);
        inside.shape(reads, shaper.as_first_child(), Rests::Never)
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.await_reads_of(op)?;
        let expires = thinker.now + thinker.duration(&self.seconds);
        thinker.arm(self.deadline, expires);
        Ok(op.inside())
    }

    #[inline(always)]
    fn abort(&self, thinker: &mut Thinker, _: &Op, _: u32, _: bool) -> Flow<Abort> {
        Ok((thinker.now >= thinker.get(self.deadline)).then_some((StopReason::Timeout, Landing::Fail)))
    }

    fn clean_up(&self, thinker: &mut Thinker, _: bool) {
        thinker.set_quietly(self.deadline, 0);
    }

    fn after_edit(&self, thinker: &mut Thinker, op: &Op, active: &[bool]) {
        if !active[op.index as usize] {
            thinker.set_quietly(self.deadline, 0);
        } else if thinker.get(self.deadline) == 0 {
            thinker.set_quietly(self.deadline, thinker.now + micros(thinker.bounds(&self.seconds)[1]));
        }
    }
}
