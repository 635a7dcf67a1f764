use ai_core::{
    AgentId, BrainId, Budget, Candidate, GroupId, KeyId, Outcome, Owner, Ticket, Value, World, WorldError,
    WorldSettings,
};

use crate::game::Game;

fn game() -> Game {
    Game::new(
        &["act"],
        "
        keys: { x: float, n: int, at: vec3, mood: { type: enum, values: [calm, wary] }, items: list }
        trees: { main: { do: act }, part: { params: { pause: float }, wait: pause } }",
    )
}

fn refusal<T: std::fmt::Debug>(result: Result<T, WorldError>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn a_bad_write_names_its_cause_and_changes_nothing() {
    let mut game = game();
    for (key, value, cause) in [
        ("x", Value::Float(f32::NAN), "the key `x` must be finite, not NaN"),
        ("x", Value::Float(f32::INFINITY), "must be finite"),
        ("x", Value::Bool(true), "the key `x` is of type float, not bool"),
        ("n", Value::Float(1.0), "is of type int, not float"),
        ("n", Value::Int(i32::MIN), "within ±2,147,483,647"),
        ("at", [0.0, f32::NAN, 0.0].into(), "must be finite"),
        ("mood", Value::Enum(2), "the index of one of its values"),
        ("items", Value::Int(1), "is of type list"),
    ] {
        let (before, id) = (game.get(key), game.world.library().key_id(key).unwrap());
        let message = refusal(game.world.set_value(game.agent, id, value));
        assert!(message.contains(cause), "{message}");
        assert_eq!(game.get(key), before);
    }
}

#[test]
fn a_bulk_write_with_one_bad_entry_writes_none() {
    let mut game = game();
    let (x, other) = (game.world.library().key::<f32>("x").unwrap(), game.spawn("main"));
    assert!(game.world.set_many(x, [(game.agent, 1.0), (other, f32::NAN)]).is_err());
    assert_eq!(game.world.get(game.agent, x).unwrap(), Some(0.0));
    game.world.set_many(x, [(game.agent, 1.0), (other, 2.0)]).unwrap();
    assert_eq!([game.agent, other].map(|agent| game.world.get(agent, x).unwrap()), [Some(1.0), Some(2.0)]);
}

#[test]
fn unknown_ids_are_refused() {
    let Game { mut world, agent, .. } = game();
    let (x, main) = (world.library().key_id("x").unwrap(), world.brain(agent).unwrap());
    assert!(
        refusal(world.set_value(agent, KeyId::from_index(99), Value::Unset)).contains("no key with id 99")
    );
    assert!(refusal(world.spawn(BrainId::from_index(99), 5)).contains("no brain with id 99"));
    assert!(refusal(world.spawn(main, 0)).contains("entity 0 already has an agent"));
    assert!(
        refusal(world.spawn(world.library().brain("part").unwrap(), 5)).contains("`pause` has no default")
    );
    assert!(refusal(world.set_value(Owner::World, x, Value::Unset)).contains("belongs to each agent"));
    assert!(refusal(world.remove_group(GroupId(3))).contains("group 3"));
    assert_eq!(world.agent_count(), 1);

    world.despawn(agent).unwrap();
    let vacant = AgentId::from_bits(agent.to_bits() + 1).unwrap();
    for gone in [agent, vacant] {
        assert!(refusal(world.set_value(gone, x, Value::Float(1.0))).contains("not in this world"));
    }
    assert_eq!(Ticket::from_bits(agent.to_bits()), None);
    assert!(!world.finish(Ticket::from_bits(2 << 56 | 77 << 32).unwrap(), Outcome::Success));
}

#[test]
fn a_lookup_suggests_the_nearest_name_and_checks_the_type() {
    let library = game().world.library().clone();
    assert_eq!(
        library.brain("mian").unwrap_err().to_string(),
        "there is no brain named `mian`; did you mean `main`?"
    );
    assert_eq!(library.key::<bool>("x").unwrap_err().to_string(), "the key `x` is of type float, not bool");
    assert_eq!(library.enum_value(library.key_id("mood").unwrap(), "wary"), Ok(Value::Enum(1)));
}

#[test]
fn a_list_refuses_a_repeated_entity_and_a_nan() {
    let Game { mut world, agent, .. } = game();
    let (items, item) = (world.library().key_id("items").unwrap(), Candidate::new(4, [0.0; 3]));
    assert!(refusal(world.set_list(agent, items, &[item, item])).contains("entity 4 twice"));
    assert!(
        refusal(world.set_list(agent, items, &[item.with_fields([f32::NAN])])).contains("must be finite")
    );
    assert_eq!(world.list(agent, items).unwrap(), []);
}

#[test]
fn settings_that_could_never_work_are_refused() {
    let Game { mut world, agent, .. } = game();
    let (mut settings, mut budget) = (WorldSettings::default(), Budget::default());
    (settings.units_per_metre, budget.search_work) = (0.0, 0);
    assert!(refusal(World::new(world.library().clone(), settings)).contains("`units_per_metre`"));
    assert!(refusal(world.set_budget(budget)).contains("`search_work` must be at least 1"));
    assert!(refusal(world.set_think_interval(agent, -1.0)).contains("think interval"));
}

#[test]
fn past_a_limit_of_the_world_a_call_is_refused_and_changes_nothing() {
    let mut world = game().world;
    let (before, agent) = (world.state_hash(), world.agents().next().unwrap());
    let (main, items) = (world.library().brain("main").unwrap(), world.library().key_id("items").unwrap());
    let crowd: Vec<_> = (0..65_537).map(|entity| Candidate::new(entity, [0.0; 3])).collect();
    assert_eq!(refusal(world.reserve(1 << 24)), "a world holds at most 16777216 agents");
    assert_eq!(refusal(world.reserve(usize::MAX)), "a world holds at most 16777216 agents");
    assert!(refusal(world.set_list(agent, items, &crowd)).contains("at most 65536 candidates"));
    assert!(refusal(world.spawn_named(main, 99, &"é".repeat(257))).contains("at most 256 characters"));
    assert_eq!(world.state_hash(), before);
    world.set_list(agent, items, &crowd[1..]).unwrap();
    world.spawn_named(main, 99, &"é".repeat(256)).unwrap();
}
