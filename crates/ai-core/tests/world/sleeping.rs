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
    assert_eq!(thinks_while_swaying(&mut game, 20), 20);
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
    assert_eq!(thinks_while_swaying(&mut game, 5), 5);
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
