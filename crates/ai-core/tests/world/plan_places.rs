//! GOAP actions with `at`.

use ai_core::{Candidate, Library, Objective, PlanAnswer, Planner, Situation, Value, Vec3, World};

use crate::game::{Game, library};

const ACTIONS: &[&str] = &["west_axe", "east_axe", "chop", "ride", "rest"];

/// The tree is 20 m east. One axe is 4 m west, and the other 10 m east.
fn wood(chop: &str, more: &str) -> String {
    format!(
        "
        keys:
          {{ has_axe: bool, has_wood: bool, alarm: bool, trees: list, tree: {{ type: vec3, default: [20, 0, 0] }},
            shed: {{ type: vec3, default: [10, 0, 0] }} }}
        goap:
          main:
            params: {{ from: {{ type: vec3, default: [0, 0, 0] }} }}
            replan_on: [alarm]
            goals: {{ stocked: {{ want: [has_wood] }} }}
            actions:
              west_axe: {{ at: [-4, 0, 0], gives: [has_axe], cost: 'distance(self, [-4, 0, 0])', apply: true }}
              east_axe: {{ at: shed, gives: [has_axe], cost: 'distance(self, shed)', apply: true }}
              chop: {{ needs: [has_axe], gives: [has_wood], {chop} }}
              {more}
        trees: {{ hired: {{ run: main, with: {{ from: self }} }} }}"
    )
}

const WALK: &str = "cost: 'distance(self, tree)'";

fn woodcutter(chop: &str, more: &str) -> Game {
    let mut game = Game::new(ACTIONS, &wood(chop, more));
    game.world.set_pose(0, Vec3::ZERO, Vec3::X).unwrap();
    game
}

fn east(metres: f32) -> Vec3 {
    Vec3::X * metres
}

#[test]
fn he_takes_the_axe_that_is_on_his_way() {
    for (tree, first) in [(20.0, "start east_axe"), (-20.0, "start west_axe")] {
        let mut game = woodcutter(WALK, "");
        game.set("tree", east(tree));
        assert_eq!(game.step(), first);
    }
}

#[test]
fn self_is_moved_in_a_parameter_that_a_cost_reads() {
    let mut game = woodcutter("cost: 'distance(from, tree)'", "");
    game.spawn("hired");
    game.world.set_pose(2, Vec3::ZERO, Vec3::X).unwrap();
    assert_eq!(game.step(), "start west_axe, start east_axe 1");
}

#[test]
fn a_gate_reads_where_he_really_is() {
    let mut game = woodcutter(&format!("{WALK}, if: 'distance(self, tree) < 15'"), "");
    game.assert_sleeps();
    game.world.set_pose(0, east(6.0), Vec3::X).unwrap();
    assert_eq!(game.step(), "start east_axe");
}

#[test]
fn an_action_that_only_moves_him_is_taken_if_it_saves_anything() {
    for (cost, first) in [(9, "start ride"), (10, "start east_axe")] {
        assert_eq!(woodcutter(WALK, &format!("ride: {{ at: shed, cost: {cost} }}")).step(), first);
    }
}

#[test]
fn an_action_with_no_at_leaves_him_where_he_was() {
    let mut game = woodcutter(WALK, "rest: { gives: [has_axe], cost: 1 }");
    assert_eq!(game.step(), "start east_axe", "resting and then walking 20 m costs 21");
}

#[test]
fn a_for_each_action_costs_what_its_nearest_candidate_does_from_each_place() {
    for (other, first) in [(-7.0, "start west_axe"), (-20.0, "start east_axe")] {
        let mut game = woodcutter("for_each: oak in trees, cost: 'distance(self, oak.position)'", "");
        game.set_list("trees", &[Candidate::new(7, east(12.0)), Candidate::new(8, east(other))]);
        assert_eq!(game.step(), first);
    }
}

#[test]
fn an_unset_at_leaves_its_action_out_until_it_is_set() {
    let mut game = woodcutter("at: tree", "");
    game.set("tree", Value::Unset);
    game.assert_sleeps();
    game.set("tree", east(20.0));
    assert_eq!(game.step(), "start west_axe");
    game.set("tree", Value::Unset);
    game.succeed("west_axe");
    game.assert_sleeps();
}

#[test]
fn a_cost_that_is_unset_from_one_place_rules_out_only_that_place() {
    let mut game = woodcutter("cost: '1 / distance(self, tree)'", "");
    game.set("tree", east(-4.0));
    assert_eq!(game.step(), "start east_axe");
}

#[test]
fn a_failed_search_is_made_again_when_a_place_moves_to_where_a_cost_is_set() {
    let mut game = Game::new(
        ACTIONS,
        "
        keys: { has_axe: bool, has_wood: bool, shed: { type: vec3, default: [20, 0, 0] } }
        goap:
          main:
            goals: { stocked: { want: [has_wood] } }
            actions:
              east_axe: { at: shed, gives: [has_axe] }
              chop: { needs: [has_axe], gives: [has_wood], cost: '1 / distance(self, [20, 0, 0])' }",
    );
    game.assert_sleeps();
    game.set("shed", east(10.0));
    assert_eq!(game.step(), "start east_axe");
}

#[test]
fn a_place_that_only_moves_wakes_nobody_whose_search_has_failed() {
    let mut game = woodcutter(&format!("{WALK}, if: alarm"), "");
    game.assert_sleeps();
    game.set("shed", east(11.0));
    game.step();
    assert_eq!(game.world.stats().agents_woken, 0);
}

#[test]
fn planning_again_counts_on_where_the_running_action_will_leave_him() {
    for (tree, commands) in [(20.0, ""), (-20.0, "stop east_axe, start west_axe")] {
        let mut game = woodcutter(WALK, "");
        assert_eq!(game.step(), "start east_axe");
        game.world.set_pose(0, east(1.0), Vec3::X).unwrap();
        game.set("tree", east(tree));
        game.set("alarm", true);
        assert_eq!(game.step(), commands);
    }
}

#[test]
fn a_slow_search_ends_in_the_same_tick_through_saves_and_origin_shifts() {
    let play = |disturb: fn(&mut World)| {
        let mut game = Game::with_settings(ACTIONS, &wood(WALK, ""), |it| it.budget.search_work = 4);
        game.world.set_pose(0, Vec3::ZERO, Vec3::X).unwrap();
        for _ in 0..100 {
            game.step();
            disturb(&mut game.world);
        }
        game.ticks_of("start east_axe")
    };
    let undisturbed = play(|_| {});
    assert!(matches!(undisturbed[..], [tick] if tick > 3), "{undisturbed:?}");
    assert_eq!(play(|it| *it = World::from_save(it.library().clone(), &it.save()).unwrap().0), undisturbed);
    assert_eq!(play(|it| it.shift_origin(east(-64.0)).unwrap()), undisturbed);
}

#[test]
fn a_reload_that_changes_only_an_at_begins_the_search_again() {
    let mut game = Game::with_settings(ACTIONS, &wood(WALK, ""), |it| it.budget.search_work = 4);
    game.world.set_pose(0, Vec3::ZERO, Vec3::X).unwrap();
    assert_eq!(game.steps(2), "");
    let edited = library(ACTIONS, &wood(WALK, "").replace("at: [-4, 0, 0]", "at: [19, 0, 0]"));
    assert!(!edited.means_the_same_as(game.world.library()));
    game.world.reload(&edited).unwrap();
    assert_eq!(game.steps(100), "start west_axe");
}

#[test]
fn costing_candidates_from_each_place_counts_against_the_budget() {
    let waiting = |trees: u64| {
        let mut game = woodcutter("for_each: oak in trees, cost: 'distance(self, oak.position)'", "");
        let (list, trees) = (game.world.library().key_id("trees").unwrap(), 0..trees);
        let trees: Vec<_> = trees.map(|entity| Candidate::new(entity, east(20.0))).collect();
        for _ in 0..127 {
            let agent = game.spawn("main");
            game.world.set_list(agent, list, &trees).unwrap();
        }
        game.step();
        game.world.stats().agents_waiting
    };
    assert_eq!((waiting(1), waiting(1000)), (0, 93));
}

fn plan_from_origin<T>(library: &Library, edit: &str, read: impl FnOnce(PlanAnswer) -> T) -> T {
    let (objective, mut situation) =
        (Objective::for_goal(library, "main", "stocked").unwrap(), Situation::new(library));
    situation.set_position(Vec3::ZERO).unwrap();
    situation.set_value(library.key_id(edit).unwrap(), Value::Unset).unwrap();
    let trees = [
        Candidate::new(7, east(12.0)),
        Candidate::new(8, east(11.0) * -1.0),
        Candidate::new(9, Vec3::Z * 11.0),
    ];
    situation.set_list(library.key_id("trees").unwrap(), &trees).unwrap();
    read(Planner::new().plan(&objective, &situation, 100_000).unwrap())
}

#[test]
fn a_step_of_a_standalone_plan_has_the_cost_and_the_candidate_of_its_place() {
    let library =
        library(ACTIONS, &wood("for_each: oak in trees, cost: '2 * distance(self, oak.position)'", ""));
    let steps = plan_from_origin(&library, "alarm", |answer| {
        let PlanAnswer::Plan(plan) = answer else { panic!("{answer:?}") };
        plan.steps().map(|step| (step.action, step.cost, step.candidate.map(|it| it.0))).collect::<Vec<_>>()
    });
    assert_eq!(steps, [(1, 10.0, None), (2, 4.0, Some(7))]);
}

#[test]
fn a_failure_names_each_action_once_and_says_that_an_at_is_unset() {
    let library = library(ACTIONS, &wood("at: tree, cost: 'distance(self, shed)'", ""));
    plan_from_origin(&library, "tree", |answer| {
        let PlanAnswer::NoPlan(none) = answer else { panic!("{answer:?}") };
        assert_eq!(
            none.explain()[0].to_string(),
            "`has_wood` is unmet (the value is false): chop is not available"
        );
        assert_eq!(none.why_unavailable(2).unwrap(), "its destination, `tree`, is unset");
    });
}
