//! An agent's own record of its claims. The table has a hold for it as long as this names the thing.

use bincode::{Decode, Encode};

use super::Claimed;
use crate::brain::program::OpIndex;

/// One part of one node's `claim`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stake {
    /// The node's gate.
    pub op: OpIndex,
    pub part: u8,
    pub claimed: Claimed,
    pub standing: Standing,
}

/// Saves hold these by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Standing {
    /// Held for a node that is about to be entered.
    Reserved,
    Entered,
    /// Its node is active, but an override has given it up. It is not held.
    Lapsed,
}

/// What is still held after its node has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leftover {
    pub claimed: Claimed,
    /// The ticket of the slow stop that it waits for. With none, it is lingering.
    pub stop: Option<u32>,
    pub parting: Parting,
}

/// How a claim is given up. Saves hold these by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Parting {
    /// Its node was never entered, so the place needs no rest.
    Unused,
    Ended,
    /// Its node was stopped from above, so the place may linger.
    Interrupted,
}

/// A node whose claim the agent could not have, and has not had since.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Refusal {
    pub op: OpIndex,
    /// The tick of the first refusal.
    pub since: u32,
    /// A place for which somebody waited has come free, and the agent has yet to look at this node.
    pub is_called: bool,
}
