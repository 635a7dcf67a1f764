//! Which changes matter to a brain.
//!
//! Each test of one of the agent's own keys against a literal has a *bit* of the agent, which every write keeps
//! up to date. Most conditions are then one comparison of the agent's bits, and a write that changes
//! no watched bit wakes nobody. Any other read of a key is watched through a bit for the whole key.

use super::{Layout, Row};
use crate::value::KeyId;
use crate::value::cell::Cell;

/// The agent's bits in the low half, and whole keys in the high half. Past 32 keys share bits, which only costs idle wakes.
pub(crate) type Mask = u64;

/// True when the bits of `mask` are as in `wanted`; or, if `negated`, when they are not.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BitsTest {
    pub mask: u32,
    pub wanted: u32,
    pub negated: bool,
}

impl BitsTest {
    #[inline(always)]
    pub(crate) fn holds(self, bits: u32) -> bool {
        (bits & self.mask == self.wanted) != self.negated
    }

    pub(crate) fn not(self) -> Self {
        if self.mask.is_power_of_two() {
            Self { wanted: self.wanted ^ self.mask, ..self }
        } else {
            Self { negated: !self.negated, ..self }
        }
    }

    pub(crate) fn and(self, other: Self) -> Option<Self> {
        let agree = (self.wanted ^ other.wanted) & self.mask & other.mask == 0;
        (agree && !self.negated && !other.negated).then_some(Self {
            mask: self.mask | other.mask,
            wanted: self.wanted | other.wanted,
            negated: false,
        })
    }
}

/// "The key's first cell is within `low..=low + span`."
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KeyTest {
    pub low: Cell,
    pub span: Cell,
    pub bit: u32,
}

impl KeyTest {
    #[inline(always)]
    pub(crate) fn update(self, bits: u32, cell: Cell) -> u32 {
        bits & !self.bit | self.bit & u32::from(cell.wrapping_sub(self.low) <= self.span).wrapping_neg()
    }
}

/// How one brain reads one key.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyWatch {
    /// Zero unless something reads more of the key than its bits.
    pub key_bit: Mask,
    pub first: KeyTest,
    pub more: Vec<KeyTest>,
}

impl KeyWatch {
    /// That of a brain which does not read the key.
    #[inline(always)]
    pub(crate) fn none() -> &'static Self {
        static NONE: KeyWatch =
            KeyWatch { key_bit: 0, first: KeyTest { low: 0, span: 0, bit: 0 }, more: Vec::new() };
        &NONE
    }

    /// Its one test, which may have no bit, unless it has several.
    #[inline(always)]
    pub(crate) fn simple(&self) -> Option<KeyTest> {
        self.more.is_empty().then_some(self.first)
    }

    /// The agent's bits once the key's first cell is `cell`.
    #[inline(always)]
    pub(crate) fn update(&self, bits: u32, cell: Cell) -> u32 {
        let bits = self.first.update(bits, cell);
        if self.more.is_empty() { bits } else { self.update_more(bits, cell) }
    }

    #[inline(never)]
    fn update_more(&self, bits: u32, cell: Cell) -> u32 {
        self.more.iter().fold(bits, |bits, key_test| key_test.update(bits, cell))
    }
}

/// A brain's readers, by key.
#[derive(Debug, Default)]
pub(crate) struct KeyWatches {
    /// For each key, one more than its place in `readers`. It stops short if the brain reads few of very many keys.
    pub places: Vec<u32>,
    pub stops_short: bool,
    /// In the order of their keys.
    pub readers: Vec<(KeyId, KeyWatch)>,
    pub bit_count: u32,
}

impl KeyWatches {
    #[inline(always)]
    pub(crate) fn get(&self, key: KeyId) -> Option<&KeyWatch> {
        match self.places.get(key.index()) {
            Some(place) => self.readers.get(place.wrapping_sub(1) as usize).map(|(_, reader)| reader),
            None if self.stops_short => self.search(key),
            None => None,
        }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, key: KeyId) -> Option<&KeyWatch> {
        let place = self.readers.binary_search_by_key(&key, |(key, _)| *key).ok()?;
        Some(&self.readers[place].1)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &(KeyId, KeyWatch)> {
        self.readers.iter()
    }

    /// The bits of a whole row.
    pub(crate) fn bits(&self, layout: &Layout, row: Row<&[Cell]>) -> u32 {
        let tested = self.iter().filter(|(_, reader)| reader.first.bit != 0);
        tested.fold(0, |bits, (key, reader)| reader.update(bits, row.get(layout.place(*key))[0]))
    }
}
