//! Plans with `at` and with prices, against a search that tries everything.

use super::errands::{Dice, Errands, KEYS, SITES, Start};
use crate::planner::{Direction, Problem, Search, SearchEnd};
use crate::standalone::planner::pose;
use crate::*;

const AMPLE: u64 = 50_000_000;

struct Case {
    errands: Errands,
    library: Library,
    objective: Objective,
}

/// Each domain is planned from several starts in a row, so that one's prices could leak into the next.
/// `PLAN_CASES_TIMES=100` makes a longer run.
fn for_each_case(domains: u64, mut check: impl FnMut(&Case, &Start)) {
    let domains = domains * std::env::var("PLAN_CASES_TIMES").map_or(1, |times| times.parse().unwrap());
    for seed in 0..domains {
        let mut dice = Dice(seed << 32);
        let errands = Errands::new(&mut dice);
        let library = Library::from_json(&errands.asset()).unwrap_or_else(|error| panic!("{error}"));
        let case =
            Case { objective: Objective::for_goal(&library, "main", "done").unwrap(), errands, library };
        (0..3).for_each(|_| check(&case, &Start::new(&mut dice)));
    }
}

fn is_close(left: f64, right: f64) -> bool {
    (left - right).abs() <= 1e-6 * left.max(right)
}

impl Case {
    fn values(&self, start: &Start) -> Vec<(KeyId, Value)> {
        let id = |name| self.library.key_id(name).unwrap();
        let keys = KEYS.iter().zip(start.keys).map(|((name, _), number)| {
            (id(name), Value::from_number(number, self.library.key_info(id(name)).unwrap().kind()))
        });
        let site = |(name, site): (&&'static str, Option<[f32; 3]>)| {
            (id(name), site.map_or(Value::Unset, |point| Value::Vec3(point.into())))
        };
        keys.chain(SITES.iter().zip(start.sites).map(site)).collect()
    }

    fn stalls(&self, start: &Start) -> (KeyId, Vec<Candidate>) {
        let stalls = (100..).zip(&start.stalls).map(|(entity, &(position, is_open))| {
            let mut stall = Candidate::new(entity, position);
            stall.fields[0] = f32::from(u8::from(is_open));
            stall
        });
        (self.library.key_id("stalls").unwrap(), stalls.collect())
    }

    fn situation(&self, start: &Start) -> Situation {
        let (mut situation, (list, stalls)) = (Situation::new(&self.library), self.stalls(start));
        self.values(start).into_iter().for_each(|(key, value)| situation.set_value(key, value).unwrap());
        situation.set_list(list, &stalls).unwrap();
        start.position.iter().for_each(|position| situation.set_position(*position).unwrap());
        situation
    }

    fn problem(&self, start: &Start) -> Problem {
        let mut problem = Problem::default();
        pose(&self.objective.0, &self.situation(start), &mut problem);
        problem
    }

    /// Returns each step's cost.
    #[track_caller]
    fn assert_cheapest(&self, start: &Start, steps: Option<&[usize]>) -> Vec<f64> {
        let (least, asset) = (self.errands.least_cost(start), self.errands.asset());
        assert_eq!(steps.is_some(), least.is_some(), "{steps:?} in {asset}");
        let Some((steps, least)) = steps.zip(least) else { return Vec::new() };
        let costs =
            self.errands.simulate(steps, start).unwrap_or_else(|| panic!("{steps:?} fails in {asset}"));
        assert!(is_close(costs.iter().sum(), least), "{steps:?} at {costs:?} is not {least} in {asset}");
        for skipped in 0..steps.len() {
            let shorter = self.errands.simulate(&[&steps[..skipped], &steps[skipped + 1..]].concat(), start);
            // Only whole costs tie for certain, since others are rounded.
            let is_exact = shorter.iter().flatten().chain(&costs).all(|cost| cost.fract() == 0.0);
            let is_as_cheap = shorter.is_some_and(|shorter| shorter.iter().sum::<f64>() <= least);
            assert!(!(is_exact && is_as_cheap), "step {skipped} of {steps:?} is useless in {asset}");
        }
        costs
    }
}

#[test]
fn the_standalone_planner_finds_a_cheapest_plan() {
    let (mut planner, mut long_plans, mut failures) = (Planner::new(), 0, 0);
    for_each_case(2000, |case, start| {
        match planner.plan(&case.objective, &case.situation(start), AMPLE).unwrap() {
            PlanAnswer::Plan(plan) => {
                let steps: Vec<usize> = plan.steps().map(|step| step.action).collect();
                let costs = case.assert_cheapest(start, Some(&steps));
                assert!(plan.steps().zip(&costs).all(|(step, cost)| is_close(step.cost, *cost)));
                assert!(is_close(plan.cost(), costs.iter().sum()));
                long_plans += usize::from(steps.len() > 1);
            }
            PlanAnswer::NoPlan(none) => {
                case.assert_cheapest(start, None);
                assert_eq!(none.failure(), PlanFailure::Unreachable);
                assert!(!none.explain().is_empty());
                failures += 1;
            }
        }
    });
    assert!(long_plans > 500 && failures > 500, "only {long_plans} long plans and {failures} failures");
}

#[test]
fn each_direction_and_each_estimate_is_right_by_itself() {
    let mut search = Search::default();
    for_each_case(2000, |case, start| {
        let (space, problem) = (&case.objective.0.space, case.problem(start));
        for (direction, tables) in [
            (Direction::Forward, 0),
            (Direction::Backward, 0),
            (Direction::Backward, 1),
            (Direction::Backward, 2),
        ] {
            search.begin(space, &problem, if direction == Direction::Forward { AMPLE } else { 100_000 });
            let end = search.finish_by(space, direction, tables);
            let steps: Vec<usize> = search.steps().iter().map(|step| *step as usize).collect();
            // Only states are sure to run out. Spans may not.
            if end != SearchEnd::Budget || direction == Direction::Forward {
                case.assert_cheapest(start, (end == SearchEnd::Found).then_some(&steps));
            }
        }
    });
}

#[test]
fn an_agent_carries_out_a_cheapest_plan() {
    for_each_case(400, |case, start| {
        let mut world = World::new(case.library.clone(), WorldSettings::default()).unwrap();
        let (agent, (list, stalls)) =
            (world.spawn(case.library.brain("main").unwrap(), 1).unwrap(), case.stalls(start));
        case.values(start).into_iter().for_each(|(key, value)| world.set_value(agent, key, value).unwrap());
        world.set_list(agent, list, &stalls).unwrap();
        start.position.iter().for_each(|position| world.set_pose(1, *position, Vec3::X).unwrap());
        let (mut commands, mut steps) = (Commands::new(), Vec::new());
        for _ in 0..30 {
            world.step(0.1).unwrap();
            world.take_commands(&mut commands);
            for command in &commands {
                steps.push(command.action().index());
                assert!(world.finish(command.ticket(), Outcome::Success));
            }
        }
        // The host does not move the agent, so an action can lack a candidate where the plan counted on one.
        let can_stall = start.position.is_none() && !steps.is_empty();
        let is_done = !steps.is_empty() || case.errands.simulate(&[], start).is_some();
        if !can_stall {
            case.assert_cheapest(start, is_done.then_some(&steps));
        }
    });
}

#[test]
fn slicing_and_reuse_change_nothing() {
    let mut sliced = Search::default();
    for_each_case(300, |case, start| {
        let (space, problem, mut whole) = (&case.objective.0.space, case.problem(start), Search::default());
        whole.begin(space, &problem, AMPLE);
        let end = whole.advance(space, u64::MAX);
        sliced.begin(space, &problem, AMPLE);
        let sliced_end = std::iter::repeat_with(|| sliced.advance(space, 3)).flatten().next();
        assert_eq!((sliced_end, sliced.spent(), sliced.steps()), (end, whole.spent(), whole.steps()));
    });
}

#[test]
fn planning_again_allocates_nothing_whatever_was_planned_between() {
    let (mut planner, mut problems) = (Planner::new(), Vec::new());
    for_each_case(20, |case, start| problems.push((case.objective.clone(), case.situation(start))));
    let mut plan_all =
        || problems.iter().for_each(|(objective, situation)| _ = planner.plan(objective, situation, AMPLE));
    plan_all();
    assert_eq!(allocation_counter::measure(plan_all).count_total, 0);
}
