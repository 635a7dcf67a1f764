//! What a log says about agents. Actions, brains and nodes are indices into [`Names`](crate::Names).

use std::fmt;

/// A tick, and the game time once it had been stepped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment {
    /// The first step is tick 0. What happens between two steps belongs to the earlier.
    pub tick: u64,
    /// Game time in microseconds.
    pub micros: u64,
}

impl Moment {
    /// Game time in seconds.
    pub fn seconds(self) -> f64 {
        self.micros as f64 / 1e6
    }
}

/// Shows the time as `[h:]mm:ss.mmm`.
impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seconds, millis) = (self.micros / 1_000_000, self.micros / 1000 % 1000);
        if seconds >= 3600 {
            write!(formatter, "{}:", seconds / 3600)?;
        }
        write!(formatter, "{:02}:{:02}.{millis:03}", seconds / 60 % 60, seconds % 60)
    }
}

/// One agent of the recorded world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentRef {
    /// Its place in the world, which a later agent may reuse.
    pub slot: u32,
    /// Tells apart the agents that have had this slot.
    pub generation: u32,
}

/// Shows `slot` `v` `generation`, as in `12v1`.
impl fmt::Display for AgentRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}", self.slot, self.generation)
    }
}

/// Who an agent is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// The brain that it runs.
    pub brain: u32,
    /// The host's id for it.
    pub entity: u64,
    /// The name that the host gave it, if any.
    pub name: Option<String>,
}

impl Identity {
    #[doc(hidden)]
    #[inline]
    pub fn new(brain: u32, entity: u64, name: Option<String>) -> Self {
        Self { brain, entity, name }
    }

    /// What to call the agent: its name, or else its id.
    pub fn label(&self, agent: AgentRef) -> String {
        self.name.clone().unwrap_or_else(|| agent.to_string())
    }
}

/// One thing that happened to one agent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// When.
    pub at: Moment,
    /// To whom.
    pub agent: AgentRef,
    /// What.
    pub event: Event,
}

impl Record {
    #[doc(hidden)]
    #[inline]
    pub fn new(at: Moment, agent: AgentRef, event: Event) -> Self {
        Self { at, agent, event }
    }
}

/// No event holds a NaN.
impl Eq for Event {}

/// What a [`Record`] says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The agent entered the world.
    Spawned(Box<Identity>),
    /// It left the world.
    Despawned,
    /// It was given another brain. Later nodes are that brain's.
    BrainChanged {
        /// The new brain.
        brain: u32,
    },
    /// Its next start is for this candidate. There is one for each `for_each` around the `do`, innermost first.
    /// A log of format 1 has none.
    Chose {
        /// The host's id for it.
        candidate: u64,
    },
    /// The same, for a point of a `ring` or a `disc`.
    ChosePoint {
        /// What the point is known by.
        index: u16,
        /// In the host's space, and finite.
        position: [f32; 3],
    },
    /// It asked the host to start an action.
    Started {
        /// The `do` node.
        node: u32,
        /// The action.
        action: u32,
    },
    /// It took up the host's result.
    Finished {
        /// The `do` node.
        node: u32,
        /// The action.
        action: u32,
        /// False if the action failed.
        success: bool,
    },
    /// It asked the host to stop an action.
    Stopped {
        /// The `do` node.
        node: u32,
        /// The action.
        action: u32,
        /// Why.
        reason: StopReason,
    },
    /// It passed a `log` node.
    Marker {
        /// The node, whose name is the marker's text.
        node: u32,
    },
    /// It took up a plan.
    Planned {
        /// The goal's node.
        goal: u32,
        /// How many actions it has.
        steps: u32,
    },
    /// A search for a plan ended.
    Searched {
        /// The goal's node.
        goal: u32,
        /// False if the goal is unreachable, or the search gave up.
        found: bool,
    },
    /// The host never acknowledged a slow stop, and the agent went on.
    StopTimedOut {
        /// The action that was being stopped.
        action: u32,
    },
    /// An `until` began to wait. A log of format 1 has neither this nor the next five.
    Waiting {
        /// The `until`.
        node: u32,
    },
    /// That wait is over. A change of brain ends it with no such record.
    WaitEnded {
        /// The `until`.
        node: u32,
        /// False if it was stopped.
        is_met: bool,
    },
    /// A GOAP action succeeded and did not miss. If it was its plan's last, the goal is met.
    Delivered {
        /// The GOAP action's node.
        node: u32,
    },
    /// A GOAP action succeeded, and its plan is without something that it was to give.
    Missed {
        /// The GOAP action's node.
        node: u32,
        /// Whether it had missed before, and so counts as having failed.
        is_given_up: bool,
    },
    /// The host did not answer in time for an asked key or a question.
    Expired {
        /// The key.
        key: u32,
        /// For a question, a node that reads it.
        node: Option<u32>,
    },
    /// The host did not answer in time about a line of sight.
    SightExpired,
    /// A breakpoint held it.
    Held {
        /// The node that it was about to enter.
        node: u32,
    },
    /// It was let go from a breakpoint.
    Resumed,
    /// The host paused it.
    Paused,
    /// The host let it go on.
    Unpaused,
    /// Its [`Activity`] changed.
    Activity(Activity),
    /// It entered nodes in a think that issued a command or changed a key.
    Entered {
        /// How many.
        nodes: u32,
    },
}

/// Declares a field-less enum whose order is its number in the log, with a name for each value.
macro_rules! coded_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            /// Its name in exports and messages.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            pub(crate) fn from_code(code: u8) -> Option<Self> {
                [$(Self::$variant),*].get(usize::from(code)).copied()
            }
        }
    };
}

coded_enum! {
    /// Whether an agent has anything to do.
    Activity {
        /// An action, a `wait` or an `until` is running.
        Busy = "busy",
        /// Nothing is running, and nothing excuses that.
        Idle = "idle",
        /// It is held or paused, has no goal to pursue, or awaits a search, a query or a cooldown's end.
        Excused = "excused",
    }
}

coded_enum! {
    /// Why an action was stopped.
    StopReason {
        /// A `while` above it turned false.
        While = "while",
        /// A `timeout` above it expired.
        Timeout = "timeout",
        /// An earlier branch or a higher goal took over.
        Takeover = "takeover",
        /// Another option scored higher.
        Outscored = "outscored",
        /// Its option was vetoed.
        Vetoed = "vetoed",
        /// Its goal's `while` turned false.
        GoalDropped = "goal_dropped",
        /// A new plan does not begin with it.
        NewPlan = "new_plan",
        /// Its goal has no plan any more.
        NoPlan = "no_plan",
        /// Its goal came true.
        GoalMet = "goal_met",
        /// A tracked argument became unset.
        UnsetArgument = "unset_argument",
        /// It was a side branch, and the main one ended.
        MainEnded = "main_ended",
        /// The host disabled the action.
        Disabled = "disabled",
        /// The agent was given another brain.
        BrainChanged = "brain_changed",
        /// A reload removed its node.
        Reloaded = "reloaded",
        /// The agent left the world.
        Despawned = "despawned",
        /// A reason that is newer than this version of the format.
        Other = "other",
        /// It lost a claim above it.
        ClaimLost = "claim_lost",
        /// A machine above it took a transition.
        Transition = "transition",
        /// Another branch ended its `parallel`.
        ParallelEnded = "parallel_ended",
    }
}
