//! Who wins among a set's options. `utility::Contest` is the same rule for a whole batch, and twin tests hold them equal.

use std::cmp::Ordering;

use super::*;
use crate::value::EntityId;

/// An option, with its candidate if it has a `for_each`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub option: u32,
    pub bound: Option<CandidateRef>,
}

impl Choice {
    pub(crate) fn candidate(self) -> Option<EntityId> {
        self.bound.map(|(entity, _)| entity)
    }

    pub(crate) fn is(self, other: Self) -> bool {
        self.option == other.option && self.candidate() == other.candidate()
    }
}

/// A choice as it competes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contender {
    pub choice: Choice,
    pub tier: i32,
    /// With commitment, if it is running.
    pub score: f32,
    pub is_running: bool,
}

impl Contender {
    /// `score` may be `VETOED`. The contender's is then below zero, unless it is running with `hold`.
    #[inline(always)]
    pub(crate) fn new(set: &UtilityOp, choice: Choice, score: f32, is_running: bool) -> Self {
        let score = if is_running { set.scorer.defence(choice.option as usize, score) } else { score };
        Self { choice, tier: set.options[choice.option as usize].tier, score, is_running }
    }

    /// Whether a running choice stays whatever the other's score: a weighted pick stands until it is vetoed or out-tiered.
    pub(crate) fn stands_against(&self, other: &Self, pick: Pick) -> bool {
        pick != Pick::Best && self.tier == other.tier
    }

    /// The better one is less.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let written =
            |contender: &Self| (contender.choice.option, contender.choice.bound.map(|(_, place)| place));
        (other.tier.cmp(&self.tier))
            .then(other.score.total_cmp(&self.score))
            .then(other.is_running.cmp(&self.is_running))
            .then(written(self).cmp(&written(other)))
    }
}
