//! A crowd takes quicker ways than one agent does, and must come to the same.

use ai_core::{AgentId, Budget, CommandKind, Commands, Library, Outcome, World, WorldError, WorldSettings};

use crate::game::library;

fn world_of(library: &Library, brains: &[&str], count: u64, budget: Budget) -> (World, Vec<AgentId>) {
    let mut settings = WorldSettings::default();
    settings.budget = budget;
    let mut world = World::new(library.clone(), settings).unwrap();
    let brains = brains.iter().cycle().map(|brain| library.brain(brain).unwrap());
    let agents = (0..count).zip(brains).map(|(entity, brain)| world.spawn(brain, entity).unwrap()).collect();
    (world, agents)
}

fn step(world: &mut World) -> Commands {
    let mut commands = Commands::new();
    world.step(0.25).unwrap();
    world.take_commands(&mut commands);
    commands
}

fn scatter(seed: usize) -> f32 {
    (seed.wrapping_mul(2_654_435_761) >> 7 & 15) as f32 / 16.0
}

fn choosers() -> Library {
    library(
        &["a", "b", "c"],
        "
        keys: { x: float, spot: vec3, y: float }
        trees:
          one_test: { priority: [{ while: x < 0.5, do: a }, { do: b }] }
          two_tests: { priority: [{ while: x < 0.25, do: a }, { while: x > 0.75, do: b }, { do: c }] }
        utility:
          set:
            every: 0
            commitment: 0.25
            options:
              a: { consider: { x: { input: x } } }
              b: { consider: { y: { input: y } } }
              c: { tier: 1, consider: { both: { input: x, range: [0.8, 1] } } }",
    )
}

#[test]
fn a_bulk_write_does_what_its_writes_do_one_by_one() {
    let library = choosers();
    let x = library.key::<f32>("x").unwrap();
    let brains = ["one_test", "one_test", "two_tests", "set"];
    let [(mut bulk, agents), (mut singly, _)] =
        [(); 2].map(|()| world_of(&library, &brains, 5000, Budget::default()));
    for count in [1, 70, 4095, 4096, 4097, 8192, 9001] {
        let writes = (0..count).map(|write| (agents[write * 7 % agents.len()], scatter(write + count)));
        bulk.set_many(x, writes.clone()).unwrap();
        writes.for_each(|(agent, value)| singly.set(agent, x, value).unwrap());
        assert_eq!(step(&mut bulk), step(&mut singly), "{count} writes");
        assert_eq!(bulk.state_hash(), singly.state_hash(), "{count} writes");
    }
}

#[test]
fn one_bad_write_among_thousands_lets_none_be_made() {
    let library = choosers();
    let x = library.key::<f32>("x").unwrap();
    let (mut world, agents) = world_of(&library, &["one_test"], 9000, Budget::default());
    let before = world.state_hash();
    for bad in [0, 4095, 4096, 8999] {
        let writes = agents.iter().map(|agent| (*agent, if agent.index() == bad { f32::NAN } else { 0.5 }));
        assert!(matches!(world.set_many(x, writes), Err(WorldError::OutOfRange { .. })), "write {bad}");
        assert_eq!(world.state_hash(), before, "write {bad}");
    }
}

#[test]
fn an_agent_chooses_in_a_crowd_as_it_does_alone() {
    let library = choosers();
    let keys = ["x", "y"].map(|name| library.key::<f32>(name).unwrap());
    // Whole tiles of agents, a part of one, and a mixture of brains.
    for brains in [&["set"][..], &["set", "set", "one_test"]] {
        let (mut crowd, agents) = world_of(&library, brains, 150, Budget::default());
        let alone = |index: usize| world_of(&library, &[brains[index % brains.len()]], 1, Budget::default());
        let mut hermits: Vec<_> = (0..agents.len()).map(alone).collect();
        for frame in 0..12 {
            let mut expected = Vec::new();
            for (agent, (hermitage, hermit)) in agents.iter().zip(&mut hermits) {
                // Always a change, so that every tile is full.
                let value = scatter(agent.index() * 31 + frame) + frame as f32 / 1024.0;
                crowd.set(*agent, keys[frame % 2], value).unwrap();
                hermitage.set(hermit[0], keys[frame % 2], value).unwrap();
                expected
                    .extend(step(hermitage).iter().map(|command| (*agent, command.kind(), command.action())));
            }
            let commands = step(&mut crowd);
            let issued = commands.iter().map(|command| (command.agent(), command.kind(), command.action()));
            assert_eq!(issued.collect::<Vec<_>>(), expected, "frame {frame}");
            assert!(!expected.is_empty(), "frame {frame}");
        }
    }
}

/// Enough to pose about 2,200 of the planners' problems.
fn small_budget() -> Budget {
    let mut budget = Budget::default();
    budget.search_work = 40_000;
    budget
}

fn planners() -> Library {
    library(
        &["act", "walk"],
        "
        keys: { done: bool, claims: { type: int, scope: world } }
        trees:
          walker: { do: walk }
          claimer: { sequence: [{ set: { claims: claims + 1 } }, { run: planner }] }
        goap: { planner: { goals: { g: { want: [done] } }, actions: { act: { gives: [done] } } } }",
    )
}

#[test]
fn a_crowd_that_needs_plans_all_at_once_poses_them_over_several_steps() {
    let library = planners();
    let walk = library.action("walk").unwrap();
    for planner in ["planner", "claimer"] {
        let (mut world, _) = world_of(&library, &[planner, "walker"], 10_000, small_budget());
        let first = step(&mut world);
        assert_eq!(first.iter().filter(|command| command.action() == walk).count(), 5000);
        assert!((2500..3500).contains(&world.stats().agents_waiting), "{:?}", world.stats());

        let (mut restored, _) = world_of(&library, &[], 0, small_budget());
        restored.restore(&world.save()).unwrap();
        let mut starts = first.len();
        while world.stats().agents_waiting + world.stats().searches_waiting > 0 {
            let commands = step(&mut world);
            assert_eq!(commands, step(&mut restored));
            starts += commands.len();
        }
        assert_eq!(starts, 10_000, "{planner}");
    }
}

#[test]
fn agents_that_plan_again_and_again_starve_nobody() {
    let (mut world, agents) = world_of(&planners(), &["planner"], 4000, small_budget());
    let mut has_started = vec![false; agents.len()];
    for _ in 0..20 {
        for command in &step(&mut world) {
            has_started[command.agent().index()] |= command.kind() == CommandKind::Start;
            world.finish(command.ticket(), Outcome::Success);
        }
        world.settle();
    }
    assert_eq!(has_started.iter().position(|has_started| !has_started), None);
}
