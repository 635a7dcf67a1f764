//! One play of a scene, under the diagnosis and the stats.

use std::collections::BTreeSet;

use ai_core::BrainId;
use ai_debug::Recorder;
use ai_debug::internal::{NodeCounter, Stats};
use ai_diagnosis::Finding;
use ai_sandbox::{Sandbox, Scene};

/// A scene is played for at least this many agent-seconds, up to an hour: small ones cost little.
const LEAST_AGENT_SECONDS: f64 = 30_000.0;

pub struct Run {
    pub stats: Stats,
    pub findings: Vec<Finding>,
    /// Those that its agents have at the end.
    pub brains: BTreeSet<BrainId>,
}

impl Run {
    pub fn of_at_least(scene: &Scene, seed: u64, seconds: f64) -> Self {
        let agents = Sandbox::with_seed(scene.clone(), seed).unwrap().world().agent_count();
        Self::of(scene, seed, seconds.max((LEAST_AGENT_SECONDS / agents as f64).min(3600.0)))
    }

    pub fn of(scene: &Scene, seed: u64, seconds: f64) -> Self {
        let (mut sandbox, mut recorder) =
            (Sandbox::with_seed(scene.clone(), seed).unwrap(), Recorder::default());
        recorder.start_live_diagnosis(sandbox.world_mut(), Default::default());
        let mut counter = NodeCounter::start(sandbox.world_mut());
        while sandbox.world().time() < seconds {
            sandbox.tick().unwrap();
            counter.update(sandbox.world_mut());
            recorder.update(sandbox.world_mut()).unwrap();
        }
        let world = sandbox.world();
        let brains = world.agents().map(|agent| world.brain(agent).unwrap()).collect();
        Self { stats: counter.finish(), findings: recorder.live().unwrap().findings(), brains }
    }
}
