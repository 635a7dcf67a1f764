//! Whether a library is the one that a save was made under, and how to have that one again.

use super::format::{Catalog, Save, State};
use super::{SaveError, SaveResult, entry};
use crate::document::Source;
use crate::library::Library;
use crate::model::{RankedNames, Subject};
use crate::value::digest;

impl Catalog {
    /// The library with the precedence that the saved world had.
    pub(super) fn rank(&self, library: &Library) -> Library {
        match &self.precedence.0 {
            Some(precedence) => library.ranked_after(precedence),
            None => library.ranked_after(&self.order_of_ids(library)),
        }
    }

    /// Format 1 ranks keys by id, and beliefs as they are declared.
    fn order_of_ids(&self, library: &Library) -> RankedNames {
        let keys = self.keys.iter().flatten().map(|key| (key.name.clone(), key.declared.members.clone()));
        keys.chain(library.0.model.beliefs.iter().map(|belief| (belief.name.clone(), Vec::new()))).collect()
    }

    /// Whether the agents would decide under `library`, which [`Self::rank`] gave, as they did under their own.
    pub(super) fn is_of(&self, library: &Library, state: &State) -> SaveResult<bool> {
        if self.precedence.0.is_none() {
            return Ok(text_fingerprints(library).any(|fingerprint| fingerprint == self.fingerprint));
        }
        let mut brains = Vec::new();
        for saved in state.brains_in_use() {
            let Ok(brain) = library.brain(&entry(&self.brains, saved)?.0) else { return Ok(false) };
            brains.push(brain);
        }
        Ok(library.0.meaning_with(brains.into_iter()) == self.fingerprint)
    }
}

/// Format 1's fingerprint is of the texts, and of the order in which the planner reads its facts. These are what it
/// would be for the texts as they are, and with either kind of line end.
fn text_fingerprints(library: &Library) -> impl Iterator<Item = u64> {
    let model = &library.0.model;
    let spellings: [fn(&str) -> String; 3] = [
        str::to_owned,
        |text| text.replace("\r\n", "\n"),
        |text| text.replace("\r\n", "\n").replace('\n', "\r\n"),
    ];
    spellings.into_iter().map(|respell| {
        let texts = library.sources().iter().map(|source| respell(source.text()));
        let subjects = library.0.spaces.iter().flat_map(|space| space.subjects());
        let names = subjects.flat_map(|subject| match *subject {
            Subject::Key(key) => ["", &model.keys[key.index()].name],
            Subject::IsSet(key) => ["set", &model.keys[key.index()].name],
            Subject::Belief(belief) => ["", &model.beliefs[belief.index()].name],
        });
        names.map(str::as_bytes).fold(texts.fold(0, |hash, text| digest(hash, text.as_bytes())), digest)
    })
}

impl Save {
    /// `None` if it has no copy of its assets.
    pub(super) fn own_library(&self) -> SaveResult<Option<Library>> {
        let sources: Vec<Source> = self.assets.0.iter().map(|text| Source::new("save", text)).collect();
        if sources.is_empty() {
            return Ok(None);
        }
        let library =
            Library::load(&sources).map_err(|_| SaveError::Damaged("the assets in it do not load"))?;
        Ok(Some(self.catalog.rank(&library)))
    }
}
