//! Brains: compiled into flat programs, and run one think at a time.

mod claims;
mod codes;
mod compile;
mod compiled;
mod fast;
mod kinds;
mod meaning;
mod paths;
mod program;
mod think;

pub(crate) use claims::*;
pub(crate) use codes::{BrainCodes, Codes, sum_of_triple};
pub(crate) use compiled::Compiled;
pub(crate) use fast::*;
pub(crate) use kinds::*;
pub(crate) use meaning::{BrainMeaning, NodeMeaning, key_digest};
pub(crate) use paths::Paths;
pub(crate) use program::*;
pub use think::*;
