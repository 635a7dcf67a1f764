//! Stand-ins for a game, with which assets can be run and tested without one.

pub mod script;
