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
mod heavy_thinking;
mod lets;
mod lists;
mod loops_and_time;
mod operators;
mod origin;
mod parallels;
mod paths;
mod plan_amounts;
mod plan_places;
mod plan_steps;
mod points;
mod questions;
mod reloads;
mod resuming;
mod saves;
mod scale;
mod shared_keys;
mod since;
mod sleeping;
mod slow_stops;
mod squads_on_workers;
mod states;
mod targets;
#[path = "../town/threads.rs"]
mod threads;
mod triggers;
mod unused_keys;
mod utility;
mod variety;
