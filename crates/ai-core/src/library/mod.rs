//! Assets compiled into the immutable form that worlds, agents and threads share.

mod key;
mod lookup;
mod reading;
mod sameness;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::asset::Asset;
use crate::brain::Compiled;
use crate::check::{Checked, Handles, check};
use crate::document::{Diagnostic, LoadError, Source};
use crate::model::{Precedence, RankedNames};

pub use key::{Key, KeyType, KeyValue};
pub use lookup::{ActionInfo, KeyInfo, LookupError};

/// Keys, actions and brains, checked and compiled. It never changes, and a clone shares it.
///
/// Two libraries are equal when they define the same things in the same order, however those were written.
#[derive(Clone)]
pub struct Library(pub(crate) Arc<Compiled>);

impl Library {
    /// Loads several files as one library.
    ///
    /// # Errors
    /// Every mistake in them, each with its place.
    pub fn load(sources: &[Source]) -> Result<Self, LoadError> {
        Ok(Self::as_declared(check(sources, None)?, sources, true))
    }

    /// As [`Self::load`], but all that `handles` names keeps the id or the number that it has there.
    #[doc(hidden)]
    pub fn load_with_handles(sources: &[Source], handles: &Handles) -> Result<Self, LoadError> {
        Ok(Self::as_declared(check(sources, Some(handles))?, sources, true))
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

    pub(crate) fn as_declared(checked: Checked, sources: &[Source], fast_paths: bool) -> Self {
        Self(Arc::new(Compiled::new(Precedence::as_declared(&checked.model), checked, sources, fast_paths)))
    }

    /// The same library with the same ids, which takes its precedence from a world's.
    pub(crate) fn ranked_after(&self, earlier: &RankedNames) -> Self {
        let Compiled { model, warnings, sources, precedence: own, .. } = &*self.0;
        let precedence = (own.names != *earlier).then(|| Precedence::after(earlier, model));
        match precedence.filter(|precedence| precedence.names != own.names) {
            Some(other) => {
                let checked = Checked { model: model.clone(), warnings: warnings.clone() };
                Self(Arc::new(Compiled::new(other, checked, sources, true)))
            }
            None => self.clone(),
        }
    }

    /// The same library with the same ids, in which every think is worked out in full.
    #[cfg(feature = "debug")]
    pub(crate) fn without_fast_paths(&self) -> Self {
        let Compiled { model, warnings, sources, .. } = &*self.0;
        Self::as_declared(Checked { model: model.clone(), warnings: warnings.clone() }, sources, false)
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
