//! The state hash. It is read straight off the world, and takes in just what the `State` of a save holds.
//!
//! It goes by names, since two libraries may give the same things other numbers. A test forges each byte of a save, to
//! see that the hash leaves nothing out.

mod agents;
mod boards;
mod planning;

use crate::brain::{Arena, Claimed, Codes, Compiled, Hold, HoldPhase, Target};
use crate::value::{Pace, StateHasher, mix, pair};
use crate::world::World;

/// The work of hashing one, in the units of a save's encoder.
const AGENT_WORK: usize = 2;

/// Keeps the parts of a world apart.
#[derive(Clone, Copy)]
enum Part {
    Rest,
    Group,
    Agent,
    Holds,
}

impl Part {
    fn hasher(self, number: u32) -> StateHasher {
        StateHasher::new(pair(number, self as u32))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    world: &'a World,
    library: &'a Compiled,
    codes: &'a Codes,
}

/// The hash of a world, as far as it has been worked out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PartialHash(u64);

impl PartialHash {
    pub(super) fn advance(&mut self, world: &World, pace: &mut Pace) {
        let reader = Reader { world, library: &world.library.0, codes: world.library.0.codes() };
        let mut add = |part: u64| self.0 = self.0.wrapping_add(part);
        if pace.once(world.agents.slots.len() / 64) {
            add(reader.rest());
        }
        if let Some(places) = pace.take(world.shared.groups.ids().len(), AGENT_WORK) {
            for (id, group) in world.shared.groups.iter_from(places.start).take(places.len()) {
                let mut hasher = Part::Group.hasher(id.0);
                reader.shared_board(&mut hasher, &group.board, &reader.codes.of_groups);
                add(hasher.finish());
            }
        }
        pace.items(world.agents.slots.len(), AGENT_WORK).for_each(|slot| add(reader.agent(slot)));
        if pace.once(world.shared.claims.buckets().len() / 4) {
            world.shared.claims.buckets().for_each(|(_, holds)| add(reader.holds(holds)));
        }
        if let Some(perception) = &world.perception {
            add(perception.hash_piece(pace, &reader.codes.teams, &reader.codes.profiles));
        }
    }

    pub(super) fn finish(self) -> u64 {
        mix(self.0, 0)
    }
}

impl Reader<'_> {
    /// All that is not a part of its own.
    fn rest(self) -> u64 {
        let (world, mut hasher) = (self.world, Part::Rest.hasher(0));
        hasher.encoded((world.saved_settings(), world.saved_space(), world.perception.is_some()));
        self.shared_board(&mut hasher, &world.shared.world, &self.codes.of_world);
        hasher.list(&world.agents.vacant, u64::from);
        world.hash_queues(&mut hasher);
        hasher.finish()
    }

    /// Those of one bucket, which are in the order taken.
    fn holds(self, holds: &[Hold]) -> u64 {
        let (mut hasher, mut is_any) = (Part::Holds.hasher(0), false);
        for &Hold { claimed, holder, is_hosts, phase, is_wanted, is_shown: _ } in holds {
            let (phase, until) = match phase {
                HoldPhase::Held => (0, 0),
                HoldPhase::Lingering(until) => (1, until),
                HoldPhase::Resting(until) => (2, until),
                HoldPhase::Vacated => continue,
            };
            self.claimed(&mut hasher, claimed);
            hasher.put(holder.0, until).put(phase, pair(is_hosts.into(), is_wanted.into()));
            is_any = true;
        }
        if is_any { hasher.finish() } else { 0 }
    }

    fn claimed(self, hasher: &mut StateHasher, Claimed { slot, arena, target }: Claimed) {
        let (kind, arena) = match arena {
            Arena::World => (0, 0),
            Arena::Group(group) => (1, group.0.into()),
            Arena::Alone(entity) => (2, entity.0),
        };
        hasher.put(self.codes.slots[slot.index()].wrapping_add(kind), arena);
        match target {
            Target::Whole => hasher.put(0, 0),
            Target::Entity(entity) => hasher.put(entity.0, 1),
            Target::Point(point) => hasher.point(point, 1),
        };
    }
}
