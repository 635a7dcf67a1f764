//! A cheapest-first search from the present towards the goal. A node is a whole state.
//!
//! It serves goals that depend on counters, and ends whenever only so many states can be reached.

use super::bits::{self, ANY};
use super::frontier::{Frontier, Outcome};
use super::number::Rank;
use super::problem::Task;
use super::queue::{NONE, Step};
use super::space::SearchSpace;

/// A key holds the facts that are not about counters, then the counters' values, two to a word. Whatever cannot
/// matter to the goal is zero, so that states which differ only in that are one.
#[derive(Debug, Default)]
pub(super) struct Forward {
    pub frontier: Frontier,
    /// The facts that a key keeps.
    kept: Vec<u64>,
    /// By counter, its place among a key's values.
    places: Vec<Option<usize>>,
    /// Every fact that holds in the current node.
    truth: Vec<u64>,
}

#[inline(always)]
fn read(values: &[u64], place: usize) -> Rank {
    (values[place / 2] >> (place % 2 * 32)) as Rank
}

#[inline(always)]
fn write(values: &mut [u64], place: usize, rank: Rank) {
    values[place / 2] ^= u64::from((read(values, place) ^ rank) as u32) << (place % 2 * 32);
}

impl Forward {
    pub fn begin(&mut self, space: &SearchSpace, task: &Task) {
        let goal = &space.goals[task.goal];
        self.frontier.clear(space.fact_words + goal.counters.len().div_ceil(2));
        self.kept.clear();
        self.kept.extend(goal.facts.iter().zip(&space.counter_facts).map(|(read, counted)| read & !counted));
        bits::reset(&mut self.truth, space.fact_words, 0);
        bits::reset(&mut self.places, space.counters.len(), None);
        for (place, &counter) in goal.counters.iter().enumerate() {
            self.places[counter] = Some(place);
        }
        for (index, origin) in task.origins().iter().enumerate() {
            let root =
                Step { cost: origin.cost, penalty: origin.penalty, parent: NONE, action: index as u32 };
            self.frontier.queue.push(origin.cost, root);
        }
    }

    #[inline(always)]
    pub fn advance<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        task: &Task,
        spent: &mut u64,
    ) -> Option<Outcome> {
        if self.frontier.untried.is_empty() {
            if self.frontier.visited.is_growing() {
                *spent += self.frontier.visited.grow();
                return None;
            }
            *spent += 2 + self.frontier.key.len() as u64 / 4;
            let Some(step) = self.frontier.queue.pop() else { return Some(Outcome::Exhausted) };
            self.build_key::<WORDS>(space, task, step);
            let node = self.frontier.visit::<ANY>(step)?;
            *spent += self.find_truth::<WORDS>(space, task);
            if bits::is_subset(&space.goals[task.goal].want, bits::sized::<WORDS>(&self.truth)) {
                return Some(Outcome::Reached(node));
            }
            self.frontier.untried = 0..space.action_words;
        }
        let word = self.frontier.untried.next()?;
        let truth = bits::sized::<WORDS>(&self.truth);
        let enabled = bits::ones(word, task.usable[word]).fold(0, |enabled, action| {
            enabled
                | u64::from(bits::is_subset(space.needs.sized_row::<WORDS>(action), truth)) << (action % 64)
        });
        *spent += 1 + u64::from(task.usable[word].count_ones()) * truth.len() as u64 / 16;
        for action in bits::ones(word, enabled) {
            self.frontier.offer(task, action, 0.0);
            *spent += 1;
        }
        None
    }

    #[inline(always)]
    fn build_key<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task, step: Step) {
        let Frontier { key, visited, .. } = &mut self.frontier;
        let action = step.action as usize;
        if step.parent != NONE {
            key.iter_mut().zip(visited.key::<ANY>(step.parent)).for_each(|(word, parent)| *word = *parent);
        }
        let (facts, values) = key.split_at_mut(bits::length::<WORDS>(space.fact_words));
        if step.parent == NONE {
            let origin = &task.origins()[action];
            facts.copy_from_slice(&origin.facts);
            for (place, &counter) in space.goals[task.goal].counters.iter().enumerate() {
                write(values, place, origin.values[counter]);
            }
        } else {
            let changes =
                space.undoes.sized_row::<WORDS>(action).iter().zip(space.gives.sized_row::<WORDS>(action));
            facts.iter_mut().zip(changes).for_each(|(word, (undoes, gives))| *word = *word & !undoes | gives);
            for effect in &space.counter_effects[action] {
                if let Some(place) = self.places[effect.counter] {
                    write(values, place, effect.apply(read(values, place)));
                }
            }
        }
        facts.iter_mut().zip(&self.kept).for_each(|(word, kept)| *word &= kept);
    }

    /// Returns the work done.
    #[inline(always)]
    fn find_truth<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task) -> u64 {
        let (facts, values) = self.frontier.key.split_at(bits::length::<WORDS>(space.fact_words));
        self.truth[..facts.len()].copy_from_slice(facts);
        let mut tested = 0;
        for (place, &counter) in space.goals[task.goal].counters.iter().enumerate() {
            let value = read(values, place);
            for fact in space.variables[space.counters[counter]].facts.clone() {
                self.truth[fact / 64] |= u64::from(space.facts[fact].accepted.holds(value)) << (fact % 64);
                tested += 1;
            }
        }
        tested / 8
    }
}
