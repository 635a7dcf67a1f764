//! `until`: succeeds once its condition holds.

use super::*;

#[derive(Debug)]
pub(crate) struct UntilOp(pub ConditionIndex, pub NodeId);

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
        if thinker.act_on(self.0)? {
            return Ok(thinker.exit(op, true));
        }
        thinker.report(Event::Waiting { node: self.1 });
        Ok(Mode::Waiting.at(op.index))
    }

    fn has_finished_waiting(&self, thinker: &mut Thinker) -> bool {
        let is_met = thinker.act_on(self.0).unwrap_or(false);
        if is_met {
            thinker.report(Event::WaitEnded { node: self.1, is_met });
        }
        is_met
    }

    fn stopped(&self, thinker: &mut Thinker, _: StopReason, _: OpIndex) {
        thinker.report(Event::WaitEnded { node: self.1, is_met: false });
    }

    fn is_held_back(&self, thinker: &mut Thinker) -> bool {
        thinker.test(self.0).is_err()
    }
}
