//! Commands that the host has yet to take: how many may wait, and giving their memory back.

use super::{World, WorldError};
use crate::brain::Commands;

/// This many commands and arguments may wait in any world.
const MOST_UNTAKEN: usize = 1 << 20;
/// And this many more for each agent, so that a crowd's single frame is no backlog.
const MOST_UNTAKEN_PER_AGENT: usize = 64;

impl World {
    /// Moves the commands issued since the last call into `commands`, in place of what it held.
    ///
    /// Call it after each step and settle. Once about a million commands and arguments are waiting,
    /// [`step`](Self::step) is refused and [`settle`](Self::settle) does nothing, until they are taken.
    #[inline]
    pub fn take_commands(&mut self, commands: &mut Commands) {
        if self.is_left_from_backlog(commands.capacity(), self.outbox.commands.len()) {
            *commands = Commands::new();
        }
        commands.clear();
        std::mem::swap(commands, &mut self.outbox.commands);
    }

    /// Whether room for that many commands is more than a frame needs, given how many the latest had.
    #[doc(hidden)]
    #[inline]
    pub fn is_left_from_backlog(&self, capacity: usize, latest: usize) -> bool {
        capacity / 4 > latest.max(1024 + 2 * self.agents.slots.len())
    }

    /// Refuses to let agents think while too many commands are waiting.
    #[doc(hidden)]
    #[inline]
    pub fn check_backlog(&self) -> Result<(), WorldError> {
        let limit = MOST_UNTAKEN + MOST_UNTAKEN_PER_AGENT * self.agents.slots.len();
        if self.outbox.commands.size() < limit { Ok(()) } else { Err(WorldError::CommandsNotTaken { limit }) }
    }
}
