//! An agent sleeps through changes to what its last think did not come to, and no longer.

use ai_core::{Candidate, Vec3, World};

use crate::game::Game;

/// Moves the agent a little in each tick, and returns how often it thought.
fn thinks_while_swaying(game: &mut Game, ticks: u32) -> u64 {
    let sway = |tick: u32| {
        game.world.set_pose(0, Vec3::X * (tick + 1) as f32 / 100.0, Vec3::X).unwrap();
        assert_eq!(game.step(), "");
        game.world.stats().agents_woken
    };
    (0..ticks).map(sway).sum()
}

fn ambusher() -> Game {
    let mut game = Game::new(
        &["strike", "lurk"],
        "
        keys: { alert: bool, prey: { type: vec3, default: [50, 0, 0] } }
        trees:
          main: { priority: [{ if: 'alert and distance(self, prey) < 5', do: strike }, { do: lurk }] }",
    );
    assert_eq!(game.step(), "start lurk");
    game
}

#[test]
fn a_distance_behind_a_false_and_wakes_nobody() {
    let mut game = ambusher();
    assert_eq!(thinks_while_swaying(&mut game, 20), 1);
    game.set("alert", true);
    assert_eq!(thinks_while_swaying(&mut game, 20), 1);
    game.world.set_pose(0, Vec3::X * 48.0, Vec3::X).unwrap();
    assert_eq!(game.step(), "stop lurk, start strike");
}

#[test]
fn what_changed_while_it_was_ignored_counts_once_it_is_come_to() {
    let mut game = ambusher();
    thinks_while_swaying(&mut game, 2);
    game.set("prey", Vec3::ZERO);
    assert_eq!(thinks_while_swaying(&mut game, 2), 0);
    game.set("alert", true);
    assert_eq!(game.step(), "stop lurk, start strike");
}

#[test]
fn a_restored_agent_ignores_the_same() {
    let mut game = ambusher();
    thinks_while_swaying(&mut game, 2);
    game.world = World::from_save(game.world.library().clone(), &game.world.save()).unwrap().0;
    assert_eq!(thinks_while_swaying(&mut game, 5), 0);
    game.set("alert", true);
    assert_eq!(thinks_while_swaying(&mut game, 5), 1);
    let hash = game.world.state_hash();
    game.world = World::from_save(game.world.library().clone(), &game.world.save()).unwrap().0;
    assert_eq!(game.world.state_hash(), hash);
    assert_eq!(thinks_while_swaying(&mut game, 5), 0);
}

#[test]
fn a_walker_sleeps_until_he_may_be_in_range_and_acts_in_that_very_step() {
    for (test, units_per_metre, arrival) in [
        ("distance(self, prey) < 5", 1.0, 361),
        ("distance(prey, self) <= reach", 1.0, 360),
        ("distance(self, prey) < 0.0625", 64.0, 369),
        ("distance(self, prey) == 10", 1.0, 320),
        ("distance(self, prey) > 60 or distance(self, [20, 0, 0]) < 1", 1.0, 153),
        ("distance(self, prey) < distance(self, [0, 0, 0])", 1.0, 201),
    ] {
        let rest = format!(
            "keys: {{ prey: {{ type: vec3, default: [50, 0, 0] }}, reach: {{ type: float, default: 5 }} }}
trees: {{ main: {{ priority: [{{ if: '{test}', do: strike }}, {{ do: lurk }}] }} }}"
        );
        let mut game =
            Game::with_settings(&["strike", "lurk"], &rest, |it| it.units_per_metre = units_per_metre);
        assert_eq!(game.step(), "start lurk");
        let mut thinks = 0;
        let struck = (1..400).find(|stride| {
            game.world.set_pose(0, Vec3::X * *stride as f32 / 8.0, Vec3::X).unwrap();
            let commands = game.step();
            thinks += game.world.stats().agents_woken;
            !commands.is_empty()
        });
        assert_eq!(struck, Some(arrival), "{test}");
        assert!(
            thinks <= 4 || test.matches("self").count() > 1 && !test.contains(" or "),
            "{test}: {thinks}"
        );
    }
}

fn brawler() -> Game {
    let mut game = Game::new(
        &["flee", "fight", "rest"],
        "
        keys: { tired: bool, health: { type: float, default: 90 }, threat: { type: int, default: 20 } }
        trees:
          main: { priority: [{ while: tired, do: rest }, { while: health / 2 < threat, do: flee }, { do: fight }] }",
    );
    assert_eq!(game.step(), "start fight");
    game
}

fn thinks_after_writing(game: &mut Game, health: f32) -> u64 {
    game.set("health", health);
    assert_eq!(game.step(), "");
    game.world.stats().agents_woken
}

#[test]
fn a_write_that_leaves_a_test_of_arithmetic_as_it_was_wakes_nobody() {
    let mut game = brawler();
    assert_eq!([80.0, 41.0, 40.0].map(|health| thinks_after_writing(&mut game, health)), [0; 3]);
    game.set("threat", 21);
    assert_eq!(game.step(), "stop fight, start flee");
    game.set("health", ai_core::Value::Unset);
    assert_eq!(game.step(), "stop flee, start fight");
}

#[test]
fn a_test_of_arithmetic_that_changed_unwatched_counts_once_it_is_come_to() {
    let mut game = brawler();
    game.set("tired", true);
    assert_eq!(game.step(), "stop fight, start rest");
    assert_eq!(thinks_after_writing(&mut game, 10.0), 0);
    game.set("tired", false);
    assert_eq!(game.step(), "stop rest, start flee");
}

#[test]
fn with_a_think_interval_any_change_to_what_is_tested_takes_a_turn() {
    let (mut brawler, mut ambusher) = (brawler(), ambusher());
    for game in [&mut brawler, &mut ambusher] {
        game.world.set_think_interval(game.agent, 0.01).unwrap();
        game.steps(2);
        game.world = World::from_save(game.world.library().clone(), &game.world.save()).unwrap().0;
    }
    assert_eq!([80.0, 70.0].map(|health| thinks_after_writing(&mut brawler, health)), [1; 2]);
    assert_eq!(thinks_while_swaying(&mut ambusher, 5), 5);
}

fn sitter(fields: &str) -> Game {
    let rest = format!(
        "
        keys: {{ seats: list, fear: float }}
        utility:
          main:
            every: 2
            options:
              flee: {{ tier: 1, consider: {{ afraid: {{ input: fear }} }} }}
              sit:
                for_each: seat in seats
                claim: seat
                {fields}
                consider: {{ near: {{ input: 'distance(self, seat.position)', range: [100, 0] }} }}"
    );
    let mut game = Game::new(&["flee", "sit"], &rest);
    game.set_list("seats", &[Candidate::new(10, Vec3::X), Candidate::new(11, Vec3::X * 90.0)]);
    game.world.set_pose(0, Vec3::ZERO, Vec3::X).unwrap();
    assert_eq!(game.step(), "start sit");
    game
}

#[test]
fn a_set_that_is_not_yet_due_sleeps_until_it_is() {
    let mut game = sitter("");
    // One that finds the first decision not yet due, and five decisions.
    assert_eq!(thinks_while_swaying(&mut game, 40), 6);
    game.world.set_pose(0, Vec3::X * 90.0, Vec3::X).unwrap();
    assert_eq!(game.steps(7), "");
    assert_eq!(game.step(), "stop sit, start sit");
    // Once it stands still, nothing wakes it.
    game.steps(24);
    game.assert_sleeps();
}

#[test]
fn a_held_option_is_woken_only_for_the_tiers_above_it() {
    let mut game = sitter("hold: true");
    thinks_while_swaying(&mut game, 8);
    assert_eq!(thinks_while_swaying(&mut game, 40), 0);
    game.set("fear", 1.0);
    assert_eq!(game.steps(8), "stop sit, start flee");
}

#[test]
fn a_world_key_that_was_ignored_is_heard_again_after_a_think_that_another_agent_has_made() {
    let mut game = Game::new(
        &["flee", "walk", "look", "rest"],
        "
        keys: { armed: bool, siren: { type: bool, scope: world } }
        trees:
          main:
            priority:
              - { if: armed, sequence: [{ check: 'siren or distance(self, [0, 0, 0]) * 2 > 9' }, { do: flee }] }
              - sequence: [{ do: walk }, { do: look }, { do: rest }]",
    );
    game.step();
    game.succeed("walk");
    assert_eq!(game.step(), "start look");
    let second = game.spawn("main");
    game.step();
    for siren in [true, false] {
        game.set_for(ai_core::Owner::World, "siren", siren);
        game.step();
    }
    let walk = game.world.running_actions(second).unwrap()[0].ticket;
    game.world.finish(walk, ai_core::Outcome::Success);
    assert_eq!(game.step(), "start look 1");
    game.set_for(second, "armed", true);
    game.step();
    game.set_for(ai_core::Owner::World, "siren", true);
    assert_eq!(game.step(), "stop look 1, start flee 1");
}
