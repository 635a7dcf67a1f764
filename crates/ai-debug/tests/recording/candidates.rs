//! What the diagnosis makes of agents that choose among candidates.

use ai_core::{Candidate, CommandKind, Commands, Library, Outcome, Owner, Value, Vec3, World, WorldSettings};
use ai_debug::Recorder;
use ai_diagnosis::Event;

use crate::game::{findings, identical_ticks};

const ASSET: &str = "
wily: 1
keys:
  spots: { type: list, scope: world }
  is_covered: bool
actions: { hide: { at: entity } }
utility:
  soldier:
    options:
      hide: { for_each: spot in spots, sequence: [{ log: going }, { do: hide, with: { at: spot } }] }
goap:
  planner:
    goals:
      covered: { want: [is_covered] }
    actions:
      hide: { for_each: spot in spots, gives: [is_covered], apply: true, with: { at: spot } }
";

/// The findings of eight agents, for whom each spot below `first_good` fails at once.
fn found(brain: &str, spots: u64, first_good: u64) -> Vec<String> {
    let library = Library::from_yaml(ASSET).unwrap();
    let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
    let (mut recorder, mut commands, mut log) = (Recorder::default(), Commands::new(), Vec::new());
    recorder.start_ring(&mut world, 1 << 24).unwrap();
    let spots: Vec<_> = (0..spots).map(|spot| Candidate::new(spot, Vec3::ZERO)).collect();
    world.set_list(Owner::World, library.key_id("spots").unwrap(), &spots).unwrap();
    (100..108u64).for_each(|entity| _ = world.spawn(library.brain(brain).unwrap(), entity).unwrap());
    let mut good_ones = Vec::new();
    for tick in 0..40 {
        world.step(0.5).unwrap();
        for _ in 0..=spots.len() {
            world.take_commands(&mut commands);
            for start in commands.iter().filter(|command| command.kind() == CommandKind::Start) {
                match start.arguments() {
                    [Value::Entity(spot)] if spot.0 < first_good => {
                        _ = world.finish(start.ticket(), Outcome::Failure)
                    }
                    _ => good_ones.push(start.ticket()),
                }
            }
            world.settle();
        }
        if tick == 38 {
            assert!(good_ones.iter().all(|&ticket| world.finish(ticket, Outcome::Success)));
            assert_eq!(good_ones.len(), if first_good < spots.len() as u64 { 8 } else { 0 });
        }
        recorder.update(&mut world).unwrap();
    }
    recorder.dump(&mut world, &mut log).unwrap();
    assert_eq!(identical_ticks(&log), 40);
    findings(&log).iter().filter_map(|finding| Some(finding.split_once(':')?.0.to_owned())).collect()
}

#[test]
fn failing_on_different_candidates_and_then_succeeding_is_no_finding() {
    for brain in ["soldier", "planner"] {
        assert_eq!(found(brain, 7, 6), [""; 0], "{brain}");
    }
}

#[test]
fn one_candidate_that_keeps_failing_is_stuck_failing() {
    for brain in ["soldier", "planner"] {
        assert_eq!(found(brain, 1, 1), ["stuck_failing"; 8], "{brain}");
    }
}

#[test]
fn a_start_names_the_candidate_of_each_for_each_around_it_innermost_first() {
    let asset = "
        wily: 1
        keys: { rooms: list, beds: list }
        actions: { sleep: {} }
        trees:
          guest: { run: lodging }
        utility:
          lodging: { options: { stay: { for_each: room in rooms, sequence: [{ run: bedding }] } } }
          bedding: { options: { lie_down: { for_each: bed in beds, do: sleep } } }";
    let library = Library::from_yaml(asset).unwrap();
    let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
    let guest = world.spawn(library.brain("guest").unwrap(), 1u64).unwrap();
    for (list, entity) in [("rooms", 10u64), ("beds", 20)] {
        let candidates = [Candidate::new(entity, [0.0; 3])];
        world.set_list(guest, library.key_id(list).unwrap(), &candidates).unwrap();
    }
    let mut recorder = Recorder::default();
    recorder.start_live_diagnosis(&mut world, Default::default());
    world.step(0.1).unwrap();
    recorder.update(&mut world).unwrap();
    let chosen = recorder.live().unwrap().records_since(0).filter_map(|record| match record.event {
        Event::Chose { candidate } => Some(candidate),
        _ => None,
    });
    assert_eq!(Vec::from_iter(chosen), [20, 10]);
}
