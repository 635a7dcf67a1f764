//! `check`: ends at once, as its condition says.

use super::*;

#[derive(Debug)]
pub(crate) struct CheckOp(pub ConditionIndex);

impl Kind for CheckOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let reads = Reads { ahead: shaper.truth(self.0), entry: 0, active: 0, awaited: 0 };
        Shape { reads, ready: Ready::Varies, rests: Rests::Never, inside: None }
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        Ok(Some(Outlook::of(thinker.passes(Some(self.0), op.index, witness)?)))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.act_on(self.0).map(|holds| thinker.exit(op, holds))
    }
}
