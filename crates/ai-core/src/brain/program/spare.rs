//! A tile's columns for the keys that have been written on agents whose brains do not use them.

use std::ops::Range;

use super::TILE;
use crate::value::KeyId;
use crate::value::cell::Cell;

#[derive(Clone, Debug, Default)]
pub(super) struct SpareColumns {
    /// In the order of their keys. An agent's place in one means nothing while its brain has a column for that key.
    columns: Vec<SpareColumn>,
}

crate::value::copy_fields!(SpareColumns: columns);

#[derive(Clone, Debug)]
struct SpareColumn {
    key: KeyId,
    cells: Vec<Cell>,
}

crate::value::copy_fields!(SpareColumn: key, cells);

impl SpareColumn {
    fn range(&self, lane: usize) -> Range<usize> {
        let width = self.cells.len() / TILE;
        lane * width..(lane + 1) * width
    }
}

impl SpareColumns {
    #[inline]
    fn find(&self, key: KeyId) -> Result<usize, usize> {
        self.columns.binary_search_by_key(&key, |column| column.key)
    }

    #[inline]
    pub(super) fn get(&self, key: KeyId, lane: usize) -> Option<&[Cell]> {
        let column = &self.columns[self.find(key).ok()?];
        Some(&column.cells[column.range(lane)])
    }

    /// If it is new, every agent has `default` in it.
    #[inline]
    pub(super) fn column_mut(&mut self, key: KeyId, default: &[Cell]) -> &mut [Cell] {
        let place = self.find(key).unwrap_or_else(|place| {
            self.columns.insert(place, SpareColumn { key, cells: default.repeat(TILE) });
            place
        });
        &mut self.columns[place].cells
    }

    #[inline]
    pub(super) fn in_lane(&self, lane: usize) -> impl Iterator<Item = (KeyId, &[Cell])> {
        self.columns.iter().map(move |column| (column.key, &column.cells[column.range(lane)]))
    }

    pub(super) fn in_lane_mut(&mut self, lane: usize) -> impl Iterator<Item = (KeyId, &mut [Cell])> {
        self.columns.iter_mut().map(move |column| {
            let range = column.range(lane);
            (column.key, &mut column.cells[range])
        })
    }
}
