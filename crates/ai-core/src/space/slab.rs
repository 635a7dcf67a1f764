//! Items that keep their index, and the map that finds an index by id.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::{Index, IndexMut};

use crate::value::CopyState;

/// Items that keep their index. The lowest hole is filled first, so the holes alone decide what comes next.
#[derive(Clone, Debug)]
pub(crate) struct Slab<T> {
    items: Vec<Option<T>>,
    holes: BinaryHeap<Reverse<u32>>,
}

impl<How, T> CopyState<[How; 1]> for Slab<T>
where
    Option<T>: CopyState<How>,
{
    fn copy_state(&mut self, Self { items, holes }: &Self) {
        self.items.copy_state(items);
        self.holes.copy_state(holes);
    }

    fn new_copy(&self) -> Self {
        Self { items: self.items.new_copy(), holes: self.holes.new_copy() }
    }
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { items: Vec::new(), holes: BinaryHeap::new() }
    }
}

impl<T> FromIterator<Option<T>> for Slab<T> {
    fn from_iter<I: IntoIterator<Item = Option<T>>>(items: I) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        let holes = (0..).zip(&items).filter(|(_, item)| item.is_none()).map(|(at, _)| Reverse(at)).collect();
        Self { items, holes }
    }
}

impl<T> Slab<T> {
    /// See [`crate::value::copy_share`].
    pub fn copy_share_of<How>(&mut self, source: &Self, share: usize)
    where
        Option<T>: CopyState<How>,
    {
        crate::value::copy_share(&mut self.items, &source.items, share);
    }

    pub fn insert(&mut self, item: T) -> u32 {
        if let Some(Reverse(hole)) = self.holes.pop() {
            self.items[hole as usize] = Some(item);
            return hole;
        }
        self.items.push(Some(item));
        self.items.len() as u32 - 1
    }

    pub fn remove(&mut self, index: u32) -> Option<T> {
        let item = self.items.get_mut(index as usize)?.take()?;
        self.holes.push(Reverse(index));
        Some(item)
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.items.get(index as usize)?.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.items.get_mut(index as usize)?.as_mut()
    }

    /// How many places there are, holes included.
    pub fn place_count(&self) -> usize {
        self.items.len()
    }

    /// Converts each item, and keeps the holes.
    pub fn map_places<U>(&self, convert: impl Fn(&T) -> U) -> Vec<Option<U>> {
        self.items.iter().map(|place| place.as_ref().map(&convert)).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.items).filter_map(|(index, item)| Some((index, item.as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        (0..).zip(&mut self.items).filter_map(|(index, item)| Some((index, item.as_mut()?)))
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        self.get(index).expect("an item outlives every reference to its index")
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.get_mut(index).expect("an item outlives every reference to its index")
    }
}

/// Finds an id's index in a slab. It is never iterated, so its order decides nothing.
pub(crate) type IdMap = HashMap<u64, u32, foldhash::fast::FixedState>;

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::hash::BuildHasher;

    use super::IdMap;

    #[test]
    fn counters_pointers_and_shifted_ids_spread_over_the_table() {
        for shift in [0, 4, 12, 32, 48] {
            let bucket = |count: u64| IdMap::default().hasher().hash_one(count << shift) % 4096;
            let used = (0..4096).map(bucket).collect::<BTreeSet<_>>().len();
            assert!(used > 1024, "multiples of 2^{shift} use {used} buckets of 4096");
        }
    }
}
