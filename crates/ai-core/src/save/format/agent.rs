//! What a save holds of one agent.

use bincode::{Decode, Encode};

use super::{Board, Candidate, Extended, NodeRecords, Number, Problem, Value};
use crate::brain::{Layer, Purpose};
use crate::planner::SearchEnd;
use crate::value::{Added, SaveVersion};

/// Its times are on its own clock.
#[derive(Debug, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(in crate::save) struct Agent {
    pub generation: u32,
    pub serial: u32,
    pub entity: u64,
    /// The bits of [`Status`].
    pub status: u16,
    pub wake_at: Option<u64>,
    pub board: Board,
    pub brain: Brain,
    pub rare: Option<Box<RareState>>,
    pub narrowed: Added<Option<Narrowed>>,
}

/// Of the keys and slots that an agent's cursors watch and it might ignore, those that it does not.
#[derive(Debug, Encode, Decode)]
pub(in crate::save) struct Narrowed {
    pub keys: Vec<u32>,
    pub slots: Vec<String>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(in crate::save) struct Status: u16 {
        const WOKEN = 1;
        const REPORTED = 1 << 1;
        const THINKS_NEXT_STEP = 1 << 2;
        const PARKED = 1 << 3;
        const IDLE = 1 << 4;
        const EXCUSED = 1 << 5;
        /// With neither of these two, it watches what its cursors do, unless that is [`Narrowed`].
        const WATCHES_EVERYTHING = 1 << 6;
        const WATCHES_TRIGGERS_ONLY = 1 << 7;
        const PAUSED = 1 << 8;
        const HELD = 1 << 9;
    }
}

#[derive(Debug, Default, PartialEq, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(in crate::save) struct RareState {
    pub name: Option<String>,
    pub group: Option<u32>,
    /// How far its clock is behind the world's.
    pub lag: u64,
    pub think_interval: u64,
    pub thought_at: u64,
    pub next_think: u64,
    pub disabled: Vec<u32>,
    pub asks: Vec<Ask>,
    pub stopping: Vec<SlowStop>,
    /// With the time at which an override set it aside.
    pub suspended: Option<(Brain, u64)>,
    pub trapped_at: Option<u32>,
    pub extended: Added<Option<Box<Extended>>>,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct Ask {
    pub key: u32,
    pub answered_at: Option<u64>,
    /// The query's count and deadline.
    pub open: Option<(u32, u64)>,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct SlowStop {
    pub ticket: u32,
    pub action: u32,
    pub deadline: u64,
    /// The branch of a `parallel` that it holds up, unless it holds up everything.
    pub branch: Option<u32>,
}

/// One agent's progress through one brain.
#[derive(Debug, PartialEq, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(in crate::save) struct Brain {
    pub brain: u32,
    /// One for the root, and one for each running branch of a `parallel`, in pre-order.
    pub positions: Vec<Position>,
    /// Each a node, what it remembers, and the value. Zeros are left out.
    pub marks: Vec<(u32, Purpose, u64)>,
    pub random_stream: Option<u64>,
    pub setbacks: Vec<Setback>,
    /// Each a node with a `for_each`, its candidate, and that one's place in the list.
    pub candidates: Vec<(u32, u64, u32)>,
    pub planning: Option<Box<Planning>>,
    pub firings: Added<Vec<Firing>>,
    pub last_known: Added<Vec<LastKnown>>,
    pub records: Added<Option<Box<NodeRecords>>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(in crate::save) struct Firing {
    pub trigger: u32,
    pub recipient: Recipient,
    pub is_used: bool,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(in crate::save) enum Recipient {
    Brain,
    Aborts,
    Abort {
        node: u32,
        layer: Layer,
    },
    /// The root's, or that of this branch of a `parallel`.
    Strand {
        branch: Option<u32>,
    },
}

/// The candidate of a node with a `for_each`, as it last was in its list.
#[derive(Debug, PartialEq, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(in crate::save) struct LastKnown {
    pub node: u32,
    pub list: u32,
    pub is_kept: bool,
    /// Its entity is that of the node's binding, and is zero here.
    pub candidate: Candidate,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct Position {
    pub node: u32,
    pub layer: Layer,
    pub stage: Stage,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) enum Stage {
    Entering,
    Running {
        ticket: u32,
        arguments: Vec<Value>,
    },
    Reported {
        success: bool,
    },
    Waiting {
        until: u64,
    },
    /// For a priority, the first child that it may try; for a set, the option that it has chosen.
    Choosing {
        child: Option<u32>,
    },
    Yielded,
    Forked {
        main_result: Option<bool>,
    },
    Ended {
        success: bool,
    },
    Released {
        success: bool,
    },
}

#[derive(Debug, PartialEq, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(in crate::save) struct Setback {
    pub node: u32,
    pub candidate: Option<u64>,
    pub failures: u8,
    pub left_out_until: u64,
    pub demoted_until: Added<u64>,
}

/// Domains, goals and GOAP actions are all nodes.
#[derive(Debug, PartialEq, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(in crate::save) struct Planning {
    /// By domain.
    pub plans: Vec<(u32, Plan)>,
    /// By domain, the values of its `replan_on`.
    pub planned_with: Vec<(u32, Vec<Value>)>,
    /// Each a goal, an action and a candidate.
    pub failures: Vec<(u32, u32, Option<u64>)>,
    /// The goal and the steps of a plan of the host's.
    pub offer: Option<(u32, Vec<u32>)>,
    pub verdicts: Vec<Verdict>,
    /// With its fingerprint and its serial.
    pub pending: Option<(SearchTopic, u64, u32)>,
    pub problem: Problem,
    pub found: Option<(SearchTopic, Plan)>,
    pub deliberating_since: Option<u32>,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct Plan {
    pub steps: Vec<u32>,
    pub begun: u32,
    pub cost: Number,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct SearchTopic {
    pub goal: u32,
    pub avoids_failed: bool,
    pub under_way: Option<u32>,
    pub candidate: Option<u64>,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(in crate::save) struct Verdict {
    pub question: SearchTopic,
    pub fingerprint: u64,
    pub end: SearchEnd,
    pub is_fresh: bool,
}
