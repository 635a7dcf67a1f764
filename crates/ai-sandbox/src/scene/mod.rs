//! Scene files: who is where, and what each action does.

mod embedded;
mod read;
pub(crate) mod steps;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ai_core::{ActionId, BrainId, Diagnostic, GroupId, KeyId, Library, LoadError, SensesId, Source, TeamId};
pub use embedded::EmbeddedScene;
use glam::Vec2;

use self::steps::{Given, Span, Steps, Target, ThingIndex, Writes};
use crate::ground::{Space, Walls};

/// A scene file, with its assets loaded and its names checked. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) plan: Arc<Plan>,
    warnings: Vec<Diagnostic>,
    asset_paths: Vec<PathBuf>,
}

impl Scene {
    /// The embedded scene of that name, or else the file at that path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = name_or_path.as_ref();
        match path.to_str().and_then(EmbeddedScene::named) {
            Some(embedded) => embedded.load(),
            None => Self::read(&Source::from_file(path)?, path.parent().unwrap_or(path)),
        }
    }

    /// Reads a scene, whose assets' paths start from `folder`.
    pub fn read(source: &Source, folder: impl AsRef<Path>) -> Result<Self, LoadError> {
        let mut asset_paths = Vec::new();
        let scene = Self::read_with(source, |name| {
            asset_paths.push(folder.as_ref().join(name));
            Source::from_file(folder.as_ref().join(name))
        })?;
        Ok(Self { asset_paths, ..scene })
    }

    /// Reads a scene, and asks `open` for each asset that it names.
    pub fn read_with(
        source: &Source,
        mut open: impl FnMut(&str) -> Result<Source, LoadError>,
    ) -> Result<Self, LoadError> {
        let (plan, own_warnings) = read::scene(source, &mut open)?;
        let warnings = [plan.library.warnings(), &own_warnings].concat();
        Ok(Self { plan: Arc::new(plan), warnings, asset_paths: Vec::new() })
    }

    /// Its assets.
    pub fn library(&self) -> &Library {
        &self.plan.library
    }

    /// The files that its assets were read from. An embedded scene and an inline asset have none.
    pub fn asset_paths(&self) -> &[PathBuf] {
        &self.asset_paths
    }

    /// What loads, in it or its assets, but is probably not what the author meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The seed that it names.
    pub fn seed(&self) -> u64 {
        self.plan.seed
    }

    /// Seconds in a tick.
    pub fn dt(&self) -> f64 {
        self.plan.dt
    }

    /// For how many seconds it asks to be played.
    pub fn duration(&self) -> f64 {
        self.plan.duration
    }
}

#[derive(Debug)]
pub(crate) struct Plan {
    pub library: Library,
    pub seed: u64,
    pub dt: f64,
    pub duration: f64,
    /// Seconds between the writes of a drifting stat.
    pub drift_every: f64,
    pub space: Space,
    pub walls: Walls,
    /// By thing. An unnamed prop's is empty.
    pub names: Vec<String>,
    pub keys: Writes,
    pub casts: Vec<Cast>,
    pub lists: Vec<PropList>,
    pub actions: BTreeMap<ActionId, Steps>,
    /// Seconds.
    pub slow_stops: BTreeMap<ActionId, f64>,
    pub answers: Vec<(KeyId, Given)>,
    pub events: Vec<Event>,
}

/// One entry of `agents` or `actors`: some bodies that are alike.
#[derive(Debug)]
pub(crate) struct Cast {
    pub things: Range<ThingIndex>,
    pub at: Target,
    pub facing: Vec2,
    pub speed: Span,
    pub team: Option<TeamId>,
    pub role: Role,
}

#[derive(Debug)]
pub(crate) enum Role {
    Agent(Mind),
    Actor { script: Steps, loops: bool },
}

#[derive(Debug)]
pub(crate) struct Mind {
    pub brain: BrainId,
    pub senses: Option<SensesId>,
    pub group: Option<GroupId>,
    pub think_every: f64,
    pub keys: Writes,
    /// In the order of their keys.
    pub stats: Vec<Stat>,
}

/// A `float` key that drifts, and is kept within a range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stat {
    pub key: KeyId,
    pub drift: f32,
    pub range: Span,
}

/// The props of one list key.
#[derive(Debug)]
pub(crate) struct PropList {
    pub key: KeyId,
    pub field_names: Vec<String>,
    pub props: Vec<Props>,
}

#[derive(Debug)]
pub(crate) struct Props {
    pub things: Range<ThingIndex>,
    pub at: Target,
    /// One for each of the list's fields.
    pub fields: Vec<Given>,
}

#[derive(Debug)]
pub(crate) struct Event {
    pub at: f64,
    pub every: Option<f64>,
    pub who: Range<ThingIndex>,
    pub steps: Steps,
}
