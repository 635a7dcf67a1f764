//! Stand-ins for a game, with which assets can be run and tested without one.
//!
//! A [`Sandbox`] plays a [`Scene`]: agents on a plane with walls, whose actions the scene describes.
//! A [`script`] tests brains against a timetable.
//!
//! Scenes and scripts open in every later version. This crate's Rust API serves the `wily` program and may change in
//! any release, so depend on an exact version.
//!
//! ```
//! use ai_sandbox::{Sandbox, Scene};
//!
//! let mut sandbox = Sandbox::new(Scene::load("cactus")?)?;
//! while sandbox.world().time() < 10.0 {
//!     sandbox.tick()?;
//! }
//! assert!(sandbox.position("cactus").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod game;
mod ground;
mod scene;
pub mod script;

pub use game::{Happening, Sandbox};
pub use scene::{EmbeddedScene, Scene};
