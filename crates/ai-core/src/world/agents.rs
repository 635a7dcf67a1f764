//! Where agents are stored: a slot each, with a row of keys and a block of node state.

use hashbrown::HashTable;

use super::WorldError;
use crate::brain::{
    Agent, AgentRange, Blackboard, Compiled, Flags, KeyTile, Mask, PAGE, Page, Row, RowMut, RowRef, Shared,
    TILE, WakeState,
};
use crate::value::cell::Cell;
use crate::value::{AgentId, BrainId, EntityId, KeyId, MAX_SLOTS, Micros, mix, reserve_gently};

/// Each kind of state is an array by slot, so that each kind of work touches only what it needs.
#[derive(Debug, Default)]
pub(crate) struct Agents {
    /// Odd while the slot is in use.
    pub generations: Vec<u32>,
    pub wake_states: Vec<WakeState>,
    pub slots: Vec<Agent>,
    pub entities: Vec<EntityId>,
    pub tiles: Vec<KeyTile>,
    pub pages: Vec<Page>,
    /// The last is used first.
    pub vacant: Vec<u32>,
    /// Whether the host has ever written a key that senses bind. It only saves time.
    pub has_host_written_bound_keys: bool,
    /// Slots, hashed by their entity. Never iterated.
    by_entity: HashTable<u32>,
    /// Hosts write poses in the same order each frame, so the slot after the last is tried before the table.
    likely_next: u32,
}

crate::value::copy_fields! {
    Agents: generations, wake_states, slots, entities, tiles, pages, vacant, has_host_written_bound_keys, by_entity; except likely_next
}

fn hash(entity: EntityId) -> u64 {
    mix(0, entity.0)
}

fn push_gently<T>(items: &mut Vec<T>, item: T) {
    reserve_gently(items, 1);
    items.push(item);
}

impl Agents {
    /// The slot of a live agent.
    #[inline(always)]
    pub(crate) fn find(&self, id: AgentId) -> Result<u32, WorldError> {
        if self.contains(id) { Ok(id.slot) } else { Err(WorldError::UnknownAgent(id)) }
    }

    #[inline(always)]
    pub(super) fn contains(&self, id: AgentId) -> bool {
        (self.generations.get(id.index()) == Some(&id.count)) & (id.count % 2 == 1)
    }

    #[inline]
    pub(crate) fn with_entity(&self, entity: EntityId) -> Option<u32> {
        self.by_entity.find(hash(entity), |slot| self.entities[*slot as usize] == entity).copied()
    }

    /// As [`Self::with_entity`], for a pose.
    #[inline(always)]
    pub(super) fn next_with_entity(&mut self, entity: EntityId) -> Option<u32> {
        let likely = self.likely_next as usize;
        let is_likely = self.entities.get(likely) == Some(&entity) && self.generations[likely] % 2 == 1;
        let slot = if is_likely { self.likely_next } else { self.with_entity(entity)? };
        self.likely_next = slot + 1;
        Some(slot)
    }

    pub(crate) fn id(&self, slot: u32) -> AgentId {
        AgentId { slot, count: self.generations[slot as usize] }
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    pub(crate) fn live(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.slots).filter(|(_, agent)| agent.flags.contains(Flags::ALIVE)).map(|(slot, _)| slot)
    }

    pub(crate) fn brain(&self, slot: u32) -> BrainId {
        self.wake_states[slot as usize].brain
    }

    pub(crate) fn tile(&self, slot: u32) -> &KeyTile {
        &self.tiles[slot as usize / TILE]
    }

    pub(crate) fn row<'a>(&'a self, slot: u32, library: &'a Compiled) -> RowRef<'a> {
        Row::new(self.tile(slot), slot, library.program(self.brain(slot)))
    }

    /// The agent's keys outside a think, at that time on the world's clock.
    pub(super) fn blackboard<'a>(
        &'a self,
        slot: u32,
        library: &'a Compiled,
        shared: &'a Shared,
        time: Micros,
    ) -> Blackboard<'a> {
        let (agent, row) = (&self[slot], self.row(slot, library));
        Blackboard {
            layout: &library.layout,
            program: row.program,
            row,
            now: agent.now(time),
            block: self.block(slot),
            rare: agent.rare.as_deref(),
            shared,
            group: shared.group_of(agent),
            thinker: None,
            asked: None,
        }
    }

    /// What a write changes.
    #[inline(always)]
    pub(crate) fn keys_mut<'a>(
        &'a mut self,
        slot: u32,
        library: &'a Compiled,
    ) -> (&'a mut WakeState, RowMut<'a>) {
        let wake_state = &mut self.wake_states[slot as usize];
        let row = Row::new(&mut self.tiles[slot as usize / TILE], slot, library.program(wake_state.brain));
        (wake_state, row)
    }

    /// Gives a new agent the default of every key, laid out for that brain. `defaults` is a whole row of them.
    pub(crate) fn reset_keys(&mut self, slot: u32, brain: BrainId, library: &Compiled, defaults: &[Cell]) {
        self.wake_states[slot as usize].brain = brain;
        self.keys_mut(slot, library).1.reset(&library.layout, defaults);
    }

    /// The same with the values of any whole row.
    pub(crate) fn restore_keys(&mut self, slot: u32, brain: BrainId, library: &Compiled, cells: &[Cell]) {
        self.reset_keys(slot, brain, library, cells);
        let (layout, (_, mut row)) = (&library.layout, self.keys_mut(slot, library));
        for (key, place) in (0..).map(KeyId).zip(&layout.places).filter(|(_, place)| place.is_in_agents_row())
        {
            if row.program.columns.by_key.get(key).is_none()
                && cells[place.cells()] != *layout.default_of(key)
            {
                row.store(key, &cells[place.cells()], layout);
            }
        }
    }

    /// Makes it the brain whose changes wake the agent, which keeps its keys.
    pub(crate) fn watch_for(&mut self, slot: u32, brain: BrainId, watch: Mask, library: &Compiled) {
        let (wake_state, mut row) = self.keys_mut(slot, library);
        if wake_state.brain != brain {
            row.move_to(library.program(brain), &library.layout);
        }
        *wake_state = WakeState { watch, bits: row.renew_bits(&library.layout), brain };
    }

    pub(crate) fn page(&self, slot: u32) -> &Page {
        &self.pages[slot as usize / PAGE]
    }

    /// The agent and its page.
    pub(crate) fn with_page(&mut self, slot: u32) -> (&mut Agent, &mut Page) {
        (&mut self.slots[slot as usize], &mut self.pages[slot as usize / PAGE])
    }

    /// Begins with the agent's block, and runs on past its end.
    pub(crate) fn block(&self, slot: u32) -> &[u8] {
        &self.page(slot).blocks[self[slot].block as usize..]
    }

    #[inline(always)]
    pub(super) fn block_mut(&mut self, slot: u32) -> &mut [u8] {
        let (agent, page) = self.with_page(slot);
        &mut page.blocks[agent.block as usize..]
    }

    pub(super) fn range(&mut self) -> AgentRange<'_> {
        AgentRange {
            first: 0,
            generations: &self.generations,
            wake_states: &mut self.wake_states,
            agents: &mut self.slots,
            tiles: &mut self.tiles,
            pages: &mut self.pages,
        }
    }

    /// Makes room for that many more agents.
    pub(super) fn reserve(&mut self, count: usize) -> Result<(), WorldError> {
        let slots = count.saturating_sub(self.vacant.len());
        WorldError::check_count("agents", slots.saturating_add(self.slots.len()), MAX_SLOTS)?;
        self.generations.reserve_exact(slots);
        self.wake_states.reserve_exact(slots);
        self.slots.reserve_exact(slots);
        self.entities.reserve_exact(slots);
        self.tiles.reserve_exact((self.slots.len() + slots).div_ceil(TILE) - self.tiles.len());
        self.pages.reserve_exact((self.slots.len() + slots).div_ceil(PAGE) - self.pages.len());
        self.by_entity.reserve(count, |slot| hash(self.entities[*slot as usize]));
        Ok(())
    }

    /// Gives the entity a slot with, as yet, no keys and no brain.
    pub(super) fn occupy(&mut self, entity: EntityId) -> Result<u32, WorldError> {
        if let Some(slot) = self.with_entity(entity) {
            return Err(WorldError::EntityInUse { entity, agent: self.id(slot) });
        }
        let slot = self.vacant.pop().map_or_else(|| self.add_slot(), Ok)?;
        self.renew_generation(slot);
        self[slot].flags = Flags::ALIVE;

        self.set_entity(slot, entity);
        Ok(slot)
    }

    fn renew_generation(&mut self, slot: u32) {
        let generation = &mut self.generations[slot as usize];
        *generation = generation.wrapping_add(1);
    }

    #[inline(always)]
    pub(crate) fn set_entity(&mut self, slot: u32, entity: EntityId) {
        self.entities[slot as usize] = entity;
        self.by_entity.insert_unique(hash(entity), slot, |slot| hash(self.entities[*slot as usize]));
    }

    pub(crate) fn add_slot(&mut self) -> Result<u32, WorldError> {
        WorldError::check_count("agents", self.slots.len() + 1, MAX_SLOTS)?;
        push_gently(&mut self.generations, 0);
        push_gently(&mut self.wake_states, WakeState::VACANT);
        push_gently(&mut self.slots, Agent::vacant());
        push_gently(&mut self.entities, EntityId::default());
        self.tiles.resize_with(self.slots.len().div_ceil(TILE), KeyTile::default);
        self.pages.resize_with(self.slots.len().div_ceil(PAGE), Page::default);
        Ok(self.slots.len() as u32 - 1)
    }

    pub(super) fn vacate(&mut self, slot: u32) {
        if let Ok(entry) =
            self.by_entity.find_entry(hash(self.entities[slot as usize]), |found| *found == slot)
        {
            entry.remove();
        }
        self.renew_generation(slot);
        self.wake_states[slot as usize] = WakeState::VACANT;
        self[slot] = Agent { serial: self[slot].serial, ..Agent::vacant() };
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
