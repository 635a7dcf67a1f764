//! Hands out the slots of a brain's block, and records what each one means.
//!
//! Saves, the state hash, timers, overrides and origin shifts walk these lists, so they need no code for any one slot.

use bincode::{Decode, Encode};

use super::{Answer, Layer, Layout, NO_OP, OpIndex, Program, Slot, Stored};
use crate::expr::Expr;
use crate::value::{KeyId, Micros, NodeId, Value};

/// Something that a node remembers. Saves hold these by their numbers, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(crate) enum Purpose {
    /// A condition's last answer is 1 for false and 2 for true.
    IfAnswer,
    WhileAnswer,
    OwnAnswer,
    CooldownEnds,
    TimeoutExpires,
    AbortIsHeld(Layer),
    Passes,
    PassBeganInTick(Layer),
    ServiceDue(u32),
    /// Of a `random`'s child.
    WasTried,
    SetEnteredAt,
    SetDecidedAt,
    SetDecisionDue,
    /// Of a goal.
    IsPursued,
    LastTurn,
    /// Of a GOAP action.
    HasMissed,
    PlannedInTick,
    /// Of the root or a branch. The value is one more than a node.
    LastStarted,
    EnteredSince,
    CountersAtStart,
    /// Of a loop whose count is an expression.
    PassesWanted,
    /// Of a child under `no_repeat`: 1 for the last one started, and so on.
    Recency,
    /// Of a node with `resume`, and of the child that is its place.
    PlaceExpires,
    PlaceCandidates,
    IsPlace,
    /// Of a state.
    IsPresent,
    WasLeftLast,
    WasVisited,
    /// Of a machine.
    MachineStage,
    MachineArrivedAt,
    MachineVisitedInTick,
    FiringsSpent,
    /// Of a machine, by a transition's place in its `from_any`.
    FromAnyIsDueAt(u32),
    FromAnyWasTaken(u32),
    /// Of a state, likewise in its `go`.
    GoIsDueAt(u32),
    GoWasTaken(u32),
    /// Of a set: a digest of where the agent stood.
    SetDecidedAtPosition,
    /// Of the root.
    Leeway,
}

/// A moment in the past, or none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch(
    /// One more than the moment, or zero.
    pub Slot<Micros>,
);

impl Stopwatch {
    pub(crate) fn started_at(self, block: &[u8]) -> Option<Micros> {
        self.0.get(block).checked_sub(1)
    }
}

/// Where a block keeps a mark.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Store {
    Time(Slot<Micros>),
    Number(Slot<u64>),
    Count(Slot<u32>),
    Flag(Slot<bool>),
    /// Whether the slot holds this.
    Equals(Slot<u32>, u32),
    Answer(Answer),
    /// The op of a node's kind.
    Core(Slot<u32>),
    /// A node's outermost op.
    Outer(Slot<u32>),
}

impl Store {
    #[inline(always)]
    pub(crate) fn read(self, program: &Program, block: &[u8]) -> u64 {
        match self {
            Self::Time(slot) | Self::Number(slot) => slot.get(block),
            Self::Count(slot) => slot.get(block).into(),
            Self::Flag(slot) => slot.get(block).into(),
            Self::Equals(slot, wanted) => (slot.get(block) == wanted).into(),
            Self::Answer(answer) => answer.last(block).map_or(0, |holds| 1 + u64::from(holds)),
            Self::Core(slot) | Self::Outer(slot) => match slot.get(block) {
                0 | NO_OP => 0,
                op => u64::from(program.op(op).node.0) + 1,
            },
        }
    }
}

/// A slot with the value that an expression once had, of which a node may have several.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeptValue {
    pub node: NodeId,
    /// The key, if the expression is just that.
    pub key: Option<KeyId>,
    pub slot: Slot<Value>,
}

#[derive(Debug, Default)]
pub(crate) struct Slots {
    /// Of the block, in bytes.
    pub size: u32,
    /// Each number that a node remembers. Once the brain is compiled, they are in order of node and purpose.
    pub marks: Vec<(NodeId, Purpose, Store)>,
    /// In the order of their domains.
    pub values: Vec<KeptValue>,
    /// Those that wake the agent when their time comes, or hold zero. An override puts them off.
    pub deadlines: Vec<Slot<Micros>>,
    /// Those that hold a time in the past. An override moves them up.
    pub moments: Vec<Slot<Micros>>,
    /// An override moves up those that are running.
    pub stopwatches: Vec<Stopwatch>,
    /// Those that an origin shift moves: always, or only while the action of that op runs.
    pub positions: Vec<(Slot<Value>, Option<OpIndex>)>,
    /// Where conditions' last answers go, and the ticks in which loops' passes began. A shortcut writes these alone.
    pub answers: Vec<Slot<u64>>,
    pub pass_ticks: Vec<Slot<u32>>,
}

impl Slots {
    /// The first of some slots that a save holds by other means than a mark: with a cursor, a candidate or a plan.
    pub(crate) fn unmarked<T: Stored>(&mut self, length: usize) -> Slot<T> {
        self.size += (length * T::SIZE) as u32;
        Slot::new(self.size - (length * T::SIZE) as u32)
    }

    /// A slot that is saved as the node's, by way of `store`.
    pub(crate) fn mark<T: Stored>(
        &mut self,
        node: NodeId,
        purpose: Purpose,
        store: fn(Slot<T>) -> Store,
    ) -> Slot<T> {
        let slot = self.unmarked(1);
        self.marks.push((node, purpose, store(slot)));
        slot
    }

    /// The first of an array with a flag for each of the nodes, which follows its node through an edit.
    pub(crate) fn flags(&mut self, nodes: impl Iterator<Item = NodeId>, purpose: Purpose) -> Slot<bool> {
        self.array(nodes, purpose, Store::Flag)
    }

    /// The same, of anything.
    pub(crate) fn array<T: Stored>(
        &mut self,
        nodes: impl Iterator<Item = NodeId>,
        purpose: Purpose,
        store: fn(Slot<T>) -> Store,
    ) -> Slot<T> {
        let first = self.unmarked(0);
        nodes.for_each(|node| _ = self.mark(node, purpose, store));
        first
    }

    /// A slot that holds one more than the place of one of the nodes, or zero. It follows that node through an edit,
    /// and is zero if the node is gone.
    pub(crate) fn one_of(&mut self, nodes: impl Iterator<Item = NodeId>, purpose: Purpose) -> Slot<u32> {
        let slot = self.unmarked(1);
        self.marks.extend(nodes.zip(1..).map(|(node, number)| (node, purpose, Store::Equals(slot, number))));
        slot
    }

    pub(crate) fn deadline(&mut self, node: NodeId, purpose: Purpose) -> Slot<Micros> {
        let slot = self.mark(node, purpose, Store::Time);
        self.deadlines.push(slot);
        slot
    }

    pub(crate) fn moment(&mut self, node: NodeId, purpose: Purpose) -> Slot<Micros> {
        let slot = self.mark(node, purpose, Store::Time);
        self.moments.push(slot);
        slot
    }

    pub(crate) fn stopwatch(&mut self, node: NodeId, purpose: Purpose) -> Stopwatch {
        let stopwatch = self.unmarked_stopwatch();
        self.marks.push((node, purpose, Store::Time(stopwatch.0)));
        stopwatch
    }

    pub(crate) fn unmarked_stopwatch(&mut self) -> Stopwatch {
        let stopwatch = Stopwatch(self.unmarked(1));
        self.stopwatches.push(stopwatch);
        stopwatch
    }

    /// A slot for a value of the expression. It is saved with the agent's plans.
    pub(crate) fn value(&mut self, node: NodeId, expr: &Expr, layout: &Layout) -> Slot<Value> {
        let (slot, key) = (self.unmarked(1), if let Expr::Key(key) = expr { Some(*key) } else { None });
        self.values.push(KeptValue { node, key, slot });
        self.positions.extend(key.filter(|key| !layout.place(*key).is_direction).map(|_| (slot, None)));
        slot
    }

    pub(crate) fn values_of(&self, node: NodeId) -> impl Iterator<Item = &KeptValue> {
        self.values.iter().filter(move |value| value.node == node)
    }

    pub(crate) fn answer_word(&mut self) -> Slot<u64> {
        let word = self.unmarked(1);
        self.answers.push(word);
        word
    }

    pub(crate) fn store(&self, node: NodeId, purpose: Purpose) -> Option<Store> {
        let place = self.marks.binary_search_by_key(&(node, purpose), |(node, purpose, _)| (*node, *purpose));
        Some(self.marks[place.ok()?].2)
    }
}
