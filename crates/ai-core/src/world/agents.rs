//! Where agents are stored: a slot each, with a row of keys and a block of node state.

use hashbrown::HashTable;

use super::WorldError;
use crate::executor::{Agent, Flags, Frame, Outbox, Setbacks, Thinker};
use crate::value::cell::Cell;
use crate::value::mix::mix;
use crate::value::{AgentId, EntityId, MAX_SLOTS, reserve_gently};

/// Slots in a page. Agents of different pages share no memory that a think changes.
pub(super) const PAGE: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Page {
    pub blocks: Vec<u8>,
    /// The size and the offset of each block that is not in use.
    free: Vec<(u32, u32)>,
    pub setbacks: Setbacks,
}

impl Page {
    /// The offset of a block of zeros.
    pub(super) fn allocate(&mut self, size: u32) -> u32 {
        if let Some(place) = self.free.iter().rposition(|(free, _)| *free == size) {
            return self.free.swap_remove(place).1;
        }
        let offset = self.blocks.len();
        if self.blocks.capacity() - offset < size as usize {
            self.blocks.reserve_exact((size as usize * 16).max(offset / 8));
        }
        self.blocks.resize(offset + size as usize, 0);
        offset as u32
    }

    pub(super) fn release(&mut self, offset: u32, size: u32) {
        self.blocks[offset as usize..][..size as usize].fill(0);
        self.free.push((size, offset));
    }
}

#[derive(Debug)]
pub(super) struct Agents {
    pub slots: Vec<Agent>,
    pub entities: Vec<EntityId>,
    pub rows: Vec<Cell>,
    pub stride: usize,
    pub pages: Vec<Page>,
    /// The last is used first.
    pub vacant: Vec<u32>,
    /// Slots, hashed by their entity. Never iterated.
    by_entity: HashTable<u32>,
}

fn hash(entity: EntityId) -> u64 {
    mix(0, entity.0)
}

impl Agents {
    pub(super) fn new(stride: usize) -> Self {
        let (slots, entities, rows, pages, vacant) = Default::default();
        Self { slots, entities, rows, stride, pages, vacant, by_entity: HashTable::new() }
    }

    /// The slot of a live agent.
    #[inline(always)]
    pub(super) fn find(&self, id: AgentId) -> Result<u32, WorldError> {
        if self.contains(id) { Ok(id.slot) } else { Err(WorldError::UnknownAgent(id)) }
    }

    #[inline(always)]
    pub(super) fn contains(&self, id: AgentId) -> bool {
        self.slots.get(id.index()).is_some_and(|agent| (agent.generation == id.count) & (id.count % 2 == 1))
    }

    #[inline]
    pub(super) fn with_entity(&self, entity: EntityId) -> Option<u32> {
        self.by_entity.find(hash(entity), |slot| self.entities[*slot as usize] == entity).copied()
    }

    pub(super) fn id(&self, slot: u32) -> AgentId {
        AgentId { slot, count: self[slot].generation }
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    pub(super) fn live(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.slots).filter(|(_, agent)| agent.flags.contains(Flags::ALIVE)).map(|(slot, _)| slot)
    }

    pub(super) fn row(&self, slot: u32) -> &[Cell] {
        &self.rows[slot as usize * self.stride..][..self.stride]
    }

    /// The agent and its row.
    #[inline(always)]
    pub(super) fn parts(&mut self, slot: u32) -> (&mut Agent, &mut [Cell]) {
        (&mut self.slots[slot as usize], &mut self.rows[slot as usize * self.stride..][..self.stride])
    }

    pub(super) fn page(&self, slot: u32) -> &Page {
        &self.pages[slot as usize / PAGE]
    }

    /// The agent and its page.
    pub(super) fn with_page(&mut self, slot: u32) -> (&mut Agent, &mut Page) {
        (&mut self.slots[slot as usize], &mut self.pages[slot as usize / PAGE])
    }

    /// Begins with the agent's block, and runs on past its end.
    pub(super) fn block(&self, slot: u32) -> &[u8] {
        &self.page(slot).blocks[self[slot].block as usize..]
    }

    pub(super) fn span(&mut self) -> Span<'_> {
        Span {
            first: 0,
            agents: &mut self.slots,
            rows: &mut self.rows,
            stride: self.stride,
            pages: &mut self.pages,
        }
    }

    /// Makes room for that many more agents.
    pub(super) fn reserve(&mut self, count: usize) -> Result<(), WorldError> {
        let slots = count.saturating_sub(self.vacant.len());
        if slots > MAX_SLOTS - self.slots.len() {
            return Err(WorldError::TooMany { what: "agents", limit: MAX_SLOTS });
        }
        self.slots.reserve_exact(slots);
        self.entities.reserve_exact(slots);
        self.rows.reserve_exact(slots * self.stride);
        self.by_entity.reserve(count, |slot| hash(self.entities[*slot as usize]));
        Ok(())
    }

    /// Gives the entity a slot with default keys and, as yet, no brain.
    pub(super) fn occupy(&mut self, entity: EntityId, defaults: &[Cell]) -> Result<u32, WorldError> {
        if let Some(slot) = self.with_entity(entity) {
            return Err(WorldError::EntityInUse { entity, agent: self.id(slot) });
        }
        let slot = self.vacant.pop().map_or_else(|| self.add_slot(), Ok)?;
        let (agent, row) = self.parts(slot);
        (agent.generation, agent.flags) = (agent.generation.wrapping_add(1), Flags::ALIVE);
        row.copy_from_slice(&defaults[..row.len()]);
        self.set_entity(slot, entity);
        Ok(slot)
    }

    pub(super) fn set_entity(&mut self, slot: u32, entity: EntityId) {
        self.entities[slot as usize] = entity;
        self.by_entity.insert_unique(hash(entity), slot, |slot| hash(self.entities[*slot as usize]));
    }

    pub(super) fn add_slot(&mut self) -> Result<u32, WorldError> {
        if self.slots.len() == MAX_SLOTS {
            return Err(WorldError::TooMany { what: "agents", limit: MAX_SLOTS });
        }
        reserve_gently(&mut self.slots, 1);
        reserve_gently(&mut self.entities, 1);
        reserve_gently(&mut self.rows, self.stride);
        self.slots.push(Agent::vacant());
        self.entities.push(EntityId::default());
        self.rows.resize(self.slots.len() * self.stride, 0);
        self.pages.resize_with(self.slots.len().div_ceil(PAGE), Page::default);
        Ok(self.slots.len() as u32 - 1)
    }

    pub(super) fn vacate(&mut self, slot: u32) {
        if let Ok(entry) =
            self.by_entity.find_entry(hash(self.entities[slot as usize]), |found| *found == slot)
        {
            entry.remove();
        }
        let Agent { generation, serial, .. } = self[slot];
        self[slot] = Agent { generation: generation.wrapping_add(1), serial, ..Agent::vacant() };
        self.vacant.push(slot);
    }
}

impl std::ops::Index<u32> for Agents {
    type Output = Agent;

    #[inline(always)]
    fn index(&self, slot: u32) -> &Agent {
        &self.slots[slot as usize]
    }
}

impl std::ops::IndexMut<u32> for Agents {
    #[inline(always)]
    fn index_mut(&mut self, slot: u32) -> &mut Agent {
        &mut self.slots[slot as usize]
    }
}

/// Some whole pages of agents, for one thread to work on.
pub(super) struct Span<'a> {
    first: usize,
    agents: &'a mut [Agent],
    rows: &'a mut [Cell],
    stride: usize,
    pages: &'a mut [Page],
}

impl Span<'_> {
    pub(super) fn len(&self) -> usize {
        self.agents.len()
    }

    /// One past its last slot.
    pub(super) fn end(&self) -> u32 {
        (self.first + self.agents.len()) as u32
    }

    /// Takes the pages before that of `slot`; with no slot, all of them.
    pub(super) fn split_off_front(&mut self, slot: Option<u32>) -> Self {
        let pages = slot.map_or(self.pages.len(), |slot| (slot as usize - self.first) / PAGE);
        let (first, count) = (self.first, self.agents.len().min(pages * PAGE));
        self.first += count;
        Self {
            first,
            agents: self.agents.split_off_mut(..count).unwrap_or_default(),
            rows: self.rows.split_off_mut(..count * self.stride).unwrap_or_default(),
            stride: self.stride,
            pages: self.pages.split_off_mut(..pages).unwrap_or_default(),
        }
    }

    pub(super) fn rows(&self) -> &[Cell] {
        self.rows
    }

    #[inline(always)]
    pub(super) fn row_start(&self, slot: u32) -> usize {
        (slot as usize - self.first) * self.stride
    }

    /// The agent, its row, and its page's blocks.
    #[inline(always)]
    pub(super) fn get(&self, slot: u32) -> (&Agent, &[Cell], &[u8]) {
        let index = slot as usize - self.first;
        (
            &self.agents[index],
            &self.rows[index * self.stride..][..self.stride],
            &self.pages[index / PAGE].blocks,
        )
    }

    #[inline(always)]
    pub(super) fn with_blocks(&mut self, slot: u32) -> (&mut Agent, &mut [u8]) {
        let index = slot as usize - self.first;
        (&mut self.agents[index], &mut self.pages[index / PAGE].blocks)
    }

    #[inline(always)]
    pub(super) fn thinker<'a>(
        &'a mut self,
        frame: &'a Frame<'a>,
        slot: u32,
        outbox: &'a mut Outbox,
    ) -> Thinker<'a> {
        let index = slot as usize - self.first;
        let Page { blocks, setbacks, .. } = &mut self.pages[index / PAGE];
        let row = &mut self.rows[index * self.stride..][..self.stride];
        Thinker::new(frame, slot, &mut self.agents[index], row, blocks, setbacks, outbox)
    }
}
