//! The size of each struct that crosses. A size never changes, but that a struct which begins with its size may grow.
//! The header makes the same assertions in C.

use crate::boundary::{WilyAllocator, WilyBytes, WilyText};
use crate::debug::{breakpoints, diagnosis, outline, overlay, recorder, snapshot};
use crate::library::{self, contents, diagnostics};
use crate::world::{
    self, agents, claims, commands, entities, keys, level, queries, saves, senses, settings, workers,
};
use crate::{planner, value};

/// Which of a struct's three sizes this target has.
const COLUMN: usize = match (usize::BITS, align_of::<u64>()) {
    (64, _) => 0,
    // 32-bit Windows, ARM and WebAssembly.
    (_, 8) => 1,
    // 32-bit x86 on other systems.
    _ => 2,
};

macro_rules! sizes {
    ($($type:ty = $sizes:expr,)*) => {
        $(const _: () = assert!(size_of::<$type>() == $sizes[COLUMN]);)*

        #[cfg(test)]
        pub(crate) const SIZES: &[(&str, [usize; 3])] = &[$((stringify!($type), $sizes)),*];
    };
}

sizes! {
    WilyText = [16, 8, 8],
    WilyBytes = [16, 8, 8],
    WilyAllocator = [32, 16, 16],
    value::WilyVec3 = [12, 12, 12],
    value::WilyValue = [32, 32, 32],
    value::WilyCandidate = [56, 56, 56],
    library::WilySource = [32, 16, 16],
    contents::WilyFieldInfo = [40, 24, 24],
    contents::WilyParameters = [16, 8, 8],
    contents::WilyKeyInfo = [104, 80, 80],
    contents::WilyActionInfo = [48, 32, 32],
    contents::WilyBrainInfo = [40, 24, 24],
    contents::WilyLibraryContents = [48, 24, 24],
    diagnostics::WilyDiagnostic = [96, 56, 56],
    diagnostics::WilyDiagnosticList = [16, 8, 8],
    world::WilyWorldStats = [96, 96, 92],
    settings::WilyWorldSettings = [32, 32, 28],
    settings::WilyBudget = [40, 40, 36],
    workers::WilyWorkers = [40, 24, 24],
    agents::WilyAgentInfo = [40, 40, 40],
    claims::WilyClaim = [48, 40, 40],
    claims::WilyHolding = [80, 72, 72],
    claims::WilyHoldings = [16, 8, 8],
    keys::WilyWrite = [48, 48, 48],
    commands::WilyCommand = [32, 32, 32],
    commands::WilyCommands = [32, 16, 16],
    commands::WilyRunningAction = [48, 40, 40],
    commands::WilyRunningActions = [16, 8, 8],
    queries::WilyKeyQuery = [24, 24, 24],
    queries::WilySightQuery = [56, 56, 56],
    queries::WilyQueries = [32, 16, 16],
    queries::WilyQuestion = [40, 32, 32],
    queries::WilyQuestions = [16, 8, 8],
    entities::WilyPose = [32, 32, 32],
    level::WilyLevelLine = [24, 24, 24],
    entities::WilyEntityInfo = [48, 48, 48],
    senses::WilyPerceivedTarget = [64, 56, 56],
    senses::WilySenseShape = [40, 32, 32],
    senses::WilyPerception = [64, 32, 32],
    planner::WilyPlanStep = [40, 32, 32],
    planner::WilyProvider = [56, 32, 32],
    planner::WilyUnmetFact = [80, 56, 56],
    planner::WilyPlan = [56, 40, 40],
    saves::WilyEntityMapping = [16, 16, 16],
    saves::WilyLostAction = [32, 24, 24],
    saves::WilyLostAgent = [32, 24, 24],
    saves::WilyLosses = [48, 24, 24],
    saves::WilyRestored = [96, 48, 48],
    breakpoints::WilyBreakpointInfo = [72, 48, 48],
    breakpoints::WilyBreakpointHit = [64, 40, 40],
    breakpoints::WilyBreakpoints = [40, 24, 24],
    diagnosis::WilyDiagnosisSettings = [88, 88, 84],
    diagnosis::WilyFinding = [128, 96, 96],
    diagnosis::WilyFindings = [32, 16, 16],
    outline::WilyProperty = [32, 16, 16],
    outline::WilyAbortScope = [24, 16, 16],
    outline::WilyCurveOutline = [56, 32, 32],
    outline::WilyNodeOutline = [120, 64, 64],
    outline::WilyBrainOutline = [16, 8, 8],
    overlay::WilyOverlaySettings = [48, 48, 44],
    overlay::WilyColor = [4, 4, 4],
    overlay::WilyWorldLine = [40, 40, 40],
    overlay::WilyWorldLabel = [48, 40, 40],
    overlay::WilyScreenLine = [24, 16, 16],
    overlay::WilyDebugDraw = [64, 32, 32],
    recorder::WilyRecorderSettings = [32, 32, 28],
    snapshot::WilyDebugRow = [96, 72, 72],
    snapshot::WilyAgentSnapshot = [104, 72, 72],
}
