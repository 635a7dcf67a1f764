//! A* from the present towards the goal. A node is a whole state.
//!
//! This direction serves goals that depend on counters, and ends whenever only so many states can be reached.

mod prices;

use prices::{Prices, Worth};

use super::bits::{self, ANY};
use super::frontier::{DirectionEnd, Frontier};
use super::number::Rank;
use super::problem::Task;
use super::queue::{NONE, Step};
use super::space::SearchSpace;

/// A key holds the facts that are not about counters, then the counters' values, two to a word. Whatever cannot
/// matter to the goal is left out, so that states which differ only in that are one.
#[derive(Debug, Default)]
pub(super) struct Forward {
    pub frontier: Frontier,
    /// The work done in this direction.
    pub spent: u64,
    prices: Prices,
    has_prices: bool,
    /// The facts that a key keeps.
    kept: Vec<u64>,
    /// Every fact that holds in the current node.
    truth: Vec<u64>,
    /// What the current node lacks.
    lack: Worth,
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
        self.prices.begin(space, task);
        (self.spent, self.has_prices) = (0, false);
        for (index, origin) in task.origins().iter().enumerate() {
            let (cost, penalty, action) = (origin.cost, origin.penalty, index as u32);
            self.frontier.queue.push(cost, Step { cost, penalty, parent: NONE, action, branch: 0 });
        }
    }

    /// Goes on until it has spent `pause` in all.
    pub fn advance<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        task: &Task,
        pause: u64,
    ) -> Option<DirectionEnd> {
        while self.spent < pause {
            if !self.has_prices {
                self.has_prices = self.prices.advance(space, task, &mut self.spent);
            } else if let Some(word) = self.frontier.untried.next() {
                self.expand::<WORDS>(space, task, word);
            } else if self.frontier.visited.is_growing() {
                self.spent += self.frontier.visited.grow();
            } else if let Some(outcome) = self.take_step::<WORDS>(space, task) {
                return Some(outcome);
            }
        }
        None
    }

    #[inline(always)]
    fn take_step<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task) -> Option<DirectionEnd> {
        self.spent += 3 + self.frontier.key.len() as u64 / 8;
        let Some((bound, step)) = self.frontier.queue.pop() else { return Some(DirectionEnd::Exhausted) };
        self.build_key::<WORDS>(space, task, step);
        let vacancy = self.frontier.visited.vacancy::<ANY>(&self.frontier.key)?;

        let (facts, values) = self.frontier.key.split_at(bits::length::<WORDS>(space.fact_words));
        self.lack = self.prices.lack(facts, |place| read(values, place));
        self.spent += 1 + self.prices.resource_count() as u64 / 4;
        let true_bound = step.cost + self.prices.estimate(&self.lack)?;
        if true_bound > bound {
            // The step was queued on the most that its action could earn. A cheaper way here may be waiting.
            self.frontier.queue.push(true_bound, step);
            return None;
        }
        let node = self.frontier.visit::<ANY>(vacancy, step);
        self.find_truth::<WORDS>(space, task);
        if bits::is_subset(&space.goals[task.goal].want, bits::sized::<WORDS>(&self.truth)) {
            return Some(DirectionEnd::Reached { node, starts_under_way: false });
        }
        self.frontier.untried = 0..space.action_words;
        None
    }

    /// Offers each action of one word that the current state allows.
    #[inline(always)]
    fn expand<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task, word: usize) {
        let truth = bits::sized::<WORDS>(&self.truth);
        let (mut enabled, mut tested) = (0, 0);
        for action in bits::ones(word, task.usable[word]) {
            enabled |=
                u64::from(bits::is_subset(space.needs.sized_row::<WORDS>(action), truth)) << (action % 64);
            tested += truth.len() as u64;
        }
        self.spent += 1 + tested / 16;
        for action in bits::ones(word, enabled) {
            if let Some(estimate) = self.prices.estimate(&self.prices.lack_after(&self.lack, action)) {
                self.frontier.offer(task, action, 0, estimate);
            }
            self.spent += 1;
        }
    }

    #[inline(always)]
    fn build_key<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task, step: Step) {
        let Frontier { key, visited, .. } = &mut self.frontier;
        let action = step.action as usize;
        if step.parent != NONE {
            key.copy_from_slice(visited.key::<ANY>(step.parent));
        }
        let (facts, values) = key.split_at_mut(bits::length::<WORDS>(space.fact_words));
        if step.parent == NONE {
            let origin = &task.origins()[action];
            facts.copy_from_slice(&origin.facts);
            for (place, &counter) in space.goals[task.goal].counters.iter().enumerate() {
                write(values, place, origin.values[counter]);
            }
        } else {
            space.apply_to_facts::<WORDS>(action, facts);
            for (counter, shift) in &space.shifts[action] {
                if let Some(place) = task.places[*counter] {
                    write(values, place, shift.apply(space.counters[*counter].scale, read(values, place)));
                }
            }
        }
        bits::retain(facts, &self.kept);
    }

    #[inline(always)]
    fn find_truth<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task) {
        let goal = &space.goals[task.goal];
        let (facts, values) = self.frontier.key.split_at(bits::length::<WORDS>(space.fact_words));
        let truth = &mut self.truth[..facts.len()];
        truth.copy_from_slice(facts);
        for (place, &counter) in goal.counters.iter().enumerate() {
            let (value, about_it) = (read(values, place), space.counters[counter].facts.clone());
            for (fact, test) in about_it.clone().zip(&space.facts[about_it]) {
                let index = if WORDS == 1 { 0 } else { fact / 64 };
                truth[index] |= u64::from(test.accepted.holds(value)) << (fact % 64);
            }
        }
        self.spent += goal.counter_fact_count as u64 / 8;
    }
}
