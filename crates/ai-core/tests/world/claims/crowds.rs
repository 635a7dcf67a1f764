//! Many agents that want the same things.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use ai_core::{World, WorldSettings};

use super::*;
use crate::game::library;
use crate::threads::Threads;

const TAVERN: &str = "
keys: { seats: { type: list, scope: world } }
utility:
  main:
    every: 1
    options:
      use:
        for_each: seat in seats
        claim: seat
        consider: { near: { input: 'distance(self, seat.position)', range: [2000, 0] } }
        with: { what: seat }";

/// Guests who crowd at the door, so that most want the same seat.
fn tavern(count: u64) -> World {
    let settings = WorldSettings::default().with_budget(ai_core::Budget::UNLIMITED);
    let mut world = World::new(library(ACTIONS, TAVERN), settings).unwrap();
    let (brain, key) = (world.library().brain("main").unwrap(), world.library().key_id("seats").unwrap());
    for guest in 0..count {
        world.spawn(brain, guest).unwrap();
        world.set_pose(guest, [(guest % 7) as f32, 0.0, 1.0], Vec3::X).unwrap();
    }
    world.set_list(Owner::World, key, &seats(count)).unwrap();
    world
}

#[test]
fn a_thousand_guests_and_a_thousand_seats_make_a_thousand_starts_on_any_number_of_workers() {
    let runs = [1, 2, 8].map(|count| {
        let (mut world, mut commands, threads) = (tavern(1000), Commands::new(), Threads::new(count));
        world.set_workers(Some(threads.clone()));
        (0..3).for_each(|_| world.step(0.25).unwrap());
        assert!(count == 1 || threads.most_tasks.load(Ordering::Relaxed) > 1, "the workers had no part");
        world.take_commands(&mut commands);
        (commands, world.state_hash())
    });
    let (commands, _) = &runs[0];
    assert!(commands.len() == 1000 && commands.iter().all(|command| command.kind() == CommandKind::Start));
    let taken: BTreeSet<_> = commands.iter().map(|start| start.arguments()[0].as_entity()).collect();
    assert_eq!(taken.len(), 1000);
    assert!(runs.iter().all(|run| *run == runs[0]));
}

#[test]
fn a_steady_frame_of_claims_allocates_nothing() {
    let (mut world, mut commands, mut starts) = (tavern(20), Commands::new(), 0);
    let mut play = |frames| {
        for _ in 0..frames {
            world.step(0.25).unwrap();
            world.take_commands(&mut commands);
            starts += commands.len();
            commands.iter().for_each(|start| _ = world.finish(start.ticket(), Success));
        }
    };
    play(200);
    assert_eq!(allocation_counter::measure(|| play(50)).count_total, 0);
    assert!(starts > 2000, "{starts}");
}

#[test]
fn a_loser_does_not_wait_for_one_place_after_another() {
    let mut game = Game::new(
        &["haul", "loaf"],
        "
        keys: { logs: { type: list, scope: world } }
        utility:
          main: { options: { work: { hold: true, run: work }, loaf: { weight: 0.1 } } }
          work: { options: { haul: { for_each: log in logs, claim: log, hold: true } } }",
    );
    (1..8).for_each(|_| _ = game.spawn("main"));
    game.set_list("logs", &[71, 72, 73, 74].map(|log| Candidate::new(log, [0.0; 3])));
    game.steps(2);
    for hauler in ["haul", "haul 1", "haul 2", "haul 3"] {
        game.succeed(hauler);
        game.step();
    }
    assert_eq!(game.ticks_of("start loaf"), [3]);
}

#[test]
fn two_who_need_the_same_two_things_in_opposite_orders_take_turns() {
    for main in [
        "{ claim: left, sequence: [{ claim: right, do: eat }] }",
        "{ ends: all, parallel: [{ claim: left, do: eat }, { claim: right, wait: 0.5 }] }",
    ] {
        let mut game = Game::new(
            &["eat"],
            &format!("keys: {{ left: entity, right: entity }}\ntrees: {{ main: {main} }}"),
        );
        for (agent, [left, right]) in [(game.agent, [8, 9]), (game.spawn("main"), [9, 8])] {
            game.set_for(agent, "left", ai_core::EntityId(left));
            game.set_for(agent, "right", ai_core::EntityId(right));
        }
        game.reply("eat", 2, ai_core::Outcome::Success);
        assert_eq!(game.steps(10), "start eat, start eat 1, start eat, start eat 1", "{main}");
    }
}

#[test]
fn a_seat_that_comes_free_calls_only_those_who_could_take_it() {
    let rest = "
keys: { seats: { type: list, scope: group } }
utility:
  main:
    every: 100
    options:
      use: { for_each: seat in seats, claim: seat, with: { what: seat } }
      stand: { weight: 0.1 }";
    let mut world = World::new(library(ACTIONS, rest), WorldSettings::default()).unwrap();
    let (brain, key) = (world.library().brain("main").unwrap(), world.library().key_id("seats").unwrap());
    for tavern in 0..10 {
        let seat = 100 + u64::from(tavern);
        world.set_list(GroupId(tavern), key, &[Candidate::new(seat, Vec3::ZERO)]).unwrap();
        assert!(world.claim(200, Claim::entity(seat)).unwrap());
        let guest = world.spawn(brain, u64::from(tavern)).unwrap();
        world.set_group(guest, GroupId(tavern)).unwrap();
    }
    let mut commands = Commands::new();
    let mut release = |world: &mut World, seat: u64| {
        (0..4).for_each(|_| world.step(0.25).unwrap());
        world.take_commands(&mut commands);
        assert!(world.release(200, Claim::entity(seat)).unwrap());
        world.step(0.25).unwrap();
        world.take_commands(&mut commands);
        let starts = commands.iter().filter(|command| command.kind() == CommandKind::Start);
        let starts: Vec<_> = starts.map(|start| start.arguments()[0]).collect();
        assert_eq!(starts, [Value::Entity(EntityId(seat))]);
        world.stats().agents_woken
    };
    release(&mut world, 103);
    // Its guest thinks before and after his claim. The one who has the first seat hears of the change.
    assert!(release(&mut world, 105) <= 3);
    world = World::from_save(world.library().clone(), &world.save()).unwrap().0;
    assert!(release(&mut world, 107) <= 4);
}
