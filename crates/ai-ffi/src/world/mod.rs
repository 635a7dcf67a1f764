//! A world, and its frame.

pub(crate) mod agents;
pub(crate) mod claims;
pub(crate) mod commands;
pub(crate) mod entities;
pub(crate) mod groups;
pub(crate) mod keys;
pub(crate) mod level;
pub(crate) mod lists;
pub(crate) mod queries;
pub(crate) mod rewinding;
pub(crate) mod saves;
pub(crate) mod senses;
pub(crate) mod settings;
pub(crate) mod workers;

use std::mem::MaybeUninit;

use ai_core::{Candidate, Value, Vec3, World};

use self::claims::HoldingViews;
use self::commands::CommandBatch;
use self::queries::{QueryBatch, WilyQuestions};
use self::settings::WilyWorldSettings;
use crate::boundary::{
    self, Arena, Poison, WilyStatus, create, destroy, enter, fetch, fill, growable, guard, owner,
};
use crate::library::WilyLibrary;
use crate::value::WilyVec3;

/// Agents, their keys and the clock. It never calls the host, and shares nothing with other worlds.
pub struct WilyWorld {
    pub(crate) core: World,
    library: WilyLibrary,
    commands: CommandBatch,
    queries: QueryBatch,
    running_actions: Arena,
    perception: Arena,
    holdings: HoldingViews,
    /// What the last restore or reload reported.
    changeover: Arena,
    /// They lie in `changeover`.
    restored_questions: WilyQuestions,
    save: Vec<u8>,
    #[cfg(feature = "debug")]
    pub(crate) tools: crate::debug::tools::Tools,
    /// Room to convert the host's arrays in.
    candidates: Vec<Candidate>,
    values: Vec<Value>,
    focus: Vec<Vec3>,
    poison: Poison,
}
owner!(WilyWorld, "the world");

impl WilyWorld {
    fn new(core: World) -> Self {
        Self {
            library: WilyLibrary::new(core.library().clone()),
            core,
            commands: CommandBatch::default(),
            queries: QueryBatch::default(),
            running_actions: Arena::default(),
            perception: Arena::default(),
            holdings: HoldingViews::default(),
            changeover: Arena::default(),
            restored_questions: WilyQuestions::default(),
            save: Vec::new(),
            #[cfg(feature = "debug")]
            tools: Default::default(),
            candidates: Vec::new(),
            values: Vec::new(),
            focus: Vec::new(),
            poison: Poison::default(),
        }
    }
}

/// Gives a log what has happened since the last update. Dropping the recorder then closes it.
#[cfg(feature = "debug")]
impl Drop for WilyWorld {
    fn drop(&mut self) {
        if !self.poison.is_set() {
            // A host that wants to hear of a failure stops the recorder itself.
            let _ = self.tools.debugger.recorder.update(&mut self.core);
        }
    }
}

/// A world's clock and size, and what its last step did together with the settles after it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyWorldStats {
    /// As it was passed to wily_world_get_stats.
    size: usize,
    /// How many steps it has taken, which is the tick of the next.
    steps: u64,
    /// The sum of its steps.
    time_micros: u64,
    /// How many agents it has.
    agents: u64,
    /// How many times an agent was woken.
    agents_woken: u64,
    /// How many nodes they entered.
    nodes_entered: u64,
    /// How many searches ended.
    searches_ended: u64,
    /// Units of search spent.
    search_work: u64,
    /// How many queries were issued.
    queries: u64,
    /// Agents with cause to think that the budget left for later.
    agents_waiting: u64,
    /// Searches that have not ended.
    searches_waiting: u64,
    /// Queries that the budget left for later.
    queries_waiting: u64,
}
growable!(WilyWorldStats after queries_waiting);

/// Makes a world with no agents, at time zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_create(
    library: Option<&WilyLibrary>,
    settings: *const WilyWorldSettings,
    out_world: Option<&mut MaybeUninit<*mut WilyWorld>>,
) -> WilyStatus {
    create(out_world, || {
        let library = enter(library)?.core.clone();
        // SAFETY: the header requires a struct of the size that is given.
        let settings = unsafe { boundary::settings(settings, Default::default()) }?;
        Ok(WilyWorld::new(World::new(library, settings.get()?)?))
    })
}

/// Frees a world and its views. It issues no Stops: despawn the agents first if the game needs them.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_destroy(world: Option<Box<WilyWorld>>) {
    destroy(world);
}

/// The library that its agents run. It is the world's, so do not destroy it. Its views are valid until the world
/// is reloaded or destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_get_library(
    world: Option<&WilyWorld>,
    out_library: Option<&mut MaybeUninit<*const WilyLibrary>>,
) -> WilyStatus {
    fetch(out_library, || Ok(&raw const enter(world)?.library))
}

/// Advances time, and lets every agent that has something to react to think. The clock shows the sum of the steps to
/// the nearest microsecond.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_step(world: Option<&mut WilyWorld>, seconds: f64) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.step(seconds)?))
}

/// As wily_world_step, in microseconds.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_step_micros(world: Option<&mut WilyWorld>, micros: u64) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.step_micros(micros)?))
}

/// How many microseconds the clock would gain in a step of that many seconds, which depends on what earlier steps
/// left over.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_get_micros_in_step(
    world: Option<&WilyWorld>,
    seconds: f64,
    out_micros: Option<&mut MaybeUninit<u64>>,
) -> WilyStatus {
    fetch(out_micros, || Ok(enter(world)?.core.micros_in_step(seconds)?))
}

/// Lets the agents whose actions or queries the host has just answered go on in the same frame, with no time
/// passing. Take commands again afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_settle(world: Option<&mut WilyWorld>) -> WilyStatus {
    guard(|| {
        let world = &mut enter(world)?.core;
        world.check_backlog()?;
        world.settle();
        Ok(())
    })
}

/// Adds `offset` to every position that the world holds, untaken commands included, for a host that has moved its
/// origin. Positions that are written in the assets move too.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_shift_origin(world: Option<&mut WilyWorld>, offset: WilyVec3) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.shift_origin(offset)?))
}

/// Its clock, its size and the work of its last step. Pass `sizeof(WilyWorldStats)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_get_stats(
    world: Option<&WilyWorld>,
    out_stats: *mut WilyWorldStats,
    size: usize,
) -> WilyStatus {
    let stats = || {
        let world = &enter(world)?.core;
        let step = world.stats();
        Ok(WilyWorldStats {
            size,
            steps: world.steps(),
            time_micros: world.time_micros(),
            agents: world.agent_count() as u64,
            agents_woken: step.agents_woken,
            nodes_entered: step.nodes_entered,
            searches_ended: step.searches_ended,
            search_work: step.search_work,
            queries: step.queries,
            agents_waiting: step.agents_waiting,
            searches_waiting: step.searches_waiting,
            queries_waiting: step.queries_waiting,
        })
    };
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_stats, size, stats) }
}
