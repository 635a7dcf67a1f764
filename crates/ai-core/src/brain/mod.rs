//! Brains: compiled into flat programs, and run one think at a time.

mod compiled;
mod fast;
mod meaning;
mod program;
mod think;

pub(crate) use compiled::Compiled;
pub(crate) use fast::*;
pub(crate) use meaning::{BrainMeaning, NodeMeaning, key_digest};
pub(crate) use program::*;
pub use think::*;
