//! Places between keyframes from which a replay can go on.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ai_core::internal::{Provenance, Scenery};
use ai_core::{Library, World};

use super::ReplayError;
use super::playback::Playback;
use super::tape::Tape;
use crate::recorder::translate::Clock;
use crate::runs::OpenRuns;

/// Worlds that a [`Replay`](crate::Replay) has saved in memory, so that later seeks need not begin at a
/// keyframe. A clone shares them, also across threads, and suits any replay of the same log.
#[derive(Clone, Default)]
pub struct Waypoints(Arc<Mutex<BTreeMap<u64, Arc<Waypoint>>>>);

pub(super) struct Waypoint {
    pub clock: Clock,
    pub tape: Tape,
    pub keyframe: usize,
    library: Library,
    save: Vec<u8>,
    pub behaviour_version: u32,
    provenance: Provenance,
    scenery: Scenery,
    runs: Option<OpenRuns>,
    has_moved_untraced: bool,
}

impl Waypoints {
    /// Returns about how many bytes it takes.
    pub(super) fn add(&self, playback: &Playback) -> usize {
        let Playback { ref world, ref tape, clock, keyframe, behaviour_version, has_moved_untraced, .. } =
            *playback;
        let (library, save, tape) = (world.library().clone(), world.save_without_assets(), tape.clone());
        let (provenance, runs) = (world.provenance(), playback.runs.clone());
        let size = save.len() + runs.as_ref().map_or(0, OpenRuns::bytes);
        let waypoint = Waypoint {
            clock,
            tape,
            keyframe,
            library,
            save,
            behaviour_version,
            provenance,
            scenery: world.scenery().clone(),
            runs,
            has_moved_untraced,
        };
        self.by_tick().insert(clock.now().tick, Arc::new(waypoint));
        size
    }

    /// Keeps the first of each two, and returns how many that leaves.
    pub fn thin(&self) -> usize {
        let (mut by_tick, mut is_kept) = (self.by_tick(), false);
        by_tick.retain(|_, _| {
            is_kept = !is_kept;
            is_kept
        });
        by_tick.len()
    }

    pub(super) fn at_or_before(&self, tick: u64) -> Option<Arc<Waypoint>> {
        self.by_tick().range(..=tick).next_back().map(|(_, waypoint)| waypoint.clone())
    }

    fn by_tick(&self) -> MutexGuard<'_, BTreeMap<u64, Arc<Waypoint>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Waypoint {
    pub fn resume(&self) -> Result<Playback, ReplayError> {
        let (mut world, _) =
            World::from_save(self.library.clone(), &self.save).map_err(ReplayError::Keyframe)?;
        world.set_provenance(&self.provenance);
        world.set_scenery(self.scenery.clone());
        let mut playback =
            Playback::new(world, self.keyframe, self.behaviour_version, self.clock, self.tape.clone());
        playback.has_moved_untraced = self.has_moved_untraced;
        playback.runs.clone_from(&self.runs);
        Ok(playback.with_recorded_plans())
    }
}
