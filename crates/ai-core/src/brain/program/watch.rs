//! Which changes matter to a brain.
//!
//! Each test of one of the agent's own keys against a literal has a *bit* of the agent, which every write keeps
//! up to date. Most conditions are then one comparison of the agent's bits, and a write that changes
//! no watched bit wakes nobody. So it is with [arithmetic](super::ArithmeticTests) over such keys. Any other read of a key is watched
//! through a bit for the whole key.
//!
//! The first 32 bits are in the agent's wake state. The rest are *far*: they lie in its row, and a few share each bit of a mask.

use std::hint::select_unpredictable;

use super::{KeyTable, TILE};
use crate::value::KeyId;
use crate::value::cell::Cell;

/// The agent's first bits in the low half; whole keys and far bits in the high half. Past 32 those share bits, which only
/// costs idle wakes.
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
}

/// The same over any of an agent's words, of which 0 is the first.
#[derive(Clone, Debug, Default)]
pub(crate) struct WideTest {
    /// It has a part for each word at most, and none of those is negated.
    first: (u32, BitsTest),
    more: Vec<(u32, BitsTest)>,
    negated: bool,
    /// The changes that can alter it.
    pub watch: Mask,
}

impl From<BitsTest> for WideTest {
    fn from(test: BitsTest) -> Self {
        let (first, negated) = ((0, BitsTest { negated: false, ..test }), test.negated);
        Self { first, more: Vec::new(), negated, watch: test.mask.into() }
    }
}

impl WideTest {
    pub(crate) fn is_set(word: u32, bit: u32, watch: Mask) -> Self {
        Self { first: (word, BitsTest { mask: bit, wanted: bit, negated: false }), watch, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, bits: u32, far_words: &[u32]) -> bool {
        let part_holds = |(word, test): &(u32, BitsTest)| {
            far_words.get((*word as usize).wrapping_sub(1).wrapping_mul(TILE)).unwrap_or(&bits) & test.mask
                == test.wanted
        };
        (part_holds(&self.first) && self.more.iter().all(part_holds)) != self.negated
    }

    /// The same test, if it reads the first word alone.
    pub(crate) fn near(&self) -> Option<BitsTest> {
        let (word, test) = self.first;
        (word == 0 && self.more.is_empty()).then_some(BitsTest { negated: self.negated, ..test })
    }

    pub(crate) fn not(mut self) -> Self {
        let (_, test) = &mut self.first;
        if test.mask.is_power_of_two() && self.more.is_empty() {
            test.wanted ^= test.mask;
        } else {
            self.negated = !self.negated;
        }
        self
    }

    pub(crate) fn and(mut self, other: Self) -> Option<Self> {
        if self.negated || other.negated {
            return None;
        }
        for (word, part) in std::iter::once(other.first).chain(other.more) {
            let mut own = std::iter::once(&mut self.first).chain(&mut self.more);
            match own.find(|(own, test)| *own == word || test.mask == 0) {
                Some((_, test)) if (test.wanted ^ part.wanted) & test.mask & part.mask != 0 => return None,
                Some((own, test)) => {
                    (*own, test.mask, test.wanted) = (word, test.mask | part.mask, test.wanted | part.wanted);
                }
                None => self.more.push((word, part)),
            }
        }
        Some(Self { watch: self.watch | other.watch, ..self })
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
        select_unpredictable(cell.wrapping_sub(self.low) <= self.span, bits | self.bit, bits & !self.bit)
    }
}

/// A test whose bit is in a far word, of which 1 is the first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FarTest {
    pub test: KeyTest,
    pub word: u32,
    /// What a change of its answer counts as.
    pub watch: Mask,
}

/// How one brain reads one key.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyWatch {
    /// What any change counts as: a bit if something reads the whole key, and the stale bits of its tests of arithmetic.
    pub key_bit: Mask,
    pub first: KeyTest,
    /// Whether `more` or `far` has any, or a test of arithmetic reads the key.
    pub has_more: bool,
    pub more: Vec<KeyTest>,
    pub far: Vec<FarTest>,
}

impl KeyWatch {
    /// That of a brain which does not read the key.
    #[inline(always)]
    pub(crate) fn none() -> &'static Self {
        static NONE: KeyWatch = KeyWatch {
            key_bit: 0,
            first: KeyTest { low: 0, span: 0, bit: 0 },
            has_more: false,
            more: Vec::new(),
            far: Vec::new(),
        };
        &NONE
    }

    pub(crate) fn has_tests(&self) -> bool {
        self.first.bit != 0 || self.has_more
    }

    /// Brings an agent's bits up to date with the key's first cell, and returns those that changed.
    #[inline(always)]
    pub(crate) fn update<'a>(
        &self,
        bits: &mut u32,
        far_words: impl FnOnce() -> &'a mut [u32],
        cell: Cell,
    ) -> Mask {
        let before = std::mem::replace(bits, self.first.update(*bits, cell));
        let far_changes = if self.has_more { self.update_more(bits, far_words(), cell) } else { 0 };
        Mask::from(before ^ *bits) | far_changes
    }

    #[inline(never)]
    fn update_more(&self, bits: &mut u32, far_words: &mut [u32], cell: Cell) -> Mask {
        *bits = self.more.iter().fold(*bits, |bits, key_test| key_test.update(bits, cell));
        self.far.iter().fold(0, |changes, FarTest { test, word, watch }| {
            let word = &mut far_words[(*word as usize - 1) * TILE];
            let before = std::mem::replace(word, test.update(*word, cell));
            changes | select_unpredictable(before != *word, *watch, 0)
        })
    }
}

/// A brain's readers, by key.
#[derive(Debug, Default)]
pub(crate) struct KeyWatches {
    places: KeyTable<u32>,
    readers: Vec<KeyWatch>,
    /// How many of the first word's bits are in use.
    pub bit_count: u32,
}

impl KeyWatches {
    /// `readers` are in the order of their keys.
    pub(crate) fn new(readers: impl IntoIterator<Item = (KeyId, KeyWatch)>, bit_count: u32) -> Self {
        let (keys, readers): (Vec<_>, _) = readers.into_iter().unzip();
        Self { places: KeyTable::new(keys.into_iter().zip(0..).collect()), readers, bit_count }
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: KeyId) -> Option<&KeyWatch> {
        self.readers.get(self.places.get(key)? as usize)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (KeyId, &KeyWatch)> {
        self.places.iter().map(|(key, _)| key).zip(&self.readers)
    }
}
