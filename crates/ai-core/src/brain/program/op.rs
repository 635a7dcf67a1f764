//! The flat form of a brain. Each node is one op for its kind, inside one op for each decorator that it has.

use std::ops::Range;
use std::sync::Arc;

use super::{BitsTest, Cursor, Mask, Slot};
use crate::model::{Assignment, Consideration, Cooldown, Formula, Pick, Rewrite, Seconds, Subject};
use crate::utility::Scorer;
use crate::value::time::Micros;
use crate::value::{ActionId, DomainId, NodeId, Value, VariableId};

pub(crate) type OpIndex = u32;
pub(crate) type StrandIndex = u32;

/// No op. Unlike a real one, it is the ancestor of nothing.
pub(crate) const NO_OP: OpIndex = OpIndex::MAX;

/// Ops are in pre-order, so an op's first child follows it and its subtree is `index..end`.
#[derive(Debug)]
pub(crate) struct Op {
    pub kind: OpKind,
    pub parent: OpIndex,
    pub end: OpIndex,
    /// Its place among its parent's children.
    pub ordinal: u32,
    pub strand: StrandIndex,
    /// The authored node that it is part of.
    pub node: NodeId,
    /// Whether that node counts as entered here, just inside its gate.
    pub opens_node: bool,
    pub links: Links,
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
    /// The asked keys that it reads at a moment when it cannot wait, so that entering it waits for them instead.
    pub awaits: u64,
    /// Whether looking ahead can take a search.
    pub searches: bool,
    /// For an op that aborts something uninterruptible: whether its abort is being held up.
    pub held: Option<Slot<bool>>,
}

#[derive(Debug)]
#[repr(u8)]
pub(crate) enum OpKind {
    Do(Do),
    Wait(Box<Seconds>),
    Until(ConditionIndex),
    Check(ConditionIndex),
    Assign(Box<[Assignment]>),
    #[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "only the debugger reads it"))]
    Log(Arc<str>),
    Finish {
        success: bool,
    },
    Run,
    Sequence,
    Selector,
    Priority(Box<Priority>),
    Random(Box<Random>),
    /// The strands of MAIN and of the sides.
    Parallel(Box<[StrandIndex]>),
    Utility(Box<Set>),
    Goap(Box<Domain>),
    Gate(Box<Gate>),
    Finally(Box<[Assignment]>),
    Timeout {
        seconds: Box<Seconds>,
        deadline: Slot<Micros>,
    },
    Rewrite(Rewrite),
    Loop(Loop),
    Services(Box<[Service]>),
}

#[derive(Debug)]
pub(crate) struct Do {
    pub action: ActionId,
    pub track: bool,
    pub arguments: Box<[Formula]>,
}

pub(crate) type ConditionIndex = u32;

#[derive(Debug)]
pub(crate) struct Condition {
    pub formula: Formula,
    /// The same test on the agent's bits, where it can be put so.
    pub quick: Option<BitsTest>,
    pub reads_trigger: bool,
    pub answer: Answer,
}

/// Where a condition's last answer is kept: one bit of a word's low half for "seen", and of its high half for "true".
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Answer {
    pub word: Slot<u64>,
    pub bit: u32,
}

impl Answer {
    /// Records that the conditions of `seen` were tested, and that those of `true_ones` among them held.
    #[inline(always)]
    pub(crate) fn record(word: Slot<u64>, block: &mut [u8], seen: u32, true_ones: u32) {
        word.set(block, Self::merged(word.get(block), Self::word(seen, true_ones)));
    }

    #[inline(always)]
    pub(crate) fn word(seen: u32, true_ones: u32) -> u64 {
        u64::from(seen) | u64::from(true_ones & seen) << 32
    }

    #[inline(always)]
    pub(crate) fn merged(older: u64, newer: u64) -> u64 {
        older & !(newer << 32) | newer
    }

    pub(crate) fn last(self, block: &[u8]) -> Option<bool> {
        let word = self.word.get(block);
        (word as u32 & self.bit != 0).then_some((word >> 32) as u32 & self.bit != 0)
    }
}

/// `uninterruptible`, `if`, `while`, `cooldown` and `chance`.
#[derive(Debug)]
pub(crate) struct Gate {
    pub uninterruptible: bool,
    pub only_if: Option<ConditionIndex>,
    pub only_while: Option<ConditionIndex>,
    /// The slot is when it ends, unless it is shared.
    pub cooldown: Option<(Cooldown, Slot<Micros>)>,
    pub chance: Option<Formula>,
}

/// `repeat`, `retry`, a looping side branch, or the root.
#[derive(Debug)]
pub(crate) struct Loop {
    /// Whether it goes round after a failure, and after a success.
    pub again: [bool; 2],
    /// The most passes, and the count so far.
    pub limit: Option<(u32, Slot<u32>)>,
    /// The tick in which the pass began.
    pub began: Slot<u32>,
}

#[derive(Debug)]
pub(crate) struct Service {
    pub every: Seconds,
    pub set: Box<[Assignment]>,
    pub due: Slot<Micros>,
}

#[derive(Debug)]
pub(crate) struct Priority {
    pub children: Box<[OpIndex]>,
    pub retry_after: Micros,
    pub quick: Option<QuickChoice>,
}

/// For a priority whose every child is ready exactly when one test of the bits holds.
#[derive(Debug)]
pub(crate) struct QuickChoice {
    /// Each child's test, and where to enter it once that has passed.
    pub children: Box<[(BitsTest, OpIndex)]>,
    /// The children's last answers, each at the bit of its ordinal.
    pub answers: Slot<u64>,
}

impl QuickChoice {
    /// The first ready child among those whose bits are in `among`, found with no branch on any of them;
    /// then the bits of the children looked at on the way, and of those that are ready.
    #[inline(always)]
    pub(crate) fn first_ready(&self, bits: u32, among: u32) -> (Option<u32>, u32, u32) {
        let all =
            self.children.iter().rev().fold(0, |ready, (test, _)| ready << 1 | u32::from(test.holds(bits)));
        let ready = all & among;
        ((ready != 0).then(|| ready.trailing_zeros()), among & (ready ^ ready.wrapping_sub(1)), ready)
    }
}

#[derive(Debug)]
pub(crate) struct Random {
    pub children: Box<[(f32, OpIndex)]>,
    /// One for each child.
    pub tried: Slot<bool>,
}

#[derive(Debug)]
pub(crate) struct Set {
    pub scorer: Scorer,
    pub options: Box<[SetOption]>,
    pub every: Micros,
    pub retry_after: Micros,
    pub pick: Pick,
    /// `pick: best` with no `for_each`, so a batch's leader is the first to consider.
    pub is_simple: bool,
    /// Whether a trigger can bear on a decision, which then cannot wait for its interval.
    pub reads_trigger: bool,
    pub entered: Slot<Micros>,
    pub decided: Slot<Micros>,
    /// The next decision, or zero while nothing has changed since the last.
    pub due: Slot<Micros>,
}

#[derive(Debug)]
pub(crate) struct SetOption {
    pub op: OpIndex,
    pub tier: i32,
    pub hold: bool,
    pub for_each: Option<VariableId>,
    pub considerations: Box<[Consideration]>,
}

#[derive(Debug)]
pub(crate) struct Domain {
    pub rules: DomainId,
    /// Its number among the program's domains.
    pub site: u32,
    pub goals: Box<[Goal]>,
    pub actions: Box<[DomainAction]>,
    /// Each action's cost where that is constant and it has no gate; otherwise NaN.
    pub fixed_costs: Box<[f64]>,
    pub replan_on: Box<[Formula]>,
    pub retry_after: Micros,
    pub margin: f64,
    /// One more than the goal being pursued.
    pub goal: Slot<u32>,
    /// For each action, whether it last succeeded without delivering.
    pub missed: Slot<bool>,
    /// A digest of the running action's `counters`, as they were when it began.
    pub counters_at_start: Slot<u64>,
    /// The tick of the last plan.
    pub planned_in: Slot<u32>,
    /// The values of `replan_on` at that plan.
    pub planned_with: Slot<Value>,
}

#[derive(Debug)]
pub(crate) struct Goal {
    pub node: NodeId,
    pub priority: Formula,
    pub only_if: Option<ConditionIndex>,
    pub only_while: Option<ConditionIndex>,
    /// Higher is more recent.
    pub last_turn: Slot<u64>,
}

#[derive(Debug)]
pub(crate) struct DomainAction {
    pub op: OpIndex,
    pub cost: Formula,
    pub apply: bool,
    pub for_each: Option<VariableId>,
    /// The host actions without which it cannot succeed.
    pub requires: Box<[ActionId]>,
    /// The keys that it adds to, in a direction that some action needs.
    pub counters: Box<[Subject]>,
}

/// An ancestor's reason to abort what runs below it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub op: OpIndex,
    /// The ordinal of that op's child on the way down.
    pub branch: u32,
}
