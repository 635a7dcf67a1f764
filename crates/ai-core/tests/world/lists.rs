//! Fields of any type, edits of one candidate, and cooldowns for each.

use ai_core::Outcome::Success;
use ai_core::{Candidate, EntityId, KeyId, Owner, Value, Vec3, World};

use crate::game::{Game, library};

const ACTIONS: &[&str] = &["haul: { item: entity, to: vec3, count: int }", "greet: { whom: entity }", "idle"];
const FIELDS: &str =
    "urge: float, item: entity, to: vec3, count: int, sort: { type: enum, values: [wood, ore] }";

fn colony(fields: &str) -> String {
    format!(
        "
keys: {{ jobs: {{ type: list, scope: world, fields: {{ {fields} }} }} }}
utility:
  main:
    every: 0
    options:
      haul:
        for_each: job in jobs
        while: job.sort == ore
        consider: {{ urge: {{ input: job.urge }} }}
        with: {{ item: job.item, to: job.to, count: job.count }}
        track: true
      idle: {{ weight: 0.01 }}"
    )
}

fn game(asset: &str) -> (Game, KeyId) {
    let game = Game::new(ACTIONS, asset);
    let key = game.world.library().key_id("jobs").unwrap();
    (game, key)
}

/// Its count is more than a `float` can hold exactly.
fn ore(urge: f32, item: u64) -> [Value; 5] {
    [urge.into(), EntityId(item).into(), Vec3::X.into(), 16_777_217.into(), Value::Enum(1)]
}

#[test]
fn each_edit_of_one_candidate_reaches_the_brain() {
    let (mut game, jobs) = game(&colony(FIELDS));
    game.world.put_candidate(Owner::World, jobs, 1, Vec3::ZERO, &ore(0.9, u64::MAX)[..4]).unwrap();
    assert_eq!(game.step(), "start idle");
    game.world.set_candidate_field(Owner::World, jobs, 1, 4, Value::Enum(1)).unwrap();
    assert_eq!(game.step(), "stop idle, start haul");
    assert_eq!(game.arguments("haul"), &ore(0.9, u64::MAX)[1..4]);
    game.world.put_candidate(Owner::World, jobs, 2, Vec3::ZERO, &ore(0.5, 20)).unwrap();
    game.world.put_candidate(Owner::World, jobs, 1, Vec3::ZERO, &ore(0.9, 10)).unwrap();
    assert_eq!(game.step(), "update haul");
    assert!(game.world.remove_candidate(Owner::World, jobs, 1).unwrap());
    assert!(!game.world.remove_candidate(Owner::World, jobs, 1).unwrap());
    assert_eq!(game.step(), "stop haul, start haul");
    game.world.move_candidate(Owner::World, jobs, 2, Vec3::Y).unwrap();
    assert_eq!(game.world.list(Owner::World, jobs).unwrap()[0].position, Vec3::Y);
    assert_eq!(game.world.list_fields(Owner::World, jobs).unwrap(), ore(0.5, 20));
}

#[test]
fn an_edit_that_does_not_fit_names_its_cause_and_changes_nothing() {
    let (Game { mut world, .. }, jobs) = game(&colony(FIELDS));
    let one = [Candidate::new(1, Vec3::ZERO)];
    world.set_list_with_fields(Owner::World, jobs, &one, &ore(0.5, 7)).unwrap();
    let before = world.state_hash();
    for (refusal, words) in [
        (world.set_candidate_field(Owner::World, jobs, 1, 1, 2.0.into()), "jobs.item"),
        (world.set_candidate_field(Owner::World, jobs, 1, 4, Value::Enum(2)), "one of its values"),
        (world.set_candidate_field(Owner::World, jobs, 1, 5, 1.into()), "field of that list"),
        (world.move_candidate(Owner::World, jobs, 2, Vec3::ZERO), "no candidate with entity 2"),
        (world.move_candidate(Owner::World, jobs, 1, Vec3::NAN), "finite"),
        (
            world.put_candidate(Owner::World, jobs, 2, Vec3::ZERO, &[Value::Unset; 6]),
            "at most what its list declares",
        ),
        (world.set_list_with_fields(Owner::World, jobs, &one, &ore(0.5, 7)[..4]), "number of values"),
    ] {
        let error = refusal.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(world.state_hash(), before);
}

#[test]
fn fields_follow_their_names_a_remapping_and_the_origin() {
    let (mut game, jobs) = game(&colony(FIELDS));
    game.world.put_candidate(Owner::World, jobs, 1, Vec3::ZERO, &ore(0.5, 7)).unwrap();
    game.world.shift_origin(Vec3::X).unwrap();
    let shifted = game.world.list(Owner::World, jobs).unwrap()[0].position + Vec3::X;
    let edited =
        colony("sort: { type: enum, values: [ore, clay] }, count: int, to: vec3, item: entity, urge: float");
    let (mut world, restored) = World::from_save(library(ACTIONS, &edited), &game.world.save()).unwrap();
    assert!(restored.losses.keys.is_empty());
    world.restore_remapped(&world.save(), |id| EntityId(id.0 + 100)).unwrap();
    let expected = [Value::Enum(0), 16_777_217.into(), shifted.into(), EntityId(107).into(), 0.5.into()];
    assert_eq!(world.list_fields(Owner::World, jobs).unwrap(), expected);

    let losses = game.world.reload(&library(ACTIONS, &colony(FIELDS).replace("ore", "clay"))).unwrap();
    assert_eq!(losses.keys, ["jobs"]);
}

#[test]
fn a_held_option_keeps_the_fields_of_a_candidate_that_has_left() {
    let (mut game, jobs) = game(&colony(FIELDS).replace("track: true", "track: true\n        hold: true"));
    game.world.put_candidate(Owner::World, jobs, 1, Vec3::ZERO, &ore(0.5, 7)).unwrap();
    game.step();
    game.world.remove_candidate(Owner::World, jobs, 1).unwrap();
    game.world.restore(&game.world.save()).unwrap();
    assert_eq!(game.steps(3), "");
}

#[test]
fn each_candidate_has_a_clock_of_its_own_whose_end_wakes_the_agent() {
    let asset = "
        keys: { jobs: list }
        utility:
          main:
            options:
              greet: { for_each: guest in jobs, cooldown: { seconds: 5, per_candidate: true }, with: { whom: guest } }
              idle: { weight: 0.1 }";
    let (mut game, _) = game(asset);
    game.set_list("jobs", &[1, 2].map(|guest| Candidate::new(guest, Vec3::ZERO)));
    game.reply("greet", 1, Success);
    game.steps(10);
    game.world.restore(&game.world.save()).unwrap();
    game.steps(20);
    assert_eq!(game.ticks_of("start greet"), [0, 1, 21, 22]);
}
