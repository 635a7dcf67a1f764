//! Turns the reasons that the executor gives into hindrances.

use super::hindrance::{Hindrance, RefusedClaim};
use super::kinds::states::finish;
use super::questions::{Missing, Unserved};
use super::reading::Reading;
use super::stand_in::Unknown;
use super::view::time_left;
use crate::brain::{Claimed, OpIndex, Reason, Thinker, Witness};
use crate::model::ClaimPart;
use crate::value::seconds;
use crate::world::HoldingState;

/// The last reason that a look has given, and the op that gave it.
pub(super) type Heard = Option<(OpIndex, Hindrance)>;

impl Witness for Heard {
    fn note(&mut self, thinker: &Thinker<'_>, op: OpIndex, reason: Reason<'_>) {
        let read = |formula| Reading::of(formula, &thinker.frame.library.model, &thinker.blackboard());
        let condition = |index| &thinker.program.conditions[index as usize];
        let tested = |index| read(&condition(index).formula);
        let hindrance = match reason {
            Reason::Condition { index, is_answered: true } => Hindrance::Condition {
                keyword: condition(index).keyword,
                reading: tested(index),
                holds: false,
            },
            Reason::Condition { index, .. } => Hindrance::Unanswered(Some(tested(index))),
            Reason::Inverted(index) => {
                Hindrance::Condition { keyword: "inverted check", reading: tested(index), holds: true }
            }
            Reason::Cooldown(ends) => Hindrance::Cooldown(time_left(ends, thinker.now)),
            Reason::LeftOut(until) => {
                Hindrance::LeftOut { seconds: seconds(until - thinker.now), undelivered: Vec::new() }
            }
            Reason::Disabled(action) => Hindrance::Disabled(action),
            Reason::Unset(what, formula) => Hindrance::Unset { what, reading: read(formula) },
            Reason::NoCandidates(list) => Hindrance::NoCandidates(list),
            Reason::Claimed(part, claimed) => Hindrance::Claimed(Box::new(refusal(thinker, part, claimed))),
            Reason::NoPasses(keyword, count) => Hindrance::NoPasses { keyword, reading: read(count) },
            Reason::Finishes { transition, state } => match finish(thinker, op, transition, state) {
                Some(hindrance) => hindrance,
                None => return,
            },
            Reason::Unanswered => Hindrance::Unanswered(None),
            Reason::Fails => Hindrance::Fails,
            Reason::Met => Hindrance::Met,
            Reason::NoChoice => Hindrance::NoChoice,
        };
        *self = Some((op, hindrance));
    }
}

fn refusal(thinker: &Thinker<'_>, part: &ClaimPart, claimed: Claimed) -> RefusedClaim {
    let (frame, board) = (thinker.frame, thinker.blackboard());
    let (model, holds) = (&frame.library.model, frame.shared.claims.obstacles(claimed, thinker.entity()));
    let slot = &model.slots[claimed.slot.index()];
    let operands = part.formula().map(|named| Reading::of(named, model, &board).operands);
    RefusedClaim {
        claim: Reading { text: part.text(model).into(), operands: operands.unwrap_or_default() },
        capacity: Reading::of(&slot.capacity, model, &board),
        places: slot.places(&board),
        holders: holds.map(|hold| (hold.holder, hold.is_hosts, HoldingState::of(hold, frame.time))).collect(),
    }
}

/// Why a look came to nothing. One that was cut short may have left no reason, or one that it had yet to test.
pub(super) fn reason(heard: Option<Hindrance>, unknown: Option<Unknown>) -> Option<Hindrance> {
    match (heard, unknown) {
        (heard, None) | (heard @ Some(Hindrance::Unanswered(_)), Some(Unknown::Unanswered)) => heard,
        (_, Some(unknown)) => Some(unknown.into()),
    }
}

impl From<Unserved> for Hindrance {
    fn from(Unserved { missing, calls }: Unserved) -> Self {
        match missing {
            Missing::Awaited => Self::Awaits(calls),
            Missing::NotAsked => Self::NotAsked { questions: calls, at_most: None, rival: None },
        }
    }
}

impl From<Unknown> for Hindrance {
    fn from(unknown: Unknown) -> Self {
        match unknown {
            Unknown::Unanswered => Self::Unanswered(None),
            Unknown::Unserved(unserved) => unserved.into(),
            Unknown::Unsearched => Self::Unsearched,
        }
    }
}
