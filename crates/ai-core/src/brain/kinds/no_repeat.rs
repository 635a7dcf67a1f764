//! `no_repeat`: which children a `random` or a set has started lately.

use super::*;

#[derive(Debug)]
pub(crate) struct NoRepeat {
    pub count: u32,
    children: usize,
    /// For each child: 1 if it was started last, 2 for the one before, and zero past `count`.
    recency: Slot<u32>,
}

impl NoRepeat {
    pub(super) fn compile(count: Option<u32>, compiler: &mut Compiler, node: NodeId) -> Option<Self> {
        let (count, children) = (count?, compiler.child_nodes(node).count());
        let recency =
            compiler.program.slots.array(compiler.child_nodes(node), Purpose::Recency, Store::Count);
        Some(Self { count, children, recency })
    }

    pub(crate) fn leaves_out(&self, thinker: &Thinker, child: usize) -> bool {
        (1..=self.count).contains(&thinker.get(self.recency.at(child)))
    }

    /// The same for a set, whose running option is never left out.
    pub(crate) fn leaves_out_option(&self, thinker: &Thinker, option: u32, running: Option<Choice>) -> bool {
        self.leaves_out(thinker, option as usize) && running.is_none_or(|running| running.option != option)
    }

    pub(super) fn note_start(&self, thinker: &mut Thinker, child: usize) {
        let overtaken =
            1..Some(thinker.get(self.recency.at(child))).filter(|own| *own > 0).unwrap_or(u32::MAX);
        for other in (0..self.children).map(|other| self.recency.at(other)) {
            let recency = thinker.get(other);
            if overtaken.contains(&recency) {
                thinker.set(other, if recency < self.count { recency + 1 } else { 0 });
            }
        }
        thinker.set(self.recency.at(child), 1);
    }
}
