//! One town, under every planner and sense: it gives the same bits everywhere, and its steps do not allocate.
#![cfg(feature = "yaml")]

mod digest;
mod host;
mod threads;

use std::sync::atomic::Ordering;

use ai_core::Checkpoint;
use digest::{DIGEST, digest};
use host::Town;
use threads::Threads;

#[test]
fn the_digest_is_the_same_with_and_without_simd() {
    assert_eq!([digest(true, None), digest(false, None)], [DIGEST; 2]);
}

#[test]
fn the_digest_is_the_same_on_any_number_of_workers() {
    for count in [1, 2, 8] {
        let threads = Threads::new(count);
        assert_eq!(digest(true, Some(threads.clone())), DIGEST, "{count} workers");
        assert_eq!(threads.most_tasks.load(Ordering::Relaxed), count);
    }
}

#[cfg(feature = "threads")]
#[test]
fn the_digest_is_the_same_on_the_ready_pool() {
    assert_eq!(digest(true, Some(std::sync::Arc::new(ai_core::ThreadPool::new(3).unwrap()))), DIGEST);
}

#[test]
fn a_steady_frame_allocates_nothing_under_each_planner() {
    for brain in ["walker", "guard", "idler", "villager", "get_fed"] {
        let mut town = Town::new(&[brain], 40, true, None);
        (0..400).for_each(|_| town.play_frame());
        let before: u32 = town.starts.iter().sum();
        let allocations = allocation_counter::measure(|| (0..100).for_each(|_| town.play_frame()));
        assert_eq!(allocations.count_total, 0, "{brain}");
        assert!(town.starts.iter().sum::<u32>() > before + 100, "{brain} did too little");
    }
}

#[test]
fn steady_rollback_allocates_nothing() {
    const WINDOW: usize = 3;
    let mut town = Town::new(&["walker", "guard", "idler", "villager", "get_fed"], 40, true, None);
    (0..400).for_each(|_| town.play_frame());
    let mut past: [_; WINDOW] =
        std::array::from_fn(|_| (Checkpoint::new(), Vec::with_capacity(town.running.capacity())));
    let mut advance_by_one = || {
        for (checkpoint, running) in &mut past {
            town.play_frame();
            town.world.checkpoint(checkpoint);
            running.clone_from(&town.running);
        }
        let (hash, (checkpoint, running)) = (town.world.state_hash(), &past[0]);
        town.world.rewind(checkpoint).unwrap();
        town.running.clone_from(running);
        assert_ne!(town.world.state_hash(), hash);
    };
    (0..2).for_each(|_| advance_by_one());
    assert_eq!(allocation_counter::measure(|| (0..60).for_each(|_| advance_by_one())).count_total, 0);
}
