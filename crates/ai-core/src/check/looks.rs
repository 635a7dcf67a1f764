//! What looking ahead into a node may conclude, found from its text alone. It follows `executor/outlook.rs`.

use crate::model::{Decorators, Looping, NodeKind, Rewrite};

bitflags::bitflags! {
    /// Every conclusion that is possible, and perhaps more.
    #[derive(Clone, Copy)]
    pub(super) struct Looks: u8 {
        const START = 1;
        const PASS = 2;
        /// It would succeed only by finding a domain's goals all met.
        const MET = 4;
        const FAIL = 8;
    }
}

impl Looks {
    const UNREADY: Self = Self::MET.union(Self::FAIL);

    pub(super) fn may_be_unready(self) -> bool {
        self.intersects(Self::UNREADY)
    }

    fn replace(self, these: Self, with: Self) -> Self {
        if self.intersects(these) { self.difference(these) | with } else { self }
    }

    /// Of a composite's children so far, and then its `next`.
    pub(super) fn followed_by(self, next: Self, composite: &NodeKind) -> Self {
        match composite {
            NodeKind::Sequence(_) => {
                let after_met = if self.contains(Self::MET) {
                    next.replace(Self::PASS, Self::MET)
                } else {
                    Self::empty()
                };
                self.difference(Self::MET).replace(Self::PASS, next) | after_met
            }
            NodeKind::Selector(_) | NodeKind::Priority { .. } => self.replace(Self::FAIL, next),
            _ => self | next,
        }
    }

    /// As a `priority` sees it, which passes over a child that is not ready or has failed.
    pub(super) fn in_priority(self, may_fail: bool) -> Self {
        self.replace(Self::UNREADY, Self::FAIL) | if may_fail { Self::FAIL } else { Self::empty() }
    }

    /// The same node seen from outside its decorators, save for its gate.
    pub(super) fn within(self, decorators: &Decorators) -> Self {
        let inside = if decorators.services.is_empty() { self } else { Self::START };
        let looped = match decorators.looping {
            Some(Looping::Repeat(None | Some(2..))) => inside.replace(Self::PASS, Self::START),
            Some(Looping::Retry(None | Some(2..))) => inside.replace(Self::FAIL, Self::START),
            _ => inside,
        };
        let success = Self::PASS | Self::MET;
        match decorators.result {
            Some(Rewrite::Invert) => {
                looped.difference(Self::FAIL).replace(success, Self::FAIL)
                    | (looped & Self::FAIL).replace(Self::FAIL, Self::PASS)
            }
            Some(Rewrite::Success) => looped.replace(Self::FAIL, Self::PASS),
            Some(Rewrite::Failure) => looped.replace(success, Self::FAIL),
            None => looped,
        }
    }
}
