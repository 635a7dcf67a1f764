//! `run`: its one child is a copy of the brain, and it ends as that does.

use super::*;

#[derive(Debug)]
pub(crate) struct RunOp;

pub(super) fn compile(compiler: &mut Compiler<'_>, node: NodeId) -> RunOp {
    compiler.children(node);
    RunOp
}

impl Kind for RunOp {
    fn shape(&mut self, shaper: &mut Shaper<'_, '_>) -> Shape {
        let inside = Inside {
            entry: OnEntry::Passes,
            picks: Picks::InTurn,
            results: [false, true].map(After::Ends),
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
