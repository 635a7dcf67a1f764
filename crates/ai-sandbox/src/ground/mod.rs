//! The plane that a scene is played on. Everything here is in metres.

mod space;
mod walls;

pub(crate) use space::Space;
pub(crate) use walls::{Wall, Walls};
