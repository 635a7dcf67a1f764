//! Plays every host that it can think of against one agent, on the real runtime, to find what is wrong with a brain.
//!
//! This crate's Rust API serves the `wily` program and may change in any release, so depend on an exact version.
//!
//! ```
//! use ai_explore::{Fault, Settings, explore};
//!
//! let library = ai_core::Library::from_yaml(
//!     "
//! wily: 1
//! keys: { health: { type: float, default: 100 } }
//! actions: { attack: {} }
//! trees: { guard: { if: health > 0, do: attack } }
//! rules: { guard: { rests_in_peace: { never: doing(attack) and health <= 0 } } }
//! ",
//! )?;
//! let report = explore(&library, library.brain("guard")?, Settings::default(), |_| {})?;
//! assert!(matches!(&report.findings[0].fault, Fault::BrokenRule { name, .. } if name == "rests_in_peace"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assumptions;
mod enumeration;
mod host;
mod play;
mod report;
mod script;
mod search;
mod shrink;
mod solver;
mod symptoms;
mod targets;

use ai_core::internal::Specimen;
use ai_core::{BrainId, Library, WorldError};
pub use assumptions::Premises;
pub use report::{Fault, Finding, Progress, Report, RuleStanding, Unreached};
pub use script::Script;

use self::host::Game;
use self::search::Search;

/// How a brain is explored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Decides every draw, the search's and the agent's.
    pub seed: u64,
    /// About how many ticks it may play. Shrinking what it finds comes on top.
    pub budget: u64,
    /// The seconds in a tick, which are above zero.
    pub dt: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, budget: 1_000_000, dt: 0.1 }
    }
}

/// The same arguments always give the same report. `progress` is called now and then.
///
/// # Errors
/// If no agent can have that brain, or no world can take steps of that length.
pub fn explore(
    library: &Library,
    brain: BrainId,
    settings: Settings,
    mut progress: impl FnMut(Progress),
) -> Result<Report, WorldError> {
    let mut specimen = Specimen::new(library, brain)?;
    assumptions::doubt_the_unkeepable(&mut specimen);
    let game = Game::new(&specimen, settings.dt)?;
    let mut search = Search::new(&game, settings, &mut progress)?;
    search.targets.prove_by_guarantees(&game);

    // A script in which the host leaves the brain's own keys alone is the more telling.
    search.run(settings.budget / 4)?;
    search.allow_overwriting();
    search.run(settings.budget / 8)?;

    let states = match &specimen.unbounded {
        Some(reason) => Err(reason.clone()),
        None => enumeration::settle(&mut search, settings.budget / 2)?,
    };
    search.run_to_the_end()?;
    Report::of(search, states)
}
