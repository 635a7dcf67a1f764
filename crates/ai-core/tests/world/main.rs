//! A world's behaviour, through its public API.
#![cfg(feature = "yaml")]

mod actions;
mod asked_keys;
mod bad_input;
mod claims;
mod conditions;
mod crowds;
mod driver;
mod first_steps;
mod frame_control;
mod game;
mod goap;
mod lets;
mod lists;
mod loops_and_time;
mod origin;
mod paths;
mod plan_amounts;
mod plan_places;
mod plan_steps;
mod points;
mod questions;
mod reloads;
mod saves;
mod scale;
mod shared_keys;
mod slow_stops;
mod targets;
#[path = "../town/threads.rs"]
mod threads;
mod triggers;
mod utility;
