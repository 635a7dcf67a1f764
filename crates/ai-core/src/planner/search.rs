//! One search, from its problem to its plan, in stages that can pause anywhere.

use super::backward::{Backward, Guide};
use super::bits::{self, ANY};
use super::fact_costs::FactCosts;
use super::forward::Forward;
use super::frontier::Outcome;
use super::pairs::Pairs;
use super::problem::{Problem, Task};
use super::queue::NONE;
use super::space::SearchSpace;

/// Keeps every node's index within 32 bits.
const GREATEST_LIMIT: u64 = 1 << 31;

const STEPS_TRACED_AT_ONCE: usize = 64;

/// How a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchEnd {
    Found,
    /// It is proved that there is no plan.
    Unreachable,
    /// It gave up.
    Budget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Direction {
    Backward,
    Forward,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    /// The problem has been read, with this much work that is not yet counted.
    Loaded(u64),
    Costing,
    /// Searching with only the cheapest table, until this much has been spent. Most problems end here.
    Probing(u64),
    Pairing,
    Searching(Direction),
    /// Reading the plan off the trail, from this node.
    Tracing(Direction, u32),
    Ended(SearchEnd),
}

impl Default for Stage {
    fn default() -> Self {
        Self::Ended(SearchEnd::Unreachable)
    }
}

/// A search and its memory, which serves one problem after another, of any space.
#[derive(Debug, Default)]
pub(crate) struct Search {
    stage: Stage,
    spent: u64,
    limit: u64,
    task: Task,
    costs: FactCosts,
    pairs: Pairs,
    backward: Backward,
    forward: Forward,
    steps: Vec<u32>,
    cost: f64,
}

impl Search {
    /// Forgets the last search and starts another, which gives up once it has spent `limit`.
    pub fn begin(&mut self, space: &SearchSpace, problem: &Problem, limit: u64) {
        self.spent = 0;
        self.limit = limit.min(GREATEST_LIMIT);
        self.steps.clear();
        self.cost = 0.0;
        self.stage = match space.goals.get(problem.goal) {
            Some(goal) => Stage::Loaded(self.task.load(space, problem, goal)),
            None => Stage::Ended(SearchEnd::Unreachable),
        };
    }

    /// Spends `work`, or one small step more, in the space that it began with. `None` means that there is more to
    /// do. Any `work` above zero makes progress; zero does nothing, so that `advance(spent)` restores any search.
    pub fn advance(&mut self, space: &SearchSpace, work: u64) -> Option<SearchEnd> {
        let until = self.spent.saturating_add(work);
        match space.fact_words {
            1 => self.run::<1>(space, until),
            2 => self.run::<2>(space, until),
            _ => self.run::<ANY>(space, until),
        }
    }

    /// The work done since `begin`.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Once it is found, the plan as indices of actions. It is empty if the goal was already met.
    pub fn steps(&self) -> &[u32] {
        &self.steps
    }

    /// Once it is found, the plan's cost.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    fn run<const WORDS: usize>(&mut self, space: &SearchSpace, until: u64) -> Option<SearchEnd> {
        loop {
            let pause = until.min(self.limit);
            self.stage = match self.stage {
                Stage::Ended(end) => return Some(end),
                Stage::Loaded(work) if self.spent < until => self.start(space, work),
                Stage::Tracing(direction, node) if self.spent < until => self.trace(direction, node),
                Stage::Loaded(_) | Stage::Tracing(..) => return None,
                _ if self.spent >= self.limit => Stage::Ended(SearchEnd::Budget),
                Stage::Probing(end) if self.spent >= end => {
                    self.pairs.begin(space, &self.task);
                    Stage::Pairing
                }
                _ if self.spent >= until => return None,
                Stage::Costing => self.find_costs::<WORDS>(space),
                Stage::Probing(end) => self.search_backward::<WORDS>(space, pause.min(end)),
                Stage::Pairing => self.find_pairs::<WORDS>(space, pause),
                Stage::Searching(Direction::Backward) => self.search_backward::<WORDS>(space, pause),
                Stage::Searching(Direction::Forward) => self.search_forward::<WORDS>(space, pause),
            };
        }
    }

    fn start(&mut self, space: &SearchSpace, work: u64) -> Stage {
        self.spent += work;
        if bits::is_subset(&space.goals[self.task.goal].want, &self.task.origins()[0].facts) {
            return Stage::Ended(SearchEnd::Found);
        }
        self.costs.begin(space, &self.task);
        Stage::Costing
    }

    fn find_costs<const WORDS: usize>(&mut self, space: &SearchSpace) -> Stage {
        if !self.costs.advance::<WORDS>(space, &self.task, &mut self.spent) {
            return Stage::Costing;
        }
        self.spent += 4;
        let goal = &space.goals[self.task.goal];
        if !bits::is_subset(&goal.want, &self.costs.reached) {
            return Stage::Ended(SearchEnd::Unreachable);
        }
        self.task.usable.copy_from_slice(&self.costs.enabled);
        if !goal.counters.is_empty() {
            return Stage::Probing(0);
        }
        self.backward.begin(space);
        Stage::Probing(self.spent * 4)
    }

    fn find_pairs<const WORDS: usize>(&mut self, space: &SearchSpace, pause: u64) -> Stage {
        while !self.pairs.advance::<WORDS>(space, &self.task, &mut self.spent) {
            if self.spent >= pause {
                return Stage::Pairing;
            }
        }
        let goal = &space.goals[self.task.goal];
        if self.pairs.clash(&goal.want).is_some() {
            return Stage::Ended(SearchEnd::Unreachable);
        }
        self.task.usable.copy_from_slice(&self.pairs.enabled);
        if goal.counters.is_empty() {
            self.backward.begin(space);
            Stage::Searching(Direction::Backward)
        } else {
            self.forward.begin(space, &self.task);
            Stage::Searching(Direction::Forward)
        }
    }

    fn search_backward<const WORDS: usize>(&mut self, space: &SearchSpace, pause: u64) -> Stage {
        let breakers =
            if let Stage::Probing(_) = self.stage { &space.breakers } else { &self.pairs.breakers };
        let guide = Guide { costs: &self.costs, breakers };
        while self.spent < pause {
            if let Some(outcome) = self.backward.advance::<WORDS>(space, &self.task, &guide, &mut self.spent)
            {
                if self.backward.starts_under_way {
                    self.add_under_way();
                }
                return conclude(Direction::Backward, outcome);
            }
        }
        self.stage
    }

    fn search_forward<const WORDS: usize>(&mut self, space: &SearchSpace, pause: u64) -> Stage {
        while self.spent < pause {
            if let Some(outcome) = self.forward.advance::<WORDS>(space, &self.task, &mut self.spent) {
                return conclude(Direction::Forward, outcome);
            }
        }
        self.stage
    }

    fn trace(&mut self, direction: Direction, mut node: u32) -> Stage {
        self.spent += 2;
        for _ in 0..STEPS_TRACED_AT_ONCE {
            let frontier = match direction {
                Direction::Backward => &self.backward.frontier,
                Direction::Forward => &self.forward.frontier,
            };
            let (parent, action) = frontier.visited.parent_and_action(node);
            if parent == NONE {
                if direction == Direction::Forward {
                    // A root's action is the index of its origin.
                    if action > 0 {
                        self.add_under_way();
                    }
                    self.steps.reverse();
                }
                return Stage::Ended(SearchEnd::Found);
            }
            self.steps.push(action);
            self.cost += self.task.costs[action as usize].max(0.0);
            node = parent;
        }
        self.spent += STEPS_TRACED_AT_ONCE as u64 / 4;
        Stage::Tracing(direction, node)
    }

    fn add_under_way(&mut self) {
        if let Some((action, cost)) = self.task.under_way {
            self.steps.push(action);
            self.cost += cost.max(0.0);
        }
    }
}

fn conclude(direction: Direction, outcome: Outcome) -> Stage {
    match outcome {
        Outcome::Reached(node) => Stage::Tracing(direction, node),
        Outcome::Exhausted => Stage::Ended(SearchEnd::Unreachable),
    }
}
