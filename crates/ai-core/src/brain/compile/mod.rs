//! Compiles a brain's node table into a program: ops for its nodes, then each op's shape, then the links between them.

mod links;
mod ops;
mod shapes;
mod watches;

use crate::brain::program::{Layout, Program};
use crate::model::{Model, Node};

pub(crate) use ops::Compiler;
pub(crate) use shapes::Shaper;
use watches::WatchPlan;

impl Program {
    /// Without `fast_paths`, nothing is linked that only saves time.
    pub(crate) fn compile(nodes: &[Node], model: &Model, layout: &Layout, fast_paths: bool) -> Self {
        if nodes.is_empty() {
            return Self::default();
        }
        let mut compiler = Compiler::new(nodes, model, layout, fast_paths);
        compiler.root();
        let reads = compiler.shape_ops();
        compiler.link(&reads)
    }
}
