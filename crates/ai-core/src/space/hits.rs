//! The result of one search, which can be asked for an entity without being sorted.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::Vec3;

use super::grid::Entry;
use super::region::Region;
use crate::value::buffers;

#[derive(Clone, Debug, Default)]
pub(crate) struct Hits {
    /// Only the first `count` are hits. The rest is room to write to.
    entries: Vec<Entry>,
    count: usize,
    /// For each slot, where its hit would be. It is never cleared: a place counts only if it points back.
    places: Vec<u32>,
    /// The bits of a slot that index `places`.
    mask: u32,
}

impl Hits {
    /// Enough bits to tell a few hits apart most of the time, in a table that stays in the cache.
    const FEW_BITS: u32 = 0x3FF;

    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    pub fn shrink(&mut self) {
        self.clear();
        buffers::shrink(&mut self.entries);
    }

    /// The room after the hits, at least that long.
    #[inline(always)]
    fn room(&mut self, length: usize) -> &mut [Entry] {
        if self.entries.len() < self.count + length {
            self.entries.resize((self.count + length) * 2, Entry::VACANT);
        }
        &mut self.entries[self.count..]
    }

    pub fn push(&mut self, entry: Entry) {
        self.room(1)[0] = entry;
        self.count += 1;
    }

    /// Adds the entries of a run that are inside `region`. It writes every entry and keeps some,
    /// since a branch for each could not be predicted.
    #[inline(always)]
    pub fn gather(&mut self, entries: &[Entry], run: Range<usize>, region: &Region) {
        let room = self.room(run.len() + 4);
        let (mut start, mut kept) = (run.start, 0);
        while start < run.end {
            let rest = &entries[start..];
            let four = match rest.first_chunk() {
                Some(four) => four,
                None => &pad(rest),
            };
            let inside = region.contains(four) & ((1 << (run.end - start).min(4)) - 1);
            let (places, mut added) = (&mut room[kept..kept + 4], 0);
            for (lane, entry) in four.iter().enumerate() {
                places[added] = *entry;
                added += (inside >> lane & 1) as usize;
            }
            (start, kept) = (start + 4, kept + added);
        }
        self.count += kept;
    }

    /// Makes [`Self::contains`] and [`Self::take`] usable, for slots below `slots`.
    #[inline]
    pub fn index(&mut self, slots: usize) {
        let slots = slots.max(Self::FEW_BITS as usize + 1);
        if self.places.len() < slots {
            self.places.resize(slots, 0);
        }
        // A vacant entry after the last hit stands in for whatever is not found.
        self.room(1)[0] = Entry::VACANT;
        let hits = (0..).zip(&self.entries[..self.count]);
        for mask in [Self::FEW_BITS, u32::MAX] {
            self.mask = mask;
            hits.clone().for_each(|(place, hit)| self.places[(hit.slot() & mask) as usize] = place);
            if hits.clone().all(|(place, hit)| self.places[(hit.slot() & mask) as usize] == place) {
                break;
            }
        }
    }

    #[inline]
    fn place(&self, slot: u32) -> usize {
        let place = (self.places[(slot & self.mask) as usize] as usize).min(self.count);
        select_unpredictable(self.entries[place].slot() == slot, place, self.count)
    }

    pub fn contains(&self, slot: u32) -> bool {
        self.place(slot) < self.count
    }

    /// Removes a hit. Gives whether there was one, and its position or else NaN.
    #[inline]
    pub fn take(&mut self, slot: u32) -> (bool, Vec3) {
        let place = self.place(slot);
        (place < self.count, std::mem::replace(&mut self.entries[place], Entry::VACANT).position)
    }

    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        for entry in self.entries[..self.count].iter_mut().filter(|entry| !keep(entry.slot())) {
            *entry = Entry::VACANT;
        }
    }

    /// The hits not taken whose position passes `test`, which NaN must fail.
    #[inline]
    pub fn left_where(&self, test: impl Fn(Vec3) -> bool) -> impl Iterator<Item = Entry> {
        self.entries[..self.count].iter().copied().filter(move |entry| test(entry.position))
    }

    /// The hits not taken, in no order that a result may depend on.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        self.entries[..self.count].iter().copied().filter(|entry| !entry.is_vacant())
    }
}

#[cold]
fn pad(entries: &[Entry]) -> [Entry; 4] {
    std::array::from_fn(|lane| entries.get(lane).copied().unwrap_or(Entry::VACANT))
}
