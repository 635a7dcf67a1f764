//! What can be told of how a node ends from its text alone. Warnings follow from it.

use Outlook::{Fail, Met, Pass, Start};

use crate::expr::Expr;
use crate::model::{Formula, Outlook, Visit};

/// Whether a node may end one way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum May {
    Never,
    Later,
    AtOnce,
}

impl May {
    /// For a test that ends that way at once, unless it always gives `answer`.
    pub(super) fn unless(test: &Formula, answer: bool) -> Self {
        if test.expr == Expr::Constant(f64::from(u8::from(answer))) { Self::Never } else { Self::AtOnce }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Endings {
    pub succeed: May,
    pub fail: May,
    /// It may succeed at once having written a key, past which a look-ahead sees nothing.
    pub blinds: bool,
    /// It can look ready and yet fail at once.
    pub misleads: bool,
    /// The most seconds that it takes to end, if nothing interrupts it.
    pub longest: f64,
    /// By [`Outlook`], whether looking ahead may conclude it.
    outlooks: [bool; 4],
}

impl Endings {
    pub(super) const ACTION: Self = Self {
        succeed: May::Later,
        fail: May::Later,
        blinds: false,
        misleads: false,
        longest: f64::INFINITY,
        outlooks: [true, false, false, true],
    };

    pub(super) fn new(succeed: May, fail: May, outlooks: impl IntoIterator<Item = Outlook>) -> Self {
        Self { succeed, fail, ..Self::ACTION }.seen_as(outlooks)
    }

    pub(super) fn within(self, longest: f64) -> Self {
        Self { longest, ..self }
    }

    pub(super) fn outlooks(self) -> impl Iterator<Item = Outlook> {
        [Start, Pass, Met, Fail].into_iter().filter(move |outlook| self.outlooks[*outlook as usize])
    }

    pub(super) fn seen_as(mut self, outlooks: impl IntoIterator<Item = Outlook>) -> Self {
        self.outlooks = [false; 4];
        outlooks.into_iter().for_each(|outlook| self.outlooks[outlook as usize] = true);
        self
    }

    pub(super) fn may_succeed(self) -> bool {
        self.succeed != May::Never
    }

    pub(super) fn may_fail(self) -> bool {
        self.fail != May::Never
    }

    pub(super) fn of_children(visit: Visit, mut children: impl Iterator<Item = Self>) -> Self {
        let join = match visit {
            Visit::WhilePassing => Self::then,
            Visit::WhileFailing => Self::or_else,
            Visit::FirstReady | Visit::Best | Visit::Own => Self::or_any,
            Visit::First => return children.next().unwrap_or(Self::ACTION),
        };
        let join = |before: Self, next: Self| {
            let after = |so_far, next| if visit.goes_on(so_far) { visit.join(so_far, next) } else { so_far };
            let pairs = before.outlooks().flat_map(|so_far| next.outlooks().map(move |next| (so_far, next)));
            let joined = join(before, next).within(before.longest + next.longest);
            joined.seen_as(pairs.map(|(so_far, next)| after(so_far, next)))
        };
        let seen = |child: Self| if visit == Visit::FirstReady { child.in_priority() } else { child };
        children.map(seen).reduce(join).unwrap_or(Self::ACTION)
    }

    /// To a `priority`, a child that is not ready is as good as one that fails, and one that fails may be left out.
    /// A child that misleads it has been warned of.
    pub(super) fn in_priority(self) -> Self {
        let fail = if self.outlooks().all(Outlook::is_ready) { self.fail } else { self.fail.max(May::Later) };
        let outlooks = self.outlooks().map(|outlook| Visit::FirstReady.join(Fail, outlook));
        Self { fail, misleads: false, ..self }.seen_as(outlooks.chain(self.may_fail().then_some(Fail)))
    }

    fn then(self, next: Self) -> Self {
        let goes_on_at_once = self.succeed == May::AtOnce;
        Self {
            succeed: self.succeed.min(next.succeed),
            fail: self.fail.max(self.succeed.min(next.fail)),
            blinds: goes_on_at_once && next.succeed == May::AtOnce && (self.blinds || next.blinds),
            misleads: self.misleads
                || (goes_on_at_once && next.misleads)
                || (self.blinds && next.fail == May::AtOnce),
            ..self
        }
    }

    fn or_else(self, next: Self) -> Self {
        Self { succeed: self.succeed.max(self.fail.min(next.succeed)), ..self.or_any(next) }
    }

    fn or_any(self, other: Self) -> Self {
        let fail = self.fail.min(other.fail);
        Self {
            succeed: self.succeed.max(other.succeed),
            fail,
            blinds: self.blinds || other.blinds,
            misleads: fail == May::AtOnce && (self.misleads || other.misleads),
            ..self
        }
    }
}
