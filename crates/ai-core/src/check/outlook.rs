//! What can be told of a node's endings from its text alone.

use super::looks::Looks;
use crate::expr::Expr;
use crate::model::{Decorators, Formula, Looping, NodeKind, Rewrite, Seconds};

/// Whether a node may end one way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum May {
    Never,
    Later,
    AtOnce,
}

#[derive(Clone, Copy)]
pub(super) struct Outlook {
    succeed: May,
    fail: May,
    /// It may succeed at once having written a key, past which a look-ahead sees nothing.
    blinds: bool,
    /// It can look ready and yet fail at once.
    misleads: bool,
    looks: Looks,
}

impl Outlook {
    pub(super) const ACTION: Self = Self::plain(May::Later, May::Later, Looks::START.union(Looks::FAIL));
    pub(super) const UTILITY_SET: Self = Self { fail: May::AtOnce, ..Self::ACTION };
    pub(super) const DOMAIN: Self = Self { looks: Looks::PASS.complement(), ..Self::UTILITY_SET };

    const fn plain(succeed: May, fail: May, looks: Looks) -> Self {
        Self { succeed, fail, blinds: false, misleads: false, looks }
    }

    pub(super) fn may_succeed(self) -> bool {
        self.succeed != May::Never
    }

    pub(super) fn may_fail(self) -> bool {
        self.fail != May::Never
    }

    pub(super) fn misleads(self) -> bool {
        self.misleads
    }

    pub(super) fn of_leaf(kind: &NodeKind) -> Self {
        let unless =
            |formula: &Formula, truth: bool| if is_always(formula, truth) { May::Never } else { May::AtOnce };
        match kind {
            NodeKind::Wait(Seconds::Exactly(Formula { expr: Expr::Constant(time), .. }))
                if !time.is_nan() =>
            {
                Self::plain(May::Later, May::Never, if *time > 0.0 { Looks::START } else { Looks::PASS })
            }
            NodeKind::Wait(_) => Self { looks: !Looks::MET, ..Self::ACTION },
            NodeKind::Until(test) => Self::plain(unless(test, false), May::Never, Looks::START | Looks::PASS),
            NodeKind::Check(test) if is_always(test, true) => {
                Self::plain(May::AtOnce, May::Never, Looks::PASS)
            }
            NodeKind::Check(test) => Self::plain(unless(test, false), May::AtOnce, Looks::PASS | Looks::FAIL),
            NodeKind::Set(_) => Self { blinds: true, ..Self::plain(May::AtOnce, May::Never, Looks::START) },
            NodeKind::Log(_) | NodeKind::Finish { success: true } => {
                Self::plain(May::AtOnce, May::Never, Looks::PASS)
            }
            NodeKind::Finish { success: false } => Self::plain(May::Never, May::AtOnce, Looks::FAIL),
            _ => Self::ACTION,
        }
    }

    pub(super) fn of_composite(kind: &NodeKind, children: &[Self]) -> Self {
        let join = match kind {
            NodeKind::Sequence(_) => Self::then,
            NodeKind::Selector(_) => Self::or_else,
            NodeKind::Priority { .. } | NodeKind::Random(_) => Self::or_any,
            _ => return children.first().copied().unwrap_or(Self::ACTION),
        };
        let is_priority = matches!(kind, NodeKind::Priority { .. });
        // A priority's own children have been warned of, and it fails if none of them is ready.
        let child =
            |&child: &Self| if is_priority { Self { misleads: false, ..child.in_priority() } } else { child };
        let join = |before: Self, next: Self| Self {
            looks: before.looks.followed_by(next.looks, kind),
            ..join(before, next)
        };
        children.iter().map(child).reduce(join).unwrap_or(Self::ACTION)
    }

    /// To a `priority`, a child that is not ready is as good as one that fails.
    pub(super) fn in_priority(self) -> Self {
        let fail = if self.looks.may_be_unready() { self.fail.max(May::Later) } else { self.fail };
        Self { fail, looks: self.looks.in_priority(self.may_fail()), ..self }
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

    /// The same node seen from outside its decorators.
    pub(super) fn within(mut self, decorators: &Decorators) -> Self {
        let looks = self.looks.within(decorators);
        if !decorators.services.is_empty() {
            self.misleads |= self.fail == May::AtOnce;
            self.blinds = self.succeed == May::AtOnce;
        }
        match decorators.looping {
            Some(Looping::Repeat(None)) => (self.succeed, self.blinds) = (May::Never, false),
            Some(Looping::Repeat(Some(2..))) => {
                (self.succeed, self.blinds) = (self.succeed.min(May::Later), false)
            }
            Some(Looping::Retry(None)) => (self.fail, self.misleads) = (May::Never, false),
            Some(Looping::Retry(Some(2..))) => {
                (self.fail, self.misleads) = (self.fail.min(May::Later), false)
            }
            _ => {}
        }
        let (either, hides) = (self.succeed.max(self.fail), self.blinds || self.misleads);
        self = match decorators.result {
            Some(Rewrite::Invert) => Self {
                succeed: self.fail,
                fail: self.succeed,
                blinds: self.misleads,
                misleads: self.blinds,
                looks,
            },
            Some(Rewrite::Success) => Self { blinds: hides, ..Self::plain(either, May::Never, looks) },
            Some(Rewrite::Failure) => Self { misleads: hides, ..Self::plain(May::Never, either, looks) },
            None => Self { looks, ..self },
        };
        if decorators.timeout.is_some() {
            self.fail = self.fail.max(May::Later);
        }
        let may_refuse =
            |gate: &Option<Formula>| gate.as_ref().is_some_and(|formula| !is_always(formula, true));
        self.misleads |= decorators.chance.as_ref().is_some_and(is_a_roll);
        let gates = [&decorators.only_if, &decorators.only_while, &decorators.chance];
        if Self::cools(decorators) || gates.into_iter().any(may_refuse) {
            (self.fail, self.looks) = (May::AtOnce, self.looks | Looks::FAIL);
        }
        self
    }

    /// Whether it has a cooldown that can ever be running.
    pub(super) fn cools(decorators: &Decorators) -> bool {
        let is_zero =
            |time: &Seconds| matches!(time, Seconds::Exactly(time) if time.expr == Expr::Constant(0.0));
        decorators.cooldown.as_ref().is_some_and(|cooldown| !is_zero(&cooldown.seconds))
    }
}

/// A `chance` that is unset stands for an argument which only a `run` of the brain will give.
fn is_a_roll(chance: &Formula) -> bool {
    !matches!(chance.expr, Expr::Constant(chance) if chance >= 1.0 || chance.is_nan())
}

fn is_always(formula: &Formula, truth: bool) -> bool {
    formula.expr == Expr::Constant(f64::from(u8::from(truth)))
}
