//! Makes one world's state that of another, under the same library.

use super::World;
use crate::brain::Outbox;
use crate::value::CopyState;

impl World {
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
