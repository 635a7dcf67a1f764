//! The size of each struct that crosses, where pointers have 64 bits. A size never changes, but that a struct which
//! begins with its size may grow. The header makes the same assertions in C.

use crate::boundary::{WilyAllocator, WilyBytes, WilyText};
use crate::debug::{breakpoints, diagnosis, outline, overlay, recorder, snapshot};
use crate::library::{self, contents, diagnostics};
use crate::world::{
    self, agents, claims, commands, entities, keys, queries, saves, senses, settings, workers,
};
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
    WilyBytes = 16,
    WilyAllocator = 32,
    value::WilyVec3 = 12,
    value::WilyValue = 32,
    value::WilyCandidate = 56,
    library::WilySource = 32,
    contents::WilyFieldInfo = 40,
    contents::WilyParameters = 16,
    contents::WilyKeyInfo = 104,
    contents::WilyActionInfo = 48,
    contents::WilyBrainInfo = 40,
    contents::WilyLibraryContents = 48,
    diagnostics::WilyDiagnostic = 96,
    diagnostics::WilyDiagnosticList = 16,
    world::WilyWorldStats = 96,
    settings::WilyWorldSettings = 32,
    settings::WilyBudget = 40,
    workers::WilyWorkers = 40,
    agents::WilyAgentInfo = 40,
    claims::WilyClaim = 48,
    claims::WilyHolding = 80,
    claims::WilyHoldings = 16,
    keys::WilyWrite = 48,
    commands::WilyCommand = 32,
    commands::WilyCommands = 32,
    commands::WilyRunningAction = 48,
    commands::WilyRunningActions = 16,
    queries::WilyKeyQuery = 24,
    queries::WilySightQuery = 56,
    queries::WilyQueries = 32,
    queries::WilyQuestion = 40,
    queries::WilyQuestions = 16,
    entities::WilyPose = 32,
    entities::WilyEntityInfo = 48,
    senses::WilyPerceivedTarget = 64,
    senses::WilySenseShape = 40,
    senses::WilyPerception = 64,
    planner::WilyPlanStep = 40,
    planner::WilyProvider = 56,
    planner::WilyUnmetFact = 80,
    planner::WilyPlan = 56,
    saves::WilyEntityMapping = 16,
    saves::WilyLostAction = 32,
    saves::WilyLostAgent = 32,
    saves::WilyLosses = 48,
    saves::WilyRestored = 96,
    breakpoints::WilyBreakpointInfo = 72,
    breakpoints::WilyBreakpointHit = 64,
    breakpoints::WilyBreakpoints = 40,
    diagnosis::WilyDiagnosisSettings = 48,
    diagnosis::WilyFinding = 128,
    diagnosis::WilyFindings = 32,
    outline::WilyProperty = 32,
    outline::WilyAbortScope = 24,
    outline::WilyCurveOutline = 56,
    outline::WilyNodeOutline = 120,
    outline::WilyBrainOutline = 16,
    overlay::WilyOverlaySettings = 48,
    overlay::WilyColor = 4,
    overlay::WilyWorldLine = 40,
    overlay::WilyWorldLabel = 48,
    overlay::WilyScreenLine = 24,
    overlay::WilyDebugDraw = 64,
    recorder::WilyRecorderSettings = 32,
    snapshot::WilyDebugRow = 96,
    snapshot::WilyAgentSnapshot = 104,
}
