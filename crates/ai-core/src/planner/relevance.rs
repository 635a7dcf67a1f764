//! The part of a domain that can matter to a goal.

use super::bits;
use super::space::SearchSpace;
use crate::model::Change;

/// Words and effects to visit for all goals together. Goals past it search the whole domain.
const MOST_WORK: usize = 4_000_000;

#[derive(Clone, Debug)]
pub(super) struct Goal {
    pub want: Vec<u64>,
    /// No cheapest plan needs any other action.
    pub actions: Vec<u64>,
    /// Its wants, and the needs of those actions.
    pub facts: Vec<u64>,
    /// The counters that those facts read, in ascending order.
    pub counters: Vec<usize>,
}

pub(super) fn goals(space: &SearchSpace, wants: Vec<Vec<u64>>) -> Vec<Goal> {
    let mut changers = vec![Vec::new(); space.counters.len()];
    for (action, effects) in space.counter_effects.iter().enumerate() {
        effects.iter().for_each(|effect| changers[effect.counter].push((action, effect.change)));
    }
    let mut work = 0;
    wants.into_iter().map(|want| goal(space, &changers, want, &mut work)).collect()
}

fn goal(space: &SearchSpace, changers: &[Vec<(usize, Change)>], want: Vec<u64>, work: &mut usize) -> Goal {
    let (mut facts, mut pending) = (want.clone(), want.clone());
    let (mut actions, mut helpers) = (vec![0; space.action_words], vec![0; space.action_words]);
    while let Some(fact) = bits::take_next(&mut pending, 0) {
        if *work > MOST_WORK {
            facts.fill(u64::MAX);
            actions.fill(u64::MAX);
            break;
        }
        helpers.copy_from_slice(space.givers.row(fact));
        let test = space.facts[fact];
        let variable = &space.variables[test.variable];
        // A step towards a counter's fact matters even if it cannot be the one that gets there.
        for &(action, change) in variable.counter.iter().flat_map(|&counter| &changers[counter]) {
            if !matches!(change, Change::Add(amount) if !test.accepted.is_helped_by(variable.scale, amount)) {
                bits::insert(&mut helpers, action);
            }
            *work += 1;
        }
        for action in bits::difference(&helpers, &actions) {
            for (index, needs) in space.needs.row(action).iter().enumerate() {
                pending[index] |= needs & !facts[index];
                facts[index] |= needs;
            }
            *work += space.fact_words;
        }
        bits::insert_all(&mut actions, &helpers);
        *work += space.action_words + space.fact_words;
    }
    let is_read = |&counter: &usize| {
        space.variables[space.counters[counter]].facts.clone().any(|fact| bits::contains(&facts, fact))
    };
    let counters = (0..space.counters.len()).filter(is_read).collect();
    Goal { want, actions, facts, counters }
}
