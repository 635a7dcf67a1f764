//! The roster, the findings and the timeline.

use ai_debug::AgentStatus;

use super::{Moment, Paging, replies};

replies! {
    pub struct Page<Item> {
        pub total: usize,
        pub offset: usize,
        pub items: Vec<Item>,
    }

    pub struct Roster {
        pub page: Page<Member>,
        /// Those that some agent has at that tick.
        pub brains: Vec<String>,
    }

    pub struct Member {
        pub id: String,
        pub name: String,
        pub brain: String,
        pub action: Option<String>,
        pub status: AgentStatus,
        pub symptoms: Vec<String>,
    }

    #[derive(PartialEq)]
    pub struct Finding {
        pub symptom: String,
        pub agent: String,
        pub name: String,
        pub summary: String,
        pub first: Moment,
        pub last: Moment,
        /// Whether it had not ended by the end of the log.
        pub is_ongoing: bool,
    }

    /// The findings with one symptom at one place of one brain.
    pub struct FindingGroup {
        pub id: String,
        pub brain: String,
        pub place: String,
        pub findings: usize,
        pub ongoing: usize,
        pub agents: usize,
        pub earliest: Finding,
    }

    #[derive(Default)]
    pub struct Timeline {
        pub actions: Vec<String>,
        pub lanes: Vec<Lane>,
    }

    pub struct Lane {
        pub agent: String,
        pub runs: Vec<Run>,
        pub notes: Vec<Note>,
        pub findings: Vec<Finding>,
    }

    pub struct Run {
        /// An index into the timeline's `actions`.
        pub action: usize,
        pub start: u64,
        pub end: u64,
        pub ending: Ending,
        /// Parallel runs lie in different rows.
        pub row: usize,
        /// More than one if runs too short to draw were merged.
        pub count: usize,
    }

    #[derive(Copy)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Ending {
        Running,
        Succeeded,
        Failed,
        Stopped { reason: &'static str },
    }

    /// An event that is no action's start or end.
    pub struct Note {
        pub tick: u64,
        pub kind: NoteKind,
        /// A marker's text, or the goal, node or action concerned.
        pub subject: String,
        /// A plan's length.
        pub steps: u32,
    }

    #[serde(rename_all = "snake_case")]
    pub enum NoteKind {
        Marker,
        Planned,
        NoPlan,
        Held,
        StopTimedOut,
        Despawned,
        BrainChanged,
        Resumed,
        Paused,
        Unpaused,
    }

    pub struct ScoreSample {
        pub tick: u64,
        /// The option's node, its name, and its score.
        pub scores: Vec<(u32, String, f32)>,
    }
}

impl<Item> Page<Item> {
    pub fn of<S>(all: &[S], paging: &Paging, describe: impl FnMut(&S) -> Item) -> Self {
        let offset = paging.offset_within(all.len());
        Self {
            total: all.len(),
            offset,
            items: all[offset..].iter().take(paging.limit()).map(describe).collect(),
        }
    }

    pub fn first<S>(most: usize, all: &[S], describe: impl FnMut(&S) -> Item) -> Self {
        Self { total: all.len(), offset: 0, items: all.iter().take(most).map(describe).collect() }
    }
}
