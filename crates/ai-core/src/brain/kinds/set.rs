//! `set` and `clear`: write keys, and succeed. A look goes no further, since it cannot tell what follows a write.

use super::*;

#[derive(Debug)]
pub(crate) struct SetOp(pub Box<[Assignment]>);

impl Kind for SetOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let reads = Reads { ahead: 0, entry: shaper.writes(&self.0), active: 0, awaited: 0 };
        Shape { reads, ready: Ready::Always, rests: Rests::Never, inside: None }
    }

    fn look(&self, _: &mut Thinker, _: &Op, _: &mut impl Witness) -> Flow<Option<Outlook>> {
        Ok(Some(Outlook::Start))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        let values = thinker.read(|thinker| thinker.evaluate_assignments(&self.0))?;
        thinker.write_assignments(&self.0, values);
        thinker.doubt_answers(op.index);
        Ok(thinker.exit(op, true))
    }
}
