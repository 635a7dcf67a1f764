//! `sequence`: its children in order, until one fails.

use super::*;

#[derive(Debug)]
pub(crate) struct SequenceOp;

impl Kind for SequenceOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let inside = Inside::new(Passes, InTurn, [Ends(false), Next], Aborts::Never, Duties::NONE);
        inside.shape(Reads::NOTHING, shaper.as_first_child(), Rests::Never)
    }
}
