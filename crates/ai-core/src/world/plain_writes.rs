//! The quick way for writes of one plain key: one cell of an agent's own, with no more to a write than storing it.

use super::World;
use super::agents::Agents;
use super::journal::UnchangedWrites;
use crate::brain::{KeyTile, KeyWatch, Mask, Place, Row, TILE, WakeState};
use crate::value::cell::{self, Cell};
use crate::value::{AgentId, KeyId, Value, ValueType};

/// How many writes are checked and then stored together. They fit the processor's first cache.
const BATCH_WRITES: usize = 4096;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlainWrite {
    pub slot: u32,
    pub cell: Cell,
}

/// Room for one batch of writes.
#[derive(Debug, Default)]
pub(super) struct WriteBatch {
    writes: Vec<PlainWrite>,
    /// The writes that changed something, for the journal.
    changes: Vec<PlainWrite>,
    /// What the host wrote before the first step.
    pub set_up: UnchangedWrites,
}

impl WriteBatch {
    pub(super) fn new() -> Self {
        Self { writes: vec![PlainWrite::default(); BATCH_WRITES], ..Self::default() }
    }
}

/// A value's cell, and whether a plain key of that type can take the value as it is.
#[inline(always)]
pub(super) fn plain_cell(value: Value, kind: ValueType) -> (Cell, bool) {
    let fits = value.fits_plainly(kind);
    (cell::encode(value)[0], fits)
}

/// Fills `batch` with the next writes, and returns how many there were; or `None` if one is not plainly right.
#[inline(always)]
fn stage(
    batch: &mut [PlainWrite],
    writes: &mut impl Iterator<Item = (AgentId, KeyId, Value)>,
    (key, kind): (KeyId, ValueType),
    agents: &Agents,
) -> Option<usize> {
    let mut count = 0;
    for (staged, (agent, its_key, value)) in batch.iter_mut().zip(writes) {
        let (cell, fits) = plain_cell(value, kind);
        if !(fits && its_key == key && agents.contains(agent)) {
            return None;
        }
        (*staged, count) = (PlainWrite { slot: agent.slot, cell }, count + 1);
    }
    Some(count)
}

impl World {
    #[inline(always)]
    pub(super) fn plain_place(&self, key: KeyId) -> Option<Place> {
        self.library
            .0
            .layout
            .places
            .get(key.index())
            .copied()
            .filter(|place| place.is_plain && !place.is_bound)
    }

    /// Makes the writes if all are to this key, and plainly right. Otherwise it makes none, and returns `None`.
    #[inline(always)]
    pub(super) fn write_all_plain(
        &mut self,
        key: KeyId,
        mut writes: impl Iterator<Item = (AgentId, KeyId, Value)> + Clone,
    ) -> Option<()> {
        let place = self.plain_place(key)?;
        let mut count = stage(&mut self.write_batch.writes, &mut writes, (key, place.kind), &self.agents)?;
        let is_right = |(agent, its_key, value)| {
            its_key == key && Value::fits_plainly(value, place.kind) && self.agents.contains(agent)
        };
        if count == BATCH_WRITES && !writes.clone().all(is_right) {
            return None;
        }
        let mut batch = std::mem::take(&mut self.write_batch.writes);
        loop {
            self.store_plain(key, place, &batch[..count]);
            if count < BATCH_WRITES {
                break;
            }
            count = stage(&mut batch, &mut writes, (key, place.kind), &self.agents).unwrap_or(0);
        }
        self.write_batch.writes = batch;
        Some(())
    }

    #[inline(never)]
    pub(super) fn store_one(&mut self, key: KeyId, place: Place, write: PlainWrite) {
        if self.journal.is_on() || self.is_being_set_up() {
            self.store_plain(key, place, &[write]);
        } else {
            self.write_own(write.slot, key, &[write.cell]);
        }
    }

    /// The writes must be to live agents.
    #[inline(never)]
    fn store_plain(&mut self, key: KeyId, place: Place, writes: &[PlainWrite]) {
        if self.journal.is_on() {
            self.store_and_journal(key, place, writes);
        } else {
            self.store_only(key, writes);
        }
        self.schedule.woken.summarise(writes.iter().map(|write| write.slot));
        if self.is_being_set_up() {
            self.note_set_up(key, writes);
        }
    }

    #[cold]
    fn note_set_up(&mut self, key: KeyId, writes: &[PlainWrite]) {
        let agents = self.write_batch.set_up.agents_of(key, self.agents.slots.len());
        agents.insert_all(writes.iter().map(|write| write.slot));
    }

    /// Out of line, so that this loop is the same with the debugger as without.
    #[inline(never)]
    fn store_only(&mut self, key: KeyId, writes: &[PlainWrite]) {
        self.store_by_brain(key, writes, |_, _| {});
    }

    #[inline(never)]
    fn store_and_journal(&mut self, key: KeyId, place: Place, writes: &[PlainWrite]) {
        let mut changes = std::mem::take(&mut self.write_batch.changes);
        changes.resize(changes.len().max(writes.len()), PlainWrite::default());
        let mut count = 0;
        self.store_by_brain(key, writes, |write, is_change| {
            changes[count] = write;
            count += usize::from(is_change);
        });
        let changed = changes[..count].iter().map(|write| (self.agents.id(write.slot), write.cell));
        self.journal.writes(key, place.kind, changed);
        if count < writes.len() {
            self.journal_unchanged(key, writes, &changes[..count]);
        }
        self.write_batch.changes = changes;
    }

    /// `changes` are those of the writes that changed something, in order.
    #[inline(never)]
    fn journal_unchanged(&mut self, key: KeyId, writes: &[PlainWrite], mut changes: &[PlainWrite]) {
        let ([first, .., last] | [first @ last]) = writes else { return };
        let agents = self.journal.unchanged.agents_of(key, self.agents.slots.len());
        let extent = last.slot.abs_diff(first.slot) as usize + 1;
        // In a whole range, or where most tiles are noted anyway, leaving out the changes would save no bytes.
        if extent == writes.len() || writes.len() - changes.len() > extent / TILE {
            return agents.insert_all(writes.iter().map(|write| write.slot));
        }
        for write in writes {
            match changes {
                [change, rest @ ..] if change.slot == write.slot => changes = rest,
                _ => agents.insert(write.slot),
            }
        }
    }

    #[inline(always)]
    fn store_by_brain(
        &mut self,
        key: KeyId,
        mut writes: &[PlainWrite],
        mut note: impl FnMut(PlainWrite, bool),
    ) {
        let (library, Agents { wake_states, tiles, .. }) = (&self.library.0, &mut self.agents);
        let mut wake_if = self.schedule.woken.inserter();
        while let Some(first) = writes.first() {
            let program = library.program(wake_states[first.slot as usize].brain);
            let reader = program.readers.get(key).unwrap_or(KeyWatch::none());
            let (crowd, key_bit) = (Crowd { tiles, wake_states }, reader.key_bit);
            let mut noted = |write: PlainWrite, stored: &mut Cell| {
                let is_change = std::mem::replace(stored, write.cell) != write.cell;
                note(write, is_change);
                std::hint::select_unpredictable(is_change, key_bit, 0)
            };
            // None of this branches on whether a value changed, or on whether that matters.
            let stored = match program.columns.by_key.get(key).map(|column| column.offset as usize * TILE) {
                Some(start) if !reader.has_more => {
                    let test = reader.first;
                    crowd.store(writes, |write, tile, wake_state| {
                        let changed = noted(write, &mut tile.cells[start + write.slot as usize % TILE]);
                        let bits = test.update(wake_state.bits, write.cell);
                        let changed =
                            changed | Mask::from(std::mem::replace(&mut wake_state.bits, bits) ^ bits);
                        wake_if(write.slot, changed & wake_state.watch != 0);
                    })
                }
                Some(start) => crowd.store(writes, |write, tile, wake_state| {
                    let changed = noted(write, &mut tile.cells[start + write.slot as usize % TILE]);
                    let mut row = Row::new(tile, write.slot, program);
                    let changed =
                        changed | reader.update(&mut wake_state.bits, || row.far_words_mut(), write.cell);
                    wake_if(write.slot, wake_state.hears(changed, row.borrowed()));
                }),
                None => crowd.store(writes, |write, tile, _| {
                    noted(write, &mut tile.spare_mut(key, &library.layout)[write.slot as usize % TILE]);
                }),
            };
            writes = &writes[stored..];
        }
    }
}

struct Crowd<'a> {
    tiles: &'a mut [KeyTile],
    wake_states: &'a mut [WakeState],
}

impl Crowd<'_> {
    /// Hands over the writes as far as their agents have the first one's brain, and returns how many that was.
    #[inline(always)]
    fn store(
        self,
        writes: &[PlainWrite],
        mut store: impl FnMut(PlainWrite, &mut KeyTile, &mut WakeState),
    ) -> usize {
        let brain = self.wake_states[writes[0].slot as usize].brain;
        for (done, &write) in writes.iter().enumerate() {
            let wake_state = &mut self.wake_states[write.slot as usize];
            if wake_state.brain != brain {
                return done;
            }
            store(write, &mut self.tiles[write.slot as usize / TILE], wake_state);
        }
        writes.len()
    }
}
