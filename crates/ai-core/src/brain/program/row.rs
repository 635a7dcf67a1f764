//! One holder's keys, wherever their cells lie.
//!
//! Agents' keys are stored in tiles of 64 agents, key by key. So writing one key of a crowd, or scoring a crowd
//! on it, runs through neighbouring memory.

use std::ops::{Deref, DerefMut, Range};

use super::{Layout, Place};
use crate::value::cell::{self, Cell};

/// Agents in a tile.
pub(crate) const TILE: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Row<Cells> {
    cells: Cells,
    /// How many rows share the cells, and which of them this is.
    rows: u32,
    index: u32,
}

impl<Cells: Deref<Target = [Cell]>> Row<Cells> {
    /// A row that has its cells to itself, in the layout's order.
    pub(crate) fn alone(cells: Cells) -> Self {
        Self { cells, rows: 1, index: 0 }
    }

    #[inline(always)]
    pub(crate) fn in_tile(tile: Cells, slot: u32) -> Self {
        Self { cells: tile, rows: TILE as u32, index: slot % TILE as u32 }
    }

    #[inline(always)]
    fn range(&self, place: Place, width: usize) -> Range<usize> {
        let first = place.offset as usize * self.rows as usize + self.index as usize * width;
        first..first + width
    }

    /// A key's cells. There are none for a list, or for a world key in an agent's row.
    #[inline(always)]
    pub(crate) fn get(&self, place: Place) -> &[Cell] {
        self.cells.get(self.range(place, cell::width(place.kind))).unwrap_or_default()
    }

    /// The cell of a plain key.
    #[inline(always)]
    pub(crate) fn plain(&self, place: Place) -> Cell {
        self.cells[self.range(place, 1).start]
    }

    #[inline(always)]
    pub(crate) fn borrowed(&self) -> Row<&[Cell]> {
        Row { cells: &self.cells, rows: self.rows, index: self.index }
    }

    /// An agent's cells, for [`Row::alone`].
    #[cfg(feature = "debug")]
    pub(crate) fn to_vec(&self, layout: &Layout) -> Vec<Cell> {
        let mut cells = vec![cell::UNSET; layout.stride];
        Row::alone(&mut cells[..]).copy_from(layout, self.borrowed());
        cells
    }
}

impl<Cells: DerefMut<Target = [Cell]>> Row<Cells> {
    #[inline(always)]
    pub(crate) fn get_mut(&mut self, place: Place) -> &mut [Cell] {
        let range = self.range(place, cell::width(place.kind));
        self.cells.get_mut(range).unwrap_or_default()
    }

    /// Fills an agent's row.
    pub(crate) fn copy_from(&mut self, layout: &Layout, other: Row<&[Cell]>) {
        for place in &layout.places {
            if place.is_plain {
                let first = self.range(*place, 1).start;
                self.cells[first] = other.plain(*place);
            } else {
                self.get_mut(*place).iter_mut().zip(other.get(*place)).for_each(|(own, cell)| *own = *cell);
            }
        }
    }
}
