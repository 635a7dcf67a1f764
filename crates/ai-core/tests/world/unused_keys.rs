//! An agent has cells only for the keys that its brain uses, and holds any other all the same.

use ai_core::{AgentId, EntityId, Value, Vec3, World};

use crate::game::Game;

const KEYS: [&str; 6] = ["a", "b", "spot", "friend", "home", "mood"];

/// The first column of each brain has another width.
fn game() -> Game {
    Game::new(
        &["idle", "go: { to: vec3 }", "greet: { whom: entity }"],
        "
        keys:
          a: { type: float, default: 1 }
          b: { type: int, default: 2 }
          spot: vec3
          friend: entity
          home: { type: vec3, default: [1, 2, 3] }
          mood: { type: enum, values: [calm, cross], scope: group }
        trees:
          main: { priority: [{ while: a > b, do: idle }, { wait: forever }] }
          walker: { do: go, with: { to: spot }, track: true }
          greeter: { while: mood == cross, do: greet, with: { whom: friend } }
          blank: { wait: forever }",
    )
}

fn values_of(number: u32) -> [Value; 6] {
    let point = Vec3::new(number as f32, 0.5, -1.0);
    let entity = EntityId(u64::MAX - u64::from(number));
    [
        Value::Float(number as f32),
        Value::Int(-(number as i32)),
        point.into(),
        entity.into(),
        (-point).into(),
        Value::Enum(number % 2),
    ]
}

fn keys_of(world: &World, agent: AgentId) -> [Value; 6] {
    KEYS.map(|key| world.get_value(agent, world.library().key_id(key).unwrap()).unwrap())
}

#[test]
fn every_key_of_every_agent_outlasts_changes_of_brain_and_a_save() {
    let (mut game, brains) = (game(), ["main", "walker", "greeter", "blank"]);
    let defaults = keys_of(&game.world, game.agent);
    let agents: Vec<_> = brains.iter().cycle().take(150).map(|brain| game.spawn(brain)).collect();
    let expected = |number: u32| if number.is_multiple_of(3) { defaults } else { values_of(number) };
    for (number, agent) in (0u32..).zip(&agents).filter(|(number, _)| !number.is_multiple_of(3)) {
        KEYS.iter().zip(values_of(number)).for_each(|(key, value)| game.set_for(*agent, key, value));
    }
    for turn in 1..6 {
        for (number, agent) in (0..).zip(&agents) {
            let brain = game.world.library().brain(brains[(number / turn + turn) % 4]).unwrap();
            match turn % 3 {
                0 => game.world.set_brain(*agent, brain).unwrap(),
                1 => game.world.override_brain(*agent, brain).unwrap(),
                _ => game.world.end_override(*agent).unwrap(),
            }
        }
        game.step();
        let restored = World::from_save(game.world.library().clone(), &game.world.save()).unwrap().0;
        assert_eq!(restored.state_hash(), game.world.state_hash());
        for (number, agent) in (0..).zip(&agents) {
            assert_eq!(keys_of(&game.world, *agent), expected(number), "agent {number} in turn {turn}");
            assert_eq!(
                keys_of(&restored, *agent),
                expected(number),
                "restored agent {number} in turn {turn}"
            );
        }
    }
}

#[test]
fn a_brain_reads_what_was_written_before_the_agent_had_it() {
    let mut game = game();
    game.set("spot", Vec3::X);
    game.world.set_brain(game.agent, game.world.library().brain("walker").unwrap()).unwrap();
    assert_eq!(game.step(), "start go");
    assert_eq!(game.arguments("go"), [Vec3::X.into()]);
}

#[test]
fn the_next_agent_in_a_slot_has_none_of_the_last_ones_keys() {
    let mut game = game();
    let (defaults, first) = (keys_of(&game.world, game.agent), game.spawn("blank"));
    KEYS.iter().zip(values_of(7)).for_each(|(key, value)| game.set_for(first, key, value));
    game.world.despawn(first).unwrap();
    let next = game.spawn("walker");
    assert_eq!((next.index(), keys_of(&game.world, next)), (first.index(), defaults));
}

#[test]
fn positions_that_the_brain_does_not_use_move_with_the_origin() {
    let mut game = game();
    game.set("spot", Vec3::X);
    game.world.shift_origin(Vec3::Z).unwrap();
    let later = game.spawn("blank");
    let home = Value::from(Vec3::new(1.0, 2.0, 4.0));
    assert_eq!([game.get("spot"), game.get("home")], [Vec3::new(1.0, 0.0, 1.0).into(), home]);
    assert_eq!(keys_of(&game.world, later)[4], home);
}

#[test]
fn a_bulk_write_reaches_the_agents_whose_brains_do_not_use_the_key() {
    let mut game = game();
    let agents: Vec<_> =
        ["main", "blank", "blank"].iter().cycle().take(200).map(|it| game.spawn(it)).collect();
    let key = game.world.library().key::<f32>("a").unwrap();
    game.world.set_many(key, agents.iter().map(|agent| (*agent, agent.index() as f32))).unwrap();
    for agent in agents {
        assert_eq!(game.world.get(agent, key).unwrap(), Some(agent.index() as f32));
    }
}
