//! Checkpoints: copies of a world in memory, and rewinding to them.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Restored;
use crate::library::Library;
use crate::world::{Input, SaveError, World, WorldError, WorldSettings};

static LAST_ID: AtomicU64 = AtomicU64::new(0);

/// A world as it was at one moment, to which [`World::rewind`] goes back.
///
/// The host owns it. Keep a few and refill them with [`World::checkpoint`], and nothing is allocated.
///
/// ```
/// # use ai_core::{Checkpoint, Library, World, WorldSettings};
/// # let library = Library::from_json(r#"{ "wily": 1 }"#)?;
/// let mut world = World::new(library, WorldSettings::default())?;
/// let mut checkpoint = Checkpoint::new();
/// world.checkpoint(&mut checkpoint);
/// world.step(0.1)?;
/// world.rewind(&checkpoint)?;
/// assert_eq!(world.steps(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Checkpoint {
    /// It is never stepped.
    pub(super) world: Option<Box<World>>,
    id: u64,
    /// A journal holds back what came after the checkpoint for no longer than this lasts.
    presence: Arc<()>,
}

impl Checkpoint {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has yet to be filled.
    pub fn is_empty(&self) -> bool {
        self.world.is_none()
    }

    /// What [`World::steps`] was.
    pub fn steps(&self) -> Option<u64> {
        self.world.as_deref().map(World::steps)
    }

    /// What [`World::state_hash`] was.
    pub fn state_hash(&self) -> Option<u64> {
        self.world.as_deref().map(World::state_hash)
    }

    /// What [`World::save`] would have given. Another thread may call this while the world goes on.
    pub fn save(&self) -> Option<Vec<u8>> {
        self.world.as_deref().map(World::save)
    }

    /// The copy, to read.
    #[doc(hidden)]
    pub fn world(&self) -> Option<&World> {
        self.world.as_deref()
    }

    /// Tells this filling from every other in the process. It is zero while the checkpoint is empty.
    #[doc(hidden)]
    pub fn id(&self) -> u64 {
        self.id
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Checkpoint").field("steps", &self.steps()).finish_non_exhaustive()
    }
}

/// Whether the two give everything the same number, and break ties alike.
fn is_interchangeable(one: &Library, other: &Library) -> bool {
    Arc::ptr_eq(&one.0, &other.0) || (one == other && one.0.precedence.names == other.0.precedence.names)
}

impl World {
    /// Copies the whole world into `checkpoint`, in place of what that held, at any moment between two calls.
    pub fn checkpoint(&mut self, checkpoint: &mut Checkpoint) {
        let replaced = checkpoint.id;
        self.copy_into(checkpoint);
        self.journal.mark(checkpoint.id, replaced, &checkpoint.presence);
    }

    /// As [`Self::checkpoint`], but the journal hears nothing of it.
    #[doc(hidden)]
    pub fn copy_into(&self, checkpoint: &mut Checkpoint) {
        let copy = self.room_in(checkpoint);
        (copy.library, copy.settings) = (self.library.clone(), self.settings);
        copy.copy_state_of(self);
        copy.copy_saved_traps(self);
        checkpoint.id = LAST_ID.fetch_add(1, Ordering::Relaxed) + 1;
    }

    /// A copy into new memory is slow. This takes that memory in turns, counted from zero, and says whether this was
    /// the last. The checkpoint is then of no use until it is filled.
    #[doc(hidden)]
    pub fn prepare_copy(&self, checkpoint: &mut Checkpoint, turn: usize) -> bool {
        self.room_in(checkpoint).make_room_for(self, turn)
    }

    fn room_in<'a>(&self, checkpoint: &'a mut Checkpoint) -> &'a mut Self {
        checkpoint.world.take_if(|copy| !is_interchangeable(&copy.library, &self.library));
        checkpoint.world.get_or_insert_with(|| Box::new(Self::blank(self.library.clone(), self.settings)))
    }

    /// Makes the world what it was at the checkpoint, with the budget and the untaken commands and queries that it had
    /// then. It keeps its `simd`, workers, journal and breakpoints.
    ///
    /// No Stop or Start is issued: the host puts its own actions back as they were. One that cannot calls
    /// [`Self::restore_checkpoint`].
    ///
    /// # Errors
    /// If the checkpoint is empty, or was taken under another library, up axis or unit.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) -> Result<(), WorldError> {
        let past = checkpoint.world.as_deref().ok_or(WorldError::EmptyCheckpoint)?;
        if !is_interchangeable(&past.library, &self.library) {
            return Err(WorldError::CheckpointOfOtherLibrary);
        }
        let space = |settings: WorldSettings| (settings.up_axis, settings.units_per_metre);
        if space(past.settings) != space(self.settings) {
            return Err(SaveError::OtherSpace.into());
        }
        let is_undone = self.journal.undo_to(checkpoint.id);
        if !is_undone {
            self.journal_rewind(past);
        }
        self.settings = WorldSettings { simd: self.settings.simd, ..past.settings };
        self.copy_state_of(past);
        self.release_strangers_holds(past);
        self.keep_defaults();
        if is_undone {
            self.renew_pin();
        } else {
            self.journal_arrivals();
            self.journal.mark(checkpoint.id, 0, &checkpoint.presence);
        }
        Ok(())
    }

    /// As [`Self::rewind`], and lists the actions to stop and to resume as [`Self::restore`] does. It allocates those
    /// lists.
    pub fn restore_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<Restored, WorldError> {
        let stops = self.last_stops();
        self.rewind(checkpoint)?;
        Ok(Restored { stops, ..self.left_with_host() })
    }

    /// As a restore, for a checkpoint whose moment the journal does not hold back.
    fn journal_rewind(&mut self, past: &Self) {
        self.journal.input(|| Input::SetBudget(Box::new(past.settings.budget)));
        self.journal_change_of_scenery(&past.scenery);
        self.journal.input(|| Input::Restore { save: past.save_without_assets().into() });
        self.journal_departures();
    }
}
