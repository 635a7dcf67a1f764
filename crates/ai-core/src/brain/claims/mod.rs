//! Who holds what. Thinks only read the table, and the world changes it between their rounds.

mod place;
mod stakes;
mod table;

pub(crate) use place::*;
pub(crate) use stakes::*;
pub(crate) use table::*;
