//! What holds of every asset and every host, tried on seeded random ones. `WILY_SEEDS=5000` tries more.

mod checkpoints;
mod claims;
mod damage;
mod determinism;
mod edits;
mod exploring;
mod heap;
mod large_brains;
mod looking;
mod replay;
mod saves;
mod tracing;
mod triggers;
mod twins;
mod warnings;

use ai_core::World;
use wily_tests::{Habits, Host};

/// A world that has been played for that many moves.
fn played(seed: u64, moves: usize) -> (Host, World) {
    let (mut host, mut world) = Host::new(seed, Habits::ALL);
    (0..moves).for_each(|_| drop(host.play(&mut world)));
    (host, world)
}
