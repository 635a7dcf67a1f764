//! The flat form of a brain. Each node is one op for its kind, inside one op for each decorator that it has.

use std::ops::Range;

use bincode::{Decode, Encode};

use super::{ConditionIndex, Cursor, Mask, Mode, Slot};
use crate::brain::kinds::OpKind;
use crate::model::Visit;
use crate::value::{NodeId, VariableId};

pub(crate) type OpIndex = u32;
pub(crate) type StrandIndex = u32;

/// No op. Unlike a real one, it is the ancestor of nothing.
pub(crate) const NO_OP: OpIndex = OpIndex::MAX;

/// Ops are in pre-order, so an op's first child follows it and its subtree is `index..end`.
#[derive(Debug)]
pub(crate) struct Op {
    pub kind: OpKind,
    pub index: OpIndex,
    pub parent: OpIndex,
    pub end: OpIndex,
    /// Its place among its parent's children.
    pub ordinal: u32,
    pub strand: StrandIndex,
    /// The authored node that it is part of, and which part.
    pub node: NodeId,
    pub layer: Layer,
    /// Whether that node counts as entered here, just inside its gate.
    pub opens_node: bool,
    pub visit: Visit,
    pub links: Links,
}

impl Op {
    /// Where the cursor goes to enter its first child.
    #[inline(always)]
    pub(crate) fn inside(&self) -> Cursor {
        Mode::Entering.at(self.index + 1)
    }

    /// Where the cursor goes when it ends so, with nothing to clean up.
    #[inline(always)]
    pub(crate) fn exit(&self, success: bool) -> Cursor {
        self.links.exits[usize::from(success)]
    }
}

/// A part of a node, outermost first. Saves hold these by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(crate) enum Layer {
    /// The loop around the root, or around a side branch with `loop`.
    Restart,
    /// Whichever of the rest is outermost.
    Whole,
    Gate,
    Finally,
    Timeout,
    Result,
    Loop,
    Services,
    Kind,
}

/// What is worked out ahead so that a step walks past nothing that has no work to do.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    /// The first op from here down that does something on entry.
    pub lands: OpIndex,
    /// How many nodes are entered on the way there, that op included.
    pub nodes_entered: u32,
    /// Where the cursor goes when this op fails, and when it succeeds.
    pub exits: [Cursor; 2],
    /// The aborts of its ancestors in the strand, outermost first, as a range of the program's guards.
    pub guards: Range<u32>,
    /// The changes that wake an agent whose cursor rests here.
    pub watch: Mask,
    /// The nearest ancestor in the strand that has work to do when it is stopped.
    pub unwinds_to: OpIndex,
    /// The nearest ancestor in the strand that has services.
    pub serviced_by: OpIndex,
    /// The nearest uninterruptible gate, from this op up.
    pub shield: OpIndex,
    /// That of the nearest `for_each`, from this op up.
    pub variable: Option<VariableId>,
    /// The set worth scoring ahead of a think that resumes here.
    pub scored_by: OpIndex,
    /// The option of that set which this op is in.
    pub scored_option: u32,
    /// Whether it is a `do` that, while it runs, has nothing to react to but the decisions of that set.
    pub only_decides: bool,
    /// Whether an ancestor may be left out, so that failures in a row are worth counting.
    pub backs_off: bool,
    /// Whether looking ahead always sees a start, as long as no action is disabled.
    pub starts: bool,
    /// The test of the bits that looking ahead begins with, and fails by if that is false.
    pub first_test: Option<ConditionIndex>,
    /// The asked keys that it reads at a moment when it cannot wait, so that entering it waits for them instead.
    pub awaits: u64,
    /// Whether looking ahead can take a search.
    pub searches: bool,
    /// Whether looking ahead can read a trigger.
    pub looks_at_trigger: bool,
    /// Whether its abort is tested between two of its children too.
    pub aborts_between: bool,
    /// For an op that aborts something uninterruptible: whether its abort is being held up.
    pub held: Option<Slot<bool>>,
}

/// An ancestor's reason to abort what runs below it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub op: OpIndex,
    /// The ordinal of that op's child on the way down.
    pub branch: u32,
}
