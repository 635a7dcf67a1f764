//! Why an action is stopped.

use std::fmt;

/// Each line is a reason, and its name in logs.
macro_rules! stop_reasons {
    ($($(#[$comment:meta])* $reason:ident = $name:literal,)*) => {
        /// Why an action is stopped.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum StopReason { $($(#[$comment])* $reason),* }

        impl StopReason {
            /// Every reason. New ones are only ever appended, so an index into this is stable.
            pub const ALL: &[Self] = &[$(Self::$reason),*];

            /// Its name in logs and in JSON, which never changes. `Display` gives words for a person.
            pub fn name(self) -> &'static str {
                match self { $(Self::$reason => $name),* }
            }
        }
    };
}

stop_reasons! {
    /// A `while` above it turned false.
    While = "while",
    /// A `timeout` above it expired.
    Timeout = "timeout",
    /// An earlier child of a `priority` became ready.
    Takeover = "takeover",
    /// Another option of its utility set won.
    Outscored = "outscored",
    /// Every option of its utility set is vetoed.
    Vetoed = "vetoed",
    /// The `while` of its goal turned false.
    GoalDropped = "goal_dropped",
    /// A new plan begins with something else.
    NewPlan = "new_plan",
    /// Planning again found no plan.
    NoPlan = "no_plan",
    /// Planning again found its goal met.
    GoalMet = "goal_met",
    /// An argument that it tracks became unset.
    UnsetArgument = "unset_argument",
    /// It was a side branch, and the main one ended.
    MainEnded = "main_ended",
    /// The host disabled the action.
    Disabled = "disabled",
    /// The host gave the agent another brain, or began or ended an override.
    BrainChanged = "brain_changed",
    /// A reload removed or changed its node, or a save was restored over its world.
    Reloaded = "reloaded",
    /// The host despawned the agent.
    Despawned = "despawned",
    /// The host took a claim above it, or its agent left the slot's group, or could not take the claim again.
    ClaimLost = "claim_lost",
    /// A machine above it took a transition.
    Transition = "transition",
    /// Another branch ended its `parallel`, which has `ends: all` or `ends: any`.
    ParallelEnded = "parallel_ended",
}

impl fmt::Display for StopReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outscored => formatter.write_str("another option won"),
            Self::Vetoed => formatter.write_str("every option is vetoed"),
            Self::MainEnded => formatter.write_str("main branch ended"),
            _ => formatter.write_str(&self.name().replace('_', " ")),
        }
    }
}
