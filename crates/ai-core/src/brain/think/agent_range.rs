//! A run of neighbouring agents, with all that their thinks may change.

use super::{Agent, Frame, Outbox, Setbacks, Thinker, WakeState};
use crate::brain::Compiled;
use crate::brain::program::{KeyTile, Program, Row, RowMut, RowRef, TILE};
use crate::value::AgentId;

/// Slots in a page. Agents of different pages share no memory that a think changes.
pub(crate) const PAGE: usize = 4 * TILE;

const CACHE_LINE: usize = 64;
/// Even this much of a block may lie in two cache lines.
const SMALL_BLOCK: usize = 16;
/// Of each block.
const MOST_FETCHED_BYTES: usize = 4 * CACHE_LINE;

#[derive(Debug, Default)]
pub(crate) struct Page {
    pub blocks: Vec<u8>,
    /// The size and the offset of each block that is not in use.
    free: Vec<(u32, u32)>,
    pub setbacks: Setbacks,
}

crate::value::copy_fields!(Page: blocks, free, setbacks);

impl Page {
    /// The offset of a block of zeros.
    pub(crate) fn allocate(&mut self, size: u32) -> u32 {
        if let Some(place) = self.free.iter().rposition(|(free, _)| *free == size) {
            return self.free.swap_remove(place).1;
        }
        let offset = self.blocks.len();
        if self.blocks.capacity() - offset < size as usize {
            // In powers of two, so that a page of one brain's agents ends with no room to spare.
            let agents = 1 << (offset / size as usize / 8).max(16).ilog2();
            self.blocks.reserve_exact(size as usize * agents);
        }
        self.blocks.resize(offset + size as usize, 0);
        offset as u32
    }

    pub(crate) fn release(&mut self, offset: u32, size: u32) {
        self.blocks[offset as usize..][..size as usize].fill(0);
        self.free.push((size, offset));
    }
}

/// All that is one agent's own.
pub(crate) struct AgentParts<'a> {
    pub id: AgentId,
    pub agent: &'a mut Agent,
    pub wake_state: &'a mut WakeState,
    pub row: RowMut<'a>,
    /// Begins with its own, and runs on past its end.
    pub block: &'a mut [u8],
    pub setbacks: &'a mut Setbacks,
}

/// Some whole pages of agents, for one thread to work on. Its slices begin at the slot `first`.
pub(crate) struct AgentRange<'a> {
    pub first: usize,
    pub generations: &'a [u32],
    pub wake_states: &'a mut [WakeState],
    pub agents: &'a mut [Agent],
    pub tiles: &'a mut [KeyTile],
    pub pages: &'a mut [Page],
}

impl AgentRange<'_> {
    /// One past its last slot.
    pub(crate) fn end(&self) -> u32 {
        (self.first + self.agents.len()) as u32
    }

    /// Takes the pages before that of `slot`; with no slot, all of them.
    pub(crate) fn split_off_front(&mut self, slot: Option<u32>) -> Self {
        let pages = slot.map_or(self.pages.len(), |slot| self.index(slot) / PAGE);
        let (first, count) = (self.first, self.agents.len().min(pages * PAGE));
        self.first += count;
        Self {
            first,
            generations: self.generations.split_off(..count).unwrap_or_default(),
            wake_states: self.wake_states.split_off_mut(..count).unwrap_or_default(),
            agents: self.agents.split_off_mut(..count).unwrap_or_default(),
            tiles: self.tiles.split_off_mut(..count.div_ceil(TILE)).unwrap_or_default(),
            pages: self.pages.split_off_mut(..pages).unwrap_or_default(),
        }
    }

    #[inline(always)]
    pub(crate) fn index(&self, slot: u32) -> usize {
        slot as usize - self.first
    }

    pub(crate) fn row<'r>(&'r self, slot: u32, program: &'r Program) -> RowRef<'r> {
        Row::new(&self.tiles[self.index(slot) / TILE], slot, program)
    }

    #[inline(always)]
    pub(crate) fn block(&self, slot: u32) -> &[u8] {
        let index = self.index(slot);
        &self.pages[index / PAGE].blocks[self.agents[index].block as usize..]
    }

    pub(crate) fn block_mut(&mut self, slot: u32) -> &mut [u8] {
        let index = self.index(slot);
        &mut self.pages[index / PAGE].blocks[self.agents[index].block as usize..]
    }

    #[inline(always)]
    pub(crate) fn thinker<'a>(
        &'a mut self,
        frame: &'a Frame<'a>,
        slot: u32,
        outbox: &'a mut Outbox,
    ) -> Thinker<'a> {
        let index = self.index(slot);
        let (agent, Page { blocks, setbacks, .. }) = (&mut self.agents[index], &mut self.pages[index / PAGE]);
        let program = frame.library.program(self.wake_states[index].brain);
        let parts = AgentParts {
            id: AgentId { slot, count: self.generations[index] },
            wake_state: &mut self.wake_states[index],
            row: Row::new(&mut self.tiles[index / TILE], slot, program),
            block: &mut blocks[agent.block as usize..],
            agent,
            setbacks,
        };
        Thinker::new(frame, parts, outbox)
    }

    /// Touches scattered agents in loops so short that their cache misses overlap, as those of their thinks cannot.
    pub(crate) fn fetch(&self, library: &Compiled, slots: &[u32]) {
        let mut touched = 0;
        for index in slots.iter().map(|slot| self.index(*slot)) {
            touched ^= self.generations[index] ^ self.wake_states[index].bits ^ self.agents[index].touch();
            touched ^= self.pages[index / PAGE].blocks.len() as u32;
        }
        for block in slots.iter().map(|slot| self.block(*slot)) {
            touched ^= u32::from(block.first().unwrap_or(&0) ^ block.get(SMALL_BLOCK - 1).unwrap_or(&0));
        }
        if library.largest_block as usize > SMALL_BLOCK || library.has_likely_reads {
            touched ^= self.fetch_the_rest(library, slots);
        }
        if library.needs_upkeep {
            for rare in slots.iter().filter_map(|slot| self.agents[self.index(*slot)].rare.as_deref()) {
                touched ^= rare.touch();
            }
        }
        std::hint::black_box(touched);
    }

    /// More of each block, and the keys that its expressions read.
    fn fetch_the_rest(&self, library: &Compiled, slots: &[u32]) -> u32 {
        let mut touched = 0;
        for slot in slots {
            let program = library.program(self.wake_states[self.index(*slot)].brain);
            let block = &self.block(*slot)[..MOST_FETCHED_BYTES.min(program.slots.size as usize)];
            let last = block.len().saturating_sub(1);
            for line in 1..=MOST_FETCHED_BYTES / CACHE_LINE {
                touched ^= u32::from(*block.get(last.min(line * CACHE_LINE)).unwrap_or(&0));
            }
            let cells = &self.tiles[self.index(*slot) / TILE].cells;
            let cell = |offset: &u32| cells[*offset as usize * TILE + *slot as usize % TILE];
            touched ^= program.likely_read.iter().fold(0, |all, offset| all ^ cell(offset));
        }
        touched
    }
}
