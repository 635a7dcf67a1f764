//! `result`: rewrites its node's result.

use super::*;

#[derive(Debug)]
pub(crate) struct ResultOp(pub Rewrite);

impl Kind for ResultOp {
    fn shape(&mut self, shaper: &mut Shaper<'_, '_>) -> Shape {
        let inside = Inside {
            entry: OnEntry::Passes,
            picks: Picks::InTurn,
            results: [false, true].map(|success| After::Ends(self.0.result(success))),
            aborts: Aborts::Never,
            duties: Duties::empty(),
        };
        Shape {
            reads: Reads::NOTHING,
            ready: shaper.as_first_child(),
            rests: Rests::Never,
            inside: Some(inside),
        }
    }

    fn look(&self, thinker: &mut Thinker<'_>, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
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
