//! What `ai-explore` needs to know of a brain, and to do to an agent, that no host can.

mod guarantees;
mod keys;
mod limits;
mod logic;
mod situation;
mod specimen;
mod thresholds;
mod values;

pub use logic::{Atom, AtomKind, Logic};
pub use situation::Timer;
pub use specimen::{KeyUse, ListUse, NodeUse, RuleUse, SlotUse, Specimen};

use crate::brain::{Experiment, Passage};
use crate::expr::Scope;
use crate::rules::RuleScope;
use crate::value::{AgentId, KeyId, NEVER, Value};
use crate::world::{Budget, World, WorldError, WorldSettings};

/// A world with one agent, whose every move is noted.
#[derive(Debug)]
pub struct Probe {
    /// It has no budget, as a script's has none.
    pub world: World,
    /// As a script spawns its one agent.
    pub agent: AgentId,
}

/// What an agent has done. Each list is in order.
#[derive(Debug, Default)]
pub struct Observed {
    /// Its ways into and out of nodes.
    pub passages: Vec<Passage>,
    /// The keys that it read, with repeats.
    pub reads: Vec<KeyId>,
    /// Each of the specimen's `tests` that it made, and the answer.
    pub tests: Vec<(usize, bool)>,
    /// How many random numbers it drew.
    pub draws: usize,
}

impl Probe {
    /// Before the first step.
    pub fn new(specimen: &Specimen, seed: u64) -> Result<Self, WorldError> {
        let settings = WorldSettings { seed, budget: Budget::UNLIMITED, ..WorldSettings::default() };
        let mut world = World::new(specimen.library.clone(), settings)?;
        let agent = world.spawn_named(specimen.brain, 0, "agent")?;
        world.set_tracing(true);
        let mut probe = Self { world, agent };
        probe.begin(None);
        Ok(probe)
    }

    /// Forgets what has been noted. `rigged_draws` stand for the next random numbers, and then zeros do; and while they
    /// are rigged, every failure leaves its node out for as long as the last of a long row would.
    pub fn begin(&mut self, rigged_draws: Option<Vec<f64>>) {
        if let Some(mut trace) = self.world.tracer.as_ref().map(|tracer| tracer.lock()) {
            trace.passages.clear();
            let experiment = trace.experiment.get_or_insert_default();
            experiment.reads.clear();
            experiment.tests.clear();
            (experiment.rigged_draws, experiment.draws) = (rigged_draws, 0);
        }
    }

    /// Adds what has been noted since the last call.
    pub fn observe(&mut self, specimen: &Specimen, observed: &mut Observed) {
        let Some(mut trace) = self.world.tracer.as_ref().map(|tracer| tracer.lock()) else { return };
        observed.passages.append(&mut trace.passages);
        if let Some(Experiment { reads, tests, draws, .. }) = &mut trace.experiment {
            observed.reads.append(reads);
            let known =
                tests.drain(..).filter_map(|(address, holds)| Some((specimen.test_at(address)?, holds)));
            observed.tests.extend(known);
            observed.draws = *draws;
        }
    }

    /// Makes it think in the next step, so that all that it would heed is read.
    pub fn wake(&mut self) {
        self.world.wake(self.agent.slot);
    }

    /// The microseconds until its next timer may be due.
    pub fn next_timer(&self) -> Option<u64> {
        let wake_at = self.world.agents[self.agent.slot].wake_at;
        (wake_at != NEVER).then(|| wake_at.saturating_sub(self.world.time))
    }

    /// Fills `values` with those of the specimen's keys, each at its id.
    pub fn read_keys(&self, specimen: &Specimen, values: &mut Vec<Value>) {
        let scope = RuleScope::of(&self.world, self.agent.slot);
        values.resize(specimen.key_count(), Value::Unset);
        specimen.keys.iter().for_each(|used| values[used.key.index()] = scope.value(used.key));
    }

    /// Whether the agent is in a part of its brain where that one of the specimen's rules holds.
    pub fn is_under(&self, rule: &RuleUse) -> bool {
        rule.applied.holds_for(&self.world, self.agent.slot)
    }
}
