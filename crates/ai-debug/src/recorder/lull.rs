//! Tells the frames in which a world had no more to do than usual, which are those to add a keyframe's work to.

use ai_core::World;

/// The usual effort is the mean over about this many updates.
const MEMORY: u64 = 16;
/// After this many busy updates in a row, the next counts as a lull.
const LONGEST_WAIT: u32 = 8;

#[derive(Default)]
pub(super) struct Lulls {
    /// The usual effort, times `MEMORY`.
    usual: Option<u64>,
    waited: u32,
}

impl Lulls {
    /// Whether the frame that has just been played was one. It is asked once an update.
    pub fn is_lull(&mut self, world: &World) -> bool {
        let effort = world.stats().agents_woken + world.stats().nodes_entered;
        let usual = self.usual.unwrap_or(effort * MEMORY);
        self.usual = Some(usual - usual / MEMORY + effort);
        let is_lull = effort * MEMORY <= usual + usual / 8 || self.waited >= LONGEST_WAIT;
        self.waited = if is_lull { 0 } else { self.waited + 1 };
        is_lull
    }
}
