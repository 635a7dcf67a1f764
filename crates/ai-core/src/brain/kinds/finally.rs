//! `finally`: writes keys as its node ends, however it ends.

use super::*;

#[derive(Debug)]
pub(crate) struct FinallyOp(pub Box<[Assignment]>, pub NodeId);

impl Kind for FinallyOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let awaited = shaper.asked(self.0.iter().map(|each| &each.value));
        let reads = Reads { ahead: 0, entry: shaper.writes(&self.0), active: 0, awaited };
        let inside = Inside::new(Passes, InTurn, [Hears; 2], Aborts::Never, Duties::CLEANS_UP);
        inside.shape(reads, shaper.as_first_child(), Rests::Never)
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.await_reads_of(op).map(|()| op.inside())
    }

    fn clean_up(&self, thinker: &mut Thinker, _: bool) {
        thinker.assign(&self.0);
        thinker.doubt_answers(thinker.program.ops_of(self.1).map_or(0, |(outer, _)| outer));
    }
}

impl Op {
    /// The keys that it writes as it ends.
    pub(crate) fn last_writes(&self) -> &[Assignment] {
        if let OpKind::Finally(FinallyOp(assignments, _)) = &self.kind { assignments } else { &[] }
    }
}
