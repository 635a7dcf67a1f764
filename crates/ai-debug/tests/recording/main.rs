//! The recorder and replay, on a small game with every planner.

mod candidates;
mod capped;
mod damage;
mod feed;
mod files;
mod game;
mod growing;
mod hindsight;
mod pieces;
mod recorder;
mod rewinds;
mod scenery;
mod waypoints;
