//! The name of each warning. Assets hold these under `allow`, so none may change.

macro_rules! warnings {
    ($($warning:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Warning { $($warning),* }

        impl Warning {
            pub(crate) const NAMES: &[(&str, Self)] = &[$(($name, Self::$warning)),*];
        }
    };
}

warnings! {
    NeverTrue = "never_true",
    AlwaysTrue = "always_true",
    WhileTrigger = "while_trigger",
    UnsetInequality = "unset_inequality",
    Unreachable = "unreachable",
    Shadowed = "shadowed",
    AfterFallback = "after_fallback",
    FalseStart = "false_start",
    LateCooldown = "late_cooldown",
    LapsedClaim = "lapsed_claim",
    DeadTransition = "dead_transition",
    Outranked = "outranked",
    Outweighed = "outweighed",
    DeadGoal = "dead_goal",
    UnmovedBelief = "unmoved_belief",
    SeparateCandidates = "separate_candidates",
    WritesBound = "writes_bound",
    Truncates = "truncates",
    RestartedService = "restarted_service",
    ReplacesNothing = "replaces_nothing",
    Unused = "unused",
}

impl Warning {
    pub(super) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}
