//! Where agents' keys are stored.
//!
//! They lie in tiles of 64 agents, key by key, so that writing one key of a crowd, or scoring a crowd on it, runs through
//! neighbouring memory. An agent has cells only for the keys that its brain uses. Any other key has its default until
//! it is written, and then takes a *spare* column of the tile.

use std::ops::Deref;

use super::spare::SpareColumns;
use super::{Column, Layout, Mask, Program};
use crate::value::cell::{self, Cell};
use crate::value::{KeyId, Value};

/// Agents in a tile.
pub(crate) const TILE: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct KeyTile {
    /// As many columns as the widest of its agents' brains has had. Agents of different brains have different keys in them.
    pub cells: Box<[Cell]>,
    /// The same, for keys of more than one cell.
    pub triples: Box<[[Cell; 3]]>,
    spare: Option<Box<SpareColumns>>,
}

crate::value::copy_fields!(KeyTile: cells, triples, spare);

impl KeyTile {
    /// The key's spare column, which is made if there is none.
    #[inline]
    pub(crate) fn spare_mut(&mut self, key: KeyId, layout: &Layout) -> &mut [Cell] {
        self.spare.get_or_insert_default().column_mut(key, layout.default_of(key))
    }

    #[inline]
    fn widen(&mut self, program: &Program) {
        fn lengthen<T: Copy + Default>(columns: &mut Box<[T]>, count: u32) {
            if let Some(more @ 1..) = (count as usize * TILE).checked_sub(columns.len()) {
                *columns = columns.iter().copied().chain(std::iter::repeat_n(T::default(), more)).collect();
            }
        }
        lengthen(&mut self.cells, program.columns.singles);
        lengthen(&mut self.triples, program.columns.triples);
    }
}

/// One agent's keys.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a, Tile> {
    tile: Tile,
    pub program: &'a Program,
    lane: usize,
}

pub(crate) type RowRef<'a> = Row<'a, &'a KeyTile>;
pub(crate) type RowMut<'a> = Row<'a, &'a mut KeyTile>;

impl<'a, Tile: Deref<Target = KeyTile>> Row<'a, Tile> {
    #[inline(always)]
    pub(crate) fn new(tile: Tile, slot: u32, program: &'a Program) -> Self {
        Self { tile, program, lane: slot as usize % TILE }
    }

    #[inline(always)]
    fn index(&self, column: Column) -> usize {
        column.offset as usize * TILE + self.lane
    }

    /// The cells of a column of its brain's.
    #[inline(always)]
    pub(crate) fn at(&self, column: Column) -> &[Cell] {
        match column.width {
            1 => std::slice::from_ref(&self.tile.cells[self.index(column)]),
            2 => &self.tile.triples[self.index(column)][..2],
            _ => &self.tile.triples[self.index(column)],
        }
    }

    #[inline(always)]
    pub(crate) fn value_at(&self, column: Column) -> Value {
        cell::decode(column.kind, self.at(column))
    }

    /// The cell of a plain one.
    #[inline(always)]
    pub(crate) fn plain(&self, column: Column) -> Cell {
        self.tile.cells[self.index(column)]
    }

    /// A key's cells. There are none for a list, and a world key has its default.
    #[inline(always)]
    pub(crate) fn get<'r>(&'r self, key: KeyId, layout: &'r Layout) -> &'r [Cell] {
        match self.program.columns.by_key.get(key) {
            Some(column) => self.at(column),
            None => self.spare(key, layout),
        }
    }

    #[inline(never)]
    fn spare<'r>(&'r self, key: KeyId, layout: &'r Layout) -> &'r [Cell] {
        let spare = self.tile.spare.as_ref().and_then(|spare| spare.get(key, self.lane));
        spare.unwrap_or_else(|| layout.default_of(key))
    }

    /// The keys that it holds in spare columns, whether or not they have their defaults.
    #[inline(always)]
    pub(crate) fn visit_spare_keys(&self, mut visit: impl FnMut(KeyId, &[Cell])) {
        for (key, cells) in self.tile.spare.iter().flat_map(|spare| spare.in_lane(self.lane)) {
            if self.program.columns.by_key.get(key).is_none() {
                visit(key, cells);
            }
        }
    }

    /// The words of its bits after the first, a tile apart.
    #[inline(always)]
    pub(crate) fn far_words(&self) -> &[u32] {
        self.tile.cells.get(self.lane..).unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn borrowed(&self) -> Row<'a, &KeyTile> {
        Row { tile: &self.tile, program: self.program, lane: self.lane }
    }
}

impl<'a> RowMut<'a> {
    /// Gives a new agent the default of every key. `defaults` is a whole row of them.
    pub(crate) fn reset(&mut self, layout: &Layout, defaults: &[Cell]) {
        self.tile.widen(self.program);
        for (key, column) in self.program.columns.by_key.iter() {
            let default = &defaults[layout.place(key).offset as usize..];
            swap_in(self.at_mut(column), default);
        }
        for (key, cells) in self.tile.spare.iter_mut().flat_map(|spare| spare.in_lane_mut(self.lane)) {
            swap_in(cells, layout.default_of(key));
        }
    }

    /// Lays the same values out for another brain.
    pub(crate) fn move_to(&mut self, program: &'a Program, layout: &Layout) {
        let new_columns = &program.columns.by_key;
        let copy = |cells: &[Cell]| -> [Cell; 3] { std::array::from_fn(|nth| *cells.get(nth).unwrap_or(&0)) };
        let kept = self.program.columns.by_key.iter().map(|(key, _)| key);
        let keys =
            kept.filter(|key| new_columns.get(*key).is_none()).chain(new_columns.iter().map(|it| it.0));
        let values: Vec<_> = keys.map(|key| (key, copy(self.get(key, layout)))).collect();
        self.program = program;
        self.tile.widen(program);
        values.iter().for_each(|(key, cells)| _ = self.store(*key, cells, layout));
    }

    #[inline(always)]
    pub(crate) fn at_mut(&mut self, column: Column) -> &mut [Cell] {
        let index = self.index(column);
        match column.width {
            1 => std::slice::from_mut(&mut self.tile.cells[index]),
            2 => &mut self.tile.triples[index][..2],
            _ => &mut self.tile.triples[index],
        }
    }

    /// Replaces as many of a key's cells as are given, and returns whether that was a change. The bits are left as they are.
    #[inline(always)]
    pub(crate) fn store(&mut self, key: KeyId, cells: &[Cell], layout: &Layout) -> bool {
        match self.program.columns.by_key.get(key) {
            Some(column) if column.width == 1 => {
                let index = self.index(column);
                std::mem::replace(&mut self.tile.cells[index], cells[0]) != cells[0]
            }
            Some(column) => swap_in(self.at_mut(column), cells),
            None => self.store_spare(key, cells, layout),
        }
    }

    #[inline(never)]
    fn store_spare(&mut self, key: KeyId, cells: &[Cell], layout: &Layout) -> bool {
        let stored = self.spare(key, layout);
        let (width, is_change) = (stored.len(), stored.iter().zip(cells).any(|(old, new)| old != new));
        is_change && swap_in(&mut self.tile.spare_mut(key, layout)[self.lane * width..][..width], cells)
    }

    /// As [`Self::store`], and brings the bits up to date, of which `bits` is the first word. Returns what changed as its
    /// brain sees it, or `None` if the key already had that value.
    #[inline(always)]
    pub(crate) fn write(
        &mut self,
        key: KeyId,
        cells: &[Cell],
        bits: &mut u32,
        layout: &Layout,
    ) -> Option<Mask> {
        if !self.store(key, cells, layout) {
            return None;
        }
        let Some(reader) = self.program.readers.get(key) else { return Some(0) };
        Some(reader.update(bits, || self.far_words_mut(), cells[0]) | reader.key_bit)
    }

    /// As [`Self::write`] for `self`, unless that was unset: a position has no bit but for being set. Returns what it
    /// was, and what a change counts as.
    #[inline(always)]
    pub(crate) fn move_own_position(&mut self, cells: [Cell; 3]) -> Option<([Cell; 3], Mask)> {
        let column = self.program.columns.own_position?;
        let index = self.index(column);
        let stored = self.tile.triples.get_mut(index).filter(|stored| stored[0] != cell::UNSET)?;
        Some((std::mem::replace(stored, cells), column.key_bit()))
    }

    /// For a trigger that its brain reads: whether it has fired since the last step.
    pub(crate) fn set_fired(&mut self, trigger: KeyId, has_fired: bool) {
        if let Some(column) = self.program.columns.by_key.get(trigger) {
            self.at_mut(column)[1] = if has_fired { cell::TRUE } else { cell::FALSE };
        }
    }

    #[inline(always)]
    pub(crate) fn far_words_mut(&mut self) -> &mut [u32] {
        self.tile.cells.get_mut(self.lane..).unwrap_or_default()
    }

    /// Works out all its bits from its keys, and returns the first word.
    pub(crate) fn renew_bits(&mut self, layout: &Layout) -> u32 {
        let mut bits = 0;
        let far_words = self.program.columns.far_words as usize;
        self.far_words_mut().iter_mut().step_by(TILE).take(far_words).for_each(|word| *word = 0);
        for (key, reader) in self.program.readers.iter().filter(|(_, reader)| reader.has_tests()) {
            let cell = self.get(key, layout)[0];
            reader.update(&mut bits, || self.far_words_mut(), cell);
        }
        if self.program.arithmetic.stale != 0 {
            self.borrowed().renew_arithmetic(&mut bits, u32::MAX);
        }
        bits
    }
}

/// Returns whether that was a change. Comparing and copying slices would call the C library, for at most three cells.
#[inline(always)]
pub(crate) fn swap_in(stored: &mut [Cell], cells: &[Cell]) -> bool {
    match (stored, cells) {
        ([stored], [cell, ..]) => std::mem::replace(stored, *cell) != *cell,
        ([x, y, z], &[new_x, new_y, new_z, ..]) => {
            let differences = (*x ^ new_x) | (*y ^ new_y) | (*z ^ new_z);
            (*x, *y, *z) = (new_x, new_y, new_z);
            differences != 0
        }
        (stored, cells) => {
            let swaps =
                stored.iter_mut().zip(cells).map(|(stored, cell)| std::mem::replace(stored, *cell) ^ cell);
            swaps.fold(0, |any, difference| any | difference) != 0
        }
    }
}
