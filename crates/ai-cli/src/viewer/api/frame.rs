//! One moment: the selected agent, and the ground from above.

use ai_core::AgentId;
use ai_debug::{AgentSnapshot, DebugRow};

use super::{Finding, Moment, Named, Page, replies};

/// In metres, with y down the page.
pub type Point = [f32; 2];

replies! {
    #[derive(Default)]
    pub struct Frame {
        pub at: Moment,
        /// Who was asked for, if the log has such an agent at any time.
        pub agent: Option<Named>,
        pub snapshot: Option<AgentSnapshot>,
        /// The same agent's rows a moment earlier.
        pub previous: Option<Vec<DebugRow>>,
        /// What to ask for its outline by.
        pub outline: Option<String>,
        pub problem: Option<Problem>,
        /// Why the frame has only what was recorded, and no brain.
        pub recorded_only: Option<String>,
        pub ground: Ground,
    }

    /// Why there is no snapshot.
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Problem {
        NoAgent,
        NoTick,
        Unreplayable { cause: String },
    }

    #[derive(Default)]
    pub struct Ground {
        /// Left, top, right and bottom of the agents, and of the selected one's candidates and what it senses.
        pub bounds: Option<[f32; 4]>,
        /// How many agents are in view, be they sent or not.
        pub in_view: u64,
        pub actions: Vec<String>,
        pub dots: Vec<Dot>,
        /// The other entities in view, and the points that are claimed.
        pub things: Vec<Thing>,
        pub sensed: Vec<Sensed>,
        /// Whatever matches the search, in view or not.
        pub found: Option<Page<Thing>>,
        /// The findings that go on at this moment.
        pub findings: Vec<Finding>,
        /// What to ask for the level's lines by, if it has any.
        pub level: Option<String>,
        pub lines: Vec<Line>,
        pub labels: Vec<Label>,
        pub screen: Vec<Caption>,
    }

    /// An agent: its id, x, y, an index into `actions`, whether it is held, and its name.
    pub struct Dot(pub AgentId, pub f32, pub f32, pub Option<u32>, pub bool, pub String);

    pub struct Thing {
        /// The host's id, which a number of JavaScript may not hold. A point has none.
        pub entity: Option<String>,
        pub name: Option<String>,
        /// Only among those found.
        pub agent: Option<AgentId>,
        pub at: Point,
        /// The names of the first few who have claimed it.
        pub holders: Vec<String>,
    }

    /// Something that the selected agent senses or remembers, where it believes that to be.
    pub struct Sensed {
        pub thing: Thing,
        pub sense: String,
        /// Seconds, or null while it is sensed.
        pub age: Option<f64>,
    }

    pub struct Line {
        pub from: Point,
        pub to: Point,
        pub colour: String,
        /// Whether it is of the senses of another agent than the selected one.
        pub is_anothers: bool,
    }

    pub struct Label {
        /// Null for that of a candidate or a claim.
        pub agent: Option<AgentId>,
        pub at: Point,
        pub text: String,
        pub colour: String,
    }

    pub struct Caption {
        pub text: String,
        pub colour: String,
    }

    /// The x and y of each line's two ends.
    pub struct Level(pub Vec<[f32; 4]>);
}
