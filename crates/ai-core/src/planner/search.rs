//! One search, from its problem to its plan, in stages that can pause anywhere.

use super::amounts::{Dependents, OwnSpaces};
use super::backward::Backward;
use super::bits::{self, ANY};
use super::forward::Forward;
use super::frontier::{DirectionEnd, Frontier};
use super::problem::{Problem, Task};
use super::queue::NONE;
use super::relaxation::Relaxation;
use super::space::SearchSpace;

/// Where both directions search, the work in one turn.
const TURN: u64 = 128;

/// The direction that has proved the higher bound on the cost gets up to this many times the other's work. The
/// bound is only a fair sign of which will end first, so the share is modest.
const LEADERS_SHARE: u64 = 2;

const STEPS_TRACED_AT_ONCE: usize = 64;

/// How a search ends. Saves hold these by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bincode::Encode, bincode::Decode)]
pub(crate) enum SearchEnd {
    Found,
    /// It is proved that there is no plan.
    Unreachable,
    /// The search reached its limit of work.
    Budget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Backward,
    Forward,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    /// Settling the space's dependents, from this part on.
    Settling(usize),
    /// The problem has been read, with this much work that is not yet counted.
    Loaded(u64),
    Costing,
    /// Until this much has been spent in all.
    Searching(Direction, u64),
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
///
/// The search goes backwards from the goal. With counters either direction can be far the quicker, or the only
/// one that ends, so the two take turns.
#[derive(Debug, Default)]
pub(crate) struct Search {
    stage: Stage,
    spent: u64,
    limit: u64,
    own_spaces: Option<Box<OwnSpaces>>,
    task: Task,
    fact_costs: Relaxation<f64>,
    backward: Backward,
    forward: Forward,
    steps: Vec<u32>,
    cost: f64,
}

impl Search {
    /// Keeps every node's index within 32 bits.
    pub const GREATEST_LIMIT: u64 = 1 << 31;

    /// Forgets the last search and starts another, which gives up once it has spent `limit`.
    pub fn begin(&mut self, space: &SearchSpace, problem: &Problem, limit: u64) {
        self.spent = 0;
        self.limit = limit.min(Self::GREATEST_LIMIT);
        self.steps.clear();
        self.cost = 0.0;
        self.stage = match &space.dependents {
            Some(dependents) => {
                self.own_spaces.get_or_insert_default().begin(space, dependents, problem);
                Stage::Settling(0)
            }
            None => self.load(space, problem),
        };
    }

    fn load(&mut self, space: &SearchSpace, problem: &Problem) -> Stage {
        match space.goals.get(problem.goal) {
            Some(goal) => Stage::Loaded(self.task.load(space, problem, goal)),
            None => Stage::Ended(SearchEnd::Unreachable),
        }
    }

    /// Spends `work`, or one small step more, in the space that it began with. `None` means that there is more to
    /// do. Any `work` above zero makes progress; zero does nothing, so that `advance(spent)` restores any search.
    pub fn advance(&mut self, space: &SearchSpace, work: u64) -> Option<SearchEnd> {
        let until = self.spent.saturating_add(work);
        match &space.dependents {
            Some(dependents) => self.run_in_own_space(dependents, until),
            None => self.run_in(space, until),
        }
    }

    #[inline(never)]
    fn run_in_own_space(&mut self, dependents: &Dependents, until: u64) -> Option<SearchEnd> {
        let mut own_spaces = self.own_spaces.take();
        let end = own_spaces.as_mut().and_then(|own| own.current()).and_then(|(space, problem)| {
            while let Stage::Settling(part) = self.stage
                && self.spent < until.min(self.limit)
            {
                let work = dependents.settle(part, space, &problem.state);
                self.spent += work.unwrap_or(0);
                self.stage = work.map_or_else(|| self.load(space, problem), |_| Stage::Settling(part + 1));
            }
            self.run_in(space, until)
        });
        self.own_spaces = own_spaces;
        end
    }

    fn run_in(&mut self, space: &SearchSpace, until: u64) -> Option<SearchEnd> {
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
            self.stage = match self.stage {
                Stage::Ended(end) => return Some(end),
                Stage::Settling(_) | Stage::Costing | Stage::Searching(..) if self.spent >= self.limit => {
                    Stage::Ended(SearchEnd::Budget)
                }
                _ if self.spent >= until => return None,
                Stage::Settling(_) => return None,
                Stage::Loaded(work) => self.start(space, work),
                Stage::Costing => self.find_costs::<WORDS>(space),
                Stage::Searching(_, turn_ends) if self.spent >= turn_ends => self.next_turn(),
                Stage::Searching(direction, turn_ends) => {
                    self.search::<WORDS>(space, direction, until.min(turn_ends).min(self.limit) - self.spent)
                }
                Stage::Tracing(direction, node) => self.trace(space, direction, node),
            };
        }
    }

    fn start(&mut self, space: &SearchSpace, work: u64) -> Stage {
        self.spent += work;
        if bits::is_subset(&space.goals[self.task.goal].want, &self.task.origins()[0].facts) {
            return Stage::Ended(SearchEnd::Found);
        }
        self.fact_costs.begin(space, &self.task);
        Stage::Costing
    }

    fn find_costs<const WORDS: usize>(&mut self, space: &SearchSpace) -> Stage {
        if !self.fact_costs.advance::<WORDS>(space, &self.task, &self.task.costs, &mut self.spent) {
            return Stage::Costing;
        }
        let goal = &space.goals[self.task.goal];
        self.spent += self.task.narrow::<WORDS>(space, &self.fact_costs);
        if !bits::is_subset(&goal.want, &self.fact_costs.reached) || !self.task.bounds_allow_goal(space) {
            return Stage::Ended(SearchEnd::Unreachable);
        }
        if goal.suits_regression {
            self.backward.begin(space, &self.task);
        }
        if goal.counters.is_empty() {
            return Stage::Searching(Direction::Backward, u64::MAX);
        }
        self.forward.begin(space, &self.task);
        self.spent += 4 + space.action_count as u64 / 2;
        if goal.suits_regression {
            Stage::Searching(Direction::Backward, self.spent + TURN)
        } else {
            Stage::Searching(Direction::Forward, u64::MAX)
        }
    }

    fn next_turn(&mut self) -> Stage {
        let (backward, forward) = (self.backward.spent, self.forward.spent);
        let backward_leads = self.backward.proved_bound() > self.forward.frontier.queue.highest_taken();
        let is_backward = if backward_leads {
            backward <= forward * LEADERS_SHARE
        } else {
            backward * LEADERS_SHARE < forward
        };
        let direction = if is_backward { Direction::Backward } else { Direction::Forward };
        Stage::Searching(direction, self.spent + TURN)
    }

    fn search<const WORDS: usize>(&mut self, space: &SearchSpace, direction: Direction, work: u64) -> Stage {
        let Self { task, fact_costs, backward, forward, .. } = self;
        let before = backward.spent + forward.spent;
        let outcome = match direction {
            Direction::Forward => forward.advance::<WORDS>(space, task, forward.spent + work),
            Direction::Backward if task.bounds.is_empty() => {
                backward.advance::<WORDS>(space, task, fact_costs, backward.spent + work)
            }
            Direction::Backward => backward.advance::<ANY>(space, task, fact_costs, backward.spent + work),
        };
        self.spent += backward.spent + forward.spent - before;
        match outcome {
            None => self.stage,
            Some(DirectionEnd::Exhausted) => Stage::Ended(SearchEnd::Unreachable),
            Some(DirectionEnd::Reached { node, starts_under_way }) => {
                if starts_under_way {
                    self.add_under_way();
                }
                Stage::Tracing(direction, node)
            }
        }
    }

    fn frontier(&self, direction: Direction) -> &Frontier {
        match direction {
            Direction::Backward => self.backward.frontier(),
            Direction::Forward => &self.forward.frontier,
        }
    }

    fn trace(&mut self, space: &SearchSpace, direction: Direction, mut node: u32) -> Stage {
        self.spent += 2;
        for _ in 0..STEPS_TRACED_AT_ONCE {
            let (parent, action) = self.frontier(direction).visited.parent_and_action(node);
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
            self.steps.push(space.places.original(action));
            self.cost += self.task.stated_costs[action as usize].max(0.0);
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

/// Small problems end in the first stage of one direction, so tests need a way into the others.
#[cfg(test)]
impl Search {
    pub(crate) fn finish_by(
        &mut self,
        space: &SearchSpace,
        direction: Direction,
        tables: usize,
    ) -> SearchEnd {
        while matches!(self.stage, Stage::Settling(_) | Stage::Loaded(_) | Stage::Costing) {
            self.advance(space, 1);
        }
        let own =
            space.dependents.as_ref().and_then(|_| Some(self.own_spaces.as_mut()?.current()?.0.clone()));
        let space = own.as_ref().unwrap_or(space);
        let goal = &space.goals[self.task.goal];
        if matches!(self.stage, Stage::Searching(..)) && goal.suits_regression {
            self.stage = Stage::Searching(direction, u64::MAX);
            self.forward.begin(space, &self.task);
            for _ in 0..tables {
                self.backward.lose_patience(space, &self.task, &self.fact_costs);
            }
        }
        self.advance(space, u64::MAX).unwrap()
    }
}
