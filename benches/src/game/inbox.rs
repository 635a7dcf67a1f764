//! What the game has to tell Wily in one frame. It is gathered first, so that only the telling is timed.

use ai_core::{AgentId, EntityId, KeyId, Outcome, Owner, Ticket, Value, Vec3, World};
use anyhow::Result;

use super::assets::Keys;

#[derive(Clone, Copy)]
pub(super) struct Noise {
    pub source: EntityId,
    pub position: Vec3,
    pub loudness: f32,
    pub range: f32,
}

#[derive(Clone, Default)]
pub(super) struct Inbox {
    pub poses: Vec<(EntityId, Vec3, Vec3)>,
    pub needs: Vec<(AgentId, [f32; 3])>,
    pub writes: Vec<(Owner, KeyId, Value)>,
    pub moved_logs: Vec<(Owner, EntityId, Vec3)>,
    pub noises: Vec<Noise>,
    pub visibility: Vec<(EntityId, bool)>,
    pub results: Vec<(Ticket, Outcome)>,
}

impl Inbox {
    pub fn write(&mut self, owner: impl Into<Owner>, key: KeyId, value: impl Into<Value>) {
        self.writes.push((owner.into(), key, value.into()));
    }

    pub fn deliver(&mut self, world: &mut World, keys: &Keys) -> Result<()> {
        world.set_poses(self.poses.iter().copied())?;
        self.poses.clear();
        for (need, key) in keys.needs.into_iter().enumerate() {
            world.set_many(key, self.needs.iter().map(|(agent, needs)| (*agent, needs[need])))?;
        }
        self.needs.clear();
        for (owner, key, value) in self.writes.drain(..) {
            world.set_value(owner, key, value)?;
        }
        for (owner, log, position) in self.moved_logs.drain(..) {
            world.move_candidate(owner, keys.logs, log, position)?;
        }
        for Noise { source, position, loudness, range } in self.noises.drain(..) {
            world.make_noise(source, position, loudness, range)?;
        }
        for (entity, is_visible) in self.visibility.drain(..) {
            world.set_visible(entity, is_visible);
        }
        for (ticket, outcome) in self.results.drain(..) {
            world.finish(ticket, outcome);
        }
        Ok(())
    }
}
