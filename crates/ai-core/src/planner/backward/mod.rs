//! The search from the goal towards the present.
//!
//! Estimates come from tables that are made once for each problem. Most problems are easy, so it starts with
//! the cheapest table, and starts again with a better one when it has spent about what that would cost.

mod intervals;
mod landmarks;
mod pairs;
mod subgoals;

use landmarks::Landmarks;
pub(super) use pairs::Pairs;
use subgoals::{Guide, Subgoals};

use super::bits::{self, BitTable};
use super::frontier::{DirectionEnd, Frontier};
use super::problem::Task;
use super::relaxation::Relaxation;
use super::space::SearchSpace;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    SearchingByFacts,
    Pairing,
    SearchingByPairs,
    FindingLandmarks,
    /// With the costs that the landmarks have left.
    PairingAgain,
    SearchingByLandmarks,
}

#[derive(Debug, Default)]
pub(super) struct Backward {
    subgoals: Subgoals,
    pairs: Pairs,
    landmarks: Landmarks,
    /// A subgoal's facts, as a list.
    listed: Vec<u32>,
    stage: Stage,
    /// The work done in this direction.
    pub spent: u64,
    /// When this stage's search gives way to the next.
    patience: u64,
    /// What the earlier stages proved.
    earlier_bound: f64,
}

impl Backward {
    pub fn begin(&mut self, space: &SearchSpace, task: &Task) {
        self.subgoals.begin(space, task);
        self.stage = Stage::SearchingByFacts;
        (self.spent, self.earlier_bound) = (0, 0.0);
        self.patience = Pairs::expected_work(space, task);
    }

    pub fn frontier(&self) -> &Frontier {
        &self.subgoals.frontier
    }

    /// No plan costs less than this.
    pub fn proved_bound(&self) -> f64 {
        self.earlier_bound.max(self.frontier().queue.highest_taken())
    }

    /// Goes on until it has spent `pause` in all.
    pub fn advance<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        task: &Task,
        fact_costs: &Relaxation<f64>,
        pause: u64,
    ) -> Option<DirectionEnd> {
        while self.spent < pause {
            let until = pause.min(self.patience);
            let outcome = match self.stage {
                Stage::SearchingByFacts | Stage::SearchingByPairs if self.spent >= self.patience => {
                    self.begin_tables(space, task);
                    None
                }
                Stage::SearchingByFacts => {
                    let guide = &mut ByFacts { space, task, fact_costs };
                    self.subgoals.advance::<WORDS>(space, task, guide, &mut self.spent, until)
                }
                Stage::SearchingByPairs | Stage::SearchingByLandmarks => {
                    let landmarks = (self.stage == Stage::SearchingByLandmarks).then_some(&self.landmarks);
                    let guide =
                        &mut ByPairs { space, task, pairs: &self.pairs, landmarks, listed: &mut self.listed };
                    self.subgoals.advance::<WORDS>(space, task, guide, &mut self.spent, until)
                }
                Stage::Pairing | Stage::PairingAgain => self.find_pairs::<WORDS>(space, task),
                Stage::FindingLandmarks => {
                    if self.landmarks.advance(space, task, &mut self.spent) {
                        self.pairs.begin(space, task);
                        self.stage = Stage::PairingAgain;
                    }
                    None
                }
            };
            if outcome.is_some() {
                return outcome;
            }
        }
        None
    }

    fn begin_tables(&mut self, space: &SearchSpace, task: &Task) {
        self.spent += 4 + space.action_count as u64 / 32;
        if self.stage == Stage::SearchingByFacts {
            self.pairs.begin(space, task);
            self.stage = Stage::Pairing;
        } else {
            self.landmarks.begin(space, task);
            self.stage = Stage::FindingLandmarks;
        }
    }

    fn find_pairs<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task) -> Option<DirectionEnd> {
        let is_first = self.stage == Stage::Pairing;
        let costs = if is_first { &task.costs } else { &self.landmarks.costs_left };
        if !self.pairs.advance::<WORDS>(space, task, costs, &mut self.spent) {
            return None;
        }
        if self.pairs.clash(task, &space.goals[task.goal].want).is_some() {
            return Some(DirectionEnd::Exhausted);
        }
        self.earlier_bound = self.proved_bound();
        self.subgoals.begin(space, task);
        (self.stage, self.patience) = if is_first {
            (Stage::SearchingByPairs, self.spent * 3)
        } else {
            (Stage::SearchingByLandmarks, u64::MAX)
        };
        None
    }
}

#[cfg(test)]
impl Backward {
    /// Moves on to the search with the next tables, unless they prove that there is no plan.
    pub fn lose_patience(&mut self, space: &SearchSpace, task: &Task, fact_costs: &Relaxation<f64>) {
        self.patience = 0;
        while self.patience == 0
            && self.advance::<{ bits::ANY }>(space, task, fact_costs, self.spent + 1).is_none()
        {}
    }
}

struct ByFacts<'a> {
    space: &'a SearchSpace,
    task: &'a Task,
    fact_costs: &'a Relaxation<f64>,
}

impl Guide for ByFacts<'_> {
    #[inline(always)]
    fn usable(&self) -> &[u64] {
        &self.task.usable
    }

    #[inline(always)]
    fn breakers(&self) -> &BitTable {
        &self.space.breakers
    }

    #[inline(always)]
    fn estimate(&mut self, facts: &[u64], _spent: &mut u64) -> f64 {
        self.fact_costs.of(facts, &self.task.given)
    }
}

struct ByPairs<'a> {
    space: &'a SearchSpace,
    task: &'a Task,
    pairs: &'a Pairs,
    landmarks: Option<&'a Landmarks>,
    listed: &'a mut Vec<u32>,
}

impl Guide for ByPairs<'_> {
    #[inline(always)]
    fn usable(&self) -> &[u64] {
        &self.pairs.enabled
    }

    #[inline(always)]
    fn breakers(&self) -> &BitTable {
        &self.pairs.breakers
    }

    #[inline(always)]
    fn estimate(&mut self, facts: &[u64], spent: &mut u64) -> f64 {
        self.listed.clear();
        for (index, &word) in facts.iter().enumerate() {
            bits::ones(index, word).for_each(|fact| self.listed.push(fact as u32));
        }
        let size = self.listed.len() as u64;
        *spent += 1 + size * size / 32 + u64::from(self.landmarks.is_some());
        let shares = self.landmarks.map_or(0.0, |landmarks| landmarks.cost_of(facts, &self.task.given));
        shares + self.pairs.cost_of(self.space, self.listed)
    }
}
