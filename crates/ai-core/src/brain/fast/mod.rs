//! What only saves time. Each mechanism leaves exactly the state that doing without it would.

mod batch;
mod chunks;
mod links;
mod quick_choice;
mod shortcuts;

pub(crate) use batch::*;
pub(crate) use chunks::*;
pub(crate) use links::*;
pub(crate) use quick_choice::*;
pub(crate) use shortcuts::*;
