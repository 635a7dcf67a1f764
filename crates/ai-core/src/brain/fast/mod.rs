//! What only saves time. Each mechanism leaves exactly the state that doing without it would.

mod batch;
mod shortcuts;

pub(crate) use batch::*;
pub(crate) use shortcuts::*;
