//! The part of a domain that can matter to a goal.

use super::bits;
use super::space::SearchSpace;

/// Words to visit for all goals together. Goals past it search the whole domain.
const MOST_WORK: usize = 4_000_000;

/// Each `!=` on a counter doubles the subgoals that an action leads to.
const MOST_HOLES: u32 = 3;

#[derive(Clone, Debug)]
pub(super) struct Goal {
    pub want: Vec<u64>,
    /// No cheapest plan needs any other action.
    pub actions: Vec<u64>,
    /// The goal's wants, and the needs of those actions.
    pub facts: Vec<u64>,
    /// The counters that those facts read, in ascending order.
    pub counters: Vec<usize>,
    /// How many facts the domain has about those counters.
    pub counter_fact_count: usize,
    /// Whether the goal can be searched backwards.
    pub suits_regression: bool,
}

pub(super) fn goals(space: &SearchSpace, wants: Vec<Vec<u64>>) -> Vec<Goal> {
    let mut awkward = vec![0; space.action_words];
    for action in 0..space.action_count {
        bits::set(&mut awkward, action, space.count_holes(space.needs.row(action)) > MOST_HOLES);
    }
    let mut work = 0;
    let goals = wants.into_iter().map(|want| {
        let (actions, facts) = depended_on(space, &want, &mut work)
            .unwrap_or_else(|| (vec![u64::MAX; space.action_words], vec![u64::MAX; space.fact_words]));
        let facts_of = |counter: &usize| space.counters[*counter].facts.clone();
        let is_read = |counter: &usize| facts_of(counter).any(|fact| bits::contains(&facts, fact));
        let counters: Vec<_> = (0..space.counters.len()).filter(is_read).collect();
        let counter_fact_count = counters.iter().map(|counter| facts_of(counter).len()).sum();
        let suits_regression = space.count_holes(&want) <= MOST_HOLES && !bits::overlap(&actions, &awkward);
        Goal { want, actions, facts, counters, counter_fact_count, suits_regression }
    });
    goals.collect()
}

/// The actions and the facts, unless the work runs out.
fn depended_on(space: &SearchSpace, want: &[u64], work: &mut usize) -> Option<(Vec<u64>, Vec<u64>)> {
    let (mut facts, mut pending) = (want.to_vec(), want.to_vec());
    let mut actions = vec![0; space.action_words];
    while let Some(fact) = bits::take_next(&mut pending, 0) {
        if *work > MOST_WORK {
            return None;
        }
        let helpers = space.helpers(fact);
        for action in bits::difference(&helpers, &actions) {
            for (index, needs) in space.needs.row(action).iter().enumerate() {
                pending[index] |= needs & !facts[index];
                facts[index] |= needs;
            }
            *work += 4 + space.fact_words;
        }
        bits::insert_all(&mut actions, &helpers);
        *work += 16 + space.action_words + space.fact_words;
    }
    Some((actions, facts))
}
