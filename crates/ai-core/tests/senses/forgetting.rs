use ai_core::{AgentId, Commands, EntityId, Library, Queries, SightQuery, Value, Vec3, World, WorldSettings};

const THIEF: EntityId = EntityId(7);

/// A guard at the origin, an ally far behind it, and a thief ahead.
fn scene(senses: &str) -> (World, [AgentId; 2]) {
    let asset = "wily: 1
keys: { enemy: entity }
actions: { chase: {}, patrol: {} }
teams: { guards: { hostile: thieves }, thieves: {} }
senses: { eyes: { every: 0, detect: hostile, SENSES, bind: { threat: { target: enemy } } } }
trees: { guard: { priority: [{ while: enemy is set, do: chase }, { do: patrol }] } }";
    let library = Library::from_yaml(&asset.replace("SENSES", senses)).unwrap();
    let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
    let guards = [0, 1].map(|entity: u64| {
        let guard = world.spawn(library.brain("guard").unwrap(), entity).unwrap();
        world.set_senses(guard, library.senses("eyes").unwrap()).unwrap();
        world.set_team(entity, library.team("guards").unwrap()).unwrap();
        world.set_pose(entity, Vec3::X * -20.0 * entity as f32, Vec3::X).unwrap();
        guard
    });
    world.set_team(THIEF, library.team("thieves").unwrap()).unwrap();
    world.set_pose(THIEF, Vec3::X * 5.0, Vec3::X).unwrap();
    (world, guards)
}

fn step(world: &mut World) -> Vec<SightQuery> {
    let mut queries = Queries::new();
    world.step(0.25).unwrap();
    world.take_queries(&mut queries);
    queries.sights().to_vec()
}

fn has_enemy(world: &World, guard: AgentId) -> bool {
    world.get_value(guard, world.library().key_id("enemy").unwrap()).unwrap() != Value::Unset
}

#[test]
fn forgetting_empties_the_keys_at_once_and_wakes_only_that_agent() {
    let (mut world, [guard, ally]) = scene("hearing: {}");
    world.make_noise(THIEF, Vec3::X, 1.0, 50.0).unwrap();
    world.remove_entity(THIEF).unwrap();
    step(&mut world);
    let mut commands = Commands::new();
    world.take_commands(&mut commands);

    assert!(world.forget(guard, THIEF).unwrap());
    assert_eq!([has_enemy(&world, guard), has_enemy(&world, ally)], [false, true]);
    let hash = world.state_hash();
    assert!(!world.forget(guard, THIEF).unwrap() && !world.forget(ally, EntityId(99)).unwrap());
    assert_eq!(world.state_hash(), hash);

    step(&mut world);
    world.take_commands(&mut commands);
    let told = commands.iter().map(|it| (it.agent(), world.library().action_name(it.action())));
    assert_eq!(told.collect::<Vec<_>>(), [(guard, "chase"), (guard, "patrol")]);
}

#[test]
fn a_target_in_plain_view_is_gained_anew_and_not_by_an_old_answer() {
    let (mut world, [guard, _]) = scene("sight: { radius: 10 }");
    let first = step(&mut world)[0].id;
    world.answer_sight(first, true);
    let old = step(&mut world)[0].id;
    assert!(has_enemy(&world, guard) && world.forget(guard, THIEF).unwrap());

    assert!(!world.answer_sight(old, true));
    world.settle();
    let new = step(&mut world)[0].id;
    assert!(!has_enemy(&world, guard) && world.answer_sight(new, true));
    world.settle();
    assert!(has_enemy(&world, guard));
}

#[test]
fn a_noise_that_awaits_its_answer_is_forgotten_too() {
    let (mut world, [guard, _]) = scene("hearing: { through_walls: 0.5, timeout: 0.5 }");
    world.make_noise(THIEF, Vec3::X, 1.0, 5.0).unwrap();
    let query = step(&mut world)[0].id;
    assert!(world.forget(guard, THIEF).unwrap() && !world.answer_sight(query, true));
    (0..4).for_each(|_| _ = step(&mut world));
    assert!(!has_enemy(&world, guard));
}

#[test]
fn an_ally_brings_it_back_only_with_later_news() {
    let (mut world, [guard, ally]) = scene("hearing: {}, team: { radius: 30 }");
    let behind = Vec3::X * -21.0;
    world.make_noise(THIEF, behind, 1.0, 5.0).unwrap();
    step(&mut world);
    assert!(has_enemy(&world, guard) && world.forget(guard, THIEF).unwrap());

    (world, _) = World::from_save(world.library().clone(), &world.save()).unwrap();
    step(&mut world);
    assert_eq!([has_enemy(&world, guard), has_enemy(&world, ally)], [false, true]);
    world.make_noise(THIEF, behind, 1.0, 5.0).unwrap();
    step(&mut world);
    assert!(has_enemy(&world, guard));
}
