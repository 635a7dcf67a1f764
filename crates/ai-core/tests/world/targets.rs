use ai_core::Outcome::Failure;
use ai_core::{Candidate, EntityId, Value, Vec3};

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
