//! `sequence`: its children in order, until one fails.

use super::*;

#[derive(Debug)]
pub(crate) struct SequenceOp;

pub(super) fn compile(compiler: &mut Compiler<'_>, node: NodeId) -> SequenceOp {
    compiler.children(node);
    SequenceOp
}

impl Kind for SequenceOp {
    fn shape(&mut self, shaper: &mut Shaper<'_, '_>) -> Shape {
        let inside = Inside {
            entry: OnEntry::Passes,
            picks: Picks::InTurn,
            results: [After::Ends(false), After::Next],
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
