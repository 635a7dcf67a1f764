//! Hashes keys, lists and named cooldowns. One that has its default adds nothing.

use super::Reader;
use crate::brain::{Board, BrainCodes, TILE, sum_of_triple};
use crate::model::ListView;
use crate::save::boards::is_blank;
use crate::value::cell::Cell;
use crate::value::{Candidate, KeyId, Micros, StateHasher, Value, term};

impl Reader<'_> {
    pub(super) fn shared_board(self, hasher: &mut StateHasher, board: &Board, keys: &[KeyId]) {
        let Board { cells, lists, details, cooldowns, last_writes: _ } = board;
        for key in keys {
            self.key(hasher, *key, &cells[self.library.layout.place(*key).cells()]);
        }
        self.holdings(hasher, (lists, details), cooldowns);
    }

    #[inline(always)]
    pub(super) fn agents_keys(self, hasher: &mut StateHasher, slot: u32, brain: &BrainCodes) {
        let (tile, lane) = (self.world.agents.tile(slot), slot as usize % TILE);
        let mut sum = brain.defaults.wrapping_neg();
        for (column, code) in tile.cells.as_chunks::<TILE>().0.iter().zip(&brain.singles) {
            sum = sum.wrapping_add(u64::from(column[lane]).wrapping_mul(*code));
        }
        for (column, codes) in tile.triples.as_chunks::<TILE>().0.iter().zip(&brain.triples) {
            sum = sum.wrapping_add(sum_of_triple(column[lane], *codes));
        }
        hasher.add(sum);
        let row = self.world.agents.row(slot, self.library);
        for key in &brain.enums {
            self.key(hasher, *key, row.get(*key, &self.library.layout));
        }
        row.visit_spare_keys(|key, cells| self.key(hasher, key, cells));
    }

    #[inline(always)]
    fn key(self, hasher: &mut StateHasher, key: KeyId, cells: &[Cell]) {
        let codes = &self.codes.keys[key.index()];
        hasher.add(codes.sum(cells).wrapping_sub(codes.default));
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
