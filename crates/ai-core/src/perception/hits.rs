//! The result of one search, which can be asked for an entity without being sorted.

use glam::Vec3;

use super::grid::Entry;

#[derive(Clone, Debug, Default)]
pub(super) struct Hits {
    /// Only the first `count` are hits. The rest is room to write to.
    entries: Vec<Entry>,
    count: usize,
    /// For each slot, where its hit would be. It is never cleared: a place counts only if it points back.
    places: Vec<u32>,
}

impl Hits {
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
        if self.places.len() < slots {
            self.places.resize(slots, 0);
        }
        for (place, entry) in (0..).zip(&self.entries[..self.count]) {
            self.places[entry.slot() as usize] = place;
        }
    }

    #[inline]
    fn place(&self, slot: u32) -> Option<usize> {
        let place = self.places[slot as usize] as usize;
        (self.entries[..self.count].get(place)?.slot() == slot).then_some(place)
    }

    pub fn contains(&self, slot: u32) -> bool {
        self.place(slot).is_some()
    }

    /// Removes a hit and gives its position.
    #[inline]
    pub fn take(&mut self, slot: u32) -> Option<Vec3> {
        let place = self.place(slot)?;
        Some(std::mem::replace(&mut self.entries[place], Entry::VACANT).position)
    }

    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        for entry in self.entries[..self.count].iter_mut().filter(|entry| !keep(entry.slot())) {
            *entry = Entry::VACANT;
        }
    }

    /// Those not taken, in no order that a result may depend on.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        self.entries[..self.count].iter().copied().filter(|entry| !entry.is_vacant())
    }
}
