//! Saves, the state hash and hot reload, which all go through one flat picture of the world.
//!
//! That picture holds meanings only: keys by name, nodes by path. Building a world from it is the same work
//! whether the library is the one that it was made under or not, and trusts nothing that it reads.

mod agents;
mod boards;
mod brains;
mod catalog;
mod cursors;
mod format;
mod handover;
mod marks;
mod minds;
mod nodes;
mod reload;
mod remap;
mod report;
mod state;
mod traps;
mod values;

pub use report::{Losses, LostAction, LostAgent, Restored, SaveError};

use self::catalog::Matching;
use self::format::{Catalog, Save};
use super::{Input, World, WorldError, WorldSettings};
use crate::library::Library;
use crate::value::EntityId;
use crate::value::added::Added;

fn require(holds: bool, fault: &'static str) -> Result<(), SaveError> {
    if holds { Ok(()) } else { Err(SaveError::Damaged(fault)) }
}

/// What a number in a save refers to.
fn entry<T>(list: &[T], index: u32) -> Result<&T, SaveError> {
    list.get(index as usize).ok_or(SaveError::Damaged("it refers to something that it does not hold"))
}

impl World {
    /// The whole world as bytes, at any moment between two calls. The library is not among them.
    pub fn save(&self) -> Vec<u8> {
        self.snapshot().to_bytes()
    }

    /// A digest of all that bears on later decisions, for telling whether two worlds have drifted apart.
    ///
    /// It is the same on every platform. SIMD, the journal, traps that have caught nobody, and whether commands
    /// and queries have been taken make no difference to it. It takes about as long as a save.
    pub fn state_hash(&self) -> u64 {
        self.state().hash()
    }

    /// Replaces this world's state with a save's. If the library has been edited since, the rules of
    /// [`Self::reload`] apply.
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
        let matching = Matching::new(&save.catalog, &library)?;
        let (mut world, restored) = Self::open(&save, &matching, save.state.settings(save.simd)?)?;
        world.restore_traps(&save.traps, &matching)?;
        Ok((world, restored))
    }

    fn snapshot(&self) -> Save {
        let (state, traps) = (self.state(), self.saved_traps());
        let set_aside =
            state.agents.iter().filter_map(|agent| Some(&agent.extra.as_ref()?.suspended.as_ref()?.0));
        let brains = state.agents.iter().map(|agent| &agent.brain).chain(set_aside).map(|brain| brain.brain);
        let mut in_use = std::collections::BTreeSet::new();
        in_use.extend(brains.chain(traps.traps.iter().map(|trap| trap.brain)));
        let catalog = Catalog::of(&self.library, &in_use);
        let time_remainder = Added(self.time_remainder);
        Save { catalog, state, untaken: self.untaken(), traps, simd: self.settings.simd, time_remainder }
    }

    fn open(
        save: &Save,
        matching: &Matching<'_>,
        settings: WorldSettings,
    ) -> Result<(Self, Restored), WorldError> {
        let (mut world, mut losses) = Self::rebuild(&save.state, matching, settings)?;
        require(save.time_remainder.0.abs() <= 0.5, "its clock is out of range")?;
        world.time_remainder = save.time_remainder.0;
        world.restore_commands(&save.untaken.commands, matching, &mut losses)?;
        world.restore_queries(&save.untaken)?;
        let (resume, queries) = (world.actions_with_host(), world.queries_with_host());
        Ok((world, Restored { resume, queries, losses, ..Restored::default() }))
    }

    fn replace_with(&mut self, save: &Save) -> Result<Restored, WorldError> {
        let settings =
            WorldSettings { budget: self.settings.budget, ..save.state.settings(self.settings.simd)? };
        if (WorldSettings { seed: self.settings.seed, ..settings }) != self.settings {
            return Err(SaveError::OtherSpace.into());
        }
        let (mut world, restored) =
            Self::open(save, &Matching::new(&save.catalog, &self.library)?, settings)?;
        let stops = self.last_stops();
        world.inherit_traps(self);
        self.journal.input(|| Input::Restore { save: save.to_bytes().into() });
        self.journal_departures();
        self.hand_over_to(&mut world);
        world.journal_arrivals();
        *self = world;
        Ok(Restored { stops, ..restored })
    }

    /// Gives the world that replaces this one what the host has attached, which no save holds.
    fn hand_over_to(&mut self, successor: &mut Self) {
        // Every field is named, so that a new one has to be saved, handed over, or found to be neither.
        let Self {
            journal,
            searches,
            workers,
            library: _,
            settings: _,
            agents: _,
            shared: _,
            schedule: _,
            queries: _,
            perception: _,
            outbox: _,
            desks: _,
            traps: _,
            #[cfg(feature = "debug")]
                trap_specs: _,
            steps: _,
            time: _,
            time_remainder: _,
            stats: _,
            lot: _,
        } = self;
        successor.workers = workers.take();
        successor.journal = std::mem::take(journal);
        successor.searches.supplied = searches.supplied.take();
    }
}
