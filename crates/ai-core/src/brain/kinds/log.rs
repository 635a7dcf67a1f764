//! `log`: leaves a marker in the recording, and succeeds.

use super::*;

#[derive(Debug)]
pub(crate) struct LogOp;

impl Kind for LogOp {
    fn shape(&mut self, _: &mut Shaper) -> Shape {
        Shape { reads: Reads::NOTHING, ready: Ready::Varies, rests: Rests::Never, inside: None }
    }

    fn look(&self, _: &mut Thinker, _: &Op, _: &mut impl Witness) -> Flow<Option<Outlook>> {
        Ok(Some(Outlook::Pass))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.notes |= Notes::MOVED;
        thinker.report(Event::Marker { node: op.node });
        Ok(thinker.exit(op, true))
    }
}
