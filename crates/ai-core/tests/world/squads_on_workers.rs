//! Workers share out the turns of agents that write their groups' keys, and change nothing.

use std::sync::atomic::Ordering;

use ai_core::{
    Budget, Candidate, CommandKind, Commands, GroupId, Outcome, Owner, Vec3, World, WorldSettings,
};

use crate::game::library;
use crate::threads::Threads;

const SQUADS: &str = "
keys:
  urge: int
  is_done: bool
  count: { type: int, scope: group }
  shout: { type: trigger, scope: group }
  siren: { type: trigger, scope: world }
  things: { type: list, scope: world }
cooldowns: { grenade: { seconds: 1, scope: group, from: start } }
slots: { lead: { scope: group } }
trees:
  main:
    priority:
      - { if: siren and urge == 0, do: duck }
      - { if: urge == 1, cooldown: { shared: grenade }, do: say, with: { number: count } }
      - { if: urge == 2, sequence: [{ set: { count: count + 1, urge: 0, shout: true } }, { do: say, with: { number: count } }] }
      - { if: urge == 3 and count % 16 == 0, sequence: [{ set: { siren: true, urge: 0 } }, { do: duck }] }
      - { if: shout, claim: { slot: lead }, do: duck }
      - { while: count % 2 == 1, do: say, with: { number: count }, track: true }
      - wait: forever
  heavy:
    priority:
      - { if: urge == 2, set: { count: count + 3, urge: 0 } }
      - { while: count % 3 == 1, run: fetch }
      - wait: forever
goap:
  fetch:
    goals: { done: { want: [is_done] } }
    actions:
      take: { for_each: thing in things, gives: [is_done], cost: 'distance([0, 0, 0], thing.position)', do: duck }";

fn play(workers: usize, squad_size: u64, budget: Budget) -> (Vec<Commands>, u64) {
    let library = library(&["duck", "say: { number: int }"], SQUADS);
    let (mut world, threads) = (
        World::new(library.clone(), WorldSettings::default().with_budget(budget)).unwrap(),
        Threads::new(workers),
    );
    world.set_workers(Some(threads.clone()));
    let things: Vec<_> = (0..400).map(|thing| Candidate::new(thing, Vec3::X * thing as f32)).collect();
    world.set_list(Owner::World, library.key_id("things").unwrap(), &things).unwrap();
    let scatter = |seed: u64| seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
    let mut spawn = |entity: u64| {
        let agent = world
            .spawn(library.brain(if entity % 7 == 3 { "heavy" } else { "main" }).unwrap(), entity)
            .unwrap();
        let squad = if entity < 750 { entity } else { scatter(entity) % 1500 } / squad_size;
        world.set_group(agent, (entity % 50 != 9).then_some(GroupId(squad as u32))).unwrap();
        agent
    };
    let (agents, urge) = (Vec::from_iter((0..1500).map(&mut spawn)), library.key::<i32>("urge").unwrap());
    let mut frames = Vec::<Commands>::new();
    for tick in 0..16 {
        for (number, agent) in (0..).zip(&agents).filter(|(number, _)| scatter(number * 31 + tick) % 4 == 0) {
            world.set(*agent, urge, (scatter(number + tick * 9001) % 4) as i32).unwrap();
        }
        let starts = frames.iter().rev().take(2).flatten().filter(|it| it.kind() == CommandKind::Start);
        starts.step_by(2).for_each(|start| _ = world.finish(start.ticket(), Outcome::Success));
        world.step(0.25).unwrap();
        frames.push(Commands::new());
        frames.last_mut().into_iter().for_each(|commands| world.take_commands(commands));
    }
    assert!(
        workers == 1 || squad_size > 6 || threads.most_tasks.load(Ordering::Relaxed) > 1,
        "the workers had no part"
    );
    (frames, world.state_hash())
}

#[test]
fn squads_give_the_same_commands_in_the_same_order_on_any_number_of_workers() {
    for squad_size in [6, 700] {
        for budget in [Budget::UNLIMITED, Budget::default().with_search_work(20_000)] {
            let alone = play(1, squad_size, budget);
            assert!(alone.0.iter().all(|commands| !commands.is_empty()));
            assert!(
                [2, 5].iter().all(|workers| play(*workers, squad_size, budget) == alone),
                "squads of {squad_size}, {budget:?}"
            );
        }
    }
}
