use super::{Input, World, WorldError};

/// For each field, a method that returns a copy with that field replaced.
macro_rules! setters {
    ($($method:ident($field:ident: $type:ty),)*) => {$(
        #[doc = concat!("Sets [`Self::", stringify!($field), "`].")]
        #[must_use]
        pub const fn $method(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )*};
}

/// A coordinate axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    /// The first.
    X,
    /// The second.
    #[default]
    Y,
    /// The third.
    Z,
}

/// What a host says once about its world. Start from the default and change what differs.
///
/// ```
/// # use ai_core::{Axis, WorldSettings};
/// let unreal = WorldSettings::default().with_up_axis(Axis::Z).with_units_per_metre(100.0);
/// assert_eq!((unreal.up_axis, unreal.units_per_metre, unreal.seed), (Axis::Z, 100.0, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Decides every random draw.
    pub seed: u64,
    /// Which way is up in the host's space. Unreal's is Z.
    pub up_axis: Axis,
    /// How many of the host's units make a metre. Unreal's is 100.
    pub units_per_metre: f32,
    /// Whether to score with the processor's vector instructions. The results are the same either way.
    pub simd: bool,
    /// The most that one step may do.
    pub budget: Budget,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { seed: 0, up_axis: Axis::Y, units_per_metre: 1.0, simd: true, budget: Budget::default() }
    }
}

/// Caps on one step and the settles after it. They count work, never time, so they do not affect
/// determinism. What does not fit waits its turn in later steps. None may be zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// How many agents a step wakes. The default is no cap.
    pub agents: u32,
    /// How many searches it begins. The default is no cap.
    pub searches: u32,
    /// Units of search, shared by all agents. The default, 100,000, is two or three milliseconds. As much again
    /// may go on posing problems, going through long lists of candidates, and the first thinks of a crowd. After that, the
    /// agents that might do any of those are left to think in the next step.
    pub search_work: u64,
    /// The units after which one search gives up, over however many steps. The default is 2,000,000.
    pub work_per_search: u64,
    /// How many asked keys and questions it queries. The default is 256.
    pub key_queries: u32,
    /// How many lines of sight it queries. The default is 256.
    pub sight_queries: u32,
}

impl Budget {
    /// For tools and tests: everything arrives in the tick that asked for it. One search still gives up in the end.
    pub const UNLIMITED: Self = Self {
        agents: u32::MAX,
        searches: u32::MAX,
        search_work: u64::MAX,
        work_per_search: 200_000_000,
        key_queries: u32::MAX,
        sight_queries: u32::MAX,
    };

    setters! {
        with_agents(agents: u32),
        with_searches(searches: u32),
        with_search_work(search_work: u64),
        with_work_per_search(work_per_search: u64),
        with_key_queries(key_queries: u32),
        with_sight_queries(sight_queries: u32),
    }

    fn validate(&self) -> Result<(), WorldError> {
        let caps = [
            ("the budget's `agents`", u64::from(self.agents)),
            ("the budget's `searches`", u64::from(self.searches)),
            ("the budget's `search_work`", self.search_work),
            ("the budget's `work_per_search`", self.work_per_search),
            ("the budget's `key_queries`", u64::from(self.key_queries)),
            ("the budget's `sight_queries`", u64::from(self.sight_queries)),
        ];
        caps.into_iter().try_for_each(|(what, cap)| WorldError::check(cap > 0, what, "at least 1", cap))
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            search_work: 100_000,
            work_per_search: 2_000_000,
            key_queries: 256,
            sight_queries: 256,
            ..Self::UNLIMITED
        }
    }
}

impl WorldSettings {
    setters! {
        with_seed(seed: u64),
        with_up_axis(up_axis: Axis),
        with_units_per_metre(units_per_metre: f32),
        with_simd(simd: bool),
        with_budget(budget: Budget),
    }

    pub(crate) fn validate(&self) -> Result<(), WorldError> {
        let units = self.units_per_metre;
        let is_valid = units.is_normal() && units > 0.0;
        WorldError::check(is_valid, "`units_per_metre`", "finite and above zero", units)?;
        self.budget.validate()
    }
}

impl World {
    /// Changes the caps, from the next step on.
    pub fn set_budget(&mut self, budget: Budget) -> Result<(), WorldError> {
        budget.validate()?;
        self.journal.input(|| Input::SetBudget(Box::new(budget)));
        self.settings.budget = budget;
        Ok(())
    }
}
