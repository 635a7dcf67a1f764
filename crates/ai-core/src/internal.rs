//! What Wily's other crates need of this one. No part of it is promised: it may change in any release.

#[cfg(feature = "debug")]
pub use crate::brain::{Activity, Event, LastWrite, Passage, Reach, Turn, Way, spelled_out};
#[cfg(feature = "debug")]
pub use crate::check::{Declaration, Survey, SurveyedNode};
pub use crate::check::{Handles, unused_names};
#[cfg(feature = "debug")]
pub use crate::inspect::{
    candidates::{CandidateId, CandidateStanding, Merit, SeenCandidate},
    hindrance::{Hindered, Hindrance, RefusedClaim},
    kinds::{
        composites::ParallelWait,
        exits::{Exit, Holdup},
        goap::Pursuit,
        states::PresentState,
        utility::{Factor, FactorRange, OptionScore, Weight},
    },
    provenance::Provenance,
    questions::{KnownQuestion, Missing, QuestionCall},
    reading::{Operand, Reading},
    records::{CandidateCooldown, KeptPlace, NamedValue, OwnClaim},
    view::{ActiveNode, AgentView, ConditionAnswer, NodeState},
};
#[cfg(feature = "debug")]
pub use crate::probe::{
    Atom, AtomKind, KeyUse, ListUse, Logic, NodeUse, Observed, Probe, RuleUse, SlotUse, Specimen, Timer,
};
pub use crate::save::SaveEncoder;
pub use crate::world::{
    CandidateEdit, EntityNames, HostClaim, Input, Level, ListWithFields, Scenery, SearchRound,
};
#[cfg(feature = "debug")]
pub use crate::world::{InputDecoder, InputEncoder, Journal, Released, TrapId, TrapSpec, UnreadableInput};

/// The reader of YAML and JSON, for scripts, scenes and batches.
pub mod document {
    pub use crate::document::*;
}
