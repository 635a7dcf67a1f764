//! Seeded random assets, edits to them, and a host that makes every kind of call on a world.
//!
//! ```text
//! for_each_seed(20, |seed| {
//!     let (mut host, mut world) = Host::new(seed, Habits::ALL);
//!     for _ in 0..500 {
//!         host.play(&mut world);
//!     }
//! });
//! ```

mod asset;
mod dice;
mod host;
mod inputs;
mod ledger;

pub use asset::RandomAsset;
pub use dice::{Dice, for_each_seed};
pub use host::{Habits, Host, Move};
