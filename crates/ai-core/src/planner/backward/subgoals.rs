//! A* over subgoals. A subgoal is what must hold for the rest of a plan to work.
//!
//! A key is a set of facts, then an interval for each of the goal's counters. Intervals need `WORDS` to be `ANY`.

use super::intervals;
use crate::planner::bits::{self, ANY, BitTable};
use crate::planner::frontier::{DirectionEnd, Frontier};
use crate::planner::problem::Task;
use crate::planner::queue::{NONE, Step};
use crate::planner::space::SearchSpace;

/// As a step's action: the plan is whole, and starts from the origin whose index is the step's branch.
const FINISH: u32 = NONE;

/// How far back along its own path a subgoal is compared with others.
const ANCESTORS_COMPARED: usize = 4;

/// An expansion that has done this much pauses.
const WORK_AT_ONCE: u64 = 64;

/// What is known of the way from the present to any subgoal.
pub(super) trait Guide {
    /// The actions that can ever be taken.
    fn usable(&self) -> &[u64];

    /// By fact, the actions after which it cannot hold.
    fn breakers(&self) -> &BitTable;

    /// A lower bound on the cost of `facts`, which no action lowers by more than its own cost.
    fn estimate(&mut self, facts: &[u64], spent: &mut u64) -> f64;
}

#[derive(Debug, Default)]
pub(super) struct Subgoals {
    pub frontier: Frontier,
    /// The key of the subgoal being estimated.
    child: Vec<u64>,
    /// Of the word of actions in hand, those already offered.
    offered: u64,
}

impl Subgoals {
    pub fn begin(&mut self, space: &SearchSpace, task: &Task) {
        let key_words = space.fact_words + task.bounds.len();
        self.frontier.clear(key_words);
        bits::reset(&mut self.child, key_words, 0);
        self.offered = 0;
        for branch in 0..intervals::branches(space, &space.goals[task.goal].want) {
            self.frontier.queue.push(0.0, Step { parent: NONE, branch, ..Step::default() });
        }
    }

    /// Searches until `pause` has been spent.
    pub fn advance<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        task: &Task,
        guide: &mut impl Guide,
        spent: &mut u64,
        pause: u64,
    ) -> Option<DirectionEnd> {
        while *spent < pause {
            if let Some(word) = self.frontier.untried.next() {
                *spent += self.expand::<WORDS>(space, task, guide, word);
            } else if self.frontier.visited.is_growing() {
                *spent += self.frontier.visited.grow();
            } else {
                *spent += 2 + key_work::<WORDS>(space, task);
                if let Some(outcome) = self.take_step::<WORDS>(space, task) {
                    return Some(outcome);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn take_step<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task) -> Option<DirectionEnd> {
        let frontier = &mut self.frontier;
        let Some((_, step)) = frontier.queue.pop() else { return Some(DirectionEnd::Exhausted) };
        if step.parent == NONE {
            goal_key(space, task, step.branch, &mut frontier.key).then_some(())?;
        } else if step.action == FINISH {
            return Some(DirectionEnd::Reached { node: step.parent, starts_under_way: step.branch > 0 });
        } else {
            let later = frontier.visited.key::<WORDS>(step.parent);
            regress::<WORDS>(space, task, later, step.action as usize, step.branch, &mut frontier.key);
        }
        let vacancy = frontier.visited.vacancy::<WORDS>(&frontier.key)?;
        if asks_more_than_an_ancestor::<WORDS>(space, frontier, step.parent) {
            return None;
        }
        let node = frontier.visit::<WORDS>(vacancy, step);

        let (facts, intervals) = split::<WORDS>(space, &frontier.key);
        let met_in = task.origins().iter().position(|origin| {
            bits::is_subset(facts, &origin.facts)
                && (intervals.is_empty() || intervals::hold_in(space, task, intervals, origin))
        });
        if let Some(index) = met_in {
            if task.under_way.is_none() {
                return Some(DirectionEnd::Reached { node, starts_under_way: false });
            }
            let origin = &task.origins()[index];
            let (cost, penalty) = (step.cost + origin.cost, step.penalty.saturating_add(origin.penalty));
            frontier
                .queue
                .push(cost, Step { cost, penalty, parent: node, action: FINISH, branch: index as u32 });
        }
        if met_in != Some(0) {
            frontier.untried = 0..space.action_words;
        }
        None
    }

    /// Offers each action of one word that can end in the current subgoal. Returns the work done.
    #[inline(always)]
    fn expand<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        task: &Task,
        guide: &mut impl Guide,
        word: usize,
    ) -> u64 {
        let (facts, intervals) = split::<WORDS>(space, &self.frontier.key);
        let has_intervals = !intervals.is_empty();
        let mut givers = if has_intervals { intervals::helpers(space, task, intervals, word) } else { 0 };
        let (mut breakers, mut size) = (0, 0);
        for (index, &facts) in facts.iter().enumerate() {
            for fact in bits::ones(index, facts) {
                givers |= space.givers.word(fact, word);
                breakers |= guide.breakers().word(fact, word);
                size += 1;
            }
        }
        let mut work = 1 + size / 16;
        let (offered, enough) = (std::mem::take(&mut self.offered), work + WORK_AT_ONCE);
        for action in bits::ones(word, givers & !breakers & guide.usable()[word] & !offered) {
            if work > enough {
                self.offered = (1 << (action % 64)) - 1;
                self.frontier.untried.start = word;
                break;
            }
            for branch in
                0..if has_intervals { intervals::branches(space, space.needs.row(action)) } else { 1 }
            {
                work += 1 + key_work::<WORDS>(space, task);
                if regress::<WORDS>(space, task, &self.frontier.key, action, branch, &mut self.child) {
                    let estimate = guide.estimate(split::<WORDS>(space, &self.child).0, &mut work);
                    if estimate < f64::INFINITY {
                        self.frontier.offer(task, action, branch, estimate);
                    }
                }
            }
        }
        work
    }
}

/// A key's facts and its intervals.
#[inline(always)]
fn split<'a, const WORDS: usize>(space: &SearchSpace, key: &'a [u64]) -> (&'a [u64], &'a [u64]) {
    bits::sized::<WORDS>(key).split_at(bits::length::<WORDS>(space.fact_words))
}

/// The extra work of building a key that is long or has intervals.
#[inline(always)]
fn key_work<const WORDS: usize>(space: &SearchSpace, task: &Task) -> u64 {
    if WORDS == ANY {
        (space.fact_words / 3 + space.goals[task.goal].counter_fact_count.div_ceil(4)) as u64
    } else {
        0
    }
}

fn goal_key(space: &SearchSpace, task: &Task, branch: u32, key: &mut [u64]) -> bool {
    let want = &space.goals[task.goal].want;
    let (facts, intervals) = key.split_at_mut(want.len());
    facts.copy_from_slice(want);
    bits::retain(facts, &task.tracked);
    intervals::loosen(task, intervals);
    intervals::require(space, task, want, branch, key)
}

/// Writes what must hold before `action` for `later` to hold after it. Returns false if a counter rules that out.
#[inline(always)]
fn regress<const WORDS: usize>(
    space: &SearchSpace,
    task: &Task,
    later: &[u64],
    action: usize,
    branch: u32,
    before: &mut [u64],
) -> bool {
    let (needs, gives) = (space.needs.sized_row::<WORDS>(action), space.gives.sized_row::<WORDS>(action));
    let (facts, intervals) = split::<WORDS>(space, later);
    for index in 0..needs.len() {
        before[index] = facts[index] & !gives[index] | needs[index] & task.tracked[index];
    }
    intervals.is_empty() || {
        before[needs.len()..].copy_from_slice(intervals);
        intervals::undo(space, task, action, &mut before[needs.len()..]);
        intervals::require(space, task, needs, branch, before)
    }
}

/// Whether the current subgoal includes a recent ancestor, in which case the steps between have gained nothing.
#[inline(always)]
fn asks_more_than_an_ancestor<const WORDS: usize>(
    space: &SearchSpace,
    frontier: &Frontier,
    mut node: u32,
) -> bool {
    let (facts, intervals) = split::<WORDS>(space, &frontier.key);
    for _ in 0..ANCESTORS_COMPARED {
        if node == NONE {
            break;
        }
        let (its_facts, its_intervals) = split::<WORDS>(space, frontier.visited.key::<WORDS>(node));
        if bits::is_subset(its_facts, facts) && intervals::within(intervals, its_intervals) {
            return true;
        }
        node = frontier.visited.parent_and_action(node).0;
    }
    false
}
