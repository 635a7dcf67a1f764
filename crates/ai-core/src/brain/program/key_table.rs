//! What one brain knows of the keys that it uses, looked up by key.

use crate::value::KeyId;

/// Without a bound, the tables of all brains would grow with the product of brains and keys.
const PLACES_PER_ENTRY: usize = 256;

#[derive(Debug)]
pub(crate) struct KeyTable<T> {
    /// By key. It stops short if the brain uses few of very many keys.
    by_key: Vec<Option<T>>,
    stops_short: bool,
    /// In the order of their keys.
    entries: Vec<(KeyId, T)>,
}

impl<T> Default for KeyTable<T> {
    fn default() -> Self {
        Self { by_key: Vec::new(), stops_short: false, entries: Vec::new() }
    }
}

impl<T: Copy> KeyTable<T> {
    /// `entries` are in the order of their keys.
    pub(crate) fn new(entries: Vec<(KeyId, T)>) -> Self {
        let whole = entries.last().map_or(0, |(key, _)| key.index() + 1);
        let mut by_key = vec![None; whole.min(PLACES_PER_ENTRY * entries.len())];
        for (key, entry) in &entries {
            if let Some(place) = by_key.get_mut(key.index()) {
                *place = Some(*entry);
            }
        }
        Self { stops_short: by_key.len() < whole, by_key, entries }
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: KeyId) -> Option<T> {
        match self.by_key.get(key.index()) {
            Some(entry) => *entry,
            None if self.stops_short => self.search(key),
            None => None,
        }
    }

    /// As [`Self::get`], for a caller that has a slower way to go on if this finds nothing.
    #[inline(always)]
    pub(crate) fn glance(&self, key: KeyId) -> Option<T> {
        *self.by_key.get(key.index())?
    }

    #[cold]
    #[inline(never)]
    fn search(&self, key: KeyId) -> Option<T> {
        let place = self.entries.binary_search_by_key(&key, |(key, _)| *key).ok()?;
        Some(self.entries[place].1)
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (KeyId, T)> {
        self.entries.iter().copied()
    }
}
