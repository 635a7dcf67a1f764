//! The recorder and replay, on a small game with every planner.

mod candidates;
mod capped;
mod damage;
mod files;
mod game;
mod hindsight;
mod pieces;
mod recorder;
mod rewinds;
mod waypoints;
