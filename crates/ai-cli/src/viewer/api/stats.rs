//! The stats of a whole log.

use ai_debug::internal::{Difference, Edit, NodeStats};

use super::{Moment, Page, replies};

replies! {
    pub struct Stats {
        /// How much of the logs has been replayed, from 0 to 1. The lists are empty until then.
        pub counted: f64,
        /// How far the log went when the count began.
        pub until: Moment,
        pub warnings: Vec<String>,
        pub brains: Vec<ListedBrain>,
        pub comparison: Option<ListedComparison>,
    }

    pub struct ListedBrain {
        pub name: String,
        pub agents: u64,
        pub agent_seconds: f64,
        pub never_ran: usize,
    }

    pub struct ListedComparison {
        pub changes: Page<ListedChange>,
        pub doubts: Page<ListedChange>,
        pub edits: Page<Edit>,
    }

    pub struct ListedChange {
        pub brain: String,
        pub path: String,
        /// The places of its brain and of its node, unless that is gone.
        pub at: Option<[usize; 2]>,
        pub runs: u64,
        pub good_runs: u64,
        pub differences: Vec<Difference>,
        pub is_edited: bool,
        /// How many nodes differ as would follow from this.
        pub followers: usize,
    }

    pub struct ListedNode {
        #[serde(flatten)]
        pub node: NodeStats,
        pub is_changed: bool,
    }
}
