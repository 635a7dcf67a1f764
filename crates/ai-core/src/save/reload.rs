//! Hot reload: stops what the new library has no place for, and carries the rest over as a save would.

use std::collections::HashSet;

use super::Losses;
use super::catalog::Matching;
use crate::check::Handles;
use crate::library::Library;
use crate::value::{KeyId, SensesId};
use crate::world::{World, WorldError};

fn with_handles(library: &Library, handles: &Handles) -> Result<Library, WorldError> {
    let has_them = library.handles() == *handles;
    Ok(if has_them { library.clone() } else { Library::load_with_handles(library.sources(), handles)? })
}

impl World {
    /// Swaps the library under the running agents. The host's ids keep their meaning, and so do the numbers of enum
    /// values, list fields and parameters. Look up new names in [`Self::library`].
    ///
    /// Keys survive by name and type, and running nodes by their [path](Library::node_path). An action whose node
    /// is gone is stopped with [`StopReason::Reloaded`](crate::StopReason::Reloaded), and the nearest surviving node above it starts again.
    /// An agent whose brain is gone is despawned.
    pub fn reload(&mut self, library: &Library) -> Result<Losses, WorldError> {
        let library = with_handles(library, &self.library.handles())?;
        let losses = self.swap_library(library.ranked_after(&self.library.0.precedence.names), false)?;
        let earlier = self.last_reload().map_or(0, |(count, _)| count);
        self.last_reload = Some(Box::new((earlier + 1, losses.clone())));
        Ok(losses)
    }

    /// How many reloads there have been, and what the last one lost.
    #[doc(hidden)]
    pub fn last_reload(&self) -> Option<(u64, &Losses)> {
        self.last_reload.as_deref().map(|(count, losses)| (*count, losses))
    }

    /// A reload as a log of behaviour 1 has it, whose later inputs number enum values and fields as they are written,
    /// and give a key of another type a new id.
    #[doc(hidden)]
    pub fn reload_renumbering(&mut self, library: &Library) -> Result<Losses, WorldError> {
        let mut handles = Handles { members: Vec::new(), ..self.library.handles() };
        let known: HashSet<_> = handles.keys.iter().cloned().collect();
        let declared = library.keys().map(|key| (key.name().to_owned(), key.kind()));
        handles.keys.extend(declared.filter(|key| !known.contains(key)));
        self.swap_library(Library::load_with_handles(library.sources(), &handles)?, true)
    }

    /// With `always_rethinks`, even an edit that changes no meaning makes every agent think and sense afresh.
    fn swap_library(&mut self, library: Library, always_rethinks: bool) -> Result<Losses, WorldError> {
        self.journal.reload(&library);
        if library == self.library {
            self.library = library;
            return Ok(Losses::default());
        }
        let (mut world, losses) = self.carry_over(&library, always_rethinks)?;
        self.hand_over_to(&mut world);
        #[cfg(feature = "debug")]
        world.set_provenance(&self.provenance());
        world.stats = self.stats;
        world.outbox.commands = std::mem::take(&mut self.outbox.commands);
        *self = world;
        Ok(losses)
    }

    /// The world that this one becomes under another library. The Stops of what is lost stay in this one.
    pub(super) fn carry_over(
        &mut self,
        library: &Library,
        always_rethinks: bool,
    ) -> Result<(Self, Losses), WorldError> {
        let (before, earlier) = (self.picture(), self.library.clone());
        let mut matching = Matching::new(&before.catalog, &before.state, library, Some(&earlier))?;
        matching.is_edited |= always_rethinks;
        let mut losses = self.stop_what_is_gone(&before.state, &matching)?;
        self.release_unbound_keys(&matching);

        let (mut world, Losses { keys, .. }) = Self::rebuild(&self.state(), &matching, self.settings)?;
        world.time_remainder = self.time_remainder;
        world.restore_queries(&before.untaken)?;
        (losses.keys, losses.breakpoints) = (keys, world.restore_traps(&before.traps, &matching)?);
        Ok((world, losses))
    }

    /// Empties the keys that an agent's senses write, and under the new library will not.
    fn release_unbound_keys(&mut self, matching: &Matching) {
        let (earlier, library) = (self.library.clone(), matching.library);
        let stays_bound = |profile: SensesId, key: KeyId| {
            let profile = library.find_senses(earlier.senses_name(profile));
            let mut bound =
                profile.iter().flat_map(|id| library.0.model.senses.profiles[id.index()].bound_keys());
            let key = matching.keys[key.index()].as_ref().map(|key| key.id);
            bound.any(|bound| Some(bound) == key)
        };
        self.with_perception(|perception, keys| perception.release_unbound_keys(stays_bound, keys));
    }
}
