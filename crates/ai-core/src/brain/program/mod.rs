//! A brain compiled for the executor: flat ops, and the layout of the block that holds their state.

mod arithmetic;
mod changes;
mod columns;
mod condition;
mod cursor;
mod key_table;
mod layout;
mod leeway;
mod op;
mod row;
mod shape;
mod slot;
mod slots;
mod spare;
mod variable;
mod watch;

pub(crate) use arithmetic::*;
pub(crate) use changes::*;
pub(crate) use columns::*;
pub(crate) use condition::*;
pub(crate) use cursor::*;
pub(crate) use key_table::*;
pub(crate) use layout::*;
pub(crate) use leeway::*;
pub(crate) use op::*;
pub(crate) use row::*;
pub(crate) use shape::*;
pub(crate) use slot::*;
pub(crate) use slots::*;
pub(crate) use variable::*;
pub(crate) use watch::*;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::brain::kinds::Bookmark;
use crate::expr::Question;
use crate::value::{KeyId, KeyScope, NodeId, SlotId, Value, VariableId};

/// Stands for them all among a program's `world_keys`.
pub(crate) const SHARED_COOLDOWNS: KeyId = KeyId(u32::MAX);

/// Stands for the slot there.
pub(crate) fn slot_key(slot: SlotId) -> KeyId {
    KeyId(SHARED_COOLDOWNS.0 - 1 - slot.0)
}

/// Stands for the slot among the keys that agents watch, for those who have been refused one of its places.
pub(crate) fn waiting_key(slot: SlotId) -> KeyId {
    KeyId(SHARED_COOLDOWNS.0 / 2 + slot.0)
}

/// Op 0 is the loop that starts the brain again. A brain that cannot be an agent's own has no ops.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub ops: Vec<Op>,
    /// By op.
    pub shapes: Vec<Shape>,
    pub guards: Vec<Guard>,
    pub conditions: Vec<Condition>,
    pub columns: Columns,
    pub readers: KeyWatches,
    pub arithmetic: ArithmeticTests,
    /// Strand 0 is the root's.
    pub strands: Vec<Strand>,
    /// By node: its outermost op and its kind's, with its other decorators between. `None` for a goal.
    pub node_ops: Vec<Option<(OpIndex, OpIndex)>>,
    pub variables: Vec<Variable>,
    /// Whether any of them ranges over generated points.
    pub has_points: bool,
    /// By id, where the value of each name of a `let` is kept.
    pub lets: Vec<Slot<Value>>,
    /// Of each node with `resume`.
    pub bookmarks: BTreeMap<NodeId, Bookmark>,
    /// The gates that have a `claim`, last first.
    pub claims: Vec<OpIndex>,
    /// Each question with each op that reads it, in the order of their sites. A consideration counts as read by its option.
    pub question_reads: Vec<(Arc<Question>, OpIndex)>,
    /// The op of each domain, by site.
    pub domains: Vec<OpIndex>,
    /// About how many units of search it costs to pose a problem. Zero if it has no domain.
    pub posing_work: u64,
    /// The offsets of a few plain keys that its expressions read, which are worth fetching ahead of a think.
    pub likely_read: Vec<u32>,
    pub slots: Slots,
    pub random_stream: Option<Slot<u64>>,
    pub triggers: Vec<KeyId>,
    /// Each trigger with each op that reads it, in order. A consideration counts as read by its option.
    pub trigger_reads: Vec<(KeyId, OpIndex)>,
    /// Each trigger with a word, and the bit there that its next firing clears.
    pub spent_bits: Vec<(KeyId, Slot<u64>, u64)>,
    /// The keys of its `since`s, in order.
    pub followed: Vec<FollowedKey>,
    /// Watched wherever the cursors are.
    pub always_watched: Mask,
    /// What an agent need not watch after a think that did not come to it.
    pub narrowable: Mask,
    /// Only if `self` is among that, and some distance is compared with a limit.
    pub leeway: Option<Leeway>,
    /// The world-scoped keys and triggers that it reads, and the union of their bits.
    pub world_keys: Vec<(KeyId, Mask)>,
    pub world_watch: Mask,
    /// The bit for the start of any cooldown.
    pub cooldown_watch: Mask,
    /// In the order of their slots.
    pub slot_watches: Vec<(SlotId, Mask)>,
    /// The bit for a change in who holds the agent's own entity, in any slot.
    pub own_holder_watch: Mask,
    /// The keys that it can write, with repeats.
    pub written: Vec<KeyId>,
    /// Whether it can write what other agents read, so that its agents must think one after another.
    pub writes_shared: bool,
    /// Whether that can be what agents of other groups read in the same round.
    pub writes_world: bool,
    /// Whether a think has more to do than its three phases: domains, triggers, `since`, asked keys, slow stops, or
    /// candidates that it may have to keep.
    pub needs_upkeep: bool,
    /// Whether its agents need an `ExtendedState`, which is upkeep too.
    pub is_extended: bool,
    /// Whether enough of its thinks may depend on its bits alone to be worth looking up in a table.
    pub takes_shortcuts: bool,
}

/// The part of a brain that one cursor runs: the root, or one branch of a parallel.
#[derive(Debug, Default)]
pub(crate) struct Strand {
    pub top: OpIndex,
    pub part: StrandPart,
    /// Unused for strand 0, whose cursor is kept in the agent itself.
    pub cursor: Slot<Cursor>,
    /// The `do` last started in this strand, or in a branch under it that is no side. Kept only while the agent has setbacks.
    pub last_started: Slot<u32>,
    /// The outermost node around that `do` that has been entered again since.
    pub entered_since: Slot<u32>,
}

/// What a strand's end means to its `parallel`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum StrandPart {
    /// It ends it. The root counts as one too.
    #[default]
    Main,
    /// Its failure ends it, and so does the last success.
    OneOfAll,
    /// It ends it, as some others would.
    OneOfAny,
    Side,
}

impl Program {
    #[inline(always)]
    pub(crate) fn op(&self, index: OpIndex) -> &Op {
        &self.ops[index as usize]
    }

    #[inline(always)]
    pub(crate) fn strand(&self, index: StrandIndex) -> &Strand {
        &self.strands[index as usize]
    }

    pub(crate) fn note_write(&mut self, scope: KeyScope) {
        self.writes_shared |= scope != KeyScope::Agent;
        self.writes_world |= scope == KeyScope::World;
    }

    pub(crate) fn shape(&self, index: OpIndex) -> &Shape {
        &self.shapes[index as usize]
    }

    pub(crate) fn ops_of(&self, node: NodeId) -> Option<(OpIndex, OpIndex)> {
        *self.node_ops.get(node.index())?
    }

    /// The cursors of the strands in use, in pre-order, given an agent's own cursor and its block.
    pub(crate) fn cursors(&self, root: Cursor, block: &[u8]) -> impl Iterator<Item = Cursor> {
        let branches = self.strands[1..].iter().map(|strand| strand.cursor.get(block));
        std::iter::once(root).chain(branches).filter(|cursor| cursor.mode != Mode::Idle)
    }

    /// The changes that wake an agent whose think has ended with its cursors there.
    #[inline]
    pub(crate) fn watch(&self, root: Cursor, block: &[u8]) -> Mask {
        let own = self.op(root.op).links.watch;
        if root.mode != Mode::Forked {
            return own;
        }
        let cursors = self.branches(root.op).iter().map(|branch| self.strand(*branch).cursor.get(block));
        cursors
            .filter(|cursor| cursor.mode != Mode::Idle)
            .fold(own, |watch, cursor| watch | self.watch(cursor, block))
    }

    #[inline(always)]
    pub(crate) fn exit(&self, op: OpIndex, success: bool) -> Cursor {
        self.op(op).exit(success)
    }

    #[inline(always)]
    pub(crate) fn guards_of(&self, op: &Op) -> &[Guard] {
        &self.guards[op.links.guards.start as usize..op.links.guards.end as usize]
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub(crate) fn contains(&self, outer: OpIndex, inner: OpIndex) -> bool {
        outer <= inner && self.ops.get(outer as usize).is_some_and(|op| inner < op.end)
    }

    /// Whether the op has been entered and has not ended, given the cursor of its strand.
    pub(crate) fn is_active(&self, op: OpIndex, cursor: Cursor) -> bool {
        let is_outside = matches!(cursor.mode, Mode::Entering | Mode::Ended | Mode::Released | Mode::Done);
        cursor.mode != Mode::Idle && self.contains(op, cursor.op) && !(is_outside && cursor.op == op)
    }

    /// Whether anything inside the op has a `claim`, not counting its own gate. The ops inside must have their shapes.
    pub(crate) fn has_claims_inside(&self, op: OpIndex) -> bool {
        let later = self.claims.partition_point(|gate| *gate > op);
        self.claims[..later].last().is_some_and(|first| self.contains(op, *first))
    }

    /// Those of the op's node and of all inside it.
    pub(crate) fn bookmarks_in(&self, op: OpIndex) -> impl Iterator<Item = Bookmark> {
        let later = self.bookmarks.range(self.op(op).node..);
        later
            .take_while(move |(node, _)| self.ops_of(**node).is_some_and(|(_, core)| self.contains(op, core)))
            .map(|(_, bookmark)| *bookmark)
    }

    /// The bit for any change among the slot's holders.
    pub(crate) fn slot_watch(&self, slot: SlotId) -> Mask {
        let place = self.slot_watches.binary_search_by_key(&slot, |(slot, _)| *slot);
        place.map_or(0, |place| self.slot_watches[place].1)
    }

    #[inline(always)]
    pub(crate) fn subtree(&self, op: OpIndex) -> Range<OpIndex> {
        op..self.op(op).end
    }

    pub(crate) fn strand_ops(&self, strand: StrandIndex) -> Range<OpIndex> {
        self.subtree(self.strand(strand).top)
    }

    /// The op and all that is around it, innermost first.
    pub(crate) fn outwards(&self, op: OpIndex) -> impl Iterator<Item = &Op> + Clone {
        std::iter::successors(Some(self.op(op)), |op| self.ops.get(op.parent as usize))
    }

    /// Those of the `for_each`es on and around the op, innermost first.
    pub(crate) fn variables_around(&self, op: OpIndex) -> impl Iterator<Item = VariableId> {
        let outer = |id: &VariableId| self.op(self.op(self.variables[id.index()].op).parent).links.variable;
        std::iter::successors(self.op(op).links.variable, outer)
    }

    /// The op's strand, and each that it lies inside.
    pub(crate) fn strands_around(&self, op: OpIndex) -> impl Iterator<Item = StrandIndex> {
        let outer = |strand: &StrandIndex| {
            Some(self.ops.get(self.op(self.strand(*strand).top).parent as usize)?.strand)
        };
        std::iter::successors(Some(self.op(op).strand), outer)
    }

    pub(crate) fn reads_trigger(&self, ops: Range<OpIndex>, trigger: KeyId) -> bool {
        let first = self.trigger_reads.partition_point(|read| *read < (trigger, ops.start));
        self.trigger_reads.get(first).is_some_and(|read| *read < (trigger, ops.end))
    }

    /// Whether all that follows from that end of the op is a loop that enters it again.
    pub(crate) fn comes_straight_back(&self, op: OpIndex, success: bool) -> bool {
        let next = self.exit(op, success);
        let only_passes_on = |between| {
            self.shape(between).enters(OnEntry::Passes) && !self.shape(between).has(Duties::CLEANS_UP)
        };
        next.mode == Mode::Choosing && (next.op + 1..op).all(only_passes_on)
    }

    pub(crate) fn children(&self, parent: OpIndex) -> impl Iterator<Item = OpIndex> {
        let end = self.op(parent).end;
        let within = move |child: OpIndex| (child < end).then_some(child);
        std::iter::successors(within(parent + 1), move |child| within(self.op(*child).end))
    }
}
