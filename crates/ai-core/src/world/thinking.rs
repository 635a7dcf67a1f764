//! One round's thinks, on the calling thread or spread over workers.

use std::iter::once;
use std::sync::{Arc, Mutex, Weak};

use super::agent_set::Tile;
use super::waves::Waves;
use super::workers::{self, Workers};
use crate::brain::{AgentRange, Batch, Compiled, Frame, Outbox, Shortcuts, Thinks};
use crate::library::Library;
use crate::value::lowest_bits;

const BATCH: usize = Batch::CAPACITY;

/// Fewer thinks than this are done sooner than another thread can be woken. Those that plan, or choose among
/// candidates, take longer.
const LEAST_FOR_A_TASK: usize = 512;
const LEAST_FOR_A_TASK_OF_LONG_THINKS: usize = 64;

/// Deals out the agents in batches. A full tile is a batch to itself, since its keys lie side by side.
#[inline(always)]
pub(super) fn for_each_batch(tiles: &[Tile], mut visit: impl FnMut(&[u32; BATCH], usize)) {
    let (mut slots, mut count) = ([0; BATCH], 0);
    for tile in tiles {
        if tile.members == u64::MAX {
            if count > 0 {
                visit(&slots, std::mem::take(&mut count));
            }
            visit(&std::array::from_fn(|member| tile.first + member as u32), BATCH);
            continue;
        }
        for slot in tile.slots() {
            slots[count % BATCH] = slot;
            count += 1;
            if count == BATCH {
                visit(&slots, std::mem::take(&mut count));
            }
        }
    }
    if count > 0 {
        visit(&slots, count);
    }
}

/// What one thread needs to make agents think. None of it affects a result.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    batch: Batch,
    shortcuts: Shortcuts,
    library: Weak<Compiled>,
    carried_on: u64,
}

impl Workspace {
    /// Forgets everything if the library is not the one that it learnt from.
    pub(super) fn prepare(&mut self, library: &Library) {
        if self.library.as_ptr() != Arc::as_ptr(&library.0) {
            let (batch, shortcuts) = (Batch::default(), Shortcuts::new(&library.0));
            *self = Self { batch, shortcuts, library: Arc::downgrade(&library.0), carried_on: 0 };
        }
    }

    #[cfg(feature = "debug")]
    pub(super) fn fast_paths_taken(&self) -> [u64; 3] {
        [self.batch.scored_so_far, self.carried_on, self.shortcuts.taken]
    }

    fn think_all(&mut self, frame: &Frame, tiles: &[Tile], range: &mut AgentRange, outbox: &mut Outbox) {
        for_each_batch(tiles, |slots, count| {
            self.begin_batch(frame, &slots[..count], range);
            self.think(frame, slots, lowest_bits(count), range, outbox);
        });
    }

    #[inline(always)]
    pub(super) fn begin_batch(&mut self, frame: &Frame, slots: &[u32], range: &AgentRange) {
        let are_scattered = (slots[slots.len() - 1] - slots[0]) as usize > 4 * slots.len();
        if are_scattered || frame.library.needs_upkeep && slots.len() > 1 {
            range.fetch(frame.library, slots);
        }
        self.batch.score(frame, slots, range);
    }

    /// Makes those of the batch think whose bits are in `members`. It must have been begun.
    #[inline(never)]
    pub(super) fn think(
        &mut self,
        frame: &Frame,
        slots: &[u32; BATCH],
        members: u64,
        range: &mut AgentRange,
        outbox: &mut Outbox,
    ) {
        let carry_on = if frame.allows_shortcuts() { members & self.batch.carry_on } else { 0 };
        outbox.thinks += u64::from(carry_on.count_ones());
        self.carried_on += u64::from(carry_on.count_ones());
        let mut thinks =
            Thinks { slots, best_options: &self.batch.best_options, pending: members ^ carry_on };
        loop {
            let is_new = self.shortcuts.take(frame, range, &mut thinks, outbox);
            let Some(member) = thinks.peek() else { return };
            if is_new {
                think_and_learn(
                    frame,
                    slots[member],
                    range,
                    (&self.batch, member),
                    outbox,
                    &mut self.shortcuts,
                );
            } else {
                think_in_full(frame, slots[member], range, (&self.batch, member), outbox);
            }
            thinks.advance();
        }
    }
}

#[cold]
#[inline(never)]
fn think_and_learn(
    frame: &Frame,
    slot: u32,
    range: &mut AgentRange,
    scored: (&Batch, usize),
    outbox: &mut Outbox,
    shortcuts: &mut Shortcuts,
) {
    shortcuts
        .learn(frame, slot, range, outbox, |range, outbox| think_in_full(frame, slot, range, scored, outbox));
}

/// Returns whether the think used the agent's state.
#[inline(never)]
fn think_in_full(
    frame: &Frame,
    slot: u32,
    range: &mut AgentRange,
    (batch, member): (&Batch, usize),
    outbox: &mut Outbox,
) -> bool {
    let mut thinker = range.thinker(frame, slot, outbox);
    thinker.scored = batch.scored(member);
    thinker.think();
    thinker.has_used_state.get()
}

/// Thinks differ in length, so each task takes one small piece of a round after another.
const PIECES_A_TASK: usize = 8;

/// The world's own workspace, one for each further task of a round, and an outbox for each further piece.
#[derive(Debug, Default)]
pub(super) struct Workspaces {
    pub own: Workspace,
    pub waves: Waves,
    others: Vec<Workspace>,
    outboxes: Vec<Outbox>,
}

impl Workspaces {
    /// Makes agents think that cannot affect each other. Their output is in agent order however they were divided.
    pub(super) fn think(
        &mut self,
        library: &Library,
        frame: &Frame,
        mut tiles: &[Tile],
        mut range: AgentRange<'_>,
        outbox: &mut Outbox,
        workers: Option<&dyn Workers>,
    ) {
        self.own.prepare(library);
        let tasks = tasks_worth_making(library, tiles, workers);
        let Some(workers) = workers.filter(|_| tasks > 1) else {
            return self.own.think_all(frame, tiles, &mut range, outbox);
        };
        let pieces = tasks * PIECES_A_TASK;
        self.others.resize_with(self.others.len().max(tasks - 1), Default::default);
        self.outboxes.resize_with(self.outboxes.len().max(pieces - 1), Default::default);
        let (outboxes, mut left) = (&mut self.outboxes[..pieces - 1], count(tiles));
        let pieces = once(&mut *outbox).chain(&mut *outboxes).zip((1..=pieces).rev());
        let pieces = Mutex::new(pieces.map(|(outbox, pieces_left)| {
            let piece = range.split_off_front(slot_after(tiles, left / pieces_left));
            let length = tiles.partition_point(|tile| tile.first < piece.end());
            let own_tiles = tiles.split_off(..length).unwrap_or_default();
            left -= count(own_tiles);
            (piece, own_tiles, outbox)
        }));
        let next_piece = || pieces.lock().ok()?.next();
        workers::for_each(workers, once(&mut self.own).chain(&mut self.others).take(tasks), |workspace| {
            workspace.prepare(library);
            while let Some((mut piece, tiles, outbox)) = next_piece() {
                workspace.think_all(frame, tiles, &mut piece, outbox);
            }
        });
        outboxes.iter_mut().for_each(|other| outbox.absorb(other));
    }
}

/// Among how many workers those agents' thinks are worth sharing.
pub(super) fn tasks_worth_making(library: &Library, tiles: &[Tile], workers: Option<&dyn Workers>) -> usize {
    let least = if library.0.has_long_thinks { LEAST_FOR_A_TASK_OF_LONG_THINKS } else { LEAST_FOR_A_TASK };
    workers.map_or(1, |_| workers::task_count(workers).min(count(tiles) / least))
}

fn count(tiles: &[Tile]) -> usize {
    tiles.iter().map(|tile| tile.len()).sum()
}

/// The first slot of the tile in which the agent after that many is.
fn slot_after(tiles: &[Tile], count: usize) -> Option<u32> {
    let mut passed = 0;
    let is_reached = |tile: &&Tile| {
        passed += tile.len();
        passed > count
    };
    tiles.iter().find(is_reached).map(|tile| tile.first)
}
