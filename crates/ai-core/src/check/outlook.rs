//! What can be told of a node's endings from its text alone, and the warnings that follow from it.

use super::checker::Checker;
use crate::document::Item;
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
}

impl Outlook {
    pub(super) const ACTION: Self = Self::plain(May::Later, May::Later);
    /// A utility set or a GOAP domain.
    pub(super) const PLANNER: Self = Self::plain(May::Later, May::AtOnce);

    const fn plain(succeed: May, fail: May) -> Self {
        Self { succeed, fail, blinds: false, misleads: false }
    }

    pub(super) fn of_leaf(kind: &NodeKind) -> Self {
        let unless =
            |formula: &Formula, truth: bool| if is_always(formula, truth) { May::Never } else { May::AtOnce };
        match kind {
            NodeKind::Wait(Seconds::Exactly(Formula { expr: Expr::Constant(_), .. })) => {
                Self::plain(May::Later, May::Never)
            }
            NodeKind::Until(condition) => Self::plain(unless(condition, false), May::Never),
            NodeKind::Check(condition) => Self::plain(unless(condition, false), unless(condition, true)),
            NodeKind::Set(_) => Self { blinds: true, ..Self::plain(May::AtOnce, May::Never) },
            NodeKind::Log(_) | NodeKind::Finish { success: true } => Self::plain(May::AtOnce, May::Never),
            NodeKind::Finish { success: false } => Self::plain(May::Never, May::AtOnce),
            _ => Self::ACTION,
        }
    }

    pub(super) fn of_composite(kind: &NodeKind, children: &[Self]) -> Self {
        let Some((&first, rest)) = children.split_first() else { return Self::ACTION };
        let rest = rest.iter().copied();
        match kind {
            NodeKind::Sequence(_) => rest.fold(first, Self::then),
            NodeKind::Selector(_) => rest.fold(first, Self::or_else),
            // Its own children have been warned of, and it fails if none of them is ready.
            NodeKind::Priority { .. } => Self { misleads: false, ..rest.fold(first, Self::or_any) },
            NodeKind::Random(_) => rest.fold(first, Self::or_any),
            _ => first,
        }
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
        }
    }

    /// The same node seen from outside its decorators.
    pub(super) fn within(mut self, decorators: &Decorators) -> Self {
        if !decorators.services.is_empty() {
            self.misleads |= self.fail == May::AtOnce;
            self.blinds = self.succeed == May::AtOnce;
        }
        match decorators.looping {
            Some(Looping::Repeat(None)) => (self.succeed, self.blinds) = (May::Never, false),
            Some(Looping::Retry(None)) => (self.fail, self.misleads) = (May::Never, false),
            Some(Looping::Retry(Some(2..))) => {
                (self.fail, self.misleads) = (self.fail.min(May::Later), false)
            }
            _ => {}
        }
        let (either, hides) = (self.succeed.max(self.fail), self.blinds || self.misleads);
        self = match decorators.result {
            Some(Rewrite::Invert) => {
                Self { succeed: self.fail, fail: self.succeed, blinds: self.misleads, misleads: self.blinds }
            }
            Some(Rewrite::Success) => Self { blinds: hides, ..Self::plain(either, May::Never) },
            Some(Rewrite::Failure) => Self { misleads: hides, ..Self::plain(May::Never, either) },
            None => self,
        };
        if decorators.timeout.is_some() {
            self.fail = self.fail.max(May::Later);
        }
        let may_refuse =
            |gate: &Option<Formula>| gate.as_ref().is_some_and(|formula| !is_always(formula, true));
        self.misleads |= may_refuse(&decorators.chance);
        let gates = [&decorators.only_if, &decorators.only_while, &decorators.chance];
        if decorators.cooldown.is_some() || gates.into_iter().any(may_refuse) {
            self.fail = May::AtOnce;
        }
        self
    }
}

fn is_always(formula: &Formula, truth: bool) -> bool {
    formula.expr == Expr::Constant(f64::from(u8::from(truth)))
}

impl Checker {
    pub(super) fn warn_of_children(&mut self, parent: &NodeKind, items: &[Item], outlooks: &[Outlook]) {
        let (last_reached, never) = match parent {
            NodeKind::Sequence(_) => {
                (outlooks.iter().position(|child| child.succeed == May::Never), "succeeds")
            }
            NodeKind::Selector(_) | NodeKind::Priority { .. } => {
                (outlooks.iter().position(|child| child.fail == May::Never), "fails")
            }
            _ => return,
        };
        if let Some(item) = last_reached.and_then(|index| items.get(index + 1)) {
            self.reader
                .warn(item, format!("this child can never be reached: the one before it never {never}"));
        }
        if let NodeKind::Sequence(_) = parent {
            for cooldown in items.iter().skip(1).filter_map(|item| item.entry("cooldown")) {
                let message = "a `cooldown` on a later child fails the whole sequence, after the earlier children \
                               have run; put it on the sequence";
                self.reader.warn(&cooldown.key, message);
            }
        }
        // A priority's last child displaces nothing.
        if let (NodeKind::Priority { .. }, Some((_, earlier))) = (parent, items.split_last()) {
            earlier.iter().zip(outlooks).for_each(|(item, &outlook)| self.warn_if_misleading(item, outlook));
        }
    }

    pub(super) fn warn_if_misleading(&mut self, at: &Item, outlook: Outlook) {
        if outlook.misleads {
            let message = "this can look ready and yet fail at once (a `chance`, or a `set` before a test), and \
                           each retry restarts what it displaced";
            self.reader.warn(at, message);
        }
    }
}
