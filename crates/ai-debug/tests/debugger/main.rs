//! The debugger, through its public API.

mod outlines;
mod snapshots;
mod support;
