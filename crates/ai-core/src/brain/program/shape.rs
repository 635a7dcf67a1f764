//! What each kind says of an op of its own. Linking, waking, saving and `why` read this, and name no kind.
//!
//! Nothing here has a default, so a new kind has to answer every question.

use super::{ConditionIndex, Mask, Slot};
use crate::value::Micros;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub reads: Reads,
    pub ready: Ready,
    pub rests: Rests,
    /// `None` for a leaf.
    pub inside: Option<Inside>,
}

/// The changes that bear on an op. Those that bear on its children are added, as far as its `Visit` looks at them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reads {
    /// What can change what looking ahead sees.
    pub ahead: Mask,
    /// What else can change what entering it does.
    pub entry: Mask,
    /// What it must react to while it is active.
    pub active: Mask,
    /// A bit for each asked key that it reads at a moment when it cannot wait. Entering it waits for those instead.
    pub awaited: u64,
}

impl Reads {
    pub(crate) const NOTHING: Self = Self { ahead: 0, entry: 0, active: 0, awaited: 0 };
}

/// What is known beforehand of looking ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ready {
    /// It sees a start, as long as no action is disabled.
    Always,
    /// The same if this holds, and entering the op does nothing but test it.
    When(ConditionIndex),
    /// Only a look can tell. This is never wrong.
    Varies,
    /// It varies, and can take a search.
    BySearch,
}

impl Ready {
    pub(crate) fn always_if(starts: bool) -> Self {
        if starts { Self::Always } else { Self::Varies }
    }
}

/// How a cursor can stand at the op itself, besides being about to enter it or having left it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rests {
    /// A cursor only passes through.
    Never,
    /// While the host has an action.
    Acting,
    /// Until the time in that slot, if it has one.
    Waiting(Option<Slot<Micros>>),
    /// Between two children.
    Choosing,
    /// The same, with the first child that it may try as the cursor's detail.
    ChoosingFrom,
    /// The same, with one more than the child that it has chosen, if any, as the detail.
    ChoosingOne,
    /// Between two children, where it may yield until a later tick.
    Looping,
    /// While its children run in strands of their own.
    Forked,
}

/// How an op treats its children.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inside {
    pub entry: OnEntry,
    pub picks: Picks,
    /// After a child's failure, and after its success.
    pub results: [After; 2],
    pub aborts: Aborts,
    pub duties: Duties,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnEntry {
    /// It only goes on to its first child, so a step may skip it.
    Passes,
    /// Its kind's `enter` decides where the cursor goes.
    Acts,
    /// It does something that other agents may see, so a trap holds the agent before that.
    Shows,
}

/// How it comes to run one child and not another, which is what `why` says of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picks {
    /// Each has its turn, or there is only one. `why` says nothing of those that wait for theirs.
    InTurn,
    Together,
    /// The first that does not fail, with no looking back.
    InOrder,
    AtRandom,
    /// The best that is ready. One that fails is left out, for longer each time.
    ByRank,
    /// The one that a transition has led to.
    ByTransition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum After {
    /// The op ends with this result, and has nothing to do on the way out.
    Ends(bool),
    /// Its next child is entered. After the last, it ends as that did.
    Next,
    /// It chooses again.
    Chooses,
    /// Its kind's `child_ended` decides.
    Hears,
}

/// When its kind's `abort` is asked whether to stop what runs inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aborts {
    Never,
    /// While a child is active. A change to its `active` reads wakes the agent.
    InsideChild,
    /// The same, and between two children.
    Throughout,
    /// Throughout, but for its first child. A change to what looking at an earlier child reads wakes the agent.
    ForEarlierChild,
    /// While a child is active. What wakes the agent there is in the compiler's `watched_inside`.
    ByChild,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Duties: u8 {
        const NONE = 0;
        /// Its kind's `clean_up` has work to do when it is stopped.
        const CLEANS_UP = 1;
        /// It holds up the aborts from above.
        const SHIELDS = 1 << 1;
        /// It has services to run while it is active.
        const SERVES = 1 << 2;
    }
}

impl Inside {
    pub(crate) fn new(
        entry: OnEntry,
        picks: Picks,
        results: [After; 2],
        aborts: Aborts,
        duties: Duties,
    ) -> Self {
        Self { entry, picks, results, aborts, duties }
    }

    /// The shape of an op that treats its children so.
    pub(crate) fn shape(self, reads: Reads, ready: Ready, rests: Rests) -> Shape {
        Shape { reads, ready, rests, inside: Some(self) }
    }
}

impl Shape {
    pub(crate) fn has(&self, duty: Duties) -> bool {
        self.inside.is_some_and(|inside| inside.duties.contains(duty))
    }

    pub(crate) fn enters(&self, how: OnEntry) -> bool {
        self.inside.is_some_and(|inside| inside.entry == how)
    }

    pub(crate) fn aborts(&self) -> Aborts {
        self.inside.map_or(Aborts::Never, |inside| inside.aborts)
    }

    /// Whether it turns a child's result into the other.
    pub(crate) fn rewrites(&self) -> bool {
        matches!(
            self.inside.map(|inside| inside.results),
            Some([After::Ends(true), _] | [_, After::Ends(false)])
        )
    }
}
