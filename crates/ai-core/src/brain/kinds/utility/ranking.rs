//! Who wins among a set's options. `utility::Contest` is the same rule for a whole batch, and twin tests hold them equal.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::*;
use crate::expr::CHUNK;
use crate::utility::VETOED;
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

/// A set's contenders, best first. Those of a long list are put in order only as far as they are looked at.
#[derive(Debug, Default)]
pub(crate) struct Ranking {
    /// In order, once all are in. It has the running choice, and each that [`Self::nth`] has come to.
    pub(super) listed: Vec<Contender>,
    /// The scores of the rest, and `VETOED` for any other.
    pub(super) scores: Vec<[f32; CHUNK]>,
    leaders: BinaryHeap<ChunkLeader>,
}

/// The best that is left of a chunk. The better one is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ChunkLeader {
    tier: i32,
    /// The bits of scores are in the scores' order, and a veto's are negative.
    score: i32,
    option_and_place: Reverse<(u32, u32)>,
    chunk: u32,
}

impl ChunkLeader {
    /// The best of the same chunk, whose scores are now those.
    #[inline(always)]
    fn among(self, scores: &[f32; CHUNK]) -> Option<Self> {
        let bits = scores.map(|score| score.to_bits().cast_signed());
        let (score, Reverse((option, place))) = (bits.into_iter().fold(-1, i32::max), self.option_and_place);
        let lanes = bits.iter().rev().fold(0u32, |lanes, bits| lanes << 1 | u32::from(*bits == score));
        let place = place - place % CHUNK as u32 + lanes.trailing_zeros();
        (score >= 0).then_some(Self { score, option_and_place: Reverse((option, place)), ..self })
    }
}

impl Ranking {
    pub(super) fn clear(&mut self) {
        self.listed.clear();
        self.scores.clear();
        self.leaders.clear();
    }

    #[inline(always)]
    pub(super) fn list(&mut self, set: &UtilityOp, choice: Choice, score: f32, running: Option<Choice>) {
        if score != VETOED {
            self.listed.push(Contender::new(set, choice, score, running.is_some_and(|it| it.is(choice))));
        }
    }

    /// The scores from the chunk `first` on are those of that option's candidates.
    pub(super) fn enter_chunks(&mut self, first: usize, option: u32, tier: i32) {
        let chunks = (first as u32..).zip((0..).step_by(CHUNK)).zip(&self.scores[first..]);
        self.leaders.extend(chunks.filter_map(|((chunk, place), scores)| {
            ChunkLeader { tier, score: 0, option_and_place: Reverse((option, place)), chunk }.among(scores)
        }));
    }

    /// The contender in that place. Each place before it must have been asked for.
    #[inline(always)]
    pub(super) fn nth(&mut self, place: usize, set: &UtilityOp, thinker: &Thinker) -> Option<Contender> {
        if !self.leaders.is_empty() {
            self.list_leader_if_better(place, set, thinker);
        }
        self.listed.get(place).copied()
    }

    #[inline(never)]
    fn list_leader_if_better(&mut self, place: usize, set: &UtilityOp, thinker: &Thinker) {
        while let Some(mut leader) = self.leaders.peek_mut() {
            let ChunkLeader { score, option_and_place: Reverse((option, own_place)), chunk, .. } = *leader;
            let for_each = set.options[option as usize].for_each;
            let choice = Choice { option, bound: thinker.nth_candidate(for_each, own_place).flatten() };
            let contender = Contender::new(set, choice, f32::from_bits(score.cast_unsigned()), false);
            if self.listed.get(place).is_some_and(|listed| listed.order(&contender).is_lt()) {
                return;
            }
            let scores = &mut self.scores[chunk as usize];
            scores[own_place as usize % CHUNK] = VETOED;
            match leader.among(scores) {
                Some(next) => *leader = next,
                None => _ = PeekMut::pop(leader),
            }
            if !thinker.is_newcomer(for_each, choice.candidate()) {
                return self.listed.insert(place, contender);
            }
        }
    }

    /// Drops all from that place on, but the running choice.
    pub(super) fn cut_off(&mut self, place: usize) {
        self.listed.extract_if(place.., |contender| !contender.is_running).for_each(drop);
        self.leaders.clear();
    }
}
