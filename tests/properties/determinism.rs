use ai_core::internal::{Input, Journal, TrapSpec};
use ai_core::{NodeId, World};
use wily_tests::{Habits, Host, Move, for_each_seed};

use crate::played;

/// Plays a world beside one that `prepare` has made to differ in something that must not matter.
fn check_twins(habits: Habits, prepare: impl Fn(&mut World)) {
    for_each_seed(16, |seed| {
        let ((mut host, mut world), (mut twin, mut other)) =
            (Host::new(seed, habits), Host::new(seed, habits));
        prepare(&mut other);
        for count in 0..600 {
            let made = host.play(&mut world);
            assert_eq!(made, twin.play(&mut other), "at move {count}");
            if matches!(made, Move::Gave(Input::Step { .. }, _)) {
                assert_eq!(world.state_hash(), other.state_hash(), "at move {count}");
            }
        }
    });
}

#[test]
fn simd_and_the_journal_change_no_command_and_no_hash() {
    check_twins(Habits { restores: false, ..Habits::ALL }, |world| {
        let mut settings = *world.settings();
        settings.simd = false;
        *world = World::new(world.library().clone(), settings).unwrap();
        world.set_journaling(true);
    });
}

#[test]
fn a_trap_that_catches_nobody_changes_no_command_and_no_hash() {
    check_twins(Habits::default(), |world| {
        let (brain, condition) = (world.library().brain("main").unwrap(), Some("coins > 99".to_owned()));
        world.set_trap(TrapSpec { condition, ..TrapSpec::new(brain, NodeId::from_index(0)) }).unwrap();
    });
}

#[test]
fn the_journal_alone_brings_a_copy_to_the_same_hash() {
    for_each_seed(8, |seed| {
        let (mut host, mut world) = played(seed, seed as usize % 2 * 100);
        let (mut copy, _) = World::from_save(world.library().clone(), &world.save()).unwrap();
        let mut journal = Journal::new();
        world.set_journaling(true);
        for count in 0..500 {
            let made = host.play(&mut world);
            world.take_journal(&mut journal);
            journal.inputs().iter().for_each(|input| copy.apply(input).unwrap());
            assert_eq!(world.state_hash(), copy.state_hash(), "at move {count}, {made:?}");
        }
    });
}
