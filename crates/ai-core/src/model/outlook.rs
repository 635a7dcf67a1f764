//! The rules of looking ahead: which children are looked at, and what follows from what they would do.
//!
//! The executor applies these to one agent, the checker to all that might happen, and the compiler to find what a
//! look can read.

use super::{Looping, Rewrite};

/// What entering a node now would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outlook {
    /// Something would start.
    Start,
    /// It would succeed at once.
    Pass,
    /// It would succeed only by finding a domain's goals all met.
    Met,
    Fail,
}

impl Outlook {
    pub(crate) fn of(success: bool) -> Self {
        if success { Self::Pass } else { Self::Fail }
    }

    pub(crate) fn is_ready(self) -> bool {
        self <= Self::Pass
    }

    pub(crate) fn rewritten(self, rewrite: Rewrite) -> Self {
        match (self, rewrite) {
            (Self::Start, _) | (Self::Met, Rewrite::Success) => self,
            _ => Self::of(rewrite.result(self != Self::Fail)),
        }
    }

    pub(crate) fn looped(self, looping: Looping) -> Self {
        let goes_round =
            self != Self::Met && looping.again[usize::from(self != Self::Fail)] && looping.limit != Some(1);
        if goes_round { Self::Start } else { self }
    }
}

/// Which of a node's children are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visit {
    /// Its kind has a `look` of its own, as it must if its state decides which child runs.
    Own,
    First,
    /// In order, until one would start or fail.
    WhilePassing,
    /// In order, until one would not fail.
    WhileFailing,
    /// In order, until one is ready and is not left out.
    FirstReady,
    /// All, for the best that any would do.
    Best,
}

impl Visit {
    /// The outlook before any child has been looked at.
    #[inline(always)]
    pub(crate) fn begin(self) -> Outlook {
        Outlook::of(self == Self::WhilePassing)
    }

    /// The outlook once the `next` child has been looked at too.
    #[inline(always)]
    pub(crate) fn join(self, so_far: Outlook, next: Outlook) -> Outlook {
        match self {
            Self::WhilePassing if next == Outlook::Pass => so_far,
            Self::FirstReady if !next.is_ready() => Outlook::Fail,
            Self::Best | Self::Own => so_far.min(next),
            Self::First | Self::WhilePassing | Self::WhileFailing | Self::FirstReady => next,
        }
    }

    /// Whether another child is looked at.
    #[inline(always)]
    pub(crate) fn goes_on(self, so_far: Outlook) -> bool {
        match self {
            Self::First => false,
            Self::WhilePassing => matches!(so_far, Outlook::Pass | Outlook::Met),
            Self::WhileFailing | Self::FirstReady => so_far == Outlook::Fail,
            Self::Best | Self::Own => so_far != Outlook::Start,
        }
    }
}
