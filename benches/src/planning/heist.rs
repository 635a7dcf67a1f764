//! A domain of another shape: an enum of rooms, three small counters and some flags, all tangled together.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use anyhow::Result;

use super::suite::{Action, Problem, Suite, all_hold};
use crate::hash::hash;

const PROBLEMS: u32 = 100;

const GOALS: &[&[&str]] = &[
    &["has_jewels", "room == street"],
    &["has_painting", "room == alley", "noise == 0"],
    &["has_jewels", "has_painting"],
    &["cash >= 9", "knows_code"],
    &["vault_open", "noise < 2"],
];

/// Each key that does not start at zero, with the values that it is drawn from.
const STARTS: &[(&str, &[i64])] = &[
    ("room", &[0, 0, 1, 2, 5]),
    ("cash", &[0, 1, 2, 4, 5, 7]),
    ("picks", &[0, 0, 1, 2]),
    ("noise", &[0, 0, 1, 2]),
    ("disguised", &[0, 0, 0, 1]),
    ("has_rope", &[0, 0, 0, 1]),
    ("hatch_open", &[0, 0, 0, 1]),
    ("guard_awake", &[0, 1, 1]),
    ("alarm_armed", &[0, 1, 1, 1]),
];

/// The problems have no costs yet.
pub fn suite() -> Result<Suite> {
    let mut suite = Suite::parse(include_str!("../../assets/heist.json"), "")?;
    for problem in 0..PROBLEMS {
        let mut start = vec![0; suite.keys.len()];
        for (draw, (name, values)) in (1..).zip(STARTS) {
            start[suite.key(name)?] = values[hash(problem, 300, draw) as usize % values.len()];
        }
        let want = suite.clauses(GOALS[hash(problem, 300, 0) as usize % GOALS.len()].iter().copied())?;
        suite.problems.push(Problem { start, want, cost: None });
    }
    Ok(suite)
}

pub fn find_costs(suite: &mut Suite) {
    for problem in &mut suite.problems {
        problem.cost = least_cost(&suite.actions, problem);
    }
}

/// Dijkstra's algorithm over whole states.
fn least_cost(actions: &[Action], problem: &Problem) -> Option<u64> {
    let (mut open, mut seen) = (BinaryHeap::from([Reverse((0, problem.start.clone()))]), HashSet::new());
    while let Some(Reverse((cost, state))) = open.pop() {
        if all_hold(&problem.want, &state) {
            return Some(cost);
        }
        if seen.insert(state.clone()) {
            open.extend(
                actions.iter().filter_map(|action| Some(Reverse((cost + action.cost, action.take(&state)?)))),
            );
        }
    }
    None
}
