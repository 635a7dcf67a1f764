//! Random domains, against a search that tries everything.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::fixture::{AMPLE, Case, holds, is_close};
use crate::planner::search::Direction;
use crate::planner::{Search, SearchEnd, explain};

const COMPARISONS: &[&str] = &["==", "!=", "<", "<=", ">", ">="];
const COSTS: &[f64] = &[0.0, 0.0, 0.1, 0.5, 1.0, 1.0, 1.0, 2.0, 3.0, 7.0, 1e9, 1e30, f64::NAN];

fn flag() -> impl Strategy<Value = String> {
    (select(&["", "", "not "][..]), 0..6).prop_map(|(sign, index)| format!("{sign}flag{index}"))
}

/// `mode` is only ever assigned, as an enum is.
fn fact(keys: &'static [&str]) -> impl Strategy<Value = String> {
    let comparison = (select(keys), select(COMPARISONS), 0..5);
    prop_oneof![3 => flag(), 2 => comparison.prop_map(|(key, test, value)| format!("{key} {test} {value}"))]
}

/// An effect, with the need that keeps its counter bounded.
fn effect(keys: &'static [&str]) -> impl Strategy<Value = (String, String)> {
    let change = (select(keys), 0..6, 1..4).prop_map(|(key, kind, amount)| {
        let step = if key.starts_with("float_") { f64::from(amount) * 0.75 } else { f64::from(amount) };
        match kind {
            _ if kind == 0 || key == "mode" => (String::new(), format!("{key} = {amount}")),
            1..=3 => (format!("{key} < 5"), format!("{key} += {step}")),
            _ => (format!("{key} > 0"), format!("{key} -= {step}")),
        }
    });
    prop_oneof![3 => flag().prop_map(|flag| (String::new(), flag)), 2 => change]
}

fn case(keys: &'static [&str]) -> impl Strategy<Value = Case> {
    let action = (vec(fact(keys), 0..3), vec(effect(keys), 1..4), select(COSTS));
    let value = (select(keys), select(&["1", "2", "4", "9", "-1", "NaN"][..]));
    let start = prop_oneof![flag(), value.prop_map(|(key, value)| format!("{key} = {value}"))];
    let under_way = prop::option::weighted(0.3, (0..12u32, select(&COSTS[..10])));
    (vec(fact(keys), 1..5), vec(action, 1..16), vec(start, 0..5), under_way).prop_map(
        |(want, actions, start, under_way)| {
            let mut case = Case::wanting(&want.join(","));
            for (index, (needs, effects, cost)) in actions.into_iter().enumerate() {
                let (guards, gives): (Vec<_>, Vec<_>) = effects.into_iter().unzip();
                let needs = [needs, guards].concat().join(",");
                case = case.action(&format!("action{index}"), &needs, &gives.join(","), cost);
            }
            case.under_way = under_way.map(|(action, cost)| (action % case.costs.len() as u32, cost));
            case.given(&start.join(","))
        },
    )
}

fn any_case() -> impl Strategy<Value = Case> {
    prop_oneof![case(&["mode"]), case(&["mode", "gold", "wood"]), case(&["gold", "float_heat"])]
}

/// The least cost from `start`, by Dijkstra's algorithm over whole states.
fn least_cost(case: &Case, start: &[f64]) -> Option<f64> {
    let bits = |state: &[f64]| state.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    let (mut open, mut seen) = (BinaryHeap::from([Reverse((0, bits(start)))]), BTreeSet::new());
    while let Some(Reverse((cost, key))) = open.pop() {
        let state: Vec<_> = key.iter().map(|&bits| f64::from_bits(bits)).collect();
        if holds(&case.rules.goals[0].want, &state) {
            return Some(f64::from_bits(cost));
        }
        if seen.insert(key) {
            for (action, own) in case.rules.actions.iter().zip(&case.costs) {
                if !own.is_nan() && holds(&action.needs, &state) {
                    let total = f64::from_bits(cost) + own;
                    open.push(Reverse((total.to_bits(), bits(&case.apply(&action.gives, &state)))));
                }
            }
        }
    }
    None
}

fn check_answer(case: &Case, end: SearchEnd, search: &Search) {
    let afresh = least_cost(case, &case.start);
    let going_on = case.under_way.and_then(|(action, cost)| {
        Some(cost + least_cost(case, &case.apply(&case.rules.actions[action as usize].gives, &case.start))?)
    });
    let Some(least) = afresh.into_iter().chain(going_on).reduce(f64::min) else {
        return assert_eq!(end, SearchEnd::Unreachable);
    };
    assert_eq!(end, SearchEnd::Found);
    assert!(is_close(search.cost(), least), "{} is not {least}", search.cost());
    let is_cheapest = |steps: &[u32]| {
        [false, true]
            .into_iter()
            .filter_map(|first| case.simulate(steps, first))
            .any(|cost| is_close(cost, least))
    };
    let steps = search.steps();
    assert!(is_cheapest(steps), "{steps:?} is not valid");
    for skipped in 0..steps.len() {
        let shorter = [&steps[..skipped], &steps[skipped + 1..]].concat();
        assert!(!is_cheapest(&shorter), "step {skipped} of {steps:?} is useless");
    }
}

/// `PLAN_CASES_TIMES=100` makes a longer run.
fn seeded(cases: u32) -> ProptestConfig {
    let cases = cases * std::env::var("PLAN_CASES_TIMES").map_or(1, |times| times.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_answer_agrees_with_an_exhaustive_search(case in any_case()) {
        let (end, search) = case.search(AMPLE);
        check_answer(&case, end, &search);
        let (space, problem) = case.prepare();
        let is_met = holds(&case.rules.goals[0].want, &case.start);
        prop_assert_eq!(explain(&space, &case.rules, &problem).is_empty(), is_met);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn each_direction_and_each_estimate_is_right_by_itself(case in any_case()) {
        let (space, problem) = case.prepare();
        let mut search = Search::default();
        for (direction, tables) in
            [(Direction::Forward, 0), (Direction::Backward, 0), (Direction::Backward, 1), (Direction::Backward, 2)]
        {
            search.begin(&space, &problem, 300_000);
            let end = search.finish_by(&space, direction, tables);
            // Only states are sure to run out. Spans may not, for a `float` or for a key that starts unset.
            let has_float = case.keys.iter().any(|key| key.name.starts_with("float_"));
            let may_go_on = has_float || case.start.iter().any(|value| value.is_nan());
            if !(end == SearchEnd::Budget && direction == Direction::Backward && may_go_on) {
                check_answer(&case, end, &search);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn slicing_reuse_and_restoring_change_nothing(
        earlier in any_case(),
        case in any_case(),
        slice in 1..40u64,
        limit in prop_oneof![Just(AMPLE), 0..400u64],
    ) {
        let (end, whole) = case.search(limit);
        let (space, problem) = case.prepare();
        let (mut sliced, mut restored) = (earlier.search(300).1, Search::default());
        sliced.begin(&space, &problem, limit);
        let mut slices = 0u32;
        let sliced_end = loop {
            if slices == 0 || slices.is_power_of_two() {
                restored.begin(&space, &problem, limit);
                prop_assert_eq!(restored.advance(&space, sliced.spent()), None);
            }
            let before = sliced.spent();
            let end = sliced.advance(&space, slice);
            prop_assert_eq!((restored.advance(&space, slice), restored.spent()), (end, sliced.spent()));
            prop_assert!(sliced.spent() > before);
            slices += 1;
            if let Some(end) = end {
                break end;
            }
        };
        prop_assert_eq!((sliced_end, sliced.spent(), sliced.steps()), (end, whole.spent(), whole.steps()));
    }
}
