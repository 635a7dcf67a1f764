//! The world: a state machine that the host writes to, steps, and reads commands from.

mod agent_set;
mod agents;
mod announcements;
mod arbitration;
mod backlog;
mod claim_news;
mod claims;
mod control;
mod copying;
mod entities;
mod error;
#[cfg(feature = "debug")]
mod fast_paths;
mod groups;
mod input;
mod journal;
mod keys;
mod lifecycle;
pub(crate) mod lists;
mod losing_claims;
mod losses;
mod origin;
mod plain_writes;
mod poses;
pub(crate) mod queries;
mod rationing;
mod reports;
mod scenery;
mod schedule;
pub(crate) mod searches;
mod senses;
mod settings;
mod step;
mod thinking;
#[cfg(feature = "debug")]
mod tracing;
#[cfg(feature = "debug")]
pub(crate) mod traps;
mod watchers;
mod waves;
mod workers;
mod writers;

use std::fmt;

pub use claims::{Claim, Holding, HoldingState, HostClaim};
pub use error::{SaveError, WorldError};
pub use input::Input;
pub(crate) use journal::unpack_writes;
#[cfg(feature = "debug")]
pub use journal::{BEHAVIOUR_VERSION, InputDecoder, InputEncoder, Journal, Released, UnreadableInput};
pub use keys::Owner;
pub use lists::{CandidateEdit, ListWithFields};
pub use losses::{Losses, LostAction, LostAgent};
pub use queries::{KeyQuery, Queries, Question};
pub use reports::{Outcome, RunningAction};
pub use scenery::{EntityNames, Level, Scenery};
pub use searches::SearchRound;
pub use settings::{Axis, Budget, WorldSettings};
pub use step::StepStats;
#[cfg(feature = "debug")]
pub use traps::{TrapId, TrapSpec};
#[cfg(feature = "threads")]
pub use workers::ThreadPool;
pub use workers::Workers;

use self::agents::Agents;
use self::journal::Journaling;
use self::queries::OpenQueries;
use self::schedule::Schedule;
use self::searches::Searches;
use self::thinking::Workspaces;
use crate::brain::{Outbox, Shared, Tracer, Trap};
use crate::library::Library;
use crate::perception::Perception;
pub use crate::perception::SightQuery;
use crate::value::{Micros, seconds};

/// Agents, their keys, and the clock.
///
/// A world never calls the host. Each frame the host writes keys and reports results, calls
/// [`step`](Self::step), and carries out what [`take_commands`](Self::take_commands) gives it.
/// The same library, settings and calls always give the same commands.
///
/// A call that returns an error has changed nothing.
pub struct World {
    pub(crate) library: Library,
    pub(crate) settings: WorldSettings,
    pub(crate) agents: Agents,
    write_batch: plain_writes::WriteBatch,
    pub(crate) shared: Shared,
    pub(crate) schedule: Schedule,
    pub(crate) searches: Searches,
    pub(crate) queries: OpenQueries,
    pub(crate) requests: arbitration::Requests,
    /// Absent until the host first speaks of an entity or of senses.
    pub(crate) perception: Option<Box<Perception>>,
    /// Holds the commands that the host has not yet taken.
    pub(crate) outbox: Outbox,
    workspaces: Workspaces,
    pub(crate) workers: Option<std::sync::Arc<dyn Workers>>,
    pub(crate) traps: Vec<Trap>,
    /// Beside each trap, what the host asked for.
    #[cfg(feature = "debug")]
    pub(crate) trap_specs: traps::TrapSpecs,
    pub(crate) scenery: Scenery,
    /// How many reloads there have been, and what the last one lost.
    pub(crate) last_reload: Option<Box<(u64, Losses)>>,
    pub(crate) journal: Journaling,
    pub(crate) tracer: Option<Box<Tracer>>,
    pub(crate) steps: u64,
    pub(crate) time: Micros,
    /// What `time` has yet to count of the `dt`s so far: at most half a microsecond, either way.
    pub(crate) time_remainder: f64,
    pub(crate) stats: StepStats,
}

impl World {
    /// A world with no agents, at time zero.
    pub fn new(library: Library, settings: WorldSettings) -> Result<Self, WorldError> {
        settings.validate()?;
        let mut world = Self::blank(library, settings);
        world.write_batch = plain_writes::WriteBatch::new();
        world.workspaces.own.prepare(&world.library);
        world.refill_budget();
        Ok(world)
    }

    /// Without what it takes to be written to or stepped.
    pub(crate) fn blank(library: Library, settings: WorldSettings) -> Self {
        Self {
            agents: Agents::default(),
            write_batch: Default::default(),
            shared: Shared::new(&library.0, settings.up_axis as usize, settings.units_per_metre),
            schedule: Schedule::default(),
            searches: Searches::default(),
            queries: OpenQueries::default(),
            requests: Default::default(),
            perception: None,
            outbox: Outbox::default(),
            workspaces: Workspaces::default(),
            workers: None,
            traps: Vec::new(),
            #[cfg(feature = "debug")]
            trap_specs: Default::default(),
            scenery: Scenery::default(),
            last_reload: None,
            journal: Journaling::default(),
            tracer: None,
            steps: 0,
            time: 0,
            time_remainder: 0.0,
            stats: StepStats::default(),
            library,
            settings,
        }
    }

    /// Gives the world that replaces this one what the host has attached, which no save holds.
    pub(crate) fn hand_over_to(&mut self, successor: &mut Self) {
        // Every field is named, so that a new one has to be saved, handed over, or found to be neither.
        let Self {
            scenery,
            last_reload,
            journal,
            tracer,
            searches,
            workers,
            library: _,
            settings: _,
            agents: _,
            shared: _,
            schedule: _,
            queries: _,
            requests: _,
            perception: _,
            outbox: _,
            workspaces: _,
            traps: _,
            #[cfg(feature = "debug")]
                trap_specs: _,
            steps: _,
            time: _,
            time_remainder: _,
            stats: _,
            write_batch: _,
        } = self;
        (successor.workers, successor.tracer) = (workers.take(), tracer.take());
        (successor.scenery, successor.last_reload) = (scenery.clone(), last_reload.take());
        successor.journal = std::mem::take(journal);
        successor.searches.supplied = searches.supplied.take();
    }

    /// The library that its agents run.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Its settings, with the budget now in force.
    pub fn settings(&self) -> &WorldSettings {
        &self.settings
    }

    /// How many steps it has taken. The first is tick 0, so the next is this tick.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The sum of its steps, in seconds.
    pub fn time(&self) -> f64 {
        seconds(self.time)
    }

    /// The sum of its steps in microseconds, as the world counts time.
    pub fn time_micros(&self) -> u64 {
        self.time
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("agents", &self.agent_count()).field("steps", &self.steps).finish_non_exhaustive()
    }
}
