//! What only saves time. Each mechanism leaves exactly the state that doing without it would.

mod batch;
mod links;
mod shortcuts;

pub(crate) use batch::*;
pub(crate) use links::*;
pub(crate) use shortcuts::*;
