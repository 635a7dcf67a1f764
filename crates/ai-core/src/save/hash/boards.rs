//! Hashes keys, lists and named cooldowns. One that has its default adds nothing.

use super::Reader;
use crate::brain::{Board, BrainCodes, TILE};
use crate::model::ListView;
use crate::save::boards::is_blank;
use crate::value::cell::Cell;
use crate::value::{Candidate, KeyId, Micros, StateHasher, Value, term};

impl Reader<'_> {
    pub(super) fn shared_board(self, hasher: &mut StateHasher, board: &Board, keys: &[KeyId]) {
        let Board { cells, lists, details, cooldowns } = board;
        for key in keys {
            self.key(hasher, *key, &cells[self.library.layout.place(*key).cells()]);
        }
        self.holdings(hasher, (lists, details), cooldowns);
    }

    #[inline(always)]
    pub(super) fn agents_keys(self, hasher: &mut StateHasher, slot: u32, brain: &BrainCodes) {
        let (tile, lane) = (self.world.agents.tile(slot), slot % TILE as u32);
        for (cells, lane, codes) in
            [(&tile.cells[..], lane, &brain.cells), (tile.triples.as_flattened(), 3 * lane, &brain.triples)]
        {
            for cell in codes {
                hasher.add(term((cells[(cell.first + lane) as usize] ^ cell.default).into(), cell.code));
            }
        }
        let row = self.world.agents.row(slot, self.library);
        brain.enums.iter().for_each(|key| self.key(hasher, *key, row.get(*key, &self.library.layout)));
        row.spare_keys().for_each(|(key, cells)| self.key(hasher, key, cells));
    }

    #[inline]
    fn key(self, hasher: &mut StateHasher, key: KeyId, cells: &[Cell]) {
        let codes = &self.codes.keys[key.index()];
        let named = |cell: Cell| codes.values.get(cell as usize).copied().unwrap_or(cell.into());
        for ((cell, default), code) in cells.iter().zip(self.library.layout.default_of(key)).zip(codes.cells)
        {
            hasher.add(term(named(*cell) ^ named(*default), code));
        }
    }

    #[inline(always)]
    pub(super) fn holdings(
        self,
        hasher: &mut StateHasher,
        (lists, details): (&[Vec<Candidate>], &[Vec<Value>]),
        cooldowns: &[Micros],
    ) {
        for (number, _) in lists.iter().enumerate().filter(|(_, list)| !list.is_empty()) {
            hasher.add(self.list(self.codes.lists[number], ListView::among(lists, details, number)));
        }
        cooldowns
            .iter()
            .zip(&self.codes.cooldowns)
            .for_each(|(ends, code)| _ = hasher.add(term(*ends, *code)));
    }

    fn list(self, key: KeyId, list: ListView<'_>) -> u64 {
        let mut hasher = StateHasher::new(self.codes.keys[key.index()].cells[0]);
        let width = list.details.len() / list.candidates.len();
        for (place, candidate) in list.candidates.iter().enumerate() {
            self.candidate(
                &mut hasher,
                key,
                candidate,
                list.details[place * width..][..width].iter().copied(),
            );
        }
        hasher.finish()
    }

    #[inline(always)]
    pub(super) fn candidate(
        self,
        hasher: &mut StateHasher,
        list: KeyId,
        candidate: &Candidate,
        details: impl Iterator<Item = Value>,
    ) {
        let (codes, mut fields) = (&self.codes.keys[list.index()], StateHasher::new(0));
        for (field, code) in candidate.fields.iter().zip(&codes.fields) {
            // Adding zero turns -0.0 into 0.0, as a save does.
            fields.add(term((field + 0.0).to_bits().into(), *code));
        }
        for (&(number, code), value) in
            codes.details.iter().zip(details).filter(|(_, value)| !is_blank(*value))
        {
            let names = &self.library.model.keys[list.index()].declared.field_types[number].values;
            fields.add(StateHasher::new(code).value(value, names).finish());
        }
        hasher.put(candidate.entity.0, fields.finish()).point(candidate.position, 0);
    }
}
