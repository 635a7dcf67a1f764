//! Sets of actions of which every plan uses one (found by LM-cut), and which facts depend on each.
//!
//! Each landmark takes a share of its actions' costs, so their costs add up, and add to any other estimate that
//! uses only what is left. Found once for the goal, they serve every subgoal.

use crate::planner::bits::{self, ANY};
use crate::planner::problem::Task;
use crate::planner::relaxation::{Label, Relaxation};
use crate::planner::space::SearchSpace;

/// One bit of a label is never a landmark, so that every label differs from `UNREACHED`.
const MOST_LANDMARKS: usize = 63;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Costing,
    /// Growing the zone from which the goal's dearest fact comes free.
    Zoning,
    /// Keeping, of the actions that give part of the zone, those that lead into it; from this one on.
    Cutting(usize),
    Labelling,
}

#[derive(Debug, Default)]
pub(super) struct Landmarks {
    /// By action, the cost that no landmark has taken.
    pub costs_left: Vec<f64>,
    /// By landmark.
    shares: Vec<f64>,
    /// By action, the landmarks that it is in.
    memberships: Vec<u64>,
    fact_costs: Relaxation<f64>,
    unavoidable: Relaxation<u64>,
    zone: Vec<u64>,
    /// The facts of the zone whose givers are not yet in `cut`.
    pending: Vec<u64>,
    /// The actions of `cut` that have not been looked at.
    fresh: Vec<u64>,
    cut: Vec<u64>,
    stage: Stage,
}

impl Landmarks {
    pub fn begin(&mut self, space: &SearchSpace, task: &Task) {
        bits::assign(&mut self.costs_left, &task.costs);
        bits::reset(&mut self.memberships, space.action_count, 0);
        bits::reset(&mut self.fresh, space.action_words, 0);
        self.shares.clear();
        self.fact_costs.begin(space, task);
        self.stage = Stage::Costing;
    }

    /// Returns whether the tables are complete.
    pub fn advance(&mut self, space: &SearchSpace, task: &Task, spent: &mut u64) -> bool {
        *spent += 1 + (space.fact_words + space.action_words) as u64 / 4;
        match self.stage {
            Stage::Costing => {
                if self.fact_costs.advance::<ANY>(space, task, &self.costs_left, spent) {
                    self.open_zone(space, task);
                }
            }
            Stage::Zoning => self.grow_zone(space, task),
            Stage::Cutting(next) => match bits::first_from(&self.cut, next) {
                Some(action) => {
                    if bits::overlap(space.needs.row(action), &self.zone) {
                        bits::remove(&mut self.cut, action);
                    }
                    self.stage = Stage::Cutting(action + 1);
                }
                None => *spent += self.take_share(),
            },
            Stage::Labelling => {
                return self.unavoidable.advance::<ANY>(space, task, &self.memberships, spent);
            }
        }
        false
    }

    /// The cost of the landmarks that `facts` depend on.
    #[inline(always)]
    pub fn cost_of(&self, facts: &[u64], given: &[u64]) -> f64 {
        let landmarks = self.unavoidable.of(facts, given) & !(u64::MAX << self.shares.len());
        bits::ones(0, landmarks).map(|landmark| self.shares[landmark]).fold(0.0, f64::then)
    }

    fn dearest(&self, facts: &[u64], task: &Task) -> Option<usize> {
        let costs = &self.fact_costs.labels;
        let missing = bits::difference(facts, &task.given).filter(|&fact| costs[fact] > 0.0);
        missing.max_by(|&left, &right| costs[left].total_cmp(&costs[right]))
    }

    fn open_zone(&mut self, space: &SearchSpace, task: &Task) {
        match self.dearest(&space.goals[task.goal].want, task) {
            Some(fact) if self.shares.len() < MOST_LANDMARKS => {
                bits::reset(&mut self.zone, space.fact_words, 0);
                bits::reset(&mut self.cut, space.action_words, 0);
                bits::insert(&mut self.zone, fact);
                bits::assign(&mut self.pending, &self.zone);
                self.stage = Stage::Zoning;
            }
            _ => {
                self.unavoidable.begin(space, task);
                self.stage = Stage::Labelling;
            }
        }
    }

    fn grow_zone(&mut self, space: &SearchSpace, task: &Task) {
        if let Some(action) = bits::take_next(&mut self.fresh, 0) {
            let needs = space.needs.row(action);
            if self.costs_left[action] == 0.0
                && !bits::overlap(needs, &self.zone)
                && let Some(fact) = self.dearest(needs, task)
            {
                bits::insert(&mut self.zone, fact);
                bits::insert(&mut self.pending, fact);
            }
        } else if let Some(fact) = bits::take_next(&mut self.pending, 0) {
            for (index, givers) in space.givers.row(fact).iter().enumerate() {
                self.fresh[index] = givers & task.usable[index] & !self.cut[index];
                self.cut[index] |= self.fresh[index];
            }
        } else {
            self.stage = Stage::Cutting(0);
        }
    }

    /// Returns the work done.
    fn take_share(&mut self) -> u64 {
        let share =
            bits::members(&self.cut).map(|action| self.costs_left[action]).fold(f64::MAX, f64::either);
        for action in bits::members(&self.cut) {
            self.costs_left[action] -= share;
            self.memberships[action] |= 1 << self.shares.len();
        }
        self.shares.push(share);
        bits::insert_all(&mut self.fact_costs.stale, &self.cut);
        self.stage = Stage::Costing;
        bits::count(&self.cut) / 4
    }
}
