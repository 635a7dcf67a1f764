//! Writes a save a piece at a time, in the order of the fields of `format::Save`.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::Checkpoint;
use super::format::{self, Catalog, HEADER};
use super::hash::PartialHash;
use crate::brain::{Bucket, Flags};
use crate::value::{Added, KeyScope, PieceWriter};
use crate::world::World;

/// A unit is about the work of encoding an entity, and some tens of nanoseconds.
const AGENT_WORK: usize = 32;
const HOLD_WORK: usize = 4;

/// Encodes a checkpoint's save without its assets, and works out its state hash, over as many calls as one likes.
#[derive(Debug, Default)]
pub struct SaveEncoder {
    writer: PieceWriter,
    brains_in_use: BTreeSet<u32>,
    /// Those whose holds are yet to be written.
    buckets: BinaryHeap<Reverse<Bucket>>,
    checksum: crc32fast::Hasher,
    hash: PartialHash,
    /// The id of the checkpoint that it is at work on.
    source: u64,
}

impl SaveEncoder {
    /// Does about that much more work, and returns whether the save and the hash are whole. Given another checkpoint than
    /// last time, or one that has been refilled, it begins again. An empty one gives no bytes.
    pub fn advance(&mut self, checkpoint: &Checkpoint, work: usize) -> bool {
        if std::mem::replace(&mut self.source, checkpoint.id()) != checkpoint.id() {
            self.clear();
        }
        let Some(world) = checkpoint.world.as_deref() else { return true };
        self.writer.pace.begin_turn(work);
        self.write(world, &[]);
        self.hash.advance(world, &mut self.writer.pace);
        self.writer.pace.is_done()
    }

    /// The save so far. Each call only adds to it, except that the first [`Self::HEADER`] bytes are filled in last.
    pub fn bytes(&self) -> &[u8] {
        &self.writer.bytes
    }

    /// The length of a save's header.
    pub const HEADER: usize = HEADER;

    /// Once it is whole.
    pub fn state_hash(&self) -> u64 {
        self.hash.finish()
    }

    /// The work that all of it takes, done or not. Any call of [`Self::advance`] finds that out, even one of no work.
    pub fn total_work(&self) -> usize {
        self.writer.pace.total_work()
    }

    fn clear(&mut self) {
        self.writer.clear();
        self.brains_in_use.clear();
        self.buckets.clear();
        (self.checksum, self.hash) = Default::default();
    }

    pub(super) fn whole_save(world: &World, assets: &[String]) -> Vec<u8> {
        let mut encoder = Self::default();
        encoder.writer.pace.begin_turn(usize::MAX);
        encoder.write(world, assets);
        encoder.writer.bytes
    }

    fn write(&mut self, world: &World, assets: &[String]) {
        let summed = self.writer.bytes.len().max(HEADER);
        self.writer.bytes.resize(summed, 0);
        let agents = &world.agents;
        let is_alive = |slot: &u32| agents[*slot].flags.contains(Flags::ALIVE);
        for slot in self.writer.pace.items(agents.slots.len(), 1).filter(is_alive) {
            self.brains_in_use.insert(agents.brain(slot).0);
            self.brains_in_use.extend(world.brain_set_aside(slot).map(|(aside, _)| aside.brain.0));
        }
        let model = &world.library.0.model;
        let names = model.keys.len() + model.brains.iter().map(|brain| brain.nodes.len()).sum::<usize>();
        let mut catalog =
            || Catalog::of(&world.library, std::mem::take(&mut self.brains_in_use), &world.saved_traps());
        self.writer.once(4 * names, || (assets, catalog()));
        self.write_state(world);
        let (untaken, simd) = (world.outbox.commands.len(), world.settings.simd);
        self.writer
            .once(untaken, || (world.untaken(), world.saved_traps(), simd, Added(world.time_remainder)));

        self.checksum.update(&self.writer.bytes[summed..]);
        if self.writer.pace.once(0) {
            format::seal(&mut self.writer.bytes, self.checksum.clone().finalize());
        }
    }

    fn write_state(&mut self, world: &World) {
        let (writer, agents, shared) = (&mut self.writer, &world.agents, &world.shared);
        writer
            .once(AGENT_WORK, || (world.saved_settings(), world.saved_board(KeyScope::World, &shared.world)));
        writer.list((shared.groups.ids().len(), shared.groups.ids().len()), AGENT_WORK, |places| {
            let groups = shared.groups.iter_from(places.start as usize).take(places.len());
            groups.map(|(id, group)| (id.0, world.saved_board(KeyScope::Group, &group.board)))
        });
        writer.list((agents.len(), agents.slots.len()), AGENT_WORK, |slots| {
            slots.filter(|slot| agents[*slot].flags.contains(Flags::ALIVE)).map(|slot| world.save_agent(slot))
        });
        writer.list((agents.vacant.len(), agents.vacant.len()), 1, |places| {
            places.map(|place| world.saved_vacancy(agents.vacant[place as usize]))
        });
        writer.once(agents.slots.len() / 16, || (world.queues(), world.perception.is_some()));
        if let Some(perception) = &world.perception {
            perception.save_piece(writer);
        }
        writer.once(0, || world.saved_space());

        let buckets = shared.claims.buckets().len();
        if writer.pace.once(buckets / 2) {
            self.buckets.extend(shared.claims.buckets().map(|(bucket, _)| Reverse(bucket)));
        }
        writer.gather(buckets, HOLD_WORK, |_| {
            let holds = self.buckets.pop().map_or(&[][..], |Reverse(bucket)| shared.claims.holds_in(bucket));
            holds.iter().filter_map(|hold| format::Hold::of(hold, &world.library.0.model))
        });
    }
}
