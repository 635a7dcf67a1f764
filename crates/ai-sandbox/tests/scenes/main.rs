//! Scenes, played through the sandbox's public API.

mod cactus;
mod errors;
mod looter;
mod measures;
mod props;
mod skirmish;
mod steps;
mod support;
mod village;
