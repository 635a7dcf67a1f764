//! The kinds of node, and what each is given. `check/kinds` reads them, and `brain/kinds` runs them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Assignment, DomainAction, DomainInputs, Formula, Goal, Pick, Seconds, State, Transition, UtilityOption,
};
use crate::value::{ActionId, BrainId, DomainId, KeyId, Micros};

/// Each line is a kind, its word, and the struct that holds what it is given.
macro_rules! node_kinds {
    ($($kind:ident = $word:literal, $(#[$comment:meta])* $data:ident $fields:tt)*) => {
        /// The kinds of node, as an asset spells them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the asset reference describes them")]
        pub enum NodeKind { $($kind),* }

        impl NodeKind {
            /// Its word in an asset.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$kind => $word),* }
            }
        }

        #[derive(Clone, Debug, PartialEq)]
        pub(crate) enum KindData { $($kind($data)),* }

        impl KindData {
            pub(crate) fn kind(&self) -> NodeKind {
                match self { $(Self::$kind(_) => NodeKind::$kind),* }
            }
        }

        /// `each_kind!(&node.data, data => …)` is a `match` with that body in every arm.
        macro_rules! each_kind {
            ($any:expr, $each:ident => $body:expr) => { match $any { $(KindData::$kind($each) => $body),* } };
        }
        pub(crate) use each_kind;

        $($(#[$comment])* #[derive(Clone, Debug, PartialEq)] pub(crate) struct $data $fields)*
    };
}

// `NodeKind` is public, so a new kind goes last. Saves hold the words, so none may change.
node_kinds! {
    Do = "do",
    /// One argument for each parameter, in the action's order.
    Do { pub action: ActionId, pub arguments: Vec<Formula>, pub track: bool }

    Wait = "wait", Wait { pub seconds: Seconds }
    Until = "until", Until { pub condition: Formula }
    Check = "check", Check { pub condition: Formula }

    Set = "set",
    /// `set`, and `clear`, which sets `null`.
    Assign { pub assignments: Vec<Assignment> }

    Log = "log", Log { pub text: Arc<str> }
    Finish = "finish", Finish { pub success: bool }

    Run = "run",
    /// Its child is a copy of the brain, with the arguments written in. Their names and texts are for outlines,
    /// as are the brain that it was written to run, if that was replaced, and its own `replace`.
    Run {
        pub brain: BrainId,
        pub arguments: Vec<(String, Arc<str>)>,
        pub in_place_of: Option<BrainId>,
        pub replacements: Vec<[BrainId; 2]>,
    }

    Sequence = "sequence", Sequence { pub resume: Option<Seconds> }
    Selector = "selector", Selector {}
    Priority = "priority", Priority { pub retry_after: Micros }

    Random = "random",
    /// Each child's weight is above zero.
    Random { pub weights: Vec<f32>, pub no_repeat: Option<u32> }

    Parallel = "parallel",
    /// The `loop` of each branch. MAIN has none, and nor has some branch under the other endings.
    Parallel { pub loops: Vec<bool>, pub ends: ParallelEnd }

    Utility = "utility",
    /// Only ever the body of a brain, with no decorators. It has at least one option, and `commitment` is not negative.
    UtilitySet {
        pub options: Vec<UtilityOption>,
        pub every: Micros,
        pub commitment: f32,
        pub retry_after: Micros,
        pub pick: Pick,
        pub no_repeat: Option<u32>,
    }

    Goap = "goap",
    /// Only ever the body of a brain, with no decorators. `goals` and `actions` line up with those of its rules.
    Domain {
        pub rules: DomainId,
        pub goals: Vec<Goal>,
        pub actions: Vec<DomainAction>,
        pub inputs: Box<DomainInputs>,
        /// Each is a key (`Expr::Key`, or `Expr::Count` for a list) or a belief.
        pub replan_on: Vec<Formula>,
        pub retry_after: Micros,
        /// Zero or more.
        pub margin: f64,
    }

    Goal = "goal",
    /// Gives one of a domain's goals a number and a path. What the goal is given is in the domain.
    GoalNode {}
    Forget = "forget", Forget { pub target: Formula }
    States = "states",
    /// `states` lines up with its children. `key` has an enum's number for each.
    Machine {
        pub states: Vec<State>,
        pub from_any: Vec<Transition>,
        pub key: Option<(KeyId, Vec<u32>)>,
        pub resume: Option<Seconds>,
    }
}

/// A parallel's `ends`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParallelEnd {
    Main,
    All,
    Any,
}
