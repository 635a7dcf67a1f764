//! What a node's decorators are given.

use std::sync::Arc;

use super::{Assignment, ClaimPart, Formula, Seconds};
use crate::expr::LetName;
use crate::value::CooldownId;

/// Outermost first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Decorators {
    pub gate: Option<Gate>,
    pub finally: Option<Finally>,
    pub timeout: Option<Timeout>,
    pub result: Option<Rewrite>,
    pub looping: Option<Loop>,
    pub services: Option<Services>,
}

/// The decorators that decide whether a node is entered, and whether it may be stopped.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Gate {
    /// In the order of their names.
    pub lets: Vec<(Arc<LetName>, Formula)>,
    pub uninterruptible: bool,
    pub only_if: Option<Formula>,
    pub only_while: Option<Formula>,
    pub cooldown: Option<Cooldown>,
    pub claim: Vec<ClaimPart>,
    pub chance: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finally(pub Vec<Assignment>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timeout(pub Seconds);

/// `repeat` or `retry`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Loop {
    pub looping: Looping,
    /// The number of passes, if that is an expression. The limit is then the greatest there is.
    pub count: Option<Formula>,
}

/// `repeat`, `retry`, or the loop that starts a brain or a side branch again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Looping {
    /// Whether it goes round after a failure, and after a success.
    pub again: [bool; 2],
    /// The most passes, which is at least 1.
    pub limit: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Services(pub Vec<Service>);

/// For a shared cooldown, `seconds` and `from` are copied from its declaration.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cooldown {
    pub seconds: Seconds,
    pub from: CooldownStart,
    pub shared: Option<CooldownId>,
    /// Only for a node's own, inside a `for_each`.
    pub per_candidate: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CooldownStart {
    End,
    Start,
    Success,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rewrite {
    Invert,
    Success,
    Failure,
}

impl Rewrite {
    pub(crate) fn result(self, success: bool) -> bool {
        if self == Self::Invert { !success } else { self == Self::Success }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Service {
    pub every: Seconds,
    pub set: Vec<Assignment>,
}
