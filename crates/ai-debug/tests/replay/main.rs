//! Logs replayed under other assets, and under other rules.

mod edits;
mod gaps;
mod machines;
mod sharing;
mod support;
mod versions;
