use std::collections::BTreeMap;

/// Values by agent slot. A real slot is one array look-up, and a forged one costs no more memory than a real one.
pub(super) struct SlotTable<T> {
    /// For each low slot, its place in `values`.
    low: Vec<u32>,
    high: BTreeMap<u32, u32>,
    values: Vec<T>,
}

const LOW_SLOTS: u32 = 1 << 20;
const ABSENT: u32 = u32::MAX;

impl<T> SlotTable<T> {
    pub fn new() -> Self {
        Self { low: Vec::new(), high: BTreeMap::new(), values: Vec::new() }
    }

    pub fn get(&self, slot: u32) -> Option<&T> {
        self.values.get(self.place(slot) as usize)
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, slot: u32, make: impl FnOnce() -> T) -> &mut T {
        let mut place = self.place(slot);
        if place == ABSENT {
            place = self.insert(slot, make());
        }
        &mut self.values[place as usize]
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    #[inline]
    fn place(&self, slot: u32) -> u32 {
        self.low.get(slot as usize).or_else(|| self.high.get(&slot)).copied().unwrap_or(ABSENT)
    }

    #[cold]
    fn insert(&mut self, slot: u32, value: T) -> u32 {
        let place = self.values.len() as u32;
        self.values.push(value);
        if slot < LOW_SLOTS {
            self.low.resize(self.low.len().max(slot as usize + 1), ABSENT);
            self.low[slot as usize] = place;
        } else {
            self.high.insert(slot, place);
        }
        place
    }
}
