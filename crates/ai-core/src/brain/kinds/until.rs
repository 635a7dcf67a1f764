//! `until`: succeeds once its condition holds.

use super::*;

#[derive(Debug)]
pub(crate) struct UntilOp(pub ConditionIndex);

impl Kind for UntilOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let ahead = shaper.truth(self.0);
        let reads = Reads { ahead, entry: 0, active: ahead, awaited: 0 };
        Shape { reads, ready: Ready::Varies, rests: Rests::Waiting(None), inside: None }
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        Ok(Some(if thinker.passes(Some(self.0), op.index, witness)? {
            Outlook::Pass
        } else {
            Outlook::Start
        }))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        Ok(if thinker.act_on(self.0)? { op.exit(true) } else { Mode::Waiting.at(op.index) })
    }

    fn has_finished_waiting(&self, thinker: &mut Thinker) -> bool {
        thinker.act_on(self.0).unwrap_or(false)
    }

    fn is_held_back(&self, thinker: &mut Thinker) -> bool {
        thinker.test(self.0).is_err()
    }
}
