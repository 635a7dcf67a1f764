//! Assets compiled into the immutable form that worlds, agents and threads share.

mod key;
mod layout;
mod lookup;
mod meaning;
mod program;
mod reading;
mod row;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use key::{Key, KeyType, KeyValue};
pub(crate) use layout::{Layout, Place};
pub use lookup::{ActionInfo, KeyInfo, LookupError};
pub(crate) use meaning::{BrainMeaning, NodeMeaning};
pub(crate) use program::*;
pub(crate) use row::{Row, TILE};

use crate::asset::Asset;
use crate::check::{Checked, Handles, check};
use crate::document::{Diagnostic, LoadError, Source};
use crate::model::{BrainBody, Model, Precedence, RankedNames};
use crate::planner::SearchSpace;
use crate::value::BrainId;
use crate::value::limits::MAX_FILE_BYTES;

/// Units of search that posing a problem costs, beyond one for each fact and action.
const POSING_OVERHEAD: u64 = 16;

/// Keys, actions and brains, checked and compiled. It never changes, and a clone shares it.
///
/// Two libraries are equal when they define the same things in the same order, however those were written.
#[derive(Clone)]
pub struct Library(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub model: Model,
    pub precedence: Precedence,
    pub layout: Layout,
    /// By brain.
    pub programs: Vec<Program>,
    /// By domain.
    pub spaces: Vec<SearchSpace>,
    /// Whether any brain has a set that is scored in batches.
    pub scores_in_batches: bool,
    /// Whether any brain has keys that are worth fetching ahead of a think.
    pub has_likely_reads: bool,
    pub largest_block: u32,
    /// Whether any brain writes what other agents read.
    pub writes_shared: bool,
    /// By brain. These four are worked out when first needed.
    paths: Vec<OnceLock<Paths>>,
    meanings: Vec<OnceLock<BrainMeaning>>,
    meaning_of_senses: OnceLock<u64>,
    bare_texts: OnceLock<Vec<String>>,
    names: lookup::Names,
    sources: Vec<Source>,
    warnings: Vec<Diagnostic>,
}

impl Compiled {
    #[inline(always)]
    pub(crate) fn program(&self, brain: BrainId) -> &Program {
        &self.programs[brain.index()]
    }

    pub(crate) fn paths(&self, brain: BrainId) -> &Paths {
        self.paths[brain.index()].get_or_init(|| Paths::of(&self.model, brain))
    }

    pub(crate) fn meaning(&self, brain: BrainId) -> &BrainMeaning {
        self.meanings[brain.index()].get_or_init(|| BrainMeaning::of(&self.model, brain))
    }

    fn meaning_of_senses(&self) -> u64 {
        *self.meaning_of_senses.get_or_init(|| meaning::of_senses(&self.model))
    }

    /// The sources as JSON, which has none of their comments and loads in a build without YAML.
    pub(crate) fn bare_texts(&self) -> &[String] {
        let bare = |source: &Source| {
            let json = crate::document::Reader::new().parse(source).map(|root| root.to_json());
            json.filter(|json| json.len() <= MAX_FILE_BYTES).unwrap_or_else(|| source.text().to_owned())
        };
        self.bare_texts.get_or_init(|| self.sources.iter().map(bare).collect())
    }
}

impl Library {
    /// Loads several files as one library.
    ///
    /// # Errors
    /// Every mistake in them, each with its place.
    pub fn load(sources: &[Source]) -> Result<Self, LoadError> {
        Ok(Self::as_declared(check(sources, None)?, sources))
    }

    /// As [`Self::load`], but all that `handles` names keeps the id or the number that it has there.
    #[doc(hidden)]
    pub fn load_with_handles(sources: &[Source], handles: &Handles) -> Result<Self, LoadError> {
        Ok(Self::as_declared(check(sources, Some(handles))?, sources))
    }

    /// Loads one asset from YAML text.
    #[cfg(feature = "yaml")]
    pub fn from_yaml(text: &str) -> Result<Self, LoadError> {
        Self::load(&[Source::new("asset.yaml", text)])
    }

    /// Loads one asset from JSON text.
    pub fn from_json(text: &str) -> Result<Self, LoadError> {
        Self::load(&[Source::new("asset.json", text)])
    }

    /// Loads assets made by builders as one library.
    pub fn from_assets<'a>(assets: impl IntoIterator<Item = &'a Asset>) -> Result<Self, LoadError> {
        Self::load(&assets.into_iter().map(Asset::to_source).collect::<Vec<_>>())
    }

    /// Reads files and loads them as one library.
    pub fn from_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, LoadError> {
        Self::load(&paths.into_iter().map(Source::from_file).collect::<Result<Vec<_>, _>>()?)
    }

    fn as_declared(checked: Checked, sources: &[Source]) -> Self {
        Self::compile(Precedence::as_declared(&checked.model), checked, sources)
    }

    /// The same library with the same ids, which takes its precedence from a world's.
    pub(crate) fn ranked_after(&self, earlier: &RankedNames) -> Self {
        let Compiled { model, warnings, sources, precedence: own, .. } = &*self.0;
        let precedence = (own.names != *earlier).then(|| Precedence::after(earlier, model));
        match precedence.filter(|precedence| precedence.names != own.names) {
            Some(other) => {
                Self::compile(other, Checked { model: model.clone(), warnings: warnings.clone() }, sources)
            }
            None => self.clone(),
        }
    }

    fn compile(precedence: Precedence, Checked { model, warnings }: Checked, sources: &[Source]) -> Self {
        let layout = Layout::new(&model, &precedence);
        let programs = model.brains.iter().map(|brain| match &brain.body {
            BrainBody::Runnable(root) => Program::compile(root, &model, &layout),
            BrainBody::NeedsArgument(_) | BrainBody::Retired => Program::default(),
        });
        let mut programs: Vec<Program> = programs.collect();
        let spaces =
            model.domains.iter().map(|rules| SearchSpace::with_precedence(rules, &model.keys, &precedence));
        let spaces: Vec<_> = spaces.collect();
        for program in &mut programs {
            let size = |domain: &Domain| domain.actions.len() + spaces[domain.rules.index()].subjects().len();
            program.posing_work =
                program.domains().map(size).max().map_or(0, |size| POSING_OVERHEAD + size as u64);
        }
        Self(Arc::new(Compiled {
            spaces,
            has_likely_reads: programs.iter().any(|program| !program.likely_read.is_empty()),
            largest_block: programs.iter().map(|program| program.block_size).max().unwrap_or(0),
            scores_in_batches: programs
                .iter()
                .flat_map(|program| &program.ops)
                .any(|op| op.links.scored_by != NO_OP),
            writes_shared: programs.iter().any(|program| program.writes_shared),
            paths: programs.iter().map(|_| OnceLock::new()).collect(),
            meanings: programs.iter().map(|_| OnceLock::new()).collect(),
            meaning_of_senses: OnceLock::new(),
            bare_texts: OnceLock::new(),
            precedence,
            names: lookup::Names::of(&model),
            sources: sources.to_vec(),
            model,
            layout,
            programs,
            warnings,
        }))
    }

    /// What loads, but is probably not what the author meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The texts that it was loaded from.
    pub fn sources(&self) -> &[Source] {
        &self.0.sources
    }

    /// The names behind its ids.
    #[doc(hidden)]
    pub fn handles(&self) -> Handles {
        Handles::of(&self.0.model)
    }
}

impl PartialEq for Library {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.model == other.0.model
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sources: Vec<&str> = self.sources().iter().map(Source::name).collect();
        formatter.debug_struct("Library").field("sources", &sources).finish_non_exhaustive()
    }
}
