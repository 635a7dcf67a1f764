//! `run`: its one child is a copy of the brain, and it ends as that does.

use super::*;

#[derive(Debug)]
pub(crate) struct RunOp;

impl Kind for RunOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let inside = Inside::new(Passes, InTurn, [false, true].map(Ends), Aborts::Never, Duties::NONE);
        inside.shape(Reads::NOTHING, shaper.as_first_child(), Rests::Never)
    }
}
