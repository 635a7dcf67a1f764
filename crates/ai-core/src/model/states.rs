//! What leads from one state of a machine to another.

use std::sync::Arc;

use super::{Formula, Seconds};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    /// What `to` and the machine's `key` call it.
    pub name: Arc<str>,
    pub go: Vec<Transition>,
}

/// It has at least one of `only_if`, `on` and `after`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Transition {
    pub only_if: Option<Formula>,
    /// Whether it follows its state's failure, and its success. Without that it is *live*.
    pub on: Option<[bool; 2]>,
    pub after: Option<Seconds>,
    pub destination: Destination,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// By its place in the machine.
    State(u32),
    /// The machine ends, in success or not.
    Finish(bool),
}
