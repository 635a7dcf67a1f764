//! What a restore looks like in the journal: every agent leaves, and those of the save arrive.

use crate::brain::{Activity, Event, Flags, StopReason};
use crate::world::World;

impl World {
    pub(super) fn journal_departures(&mut self) {
        let is_on = self.journal.is_on();
        for slot in self.agents.live().take_while(|_| is_on) {
            let stopped = |(node, action)| Event::Stopped { node, action, reason: StopReason::Reloaded };
            for event in self.unended(slot).into_iter().map(stopped).chain([Event::Despawned]) {
                self.journal.event(self.agents.id(slot), event);
            }
        }
    }

    /// Each arrives doing what it was.
    pub(super) fn journal_arrivals(&mut self) {
        let is_on = self.journal.is_on();
        for slot in self.agents.live().take_while(|_| is_on) {
            let (id, agent, entity) =
                (self.agents.id(slot), &self.agents[slot], self.agents.entities[slot as usize]);
            let started =
                self.unended(slot).into_iter().map(|(node, action)| Event::Started { node, action });
            let held_at = agent.rare.as_ref().and_then(|rare| rare.trapped_at);
            let conditions = [
                Some(agent.flags.activity())
                    .filter(|activity| *activity != Activity::Busy)
                    .map(Event::Activity),
                agent.flags.contains(Flags::PAUSED).then_some(Event::Paused),
                held_at.filter(|_| agent.flags.contains(Flags::HELD)).map(|node| Event::Held { node }),
            ];
            let name = agent.rare.as_ref().and_then(|rare| rare.name.as_deref());
            self.journal.spawned(id, self.agents.brain(slot), entity, name);
            started.chain(conditions.into_iter().flatten()).for_each(|event| self.journal.event(id, event));
            self.unmet(slot).into_iter().for_each(|node| self.journal.event(id, Event::Waiting { node }));
        }
    }
}
