//! `wait`: succeeds once its time has passed.

use super::*;

#[derive(Debug)]
pub(crate) struct WaitOp {
    seconds: Seconds,
    until: Slot<Micros>,
}

pub(super) fn compile(wait: &Wait, compiler: &mut Compiler, node: NodeId) -> WaitOp {
    WaitOp { seconds: compiler.seconds(&wait.seconds), until: compiler.leaf_deadline(node) }
}

impl Kind for WaitOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let reads = Reads { ahead: shaper.values(self.seconds.formulas()), entry: 0, active: 0, awaited: 0 };
        let ready = Ready::always_if(self.seconds.constant().is_some_and(|seconds| seconds > 0.0));
        Shape { reads, ready, rests: Rests::Waiting(Some(self.until)), inside: None }
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        let [low, high] = thinker.read(|thinker| {
            let (bounds, formulas) = (thinker.bounds(&self.seconds), self.seconds.formulas());
            let unset = if bounds[0].is_nan() { &formulas[0] } else { &formulas[formulas.len() - 1] };
            witness.note(thinker, op.index, Reason::Unset("wait", unset));
            bounds
        })?;
        let is_set = !(low + high).is_nan();
        Ok(Some(if is_set && (low > 0.0 || high > 0.0) { Outlook::Start } else { Outlook::of(is_set) }))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        let bounds = thinker.read(|thinker| thinker.bounds(&self.seconds))?;
        let seconds = thinker.draw_between(bounds);
        if seconds > 0.0 {
            thinker.arm(self.until, thinker.later(micros(seconds)));
            return Ok(Mode::Waiting.at(op.index));
        }
        Ok(thinker.exit(op, !seconds.is_nan()))
    }

    fn has_finished_waiting(&self, thinker: &mut Thinker) -> bool {
        thinker.now >= thinker.get(self.until)
    }

    fn clean_up(&self, thinker: &mut Thinker, _: bool) {
        thinker.set_quietly(self.until, 0);
    }
}
