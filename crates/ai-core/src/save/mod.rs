//! Saves and hot reload, which go through one flat picture of the world; the hash of that picture; and checkpoints.
//!
//! That picture holds meanings only: keys by name, nodes by path. Building a world from it is the same work
//! whether the library is the one that it was made under or not, and trusts nothing that it reads.

mod agents;
mod alignment;
mod answers;
mod arrivals;
mod boards;
mod brains;
mod catalog;
mod checkpoint;
mod claims;
mod cursors;
mod declarations;
mod edition;
mod encoder;
mod firings;
mod format;
mod hash;
mod untaken;

mod nodes;
mod planning;
mod queues;
mod records;
mod reload;
mod remap;
mod report;
mod state;
mod stopping;
mod traps;
mod values;
mod watches;

pub use checkpoint::Checkpoint;
pub use encoder::SaveEncoder;
pub use report::Restored;

use self::catalog::Matching;
use self::format::{Catalog, Save, Traps};
use self::hash::PartialHash;
use crate::library::Library;
use crate::value::{Added, EntityId, Pace};
use crate::world::{Input, SaveError, World, WorldError, WorldSettings};
pub use crate::world::{Losses, LostAction, LostAgent};

type SaveResult<T> = Result<T, SaveError>;

fn require(holds: bool, fault: &'static str) -> SaveResult<()> {
    if holds { Ok(()) } else { Err(SaveError::Damaged(fault)) }
}

/// What a number in a save refers to.
fn entry<T>(list: &[T], index: u32) -> SaveResult<&T> {
    list.get(index as usize).ok_or(SaveError::Damaged("it refers to something that it does not hold"))
}

impl World {
    /// The whole world as bytes, at any moment between two calls. They include its assets, without the comments.
    pub fn save(&self) -> Vec<u8> {
        SaveEncoder::whole_save(self, self.library.0.bare_texts())
    }

    /// For a log, which holds the assets anyway. Under an edited library, it cannot write the `finally` of a lost node
    /// or empty the keys that are no longer bound.
    #[doc(hidden)]
    pub fn save_without_assets(&self) -> Vec<u8> {
        SaveEncoder::whole_save(self, &[])
    }

    /// A digest of all that bears on later decisions, for telling whether two worlds have drifted apart.
    ///
    /// It is the same on every platform. How the assets are spelled and ordered, SIMD, the journal, traps that have caught nobody, and whether commands
    /// and queries have been taken make no difference to it. Only the first under each library allocates.
    pub fn state_hash(&self) -> u64 {
        let (mut hash, mut pace) = (PartialHash::default(), Pace::default());
        pace.begin_turn(usize::MAX);
        hash.advance(self, &mut pace);
        hash.finish()
    }

    /// Replaces this world's state with a save's. If the library has been edited since, the result is that of
    /// a [`Self::reload`] at the moment of the save.
    ///
    /// The world keeps its library, its budget and `simd`, its journal and its traps. Its untaken commands and
    /// queries give way to the save's.
    pub fn restore(&mut self, save: &[u8]) -> Result<Restored, WorldError> {
        self.replace_with(&Save::from_bytes(save)?)
    }

    /// As [`Self::restore`], in a process whose entity ids differ. `new_id` is asked once about each id in the
    /// save, stale ones included, and must keep them distinct.
    pub fn restore_remapped(
        &mut self,
        save: &[u8],
        new_id: impl FnMut(EntityId) -> EntityId,
    ) -> Result<Restored, WorldError> {
        let mut save = Save::from_bytes(save)?;
        save.remap_entities(new_id)?;
        self.replace_with(&save)
    }

    /// A new world from a save, with the settings and the traps that it had. Under the same library it goes on
    /// exactly as the saved one did.
    pub fn from_save(library: Library, save: &[u8]) -> Result<(Self, Restored), WorldError> {
        let save = Save::from_bytes(save)?;
        Self::open(&save, &library, save.state.settings.restore(save.simd)?, &save.traps)
    }

    fn picture(&self) -> Save {
        let (state, traps) = (self.state(), self.saved_traps());
        Save {
            catalog: Catalog::of(&self.library, state.brains_in_use(), &traps),
            state,
            untaken: self.untaken(),
            traps,
            simd: self.settings.simd,
            time_remainder: Added(self.time_remainder),
            assets: Added::default(),
        }
    }

    fn open(
        save: &Save,
        library: &Library,
        settings: WorldSettings,
        traps: &Traps,
    ) -> Result<(Self, Restored), WorldError> {
        let library = save.catalog.rank(library);
        let matching = Matching::new(&save.catalog, &save.state, &library, None)?;
        let (mut world, mut losses) =
            match matching.is_edited.then(|| save.own_library()).transpose()?.flatten() {
                None => Self::revive(save, &matching, settings, traps)?,
                Some(own) => {
                    let own = Matching::new(&save.catalog, &save.state, &own, None)?;
                    let (mut world, losses) =
                        Self::revive(save, &own, settings, traps)?.0.carry_over(&library, false)?;
                    // The host does not resume these, so it gets no Stop that it could acknowledge.
                    losses.actions.iter().for_each(|lost| _ = world.acknowledge_stop(lost.ticket));
                    (world, losses)
                }
            };
        world.restore_commands(&save.untaken.commands, &matching, &mut losses)?;
        let restored = Restored { losses, ..world.left_with_host() };
        Ok((world, restored))
    }

    /// The actions and the queries that the host has taken and not finished.
    fn left_with_host(&self) -> Restored {
        let (resume, queries) = (self.actions_with_host(), self.queries_with_host());
        Restored { resume, queries, questions: self.questions_with_host(), ..Restored::default() }
    }

    /// All but the untaken commands.
    fn revive(
        save: &Save,
        matching: &Matching,
        settings: WorldSettings,
        traps: &Traps,
    ) -> Result<(Self, Losses), WorldError> {
        let (mut world, mut losses) = Self::rebuild(&save.state, matching, settings)?;
        require(save.time_remainder.0.abs() <= 0.5, "its clock is out of range")?;
        world.time_remainder = save.time_remainder.0;
        world.restore_queries(&save.untaken)?;
        losses.breakpoints = world.restore_traps(traps, matching)?;
        Ok((world, losses))
    }

    fn replace_with(&mut self, save: &Save) -> Result<Restored, WorldError> {
        let settings = WorldSettings {
            budget: self.settings.budget,
            ..save.state.settings.restore(self.settings.simd)?
        };
        if (WorldSettings { seed: self.settings.seed, ..settings }) != self.settings {
            return Err(SaveError::OtherSpace.into());
        }
        let (mut world, restored) = Self::open(save, &self.library, settings, &Traps::default())?;
        let stops = self.last_stops();
        world.inherit_traps(self);
        self.journal.input(|| Input::Restore { save: save.to_bytes().into() });
        self.journal_departures();
        self.hand_over_to(&mut world);
        world.journal_arrivals();
        *self = world;
        Ok(Restored { stops, ..restored })
    }
}
