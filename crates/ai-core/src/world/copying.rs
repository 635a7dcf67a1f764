//! Makes one world's state that of another, under the same library.

use super::World;
use crate::brain::Outbox;
use crate::perception::Perception;
use crate::value::{CopyState, SHARES, copy_share};

impl World {
    /// Takes one turn's part of the memory that a copy of `source` needs, and says whether that was the last turn. Until
    /// it is then copied over, this world is no whole one.
    pub(crate) fn make_room_for(&mut self, source: &Self, turn: usize) -> bool {
        match turn {
            ..SHARES => {
                let (own, agents) = (&mut self.agents, &source.agents);
                copy_share(&mut own.slots, &agents.slots, turn);
                copy_share(&mut own.tiles, &agents.tiles, turn);
                copy_share(&mut own.pages, &agents.pages, turn);
                if let Some(senses) = &source.perception {
                    let blank = || Perception::boxed(&source.library.0.model.senses, source.space());
                    self.perception.get_or_insert_with(blank).copy_share_of(senses, turn);
                }
            }
            SHARES => self.shared.copy_state(&source.shared),
            _ => self.perception.copy_state(&source.perception),
        }
        turn > SHARES
    }

    /// All but the settings, and what the host has attached.
    pub(crate) fn copy_state_of(&mut self, source: &Self) {
        // Every field is named, so that a new one has to be copied, or found not to be state.
        let Self {
            agents,
            shared,
            schedule,
            searches: _,
            queries,
            requests,
            perception,
            outbox,
            scenery,
            steps,
            time,
            time_remainder,
            stats,
            library: _,
            settings: _,
            write_batch: _,
            workspaces: _,
            workers: _,
            traps: _,
            #[cfg(feature = "debug")]
                trap_specs: _,
            last_reload: _,
            journal: _,
            tracer: _,
        } = source;
        // The rest of an outbox is empty between two calls.
        let Outbox {
            commands,
            envied,
            events: _,
            requests: _,
            shared_writes: _,
            thinks: _,
            nodes_entered: _,
            work: _,
            scratch: _,
        } = outbox;
        self.copy_searches(source);
        self.agents.copy_state(agents);
        self.shared.copy_state(shared);
        self.schedule.copy_state(schedule);
        self.queries.copy_state(queries);
        self.requests.copy_state(requests);
        self.perception.copy_state(perception);
        self.scenery.clone_from(scenery);
        self.outbox.commands.copy_from(commands);
        self.outbox.envied.clear();
        self.outbox.envied.extend(envied);
        (self.steps, self.time, self.time_remainder, self.stats) = (*steps, *time, *time_remainder, *stats);
    }
}
