use ai_core::Outcome::Failure;
use ai_core::{Candidate, EntityId, Objective, PlanAnswer, Planner, Situation, Value, Vec3};

use crate::game::Game;

const KEYS: &str = "keys: { rested: bool, beds: { type: list, fields: { comfort: float, taken: bool } } }";

fn bed(id: u64, x: f32, comfort: f32, taken: bool) -> Candidate {
    Candidate::new(id, [x, 0.0, 0.0]).with_fields([comfort, f32::from(u8::from(taken))])
}

fn sleeper(brain: &str, beds: &[Candidate]) -> Game {
    let mut game =
        Game::new(&["sleep: { bed: entity, at: vec3 }", "idle"], &format!("\n        {KEYS}{brain}"));
    game.world.set_pose(0, Vec3::ZERO, Vec3::X).unwrap();
    game.set_list("beds", beds);
    game
}

fn chosen(game: &Game) -> u64 {
    game.arguments("sleep")[0].as_entity().unwrap().0
}

const BY_SCORE: &str = "
        utility:
          main:
            options:
              sleep:
                for_each: bed in beds
                while: not bed.taken
                consider:
                  soft: { input: bed.comfort }
                  near: { input: 'distance(self, bed.position)', range: [100, 0] }
                with: { bed: bed, at: bed.position }
              idle: { weight: 0.01 }";

#[test]
fn each_candidate_is_scored_with_its_own_values_and_the_best_reaches_the_arguments() {
    let beds =
        [bed(1, 90.0, 1.0, false), bed(2, 5.0, 1.0, true), bed(3, 10.0, 0.8, false), bed(4, 1.0, 0.1, false)];
    let mut game = sleeper(BY_SCORE, &beds);
    assert_eq!(game.step(), "start sleep");
    assert_eq!(game.arguments("sleep"), [Value::Entity(EntityId(3)), [10.0, 0.0, 0.0].into()]);
    game.assert_sleeps();
}

#[test]
fn commitment_covers_the_option_and_its_target_together() {
    let mut game = sleeper(BY_SCORE, &[bed(1, 0.0, 0.5, false), bed(2, 0.0, 0.4, false)]);
    game.step();
    game.set_list("beds", &[bed(2, 0.0, 0.55, false), bed(1, 0.0, 0.5, false)]);
    assert_eq!(game.steps(4), "");
    game.set_list("beds", &[bed(2, 0.0, 0.9, false), bed(1, 0.0, 0.5, false)]);
    assert_eq!((game.step(), chosen(&game)), ("stop sleep, start sleep".into(), 2));
}

#[test]
fn a_target_that_is_taken_or_gone_is_given_up() {
    let mut game = sleeper(BY_SCORE, &[bed(1, 0.0, 0.9, false), bed(2, 0.0, 0.4, false)]);
    game.step();
    game.set_list("beds", &[bed(1, 0.0, 0.9, true), bed(2, 0.0, 0.4, false)]);
    assert_eq!((game.step(), chosen(&game)), ("stop sleep, start sleep".into(), 2));
    game.set_list("beds", &[]);
    assert_eq!(game.step(), "stop sleep, start idle");
}

#[test]
fn a_failure_leaves_out_only_that_candidate() {
    let mut game = sleeper(BY_SCORE, &[bed(1, 0.0, 0.9, false), bed(2, 0.0, 0.4, false)]);
    game.step();
    game.fail("sleep");
    assert_eq!((game.step(), chosen(&game)), ("start sleep".into(), 2));
}

#[test]
fn a_plan_takes_the_cheapest_candidate_and_then_each_that_has_not_failed() {
    let brain = "
        goap:
          main:
            goals: { g: { want: [rested] } }
            actions:
              sleep:
                for_each: bed in beds
                if: not bed.taken
                cost: distance(self, bed.position)
                gives: [rested]
                with: { bed: bed, at: bed.position }
              idle: { gives: [rested], cost: 50 }";
    let beds = [
        bed(1, 30.0, 0.0, false),
        bed(2, 1.0, 0.0, true),
        bed(3, 10.0, 0.0, false),
        bed(4, 20.0, 0.0, false),
    ];
    let mut game = sleeper(brain, &beds);
    game.reply("sleep", 10, Failure);
    for expected in [3, 4, 1] {
        assert_eq!((game.steps(10), chosen(&game)), ("start sleep".into(), expected));
    }
    assert_eq!(game.step(), "start idle");
}

fn hauler(option: &str) -> Game {
    let options = format!(
        "\n        utility: {{ main: {{ options: {{ haul: {{ for_each: bed in beds, {option} }}, idle: {{ weight: 0.1 }} }} }} }}"
    );
    let mut game = sleeper(&options, &[bed(1, 5.0, 1.0, false)]);
    game.step();
    game
}

const TWO_STEPS: &str = "sequence: [{ do: idle }, { do: sleep, with: { bed: bed, at: bed.position } }]";

#[test]
fn a_node_that_cannot_be_stopped_goes_on_with_its_candidate_as_last_known() {
    let inner = format!("sequence: [{{ uninterruptible: true, {TWO_STEPS} }}]");
    for option in [format!("hold: true, {TWO_STEPS}"), format!("uninterruptible: true, {TWO_STEPS}"), inner] {
        let mut game = hauler(&option);
        for beds in [&[bed(1, 8.0, 1.0, false)][..], &[]] {
            game.set_list("beds", beds);
            assert_eq!(game.steps(3), "");
        }
        game.world.restore(&game.world.save()).unwrap();
        game.succeed("idle");
        assert_eq!(game.step(), "start sleep", "{option}");
        assert_eq!(game.arguments("sleep"), [EntityId(1).into(), Value::Vec3(Vec3::X * 8.0)]);
    }
}

#[test]
fn a_failure_inside_an_option_leaves_out_only_that_candidate() {
    let mut game = hauler("priority: [{ do: sleep, with: { bed: bed, at: bed.position } }]");
    game.set_list("beds", &[bed(1, 5.0, 1.0, false), bed(2, 5.0, 1.0, false)]);
    game.fail("sleep");
    assert_eq!((game.step().as_str(), chosen(&game)), ("start sleep", 2));
}

#[test]
fn a_candidate_that_has_failed_gives_way_for_sixteen_times_retry_after() {
    let mut game = sleeper(BY_SCORE, &[bed(1, 1.0, 1.0, false), bed(2, 50.0, 0.5, false)]);
    game.step();
    game.fail("sleep");
    game.steps(40);
    assert_eq!((game.ticks_of("start sleep"), chosen(&game)), (vec![0, 1, 33], 1));
}

#[test]
fn the_failures_of_candidates_that_are_long_gone_are_forgotten() {
    let by_plan = "
        goap:
          main:
            goals: { rest: { want: [rested] } }
            actions: { sleep: { for_each: bed in beds, gives: [rested], with: { bed: bed, at: bed.position } } }";
    for brain in [BY_SCORE, by_plan] {
        let mut game = sleeper(brain, &[]);
        game.reply("sleep", 1, Failure);
        let mut largest = [0; 2];
        for id in 0..600 {
            game.set_list("beds", &[bed(1000 + id, 1.0, 1.0, false), bed(1001 + id, 1.0, 1.0, false)]);
            game.step();
            largest[id as usize / 300] = game.world.save().len().max(largest[id as usize / 300]);
        }
        assert!(game.ticks_of("start sleep").len() > 500);
        assert!(largest[1] < largest[0] + 200, "{largest:?}");
    }
}

#[test]
fn of_candidates_that_cost_less_than_nothing_a_planner_and_an_agent_both_take_the_first() {
    let beds = [bed(1, 0.0, -1.0, false), bed(2, 0.0, -5.0, false)];
    let mut game = sleeper(
        "
        goap:
          main:
            goals: { rest: { want: [rested] } }
            actions: { sleep: { for_each: bed in beds, cost: bed.comfort, gives: [rested], with: { bed: bed, at: bed.position } } }",
        &beds,
    );
    game.step();
    let library = game.world.library();
    let (mut planner, mut situation) = (Planner::new(), Situation::new(library));
    situation.set_list(library.key_id("beds").unwrap(), &beds).unwrap();
    let objective = Objective::for_goal(library, "main", "rest").unwrap();
    let PlanAnswer::Plan(plan) = planner.plan(&objective, &situation, 1000).unwrap() else {
        panic!("no plan")
    };
    assert_eq!((plan.steps().next().unwrap().candidate, chosen(&game)), (Some(EntityId(1)), 1));
}
