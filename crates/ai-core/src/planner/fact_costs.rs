//! A lower bound on the cost of each fact, from pretending that actions undo nothing (h-max).

use super::bits;
use super::problem::Task;
use super::space::SearchSpace;

const ACTIONS_AT_ONCE: usize = 64;

#[derive(Debug, Default)]
pub(super) struct FactCosts {
    /// By fact; infinite if it cannot be had.
    pub costs: Vec<f64>,
    /// The facts that can be had.
    pub reached: Vec<u64>,
    /// The actions whose needs can all be had.
    pub enabled: Vec<u64>,
    /// The actions to look at again.
    stale: Vec<u64>,
    cursor: usize,
}

impl FactCosts {
    pub fn begin(&mut self, space: &SearchSpace, task: &Task) {
        bits::reset(&mut self.costs, space.facts.len(), f64::INFINITY);
        bits::assign(&mut self.reached, &task.given);
        bits::reset(&mut self.enabled, space.action_words, 0);
        bits::assign(&mut self.stale, &task.usable);
        self.cursor = 0;
    }

    /// Returns whether the table is complete.
    #[inline]
    pub fn advance<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task, spent: &mut u64) -> bool {
        let given = bits::sized::<WORDS>(&task.given);
        for _ in 0..ACTIONS_AT_ONCE {
            let Some(action) = bits::take_next(&mut self.stale, self.cursor) else { return true };
            self.cursor = action + 1;
            *spent += 1 + given.len() as u64 / 4;
            let needs = space.needs.sized_row::<WORDS>(action);
            if !bits::is_subset(needs, bits::sized::<WORDS>(&self.reached)) {
                continue;
            }
            bits::insert(&mut self.enabled, action);
            let cost = self.of(needs, given) + task.cost(action);
            bits::difference(space.gives.sized_row::<WORDS>(action), given).for_each(|fact| {
                if cost < self.costs[fact] {
                    self.costs[fact] = cost;
                    bits::insert(&mut self.reached, fact);
                    let users = space.users.row(fact).iter().zip(&task.usable);
                    self.stale
                        .iter_mut()
                        .zip(users)
                        .for_each(|(stale, (user, usable))| *stale |= user & usable);
                    *spent += space.action_words as u64 / 16;
                }
            });
        }
        false
    }

    /// The cost of the dearest of `facts`.
    #[inline(always)]
    pub fn of(&self, facts: &[u64], given: &[u64]) -> f64 {
        self.of_words(facts.iter().zip(given).map(|(facts, given)| facts & !given))
    }

    #[inline(always)]
    pub fn of_words(&self, missing: impl Iterator<Item = u64>) -> f64 {
        let facts = missing.enumerate().flat_map(|(index, word)| bits::ones(index, word));
        facts.fold(0.0, |most, fact| larger(most, self.costs[fact]))
    }
}

/// `f64::max` without its care for NaN.
#[inline(always)]
pub(super) fn larger(left: f64, right: f64) -> f64 {
    if left > right { left } else { right }
}
