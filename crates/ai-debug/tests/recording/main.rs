//! The recorder and replay, on a small game with every planner.

mod damage;
mod game;
mod hindsight;
mod recorder;
mod waypoints;
