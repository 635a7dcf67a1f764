//! The size of each struct that crosses, where pointers have 64 bits. A size never changes, but that a struct which
//! begins with its size may grow. The header makes the same assertions in C.

use crate::boundary::{WilyAllocator, WilyText};
use crate::library::{self, contents, diagnostics};
use crate::world::{self, agents, commands, entities, keys, queries, senses, settings};
use crate::{planner, value};

macro_rules! sizes {
    ($($type:ty = $size:literal,)*) => {
        $(const _: () = assert!(usize::BITS != 64 || size_of::<$type>() == $size);)*

        #[cfg(test)]
        pub(crate) const SIZES: &[(&str, usize)] = &[$((stringify!($type), $size)),*];
    };
}

sizes! {
    WilyText = 16,
    WilyAllocator = 32,
    value::WilyVec3 = 12,
    value::WilyValue = 32,
    value::WilyCandidate = 56,
    library::WilySource = 32,
    contents::WilyFieldInfo = 40,
    contents::WilyKeyInfo = 104,
    contents::WilyActionInfo = 48,
    contents::WilyBrainInfo = 40,
    contents::WilyLibraryContents = 48,
    diagnostics::WilyDiagnostic = 96,
    diagnostics::WilyDiagnosticList = 16,
    world::WilyWorldStats = 88,
    settings::WilyWorldSettings = 32,
    settings::WilyBudget = 40,
    agents::WilyAgentInfo = 40,
    keys::WilyWrite = 48,
    commands::WilyCommand = 32,
    commands::WilyCommands = 32,
    commands::WilyRunningAction = 40,
    commands::WilyRunningActions = 16,
    queries::WilyKeyQuery = 24,
    queries::WilySightQuery = 56,
    queries::WilyQueries = 32,
    entities::WilyPose = 32,
    entities::WilyEntityInfo = 48,
    senses::WilyPerceivedTarget = 64,
    senses::WilySenseShape = 40,
    senses::WilyPerception = 64,
    planner::WilyPlanStep = 40,
    planner::WilyProvider = 56,
    planner::WilyUnmetFact = 80,
    planner::WilyPlan = 56,
}
