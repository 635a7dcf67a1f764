//! `finish`: ends at once, with the result that it is given.

use super::*;

#[derive(Debug)]
pub(crate) struct FinishOp(pub bool);

impl Kind for FinishOp {
    fn shape(&mut self, _: &mut Shaper) -> Shape {
        Shape { reads: Reads::NOTHING, ready: Ready::Varies, rests: Rests::Never, inside: None }
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        witness.note(thinker, op.index, Reason::Fails);
        Ok(Some(Outlook::of(self.0)))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        Ok(thinker.exit(op, self.0))
    }
}
