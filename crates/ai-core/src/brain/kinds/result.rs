//! `result`: rewrites its node's result.

use super::*;

#[derive(Debug)]
pub(crate) struct ResultOp(pub Rewrite);

impl Kind for ResultOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let results = [false, true].map(|success| Ends(self.0.result(success)));
        let inside = Inside::new(Passes, InTurn, results, Aborts::Never, Duties::NONE);
        inside.shape(Reads::NOTHING, shaper.as_first_child(), Rests::Never)
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        let inner = thinker.outlook(op.index + 1, witness)?;
        if inner == Outlook::Pass {
            let reason = match (&thinker.program.op(op.index + 1).kind, self.0) {
                (OpKind::Check(check), Rewrite::Invert) => Reason::Inverted(check.0),
                _ => Reason::Fails,
            };
            witness.note(thinker, op.index, reason);
        }
        Ok(Some(inner.rewritten(self.0)))
    }
}
