//! The spatial index of one team: its members, packed in the order of their cells on the ground plane.
//!
//! The grid wraps round at its edges, so its size follows the number of members and not how far apart
//! they are. A member that stays near where it was sorted is updated in place, and searches reach that much
//! farther. One that goes beyond becomes a stray, which every search reads, and the grid is sorted again once strays
//! have cost as much as that would. The order of entries depends on that history, so no result may depend on it.

use std::ops::Range;

use glam::{Vec3, Vec3A, Vec4};

#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub(crate) struct Entry {
    pub position: Vec3,
    /// The entity's slot, with the top bit set if it cannot be seen.
    tag: u32,
}

impl Entry {
    const INVISIBLE: u32 = 1 << 31;
    /// An entry that no region contains.
    pub const VACANT: Self = Self { position: Vec3::NAN, tag: u32::MAX };

    #[inline]
    pub fn new(slot: u32, position: Vec3, visible: bool) -> Self {
        Self { position, tag: if visible { slot } else { slot | Self::INVISIBLE } }
    }

    #[inline]
    pub fn slot(self) -> u32 {
        self.tag & !Self::INVISIBLE
    }

    /// The position, and a fourth lane that is no number but has its sign set if the entity is invisible.
    #[inline(always)]
    pub fn as_lanes(&self) -> Vec4 {
        self.position.extend(f32::from_bits(self.tag))
    }

    #[inline]
    pub fn is_vacant(self) -> bool {
        self.tag == Self::VACANT.tag
    }
}

/// Where a member's entry is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member {
    /// Its position when the grid was last sorted.
    anchor: Vec3,
    index: u32,
}

/// Numbers the cells along each axis, before the grid is wrapped round.
#[derive(Clone, Copy, Debug)]
struct Ruler {
    /// Zero along the axis that is up.
    cells_per_unit: Vec3A,
}

impl Ruler {
    /// Adding this rounds to a whole number, and leaves it in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    const REACH: f32 = (1 << 22) as f32;

    /// Never decreases as a coordinate grows, which is all that a search relies on.
    #[inline(always)]
    fn marks(self, position: impl Into<Vec3A>) -> Vec3A {
        let scaled = position.into() * self.cells_per_unit;
        scaled.max(Vec3A::splat(-Self::REACH)).min(Vec3A::splat(Self::REACH)) + Self::ROUNDER
    }
}

/// One axis of the ground plane.
#[derive(Clone, Copy, Debug)]
struct Side {
    axis: usize,
    /// A power of two.
    cells: usize,
}

impl Side {
    #[inline(always)]
    fn mark(self, marks: Vec3A) -> usize {
        marks.to_array()[self.axis].to_bits() as usize
    }

    #[inline(always)]
    fn wrap(self, mark: usize) -> usize {
        mark & (self.cells - 1)
    }

    #[inline(always)]
    fn count_between(self, low: Vec3A, high: Vec3A) -> usize {
        (self.mark(high) + 1).saturating_sub(self.mark(low))
    }

    /// The first cell of that stretch, and how many it covers.
    #[inline(always)]
    fn cells_between(self, low: Vec3A, high: Vec3A) -> (usize, usize) {
        (self.wrap(self.mark(low)), self.count_between(low, high).min(self.cells))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    ruler: Ruler,
    /// How far from its anchor a sorted member can be, along each axis.
    slack: Vec3A,
    columns: Side,
    rows: Side,
    /// The sorted entries, some of them vacant, and then the strays.
    entries: Vec<Entry>,
    sorted: usize,
    /// Where each cell begins among the sorted entries, row by row, and then their end.
    starts: Vec<u32>,
    /// Entries read since the last sort that a sorted grid would have skipped.
    waste: usize,
    vacant: usize,
    spare: Vec<Entry>,
}

crate::value::copy_fields!(Grid: ruler, slack, columns, rows, entries, sorted, starts, waste, vacant; except spare);

impl Grid {
    /// Up to this many strays are read faster than cells are looked up.
    const FEW: usize = 4;
    /// Sorting costs about as much for each member as reading this many entries.
    const SORT_COST: usize = 12;

    /// Cells are narrow along a row, since neighbours there are read in one run.
    pub fn new(up_axis: usize, usual_radius: f32) -> Self {
        let [columns, rows] = [1, 2].map(|nth| Side { axis: (up_axis + nth) % 3, cells: 1 });
        let mut cells_per_unit = Vec3A::ZERO;
        (cells_per_unit[columns.axis], cells_per_unit[rows.axis]) = (4.0 / usual_radius, 1.0 / usual_radius);
        let mut slack = Vec3A::splat(usual_radius / 16.0);
        slack[up_axis] = f32::INFINITY;
        Self {
            slack,
            ruler: Ruler { cells_per_unit: cells_per_unit.min(Vec3A::MAX) },
            columns,
            rows,
            entries: Vec::new(),
            sorted: 0,
            starts: vec![0; 2],
            waste: 0,
            vacant: 0,
            spare: Vec::new(),
        }
    }

    #[inline]
    fn cell(&self, position: Vec3) -> usize {
        let (marks, Self { columns, rows, .. }) = (self.ruler.marks(position), self);
        rows.wrap(rows.mark(marks)) * columns.cells + columns.wrap(columns.mark(marks))
    }

    /// The corners of a box, stretched without end up and down. The grid cannot tell heights apart.
    pub fn column_through(&self, mut low: Vec3, mut high: Vec3) -> (Vec3A, Vec3A) {
        let up = 3 - self.columns.axis - self.rows.axis;
        (low[up], high[up]) = (f32::MIN, f32::MAX);
        (low.into(), high.into())
    }

    /// `places` says where each slot's entry is, here and in the other teams' grids.
    pub fn insert(&mut self, entry: Entry, places: &mut [Member]) {
        places[entry.slot() as usize].index = self.entries.len() as u32;
        self.entries.push(entry);
    }

    pub fn remove(&mut self, slot: u32, places: &mut [Member]) {
        let place = places[slot as usize].index as usize;
        if place < self.sorted {
            self.entries[place] = Entry::VACANT;
            self.vacant += 1;
        } else {
            self.entries.swap_remove(place);
            if let Some(moved) = self.entries.get(place) {
                places[moved.slot() as usize].index = place as u32;
            }
        }
    }

    /// Returns whether the member has become a stray.
    #[inline(always)]
    pub fn update(&mut self, slot: u32, position: Vec3, places: &mut [Member]) -> bool {
        let Member { anchor, index } = places[slot as usize];
        self.entries[index as usize].position = position;
        let is_far = (Vec3A::from(position) - Vec3A::from(anchor)).abs().cmpgt(self.slack).any();
        let strays = is_far && (index as usize) < self.sorted;
        if strays {
            self.stray(slot, places);
        }
        strays
    }

    #[inline(never)]
    fn stray(&mut self, slot: u32, places: &mut [Member]) {
        let entry = self.entries[places[slot as usize].index as usize];
        self.remove(slot, places);
        self.insert(entry, places);
    }

    /// Counts what one search wastes, and sorts once that pays. Returns whether a search was wasting nothing.
    #[inline(always)]
    pub fn tidy(&mut self, places: &mut [Member]) -> bool {
        let strays = self.entries.len() - self.sorted;
        let wasted = strays.max(self.vacant).saturating_sub(Self::FEW);
        self.waste += wasted;
        if self.waste > self.entries.len() * Self::SORT_COST {
            self.sort(places);
        }
        wasted == 0
    }

    /// Visits ranges of the entries that include, once each, every member in the box from `low` to `high`.
    #[inline(always)]
    pub fn search(&self, low: Vec3, high: Vec3, mut visit: impl FnMut(&[Entry], Range<usize>)) {
        // A little wide, since a member's way from its anchor is rounded.
        let (width, slack) = (self.columns.cells, self.slack * 1.001);
        let (low, high) =
            (self.ruler.marks(Vec3A::from(low) - slack), self.ruler.marks(Vec3A::from(high) + slack));
        let (first_column, columns) = self.columns.cells_between(low, high);
        let (first_row, rows) = self.rows.cells_between(low, high);
        let end_column = first_column + columns;
        for row in first_row..first_row + rows {
            let starts = &self.starts[self.rows.wrap(row) * width..];
            let run = |from: usize, to: usize| starts[from] as usize..starts[to] as usize;
            visit(&self.entries, run(first_column, end_column.min(width)));
            if end_column > width {
                visit(&self.entries, run(0, end_column - width));
            }
        }
        if self.entries.len() > self.sorted {
            visit(&self.entries, self.sorted..self.entries.len());
        }
    }

    #[cold]
    fn sort(&mut self, places: &mut [Member]) {
        self.spare.clear();
        self.spare.extend(self.entries.iter().filter(|entry| !entry.is_vacant()));
        let members = self.spare.len();
        let most_cells = (members * 4).max(1);
        self.fit(most_cells);

        // Room for the largest layout, and for every member to stray, so that movement never allocates.
        self.starts.clear();
        self.starts.reserve(most_cells + 1);
        self.starts.resize(self.columns.cells * self.rows.cells + 1, 0);
        self.entries.clear();
        self.entries.reserve(members * 2);
        self.entries.resize(members, Entry::VACANT);

        for entry in &self.spare {
            let cell = self.cell(entry.position);
            self.starts[cell] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        for entry in &self.spare {
            let cell = self.cell(entry.position);
            self.starts[cell] -= 1;
            self.entries[self.starts[cell] as usize] = *entry;
            places[entry.slot() as usize] = Member { anchor: entry.position, index: self.starts[cell] };
        }
        (self.sorted, self.waste, self.vacant) = (members, 0, 0);
    }

    /// Covers the members' bounds if that takes few enough cells, and otherwise folds the longer side.
    fn fit(&mut self, most_cells: usize) {
        let (low, high) = self.spare.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), entry| {
            (low.min(entry.position), high.max(entry.position))
        });
        let [low, high] = [low, high].map(|corner| self.ruler.marks(corner));
        for side in [&mut self.columns, &mut self.rows] {
            side.cells = side.count_between(low, high).clamp(1, most_cells).next_power_of_two();
        }
        while self.columns.cells.saturating_mul(self.rows.cells) > most_cells {
            let is_wide = self.columns.cells > self.rows.cells * 4 || self.rows.cells == 1;
            if is_wide { &mut self.columns } else { &mut self.rows }.cells /= 2;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_reads_few_entries_once_a_huddle_has_parted() {
        let (mut grid, mut places) = (Grid::new(1, 10.0), vec![Member::default(); 1000]);
        let read_by_tenth_search = |grid: &mut Grid, places: &mut [Member]| {
            let mut read = 0;
            for _ in 0..10 {
                read = 0;
                grid.tidy(places);
                grid.search(Vec3::splat(-10.0), Vec3::splat(10.0), |_, run| read += run.len());
            }
            read
        };
        (0..1000).for_each(|slot| grid.insert(Entry::new(slot, Vec3::ZERO, true), &mut places));
        assert_eq!(read_by_tenth_search(&mut grid, &mut places), 1000);

        let post = |slot: u32| Vec3::new((slot % 32) as f32, 0.0, (slot / 32) as f32) * 30.0;
        (0..1000).for_each(|slot| _ = grid.update(slot, post(slot), &mut places));
        assert!(read_by_tenth_search(&mut grid, &mut places) < 30);
    }
}
