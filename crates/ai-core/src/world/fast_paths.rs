//! Runs a world without what only saves time, so that tests can hold the two against each other.

use std::sync::Arc;

use super::{World, WorldError, WorldSettings};
use crate::library::Library;

impl World {
    /// As [`Self::new`], but every think is worked out in full. A reload brings the fast paths back.
    #[doc(hidden)]
    pub fn without_fast_paths(library: &Library, settings: WorldSettings) -> Result<Self, WorldError> {
        let mut library = Library::load(library.sources())?;
        if let Some(compiled) = Arc::get_mut(&mut library.0) {
            compiled.programs.iter_mut().for_each(|program| program.drop_fast_paths());
            compiled.layout.places.iter_mut().for_each(|place| place.is_plain = false);
            (compiled.scores_in_batches, compiled.has_likely_reads) = (false, false);
        }
        Self::new(library, WorldSettings { simd: false, ..settings })
    }

    /// How many thinks on the calling thread were scored in a batch, were found to change nothing, and were taken from
    /// the table of shortcuts.
    #[doc(hidden)]
    pub fn fast_paths_taken(&self) -> [u64; 3] {
        self.workspaces.own.fast_paths_taken()
    }
}
