//! A host that follows a script: some agents, a timetable of writes, and an answer ready for each command.
//!
//! ```
//! use ai_core::Source;
//! use ai_sandbox::script::Script;
//!
//! let text = "
//! assets: { wily: 1, actions: { patrol: {} }, trees: { guard: { do: patrol } } }
//! brain: guard
//! dt: 0.25
//! ticks: 4
//! host: { patrol: [{ after: 3, result: success }] }
//! ";
//! let script = Script::read(&Source::new("patrol.yaml", text), ".")?;
//! let lines: Vec<String> = script.play()?.iter().map(ToString::to_string).collect();
//! assert_eq!(lines, ["0 start patrol", "3 start patrol"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agents;
mod claims;
mod expect_line;
mod expected_commands;
mod expected_keys;
mod host;
mod issued;
mod read;
mod replies;
mod stage;
mod timetable;
mod values;
mod verdict;

use std::path::Path;

use ai_core::{Budget, Diagnostic, Library, LoadError, Source, World, WorldSettings};
pub use host::{PlayError, ScriptedHost};
pub use issued::Issued;
pub use values::spell;
pub use verdict::{Breach, Verdict};

use self::agents::Agents;
use self::claims::Claims;
use self::expected_commands::ExpectedCommands;
use self::expected_keys::ExpectedKeys;
use self::replies::Replies;
use self::stage::Stage;
use self::timetable::Timetable;

/// The most ticks that a script may run.
pub const MAX_TICKS: u64 = 10_000_000;

/// A script file, with its assets loaded and its names checked.
#[derive(Clone, Debug)]
pub struct Script {
    library: Library,
    agents: Agents,
    seed: u64,
    dt: f64,
    ticks: u64,
    replies: Replies,
    timetable: Timetable,
    claims: Claims,
    stage: Stage,
    expected_commands: Option<ExpectedCommands>,
    expected_keys: ExpectedKeys,
    must_be_healthy: bool,
    warnings: Vec<Diagnostic>,
}

impl Script {
    /// Reads a script file, and the assets that it names.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        Self::read(&Source::from_file(path)?, path.parent().unwrap_or(Path::new("")))
    }

    /// Reads a script whose asset paths start from `folder`.
    pub fn read(source: &Source, folder: impl AsRef<Path>) -> Result<Self, LoadError> {
        read::script(source, folder.as_ref())
    }

    /// Its assets.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// What is probably a mistake in the script itself. Its library has those of its assets.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The lines of `expect`, with each tick's in the order of their agents.
    pub fn expected(&self) -> Option<&[String]> {
        self.expected_commands.as_ref().map(|expected| &expected.lines[..])
    }

    /// How many values `expect_keys` gives.
    pub fn expected_key_count(&self) -> usize {
        self.expected_keys.count()
    }

    /// Whether a symptom fails it. That is for its caller to look for, since this crate has no debugger.
    pub fn must_be_healthy(&self) -> bool {
        self.must_be_healthy
    }

    /// An empty world for a [`ScriptedHost`]: it has the script's library and seed, and no budget to wait for.
    pub fn new_world(&self) -> Result<World, PlayError> {
        let mut settings = WorldSettings::default();
        (settings.seed, settings.budget) = (self.seed, Budget::UNLIMITED);
        Ok(World::new(self.library.clone(), settings)?)
    }

    /// Plays every tick, and returns the commands. To look at the world between ticks, use a [`ScriptedHost`].
    pub fn play(&self) -> Result<Vec<Issued>, PlayError> {
        let mut world = self.new_world()?;
        let mut host = ScriptedHost::new(self, &mut world)?;
        let mut issued = Vec::new();
        while !host.is_finished() {
            issued.append(&mut host.tick(&mut world)?);
        }
        Ok(issued)
    }

    /// Plays every tick, and compares what happens with what is expected, and with the assets' rules.
    pub fn test(&self) -> Result<Verdict, PlayError> {
        let mut world = self.new_world()?;
        let mut host = ScriptedHost::new(self, &mut world)?;
        while !host.is_finished() {
            host.tick(&mut world)?;
        }
        Ok(host.verdict())
    }
}
