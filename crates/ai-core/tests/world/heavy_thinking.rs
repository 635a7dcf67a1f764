//! Long lists and first thinks count as work, and what does not fit waits its turn.

use std::collections::BTreeMap;

use ai_core::{AgentId, Budget, Candidate, Commands, EntityId, Owner, Value, Vec3, World, WorldSettings};

use crate::game::library;

fn world(budget: Budget) -> World {
    let library = library(
        &["idle", "jump", "take: { thing: entity }"],
        "
        keys: { things: { type: list, scope: world }, has_one: bool, scared: bool }
        trees:
          bystander: { priority: [{ while: scared, do: jump }, { do: idle }] }
        utility:
          chooser:
            every: 0
            commitment: 0
            options:
              take:
                for_each: thing in things
                consider: { near: { input: 'distance(self, thing.position)', range: [5000, 0] } }
                with: { thing: thing }
        goap:
          planner:
            goals: { own: { want: [has_one] } }
            actions:
              take:
                for_each: thing in things
                gives: [has_one]
                cost: '1 + distance(self, thing.position)'
                with: { thing: thing }",
    );
    World::new(library, WorldSettings::default().with_budget(budget)).unwrap()
}

/// Thing `n` is the nearest to agent `n`, for as far as there are things.
fn crowd(budget: Budget, brain: &str, agents: u64, things: u64) -> World {
    let mut world = world(budget);
    let list: Vec<_> = (0..things).map(|thing| Candidate::new(thing, Vec3::X * thing as f32)).collect();
    world.set_list(Owner::World, world.library().key_id("things").unwrap(), &list).unwrap();
    for entity in 0..agents {
        world.spawn(world.library().brain(brain).unwrap(), entity).unwrap();
        world.set_pose(entity, Vec3::X * entity as f32, Vec3::X).unwrap();
    }
    world
}

fn step(world: &mut World) -> Commands {
    let mut commands = Commands::new();
    world.step(0.25).unwrap();
    world.take_commands(&mut commands);
    commands
}

#[test]
fn a_crowd_chooses_among_many_things_over_several_steps() {
    for brain in ["chooser", "planner"] {
        let (mut world, mut chosen) = (crowd(Budget::default(), brain, 400, 1000), 0);
        for _ in 0..8 {
            let commands = step(&mut world);
            assert!(commands.len() <= 101, "{brain}: {} chose at once", commands.len());
            for command in &commands {
                assert_eq!(command.arguments(), [Value::Entity(EntityId(command.agent().index() as u64))]);
            }
            chosen += commands.len();
        }
        assert_eq!((chosen, world.stats().agents_waiting), (400, 0), "{brain}");
    }
}

#[test]
fn a_scene_that_fits_decides_as_it_would_with_no_budget() {
    // Short lists count for nothing.
    for (brain, agents, things) in [("chooser", 70, 1000), ("planner", 70, 1000), ("chooser", 4000, 32)] {
        let [capped, free] = [Budget::default(), Budget::UNLIMITED]
            .map(|budget| step(&mut crowd(budget, brain, agents, things)));
        assert_eq!(capped.len() as u64, agents);
        assert_eq!(capped, free);
    }
}

#[test]
fn those_who_always_have_cause_to_choose_take_even_turns_and_delay_nobody_else() {
    let mut world = crowd(Budget::default().with_search_work(1), "chooser", 100, 3000);
    let bystander = world.spawn(world.library().brain("bystander").unwrap(), 5000).unwrap();
    (0..20).for_each(|_| _ = step(&mut world));
    let (scared, mut turns) =
        (world.library().key::<bool>("scared").unwrap(), BTreeMap::<AgentId, u32>::new());
    for tick in 0..60u32 {
        // Each turn then finds another thing the nearest.
        (0..100).for_each(|entity| world.set_pose(entity, Vec3::X * (200 + tick) as f32, Vec3::X).unwrap());
        world.set(bystander, scared, tick.is_multiple_of(2)).unwrap();
        let commands = step(&mut world);
        assert_eq!(commands.iter().filter(|command| command.agent() == bystander).count(), 2);
        let starts = commands.iter().filter(|command| !command.arguments().is_empty());
        starts.for_each(|command| *turns.entry(command.agent()).or_default() += 1);
    }
    assert_eq!((turns.len(), turns.values().min(), turns.values().max()), (100, Some(&6), Some(&7)));
}

#[test]
fn a_large_crowds_first_think_is_spread_and_a_save_keeps_its_place() {
    let mut world = world(Budget::default().with_search_work(40_000));
    (0..25_000)
        .for_each(|entity| _ = world.spawn(world.library().brain("bystander").unwrap(), entity).unwrap());
    assert_eq!((step(&mut world).len(), world.stats().agents_waiting), (10_000, 15_000));
    let mut restored = World::from_save(world.library().clone(), &world.save()).unwrap().0;
    for expected in [10_000, 5000, 0] {
        let commands = step(&mut world);
        assert_eq!((commands.len(), &commands), (expected, &step(&mut restored)));
    }
}
