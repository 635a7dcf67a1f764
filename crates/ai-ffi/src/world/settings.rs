//! What a host says once about its world, and the caps on a step.

use ai_core::{Axis, Budget, WorldSettings};

use super::WilyWorld;
use crate::boundary::{Result, WilyBool, WilyStatus, choose, enter, fill, growable, guard, settings};

/// One of WILY_AXIS_*.
pub type WilyAxis = u32;

/// The first axis.
pub const WILY_AXIS_X: WilyAxis = 0;
/// The second axis.
pub const WILY_AXIS_Y: WilyAxis = 1;
/// The third axis.
pub const WILY_AXIS_Z: WilyAxis = 2;

pub(crate) fn up_axis_of(number: WilyAxis) -> Result<Axis> {
    choose(number, "`up_axis`", &[(WILY_AXIS_X, Axis::X), (WILY_AXIS_Y, Axis::Y), (WILY_AXIS_Z, Axis::Z)])
}

/// What a host says once about its world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyWorldSettings {
    /// Set by wily_world_settings_init.
    size: usize,
    /// Decides every random draw.
    seed: u64,
    /// The default is Y. Unreal's is Z.
    up_axis: WilyAxis,
    /// The default is 1. Unreal's is 100.
    units_per_metre: f32,
    /// Whether to score with vector instructions. The results are the same either way.
    simd: WilyBool,
    padding: u32,
}
growable!(WilyWorldSettings after padding);

impl From<&WorldSettings> for WilyWorldSettings {
    fn from(from: &WorldSettings) -> Self {
        Self {
            size: size_of::<Self>(),
            seed: from.seed,
            up_axis: match from.up_axis {
                Axis::X => WILY_AXIS_X,
                Axis::Y => WILY_AXIS_Y,
                Axis::Z => WILY_AXIS_Z,
            },
            units_per_metre: from.units_per_metre,
            simd: from.simd.into(),
            padding: 0,
        }
    }
}

impl Default for WilyWorldSettings {
    fn default() -> Self {
        (&WorldSettings::default()).into()
    }
}

impl WilyWorldSettings {
    pub(super) fn get(&self) -> Result<WorldSettings> {
        let mut settings = WorldSettings::default();
        settings.seed = self.seed;
        settings.up_axis = up_axis_of(self.up_axis)?;
        settings.units_per_metre = self.units_per_metre;
        settings.simd = self.simd.get("`simd`")?;
        Ok(settings)
    }
}

/// Caps on one step and the settles after it. They count work, never time, so they do not affect determinism.
/// What does not fit waits its turn in later steps. None may be zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyBudget {
    /// Set by wily_budget_init.
    size: usize,
    /// Units of search, shared by all agents. The default is 100,000. As much again may go on posing problems and on long
    /// lists of candidates, and it limits a crowd's first thinks too.
    search_work: u64,
    /// The units after which one search gives up, over however many steps. The default is 2,000,000.
    work_per_search: u64,
    /// How many agents a step wakes. The default is no cap.
    agents: u32,
    /// How many searches it begins. The default is no cap.
    searches: u32,
    /// How many asked keys and questions it queries. The default is 256.
    key_queries: u32,
    /// How many lines of sight it queries. The default is 256.
    sight_queries: u32,
}
growable!(WilyBudget after sight_queries);

impl From<Budget> for WilyBudget {
    fn from(from: Budget) -> Self {
        let Budget { search_work, work_per_search, agents, searches, key_queries, sight_queries, .. } = from;
        Self {
            size: size_of::<Self>(),
            search_work,
            work_per_search,
            agents,
            searches,
            key_queries,
            sight_queries,
        }
    }
}

impl Default for WilyBudget {
    fn default() -> Self {
        Budget::default().into()
    }
}

impl From<&WilyBudget> for Budget {
    fn from(from: &WilyBudget) -> Self {
        let mut budget = Self::default();
        budget.search_work = from.search_work;
        budget.work_per_search = from.work_per_search;
        budget.agents = from.agents;
        budget.searches = from.searches;
        budget.key_queries = from.key_queries;
        budget.sight_queries = from.sight_queries;
        budget
    }
}

/// Fills in the defaults. Pass `sizeof(WilyWorldSettings)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_settings_init(
    out_settings: *mut WilyWorldSettings,
    size: usize,
) -> WilyStatus {
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_settings, size, || Ok(Default::default())) }
}

/// The settings that the world was made with. Pass `sizeof(WilyWorldSettings)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_get_settings(
    world: Option<&WilyWorld>,
    out_settings: *mut WilyWorldSettings,
    size: usize,
) -> WilyStatus {
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_settings, size, || Ok(enter(world)?.core.settings().into())) }
}

/// Fills in the defaults. Pass `sizeof(WilyBudget)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_budget_init(out_budget: *mut WilyBudget, size: usize) -> WilyStatus {
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_budget, size, || Ok(Default::default())) }
}

/// The caps now in force. Pass `sizeof(WilyBudget)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_get_budget(
    world: Option<&WilyWorld>,
    out_budget: *mut WilyBudget,
    size: usize,
) -> WilyStatus {
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_budget, size, || Ok(enter(world)?.core.settings().budget.into())) }
}

/// Changes the caps, from the next step on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_set_budget(
    world: Option<&mut WilyWorld>,
    budget: *const WilyBudget,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires a struct of the size that is given.
        let budget = unsafe { settings(budget, Default::default()) }?;
        Ok(enter(world)?.core.set_budget((&budget).into())?)
    })
}
