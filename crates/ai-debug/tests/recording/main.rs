//! The recorder and replay, on a small game with every planner.

mod candidates;
mod damage;
mod files;
mod game;
mod hindsight;
mod recorder;
mod waypoints;
