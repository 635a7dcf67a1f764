//! A* from the goal towards the present. A node is a subgoal: the facts from which the rest of a plan works.

use super::bits::{self, BitTable};
use super::fact_costs::FactCosts;
use super::frontier::{Frontier, Outcome};
use super::problem::Task;
use super::queue::{NONE, Step};
use super::space::SearchSpace;

/// As a step's action: the plan is whole, and starts from the origin whose index is added to this.
const FINISH: u32 = NONE - 2;

/// What is known of the way from the present to any subgoal.
pub(super) struct Guide<'a> {
    pub costs: &'a FactCosts,
    /// By fact, the actions after which it cannot hold.
    pub breakers: &'a BitTable,
}

#[derive(Debug, Default)]
pub(super) struct Backward {
    pub frontier: Frontier,
    /// Once a plan is reached, whether it starts with the action under way.
    pub starts_under_way: bool,
}

impl Backward {
    pub fn begin(&mut self, space: &SearchSpace) {
        self.frontier.clear(space.fact_words);
        self.frontier.queue.push(0.0, Step { parent: NONE, action: NONE, ..Step::default() });
        self.starts_under_way = false;
    }

    #[inline(always)]
    pub fn advance<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        task: &Task,
        guide: &Guide,
        spent: &mut u64,
    ) -> Option<Outcome> {
        if self.frontier.untried.is_empty() {
            if self.frontier.visited.is_growing() {
                *spent += self.frontier.visited.grow();
                return None;
            }
            *spent += 2 + bits::length::<WORDS>(space.fact_words) as u64 / 2;
            if let Some(outcome) = self.take_step::<WORDS>(space, task) {
                return Some(outcome);
            }
        }
        let word = self.frontier.untried.next()?;
        *spent += self.expand::<WORDS>(space, task, guide, word);
        None
    }

    #[inline(always)]
    fn take_step<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task) -> Option<Outcome> {
        let frontier = &mut self.frontier;
        let Some(step) = frontier.queue.pop() else { return Some(Outcome::Exhausted) };
        if step.parent == NONE {
            frontier.key.copy_from_slice(&space.goals[task.goal].want);
        } else if step.action >= FINISH {
            self.starts_under_way = step.action > FINISH;
            return Some(Outcome::Reached(step.parent));
        } else {
            let later = frontier.visited.key::<WORDS>(step.parent);
            let before = regress::<WORDS>(space, later, step.action as usize);
            frontier.key.iter_mut().zip(before).for_each(|(word, before)| *word = before);
        }
        let node = frontier.visit::<WORDS>(step)?;
        let subgoal = bits::sized::<WORDS>(&frontier.key);
        let met_in = task.origins().iter().position(|origin| bits::is_subset(subgoal, &origin.facts));
        if let Some(index) = met_in {
            if task.under_way.is_none() {
                return Some(Outcome::Reached(node));
            }
            let origin = &task.origins()[index];
            let (cost, penalty) = (step.cost + origin.cost, step.penalty.saturating_add(origin.penalty));
            frontier.queue.push(cost, Step { cost, penalty, parent: node, action: FINISH + index as u32 });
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
        guide: &Guide,
        word: usize,
    ) -> u64 {
        let (mut givers, mut breakers, mut size) = (0, 0, 0);
        bits::members(bits::sized::<WORDS>(&self.frontier.key)).for_each(|fact| {
            givers |= space.givers.word(fact, word);
            breakers |= guide.breakers.word(fact, word);
            size += 1;
        });
        let given = bits::sized::<WORDS>(&task.given);
        let size = size + given.len() as u64;
        let mut work = 1 + size / 16;
        for action in bits::ones(word, givers & !breakers & task.usable[word]) {
            let before = regress::<WORDS>(space, &self.frontier.key, action);
            let missing = before.zip(given).map(|(before, given)| before & !given);
            let estimate = guide.costs.of_words(missing);
            self.frontier.offer(task, action, estimate);
            work += 1 + size / 16;
        }
        work
    }
}

/// What must hold before `action` for `subgoal` to hold after it.
#[inline(always)]
fn regress<const WORDS: usize>(
    space: &SearchSpace,
    subgoal: &[u64],
    action: usize,
) -> impl Iterator<Item = u64> {
    let rules = space.gives.sized_row::<WORDS>(action).iter().zip(space.needs.sized_row::<WORDS>(action));
    subgoal.iter().zip(rules).map(|(wanted, (gives, needs))| wanted & !gives | needs)
}
