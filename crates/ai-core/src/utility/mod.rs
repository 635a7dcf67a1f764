//! The arithmetic of utility scores. It is pure: choosing an option is the executor's job.
//!
//! Everything is written once, over `N` lanes, from operations that IEEE 754 defines exactly. So one agent
//! scored alone, and a batch scored with any instruction set, get the same bits.

mod contest;
mod curve;
mod math;
mod scorer;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use scorer::{BATCH, Column, NO_LEADER, Scorer, Sheet, VETOED, as_input};
