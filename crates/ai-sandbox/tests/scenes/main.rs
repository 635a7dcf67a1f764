//! Scenes, played through the sandbox's public API.

mod cactus;
mod errors;
mod looter;
mod steps;
mod support;
mod village;
