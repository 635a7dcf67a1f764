use std::collections::BTreeSet;

use ai_core::Outcome::Success;
use ai_core::{Axis, Value, Vec3, WorldSettings};

use crate::game::Game;

const ACTIONS: &[&str] = &["walk: { to: vec3 }", "idle"];

fn game(points: &str, fields: &str, change: impl FnOnce(&mut WorldSettings)) -> Game {
    let asset = format!(
        "
keys: {{ centre: {{ type: vec3, default: [10, 20, 30] }}, goal: vec3 }}
utility:
  main:
    options:
      walk: {{ for_each: 'spot in {points}', with: {{ to: spot.position }}, track: true, {fields} }}
      idle: {{ weight: 0.01 }}"
    );
    Game::with_settings(ACTIONS, &asset, change)
}

fn target(game: &Game) -> Vec3 {
    game.arguments("walk")[0].as_vec3().unwrap()
}

/// Each point once, from its centre.
fn offsets(points: &str, change: impl FnOnce(&mut WorldSettings)) -> Vec<Vec3> {
    let mut game = game(points, "cooldown: { seconds: 999, per_candidate: true }", change);
    game.reply("walk", 1, Success);
    let mut offsets = Vec::new();
    while game.step() == "start walk" {
        offsets.push(target(&game) - Vec3::new(10.0, 20.0, 30.0));
    }
    offsets
}

#[test]
fn a_ring_is_level_and_even_in_metres() {
    assert_eq!(
        offsets("ring(centre, 2, 4)", |_| {}),
        [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z].map(|it| it * 2.0)
    );
    let upright = offsets("ring(centre, 2, 4)", |settings| {
        (settings.up_axis, settings.units_per_metre) = (Axis::Z, 100.0)
    });
    assert_eq!(
        upright.iter().map(|it| it.round()).collect::<Vec<_>>(),
        [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y].map(|it| it * 200.0)
    );
}

#[test]
fn a_disc_is_covered_evenly() {
    let offsets = offsets("disc(centre, 10, 256)", |_| {});
    assert!(offsets.len() == 256 && offsets.iter().all(|it| it.y == 0.0 && it.length() <= 10.001));
    assert!((62..=66).contains(&offsets.iter().filter(|it| it.length() < 5.0).count()));
    let cells: BTreeSet<_> =
        offsets.iter().map(|it| [it.x, it.z].map(|along| (along * 2.0).floor() as i32)).collect();
    assert_eq!(cells.len(), 256);
}

#[test]
fn the_running_point_stays_where_it_was_until_another_beats_it() {
    let near = "consider: { near: { input: 'distance(goal, spot.position)', range: [40, 0] } }";
    let mut game = game("ring(centre, 5, 8)", near, |_| {});
    game.set("goal", Vec3::new(20.0, 20.0, 30.0));
    game.step();
    assert_eq!(target(&game), Vec3::new(15.0, 20.0, 30.0));
    game.set("centre", Vec3::new(11.0, 20.0, 31.0));
    game.world.restore(&game.world.save()).unwrap();
    assert_eq!(game.steps(4), "");
    game.set("centre", Value::Unset);
    assert_eq!(game.steps(4), "");
    game.set("centre", Vec3::new(40.0, 20.0, 30.0));
    game.set("goal", Vec3::new(30.0, 20.0, 30.0));
    assert_eq!(game.steps(2), "stop walk, start walk");
    assert_eq!(target(&game), Vec3::new(35.0, 20.0, 30.0));
}

#[test]
fn an_unset_centre_has_no_points() {
    let mut game = game("ring(goal, 5, 8)", "weight: 1", |_| {});
    assert_eq!(game.step(), "start idle");
    game.set("goal", Vec3::ZERO);
    assert_eq!(game.step(), "stop idle, start walk");
}

#[test]
fn a_point_stays_a_candidate_for_as_long_as_its_claim_lingers() {
    let asset = "
        keys: { centre: { type: vec3, default: [0, 0, 0] }, is_hit: bool }
        slots: { cover: { radius: 2, linger: 1 } }
        trees: { main: { priority: [{ while: is_hit, do: idle }, { run: hide }] } }
        utility:
          hide:
            options:
              walk: { for_each: 'spot in ring(centre, 10, 1)', claim: { slot: cover, at: spot.position }, with: { to: spot.position } }";
    for (flinch, x) in [(3, 10.0), (5, 15.0)] {
        let mut game = Game::new(ACTIONS, asset);
        game.step();
        game.set("centre", Vec3::X * 5.0);
        game.set("is_hit", true);
        game.steps(flinch);
        game.set("is_hit", false);
        assert_eq!(game.step(), "stop idle, start walk");
        assert_eq!(target(&game).x, x);
    }
}
