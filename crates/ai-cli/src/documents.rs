//! Tells assets, scenes and scripts apart, since one folder and one extension serve all three.

use std::fmt;
use std::path::{Path, PathBuf};

use ai_core::internal::document::{Entry, Reader};
use ai_core::{Diagnostic, Library, LoadError, Source};
use ai_sandbox::Scene;
use ai_sandbox::script::Script;
use anyhow::{Result, bail};

use crate::output::shell_word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Asset,
    Scene,
    Script,
}

impl Kind {
    /// Goes by the fields that only one kind has, so that a misspelt field gets its own kind's error.
    /// A file with `assets` and no such field is taken for `in_doubt`.
    fn of(source: &Source, in_doubt: Self) -> Self {
        if source.is_asset() {
            return Self::Asset;
        }
        let document = Reader::new().parse(source);
        let fields = document.as_ref().and_then(|document| document.as_mapping()).unwrap_or_default();
        let count = |names: &[&str]| {
            let is_named = |field: &&Entry| names.iter().any(|name| field.name().eq_ignore_ascii_case(name));
            fields.iter().filter(is_named).count()
        };
        let has_any = |names: &[&str]| count(names) > 0;
        if has_any(&["agents"]) {
            let of_script = count(&["ticks", "brain", "host", "set", "claims", "expect", "expect_keys"]);
            let of_scene = count(&["duration", "walls", "places", "actors", "props", "actions", "events"]);
            if of_script > of_scene { Self::Script } else { Self::Scene }
        } else if has_any(&["brain", "ticks"]) {
            Self::Script
        } else {
            in_doubt
        }
    }

    /// Why a file did not load as this kind. For a scene given as a script, or the reverse, that is one line.
    pub fn explain<T>(self, path: &Path, loaded: Result<T, LoadError>) -> Result<T> {
        if loaded.is_err()
            && let Ok(source) = Source::from_file(path)
            && let found @ (Self::Scene | Self::Script) = Self::of(&source, self)
            && found != self
        {
            let command = if found == Self::Scene { "run" } else { "test" };
            let word = shell_word(path.display());
            bail!("{} is a {found}, not a {self}; try `wily {command} {word}`", path.display());
        }
        Ok(loaded?)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Asset => "asset",
            Self::Scene => "scene",
            Self::Script => "script",
        })
    }
}

/// A scene or a script: a file that names assets and stands in for their game.
pub struct StandIn {
    pub kind: Kind,
    pub source: Source,
    folder: PathBuf,
}

impl StandIn {
    /// Its library, and its warnings.
    pub fn load(&self) -> Result<(Library, Vec<Diagnostic>), LoadError> {
        if self.kind == Kind::Scene {
            let scene = Scene::read(&self.source, &self.folder)?;
            return Ok((scene.library().clone(), scene.warnings().to_vec()));
        }
        let script = Script::read(&self.source, &self.folder)?;
        Ok((script.library().clone(), [script.library().warnings(), script.warnings()].concat()))
    }
}

/// The files on a command line.
#[derive(Default)]
pub struct Documents {
    pub assets: Vec<Source>,
    pub stand_ins: Vec<StandIn>,
}

impl Documents {
    /// Names every file that cannot be read, not only the first.
    pub fn read(paths: &[PathBuf]) -> Result<Self, LoadError> {
        let (mut reader, mut documents) = (Reader::new(), Self::default());
        for path in paths {
            match Source::from_file(path).map(|source| (Kind::of(&source, Kind::Scene), source)) {
                Ok((Kind::Asset, source)) => documents.assets.push(source),
                Ok((kind, source)) => {
                    let folder = path.parent().unwrap_or(path).to_owned();
                    documents.stand_ins.push(StandIn { kind, source, folder });
                }
                Err(error) => reader.include(error),
            }
        }
        reader.finish_with(Some(documents))
    }

    /// The assets, and any others that a scene or a script names.
    pub fn into_assets(mut self) -> Result<Vec<Source>, LoadError> {
        for stand_in in &self.stand_ins {
            for named in stand_in.load()?.0.sources() {
                if !self.assets.iter().any(|asset| asset.text() == named.text()) {
                    self.assets.push(named.clone());
                }
            }
        }
        Ok(self.assets)
    }
}
