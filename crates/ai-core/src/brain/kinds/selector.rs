//! `selector`: its children in order, until one succeeds.

use super::*;

#[derive(Debug)]
pub(crate) struct SelectorOp;

pub(super) fn compile(compiler: &mut Compiler<'_>, node: NodeId) -> SelectorOp {
    compiler.children(node);
    SelectorOp
}

impl Kind for SelectorOp {
    fn shape(&mut self, shaper: &mut Shaper<'_, '_>) -> Shape {
        let inside = Inside {
            entry: OnEntry::Passes,
            picks: Picks::InOrder,
            results: [After::Next, After::Ends(true)],
            aborts: Aborts::Never,
            duties: Duties::empty(),
        };
        Shape {
            reads: Reads::NOTHING,
            ready: shaper.as_first_child(),
            rests: Rests::Never,
            inside: Some(inside),
        }
    }
}
