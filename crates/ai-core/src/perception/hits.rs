//! The result of one search, which can be asked for an entity without being sorted.

use std::hint::select_unpredictable;

use glam::Vec3;

use super::grid::Entry;

#[derive(Clone, Debug, Default)]
pub(super) struct Hits {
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

    /// Writes every entry and keeps some, since a branch on `keep` could not be predicted.
    #[inline]
    pub fn extend_where(&mut self, run: &[Entry], keep: impl Fn(Entry) -> bool) {
        if self.entries.len() < self.count + run.len() {
            self.entries.resize((self.count + run.len()) * 2, Entry::VACANT);
        }
        let room = &mut self.entries[self.count..];
        let mut kept = 0;
        for &entry in run {
            room[kept] = entry;
            kept += usize::from(keep(entry));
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
        self.extend_where(&[Entry::VACANT], |_| false);
        for mask in [Self::FEW_BITS, u32::MAX] {
            self.mask = mask;
            let mut has_clash = false;
            for (place, entry) in self.entries[..self.count].iter().enumerate() {
                let old = std::mem::replace(&mut self.places[(entry.slot() & mask) as usize], place as u32)
                    as usize;
                has_clash |=
                    (old < place) & ((self.entries[old.min(place)].slot() ^ entry.slot()) & mask == 0);
            }
            if !has_clash {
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

    /// Those not taken whose position passes `test`, which NaN must fail.
    #[inline]
    pub fn left_where(&self, test: impl Fn(Vec3) -> bool) -> impl Iterator<Item = Entry> {
        self.entries[..self.count].iter().copied().filter(move |entry| test(entry.position))
    }

    /// Those not taken, in no order that a result may depend on.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        self.entries[..self.count].iter().copied().filter(|entry| !entry.is_vacant())
    }
}
