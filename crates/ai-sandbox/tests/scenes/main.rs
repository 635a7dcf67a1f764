//! Scenes, played through the sandbox's public API.

mod boss;
mod cactus;
mod carrying;
mod colony;
mod errors;
mod game;
mod looter;
mod measures;
mod props;
mod saves;
mod skirmish;
mod squad;
mod steps;
mod support;
mod village;
