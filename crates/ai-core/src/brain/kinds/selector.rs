//! `selector`: its children in order, until one succeeds.

use super::*;

#[derive(Debug)]
pub(crate) struct SelectorOp;

impl Kind for SelectorOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let inside = Inside::new(Passes, InOrder, [Next, Ends(true)], Aborts::Never, Duties::NONE);
        inside.shape(Reads::NOTHING, shaper.as_first_child(), Rests::Never)
    }
}
