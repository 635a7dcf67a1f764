//! Counts ticks, and the work that is really done, which only this module can see.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::*;
use crate::{Budget, Checkpoint, CommandKind, Commands, Library, Workers, WorldSettings};

const GOAL: i32 = 1_000_000;

/// A search's work grows with the number of steps in its plan, which is the agent's `distance` from its goal.
const ASSET: &str = r#"{
    "wily": 1,
    "keys": { "n": "int", "alarm": "bool", "safe": "bool" },
    "actions": { "add": {}, "flee": {} },
    "goap": { "main": {
        "goals": { "escape": { "if": "alarm", "want": ["safe"] }, "count": { "want": ["n >= 1000000"] } },
        "actions": { "add": { "gives": ["n += 1"] }, "flee": { "gives": ["safe"] } }
    } }
}"#;

fn world_of(budget: Budget, distances: impl IntoIterator<Item = i32>) -> World {
    let library = Library::from_json(ASSET).unwrap();
    let mut world = World::new(library, WorldSettings::default().with_budget(budget)).unwrap();
    distances.into_iter().for_each(|distance| _ = spawn(&mut world, distance));
    world
}

fn spawn(world: &mut World, distance: i32) -> u32 {
    let library = world.library().clone();
    let agent = world.spawn(library.brain("main").unwrap(), world.agent_count() as u64).unwrap();
    world.set(agent, library.key::<i32>("n").unwrap(), GOAL - distance).unwrap();
    agent.slot
}

/// The slots of those who start an action.
fn step(world: &mut World) -> Vec<u32> {
    let mut commands = Commands::new();
    world.step(0.1).unwrap();
    world.take_commands(&mut commands);
    commands.iter().filter(|it| it.kind() == CommandKind::Start).map(|it| it.agent().slot).collect()
}

fn steps_until_start(world: &mut World, slot: u32) -> usize {
    1 + (0..100).position(|_| step(world).contains(&slot)).expect("it starts within 100 steps")
}

/// Also gives the work really done, in a world in which no agent has a second search.
fn step_counting(world: &mut World) -> (Vec<u32>, u64) {
    let done = |world: &World| -> BTreeMap<u32, u64> {
        let all = world.searches.spare.iter().chain(&world.searches.running);
        all.filter(|it| it.is_begun).map(|it| (it.slot, it.search.spent())).collect()
    };
    let (before, started) = (done(world), step(world));
    let gains = done(world).into_iter().map(|(slot, work)| work - before.get(&slot).unwrap_or(&0));
    (started, gains.sum())
}

const SMALL: Budget = Budget::UNLIMITED.with_search_work(10_000).with_work_per_search(2_000_000);

fn long_searchers() -> World {
    world_of(SMALL, (0..PLACES as i32).map(|place| 1500 + 300 * place))
}

/// Who starts in each step, and the hash after it, until all have.
fn future(mut world: World) -> Vec<(Vec<u32>, u64)> {
    let mut steps = Vec::new();
    while steps.is_empty() || world.stats().searches_waiting > 0 {
        let (started, work) = step_counting(&mut world);
        assert!(work < SMALL.search_work + 1000, "a step did {work}");
        steps.push((started, world.state_hash()));
    }
    assert!(steps.len() > 20, "it took only {} steps", steps.len());
    steps
}

#[test]
fn a_restored_world_catches_up_over_many_steps_and_has_each_plan_in_the_same_tick() {
    let (mut world, future) = (long_searchers(), future(long_searchers()));
    for saved_at in 1..future.len() {
        step(&mut world);
        if saved_at % 3 != 0 {
            continue;
        }
        let (mut restored, _) = World::from_save(world.library().clone(), &world.save()).unwrap();
        assert!(restored.searches.running.iter().all(|running| running.search.spent() == 0));
        assert_eq!(restored.save(), world.save());
        for expected in &future[saved_at..] {
            let (started, work) = step_counting(&mut restored);
            assert_eq!((started, restored.state_hash()), *expected, "after a save at {saved_at}");
            assert!(work <= 5 * SMALL.search_work, "a step did {work} after a save at {saved_at}");
        }
    }
}

#[test]
fn a_world_that_is_restored_before_it_has_caught_up_still_has_each_plan_in_the_same_tick() {
    let mut world = long_searchers();
    for expected in future(long_searchers()) {
        world.restore(&world.save()).unwrap();
        assert_eq!((step(&mut world), world.state_hash()), expected);
    }
}

#[test]
fn a_world_that_is_rewound_in_every_frame_does_not_search_again() {
    const WINDOW: usize = 6;
    let (mut world, future) = (long_searchers(), future(long_searchers()));
    let (mut checkpoint, mut total) = (Checkpoint::new(), 0);
    (0..8).for_each(|_| _ = step(&mut world));
    for confirmed in 8..future.len() {
        for (ahead, expected) in future[confirmed..].iter().take(WINDOW).enumerate() {
            let (started, work) = step_counting(&mut world);
            assert_eq!((started, world.state_hash()), *expected, "{ahead} after {confirmed}");
            total += work;
            if ahead == 0 {
                world.checkpoint(&mut checkpoint);
            }
        }
        world.rewind(&checkpoint).unwrap();
    }
    assert!(total <= future.len() as u64 * SMALL.search_work, "it did {total} in {} frames", future.len());
}

#[test]
fn a_rewind_keeps_nothing_of_a_search_for_another_problem() {
    let mut checkpoint = Checkpoint::new();
    let (mut world, mut other) = (world_of(SMALL, [4000]), world_of(SMALL, [9000]));
    (0..3).for_each(|_| _ = (step(&mut world), step(&mut other)));
    other.checkpoint(&mut checkpoint);
    world.rewind(&checkpoint).unwrap();
    assert_eq!(steps_until_start(&mut world, 0), steps_until_start(&mut other, 0));
}

#[test]
fn a_long_search_that_fits_its_step_is_not_late() {
    let mut free = world_of(Budget::UNLIMITED, [3000]);
    assert_eq!(step(&mut free), [0]);
    let work = free.stats().search_work;
    assert!(work > 2 * LEAST_FIRST_TRY);
    let mut tight = world_of(Budget::default().with_search_work(work + 1), [3000]);
    assert_eq!((step(&mut tight), tight.stats().search_work), (vec![0], work));
}

#[test]
fn a_short_search_in_a_crowd_of_long_ones_comes_out_early() {
    let mut world = world_of(Budget::default(), [GOAL; 2000].into_iter().chain([2]));
    let steps = steps_until_start(&mut world, 2000);
    assert!(steps <= 20, "it took {steps} steps");
    assert!(world.searches.running.len() + world.searches.spare.len() <= PLACES + 1);
}

#[test]
fn a_search_that_comes_after_a_crowd_of_long_ones_goes_first() {
    let mut world = world_of(Budget::default(), [GOAL; 2000]);
    (0..2).for_each(|_| _ = step(&mut world));
    for distance in [2, 200, 2, 200, 2, 200, 2] {
        let newcomer = spawn(&mut world, distance);
        assert!(steps_until_start(&mut world, newcomer) <= 2);
    }
}

#[test]
fn an_agent_that_waits_for_a_place_has_a_try_at_its_next_question() {
    let mut world = world_of(Budget::default(), [GOAL; 20]);
    (0..5).for_each(|_| _ = step(&mut world));
    assert!(world.searches.lines[Wait::Place].slots().contains(&19));
    world.set(world.agents.id(19), world.library().key::<bool>("alarm").unwrap(), true).unwrap();
    assert_eq!(step(&mut world), [19]);
}

/// Runs the tasks last first.
struct Backwards;

impl Workers for Backwards {
    fn count(&self) -> usize {
        3
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..tasks).rev().for_each(task);
    }
}

#[test]
fn a_sifted_crowd_is_served_in_the_end_however_many_come_later_and_alike_with_workers_and_saves() {
    let crowd = || world_of(SMALL, (0..60).map(|place| [2, 600, 20, 600, 100, 600][place % 6]));
    let (mut world, mut twin) = (crowd(), crowd());
    twin.set_workers(Some(Arc::new(Backwards)));
    let (mut waiting, mut lines_used) = (60, [false; Wait::ALL.len()]);
    while waiting > 0 {
        assert!(world.steps() < 400, "{waiting} have starved");
        for world in [&mut world, &mut twin] {
            (0..2).for_each(|_| _ = spawn(world, 200));
        }
        let started = step(&mut world);
        assert_eq!((&started, world.stats()), (&step(&mut twin), twin.stats()));
        waiting -= started.iter().filter(|slot| **slot < 60).count();
        for wait in Wait::ALL {
            lines_used[wait as usize] |= !world.searches.lines[wait].is_empty();
        }
        if world.steps() % 7 == 0 {
            twin.restore(&twin.save()).unwrap();
        }
    }
    assert_eq!(lines_used, [true; Wait::ALL.len()]);
}
