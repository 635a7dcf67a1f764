//! What a save holds of claims, questions, `let`s, generated points, `since` and cooldowns by candidate.

use bincode::{Decode, Encode};

use super::{Point, Value};
use crate::brain::{Parting, Standing};
use crate::value::limits::MAX_QUESTION_VARIABLES;

/// A value that needs no declaration to be understood.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(in crate::save) enum Spelled {
    Plain(Value),
    Enum(String),
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct Claimed {
    /// Empty for an entity itself.
    pub slot: String,
    pub arena: Arena,
    /// Unset, an entity or a point.
    pub target: Value,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) enum Arena {
    World,
    Group(u32),
    Alone(u64),
}

/// Its times are on the world's clock.
#[derive(Debug, Encode, Decode)]
pub(in crate::save) struct Hold {
    pub claimed: Claimed,
    pub holder: u64,
    pub is_hosts: bool,
    pub is_wanted: bool,
    pub phase: HoldPhase,
}

#[derive(Debug, Encode, Decode)]
pub(in crate::save) enum HoldPhase {
    Held,
    Lingering { until: u64 },
    Resting { until: u64 },
}

/// What the nodes of one brain remember.
#[derive(Debug, Default, PartialEq, Encode, Decode)]
pub(in crate::save) struct NodeRecords {
    /// Each a node, one name of its `let`, and the value.
    pub lets: Vec<(u32, String, Spelled)>,
    /// Each a node with a `for_each`, and the index and the position of its running point.
    pub pins: Vec<(u32, u32, Point)>,
    pub stakes: Vec<Stake>,
    /// Each a node, the tick since which it has been refused, and whether it has been called.
    pub refusals: Vec<(u32, u32, bool)>,
    /// Each a node, a candidate, and when that one's cooldown ends.
    pub cooldowns: Vec<(u32, u64, u64)>,
    /// Each a key of a `since`, its value if the agent has looked, and one more than the time of its last change.
    pub changes: Vec<(u32, Option<Value>, u64)>,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct Stake {
    pub node: u32,
    /// The place of the part in the node's `claim`, and a digest of it.
    pub part: (u8, u64),
    pub claimed: Claimed,
    pub standing: Standing,
}

/// What an agent keeps whatever brain it runs.
#[derive(Debug, Default, PartialEq, Encode, Decode)]
pub(in crate::save) struct Extended {
    /// Each with the ticket of the slow stop that it waits for, unless it is lingering.
    pub leftovers: Vec<(Claimed, Option<u32>, Parting)>,
    pub must_retake: bool,
    /// In the order of their topics.
    pub asked: Vec<Asked>,
    pub inquiry: Option<Inquiry>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(in crate::save) struct Topic {
    pub site: u64,
    pub candidates: [u64; MAX_QUESTION_VARIABLES],
    /// A bit for each candidate that is an entity.
    pub entities: u8,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct Asked {
    pub topic: Topic,
    pub key: String,
    pub arguments: Vec<Spelled>,
    pub answer: Option<(Spelled, u64)>,
    /// The query's count and deadline.
    pub open: Option<(u32, u64)>,
    pub is_trusted: bool,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct Inquiry {
    pub kept: Vec<(Topic, Value)>,
    /// By the name of their list.
    pub candidates: Vec<(String, Vec<u64>)>,
}
