//! Runs a world without what only saves time, so that tests can hold the two against each other.

use super::{World, WorldError, WorldSettings};
use crate::library::Library;

impl World {
    /// As [`Self::new`], but every think is worked out in full. A reload brings the fast paths back.
    #[doc(hidden)]
    pub fn without_fast_paths(library: &Library, settings: WorldSettings) -> Result<Self, WorldError> {
        Self::new(library.without_fast_paths(), WorldSettings { simd: false, ..settings })
    }

    /// How many thinks on the calling thread were scored in a batch, were found to change nothing, and were taken from
    /// the table of shortcuts.
    #[doc(hidden)]
    pub fn fast_paths_taken(&self) -> [u64; 3] {
        self.workspaces.own.fast_paths_taken()
    }
}
