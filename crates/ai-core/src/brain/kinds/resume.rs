//! `resume`: the place that a `sequence` or a machine keeps when it is stopped from above.

use super::*;
use crate::value::mix;

/// Where a node's place is kept. Its gate and its kind both read it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bookmark {
    node: NodeId,
    /// One more than the child's ordinal, or zero.
    child: Slot<u32>,
    /// The first moment at which it no longer serves.
    pub expires: Slot<Micros>,
    /// A digest of the candidates that it is for.
    candidates: Slot<u64>,
}

impl Bookmark {
    pub(crate) fn new(compiler: &mut Compiler, node: NodeId) -> Self {
        let (children, slots) = (compiler.child_nodes(node), &mut compiler.program.slots);
        Self {
            node,
            child: slots.one_of(children, Purpose::IsPlace),
            expires: slots.deadline(node, Purpose::PlaceExpires),
            candidates: slots.mark(node, Purpose::PlaceCandidates, Store::Number),
        }
    }

    /// The ordinal of the child with which an entry would now begin, if it would resume.
    pub(crate) fn place(self, thinker: &Thinker) -> Option<u32> {
        let child = thinker.get(self.child).checked_sub(1)?;
        (self.is_live(thinker) && thinker.get(self.candidates) == self.present_candidates(thinker))
            .then_some(child)
    }

    /// Whether it holds a place, even one that would not serve now.
    pub(super) fn is_kept(self, thinker: &Thinker) -> bool {
        thinker.get(self.child) != 0
    }

    /// Whether it holds one that has not expired, for whichever candidate.
    pub(crate) fn is_live(self, thinker: &Thinker) -> bool {
        thinker.now < thinker.get(self.expires)
    }

    pub(crate) fn forget(self, thinker: &mut Thinker) {
        // What a look from elsewhere sees of the node may change with this.
        if self.is_kept(thinker) {
            thinker.look_again();
        }
        thinker.set_quietly(self.child, 0);
        thinker.set_quietly(self.expires, 0);
        thinker.set_quietly(self.candidates, 0);
    }

    fn present_candidates(self, thinker: &Thinker) -> u64 {
        let (program, outer) =
            (thinker.program, thinker.program.ops_of(self.node).map_or(0, |(outer, _)| outer));
        let bound = program.variables_around(outer).filter_map(|variable| thinker.bound_to(Some(variable)));
        bound.fold(0, |digest, (candidate, _)| mix(digest, candidate.0))
    }
}

/// A kind's side of `resume`.
#[derive(Debug)]
pub(crate) struct Resume {
    pub bookmark: Bookmark,
    seconds: Seconds,
}

impl Resume {
    pub(super) fn compile(compiler: &mut Compiler, node: NodeId) -> Option<Self> {
        let seconds = compiler.seconds(compiler.nodes[node.index()].data.rules().resume()?);
        Some(Self { bookmark: compiler.bookmark(node)?, seconds })
    }

    pub(super) fn reads(&self, shaper: &mut Shaper) -> Reads {
        let time = self.seconds.formulas();
        Reads { ahead: 0, entry: shaper.values(time), active: 0, awaited: shaper.asked(time) }
    }

    /// The child with which the node begins. That uses up its place.
    pub(super) fn begin(&self, thinker: &mut Thinker) -> u32 {
        let place = self.bookmark.place(thinker);
        self.bookmark.forget(thinker);
        place.unwrap_or(0)
    }

    /// Keeps the place, unless the op that has stopped the node is its own.
    pub(super) fn stopped_at(&self, thinker: &mut Thinker, child: u32, by: OpIndex) {
        let Bookmark { node, child: place, expires, candidates } = self.bookmark;
        if thinker.program.ops.get(by as usize).is_none_or(|op| op.node != node) {
            let last_moment = thinker.now + thinker.duration(&self.seconds);
            thinker.set(place, child + 1);
            thinker.set_quietly(candidates, self.bookmark.present_candidates(thinker));
            thinker.arm(expires, last_moment + 1);
            thinker.look_again();
        }
    }
}
