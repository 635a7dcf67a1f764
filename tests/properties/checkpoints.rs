//! A world that is rewound repeats its future.

use ai_core::internal::SaveEncoder;
use ai_core::{Checkpoint, StepStats, World, WorldError};
use wily_tests::{Dice, Habits, Host, Move, for_each_seed};

use crate::played;

const MOVES: usize = 400;

/// All that can be seen of one move.
fn observe(host: &mut Host, world: &mut World) -> (Move, u64, StepStats) {
    (host.play(world), world.state_hash(), world.stats())
}

#[test]
fn a_world_that_is_rewound_back_and_forth_at_random_repeats_its_future() {
    for_each_seed(30, |seed| {
        let habits = Habits { restores: true, ..Habits::default() };
        let (mut host, mut world) = Host::new(seed, habits);
        let (mut twin, mut unbroken) = Host::new(seed, habits);
        let future: Vec<_> = (0..MOVES).map(|_| observe(&mut twin, &mut unbroken)).collect();

        let mut dice = Dice::new(seed);
        let mut kept: [_; 4] = std::array::from_fn(|_| (Checkpoint::new(), host.clone(), 0));
        kept.iter_mut().for_each(|(checkpoint, ..)| world.checkpoint(checkpoint));
        let (mut count, mut rewinds_left) = (0, 30);
        while count < MOVES {
            let (checkpoint, host_then, count_then) = &mut kept[dice.below(4)];
            if dice.one_in(6) {
                world.checkpoint(checkpoint);
                (*host_then, *count_then) = (host.clone(), count);
            } else if rewinds_left > 0 && dice.one_in(20) {
                world.rewind(checkpoint).unwrap();
                (host, count, rewinds_left) = (host_then.clone(), *count_then, rewinds_left - 1);
                assert_eq!(Some(world.state_hash()), checkpoint.state_hash());
            }
            assert_eq!(observe(&mut host, &mut world), future[count], "at move {count}");
            count += 1;
        }
        assert!(rewinds_left < 30);
    });
}

#[test]
fn nothing_of_an_abandoned_future_outlives_a_rewind() {
    for_each_seed(30, |seed| {
        let (mut host, mut world) = Host::new(seed, Habits::default());
        let mut checkpoint = Checkpoint::new();
        let (mut twin, mut unbroken) = Host::new(seed, Habits::default());
        for detour in 0..8 {
            world.checkpoint(&mut checkpoint);
            let mut other = host.diverging(seed * 8 + detour);
            (0..60).for_each(|_| drop(other.play(&mut world)));
            world.rewind(&checkpoint).unwrap();
            for count in 0..60 {
                let (seen, expected) = (observe(&mut host, &mut world), observe(&mut twin, &mut unbroken));
                assert_eq!(seen, expected, "{count} moves after detour {detour}");
            }
        }
    });
}

#[test]
fn a_checkpoint_gives_the_save_and_the_hash_of_its_moment() {
    let mut checkpoint = Checkpoint::new();
    for seed in 0..10 {
        let (mut host, mut world) = played(seed, 0);
        for _ in 0..20 {
            let (save, hash) = (world.save(), world.state_hash());
            world.checkpoint(&mut checkpoint);
            (0..30).for_each(|_| drop(host.play(&mut world)));
            assert_eq!((checkpoint.save(), checkpoint.state_hash()), (Some(save), Some(hash)));
        }
    }
}

#[test]
fn a_save_that_is_encoded_in_pieces_is_the_same_and_so_is_its_hash() {
    for_each_seed(10, |seed| {
        let ((mut host, mut world), mut dice) = (played(seed, 0), Dice::new(seed));
        let (mut checkpoint, mut encoder) = (Checkpoint::new(), SaveEncoder::default());
        for _ in 0..20 {
            // This one is left unfinished.
            world.checkpoint(&mut checkpoint);
            encoder.advance(&checkpoint, dice.below(2000));
            (0..30).for_each(|_| drop(host.play(&mut world)));

            world.checkpoint(&mut checkpoint);
            assert!(!encoder.advance(&checkpoint, 0));
            let (work, mut calls, mut body) = (dice.pick(&[1, 7, 100]), 1, Vec::new());
            while !encoder.advance(&checkpoint, work) {
                assert!(encoder.bytes()[SaveEncoder::HEADER..].starts_with(&body));
                (calls, body) = (calls + 1, encoder.bytes()[SaveEncoder::HEADER..].to_vec());
            }
            assert!((2..=encoder.total_work() / work + 2).contains(&calls), "it took {calls} calls");
            assert_eq!(
                (encoder.bytes(), encoder.state_hash()),
                (&*world.save_without_assets(), world.state_hash())
            );
        }
    });
}

#[test]
fn an_empty_checkpoint_or_one_of_another_library_is_refused() {
    let ((_, mut world), (_, mut stranger)) = (played(1, 200), played(2, 200));
    let (mut checkpoint, save) = (Checkpoint::new(), world.save());
    assert!(matches!(world.rewind(&checkpoint), Err(WorldError::EmptyCheckpoint)));
    stranger.checkpoint(&mut checkpoint);
    assert!(matches!(world.rewind(&checkpoint), Err(WorldError::CheckpointOfOtherLibrary)));
    assert_eq!(world.save(), save);
}
