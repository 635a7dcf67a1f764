//! How things stand, which the page asks again and again.

use ai_core::AgentId;
use ai_debug::ReloadReport;

use super::replies;

replies! {
    #[derive(Copy, Default, PartialEq)]
    pub struct Moment {
        pub tick: u64,
        pub micros: u64,
    }

    #[derive(Default)]
    pub struct Session {
        pub title: String,
        /// Rises each time that another run takes the place of the one shown.
        pub opening: u64,
        /// From the first tick to the last, close enough together to interpolate between. Empty until there is a log.
        pub clock: Vec<Moment>,
        /// Changes whenever the log gains anything, as that of a paused game may.
        pub bytes: u64,
        /// Whether the log has grown since it was opened, and has not been closed.
        pub is_growing: bool,
        pub actions: Vec<String>,
        pub notices: Vec<Notice>,
        /// Changes whenever the findings do.
        pub findings_version: u64,
        /// How much of the log has been diagnosed, from 0 to 1.
        pub diagnosed: f64,
        /// How much of it is quick to jump to, likewise.
        pub indexed: f64,
        /// How much of its stats is worked out, likewise.
        pub counted: f64,
        /// Whether its stats are held against other logs.
        pub has_good_logs: bool,
        pub game: Option<Game>,
    }

    /// Something that is so now. It goes from the list when it is no longer.
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Notice {
        Damaged { places: Vec<String>, more: u64 },
        DiagnosisStopped { cause: String },
        /// The viewer reads the file itself.
        NotCopied { cause: String },
        /// The viewer cannot add to its copy of the log, or cannot read what it is given.
        NotFollowing { cause: String },
        /// Another run waits to be opened.
        Newer { cause: NewRun },
        /// Runs before the one that is shown can be saved, but for `dropped` of them.
        Earlier { cause: NewRun, runs: Vec<EarlierRun>, dropped: usize },
        FindingsLeftOut { shown: usize, total: u64 },
        Unreachable { cause: String, has_answered: bool },
        RefusedReload { cause: String },
        Reloaded { report: ReloadReport },
        /// The game had them before it started again.
        DroppedBreakpoints { count: usize },
        EditUndone { name: String, key: String, edit: String, value: String, at: Moment },
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum NewRun {
        Rewritten,
        Restarted,
        /// The game goes on, but a part of its log was lost.
        Interrupted,
    }

    pub struct EarlierRun {
        /// Runs are counted from 1, from when the viewer attached.
        pub number: u64,
        /// Its first tick, and its last.
        pub from: u64,
        pub to: u64,
    }

    /// A running game, as last heard.
    #[derive(Default)]
    pub struct Game {
        /// Null until it has answered.
        pub has_control: Option<bool>,
        /// The digit and the name of each of the map's categories that it draws itself.
        pub categories: Vec<(u32, String)>,
        pub breakpoints: Vec<Breakpoint>,
        pub held: Vec<Held>,
        pub held_count: u64,
        /// The agents that will be held at their next node.
        pub stepping: Vec<AgentId>,
    }

    pub struct Breakpoint {
        pub id: u32,
        pub brain: String,
        /// In the brain's present outline.
        pub node: u32,
        pub path: String,
        pub agent: Option<Named>,
        pub condition: Option<String>,
        pub is_entry_only: bool,
    }

    pub struct Named {
        pub id: AgentId,
        pub name: String,
    }

    pub struct Held {
        pub agent: Named,
        pub brain: String,
        pub path: String,
    }
}

impl From<ai_diagnosis::Moment> for Moment {
    fn from(ai_diagnosis::Moment { tick, micros }: ai_diagnosis::Moment) -> Self {
        Self { tick, micros }
    }
}
