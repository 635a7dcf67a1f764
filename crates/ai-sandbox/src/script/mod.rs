//! A host that follows a script: one agent, a timetable of writes, and an answer ready for each command.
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

mod host;
mod issued;
mod read;
mod stage;
mod timetable;

use std::collections::BTreeMap;
use std::path::Path;

use ai_core::{
    ActionId, BrainId, Budget, Diagnostic, KeyId, Library, LoadError, Outcome, Source, Value, World,
    WorldSettings,
};
pub use host::{PlayError, ScriptedHost};
pub use issued::Issued;

use self::stage::Stage;
use self::timetable::Timetable;

/// The most ticks that a script may run.
pub const MAX_TICKS: u64 = 10_000_000;

/// A script file, with its assets loaded and its names checked.
#[derive(Clone, Debug)]
pub struct Script {
    library: Library,
    brain: BrainId,
    seed: u64,
    dt: f64,
    ticks: u64,
    results: Replies<ActionId, Outcome>,
    acknowledgements: Replies<ActionId, ()>,
    answers: Replies<KeyId, Value>,
    timetable: Timetable,
    stage: Stage,
    expected: Option<Vec<String>>,
    warnings: Vec<Diagnostic>,
}

/// What the host says each time that it is told or asked something, in turn and then round again.
type Replies<About, Content> = BTreeMap<About, Vec<Reply<Content>>>;

#[derive(Clone, Copy, Debug)]
struct Reply<Content> {
    /// In ticks.
    after: u64,
    content: Content,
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

    /// The commands under `expect`, each as an [`Issued`] displays.
    pub fn expected(&self) -> Option<&[String]> {
        self.expected.as_deref()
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
}
