//! Sets of facts and of actions, as slices of words.
//!
//! Hot code takes `const WORDS`, the length of a set of facts, so that loops over small sets unroll.

/// As `WORDS`: the length is known only at run time.
pub(super) const ANY: usize = 0;

#[inline(always)]
pub(super) fn length<const WORDS: usize>(actual: usize) -> usize {
    if WORDS == ANY { actual } else { WORDS }
}

/// The same set, with a length that the compiler can see.
#[inline(always)]
pub(super) fn sized<const WORDS: usize>(set: &[u64]) -> &[u64] {
    &set[..length::<WORDS>(set.len())]
}

pub(super) fn words_for(members: usize) -> usize {
    members.div_ceil(64).max(1)
}

pub(super) fn reset<T: Copy>(buffer: &mut Vec<T>, length: usize, value: T) {
    buffer.clear();
    buffer.resize(length, value);
}

pub(super) fn assign<T: Copy>(buffer: &mut Vec<T>, items: &[T]) {
    buffer.clear();
    buffer.extend_from_slice(items);
}

#[inline(always)]
pub(super) fn contains(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 != 0
}

#[inline(always)]
pub(super) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

#[inline(always)]
pub(super) fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

#[inline(always)]
pub(super) fn set(set: &mut [u64], member: usize, is_in: bool) {
    set[member / 64] = set[member / 64] & !(1 << (member % 64)) | u64::from(is_in) << (member % 64);
}

#[inline(always)]
pub(super) fn retain(set: &mut [u64], kept: &[u64]) {
    set.iter_mut().zip(kept).for_each(|(word, kept)| *word &= kept);
}

pub(super) fn overlap(left: &[u64], right: &[u64]) -> bool {
    left.iter().zip(right).any(|(left, right)| left & right != 0)
}

pub(super) fn count(set: &[u64]) -> u64 {
    set.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[inline(always)]
pub(super) fn insert_all(set: &mut [u64], others: &[u64]) {
    set.iter_mut().zip(others).for_each(|(word, other)| *word |= other);
}

#[inline(always)]
pub(super) fn is_subset(part: &[u64], whole: &[u64]) -> bool {
    part.iter().zip(whole).fold(0, |missing, (part, whole)| missing | part & !whole) == 0
}

/// The members that word number `index` of a set holds, in ascending order.
#[inline(always)]
pub(super) fn ones(index: usize, word: u64) -> impl Iterator<Item = usize> {
    crate::value::ones(word).map(move |bit| index * 64 + bit)
}

#[inline(always)]
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| ones(index, word))
}

/// The members of `set` that `excluded` lacks.
#[inline(always)]
pub(super) fn difference(set: &[u64], excluded: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().zip(excluded).enumerate().flat_map(|(index, (word, excluded))| ones(index, word & !excluded))
}

/// The first member at or after `from`.
#[inline(always)]
pub(super) fn first_from(set: &[u64], from: usize) -> Option<usize> {
    let mut index = from / 64;
    let mut word = set.get(index)? & u64::MAX << (from % 64);
    while word == 0 {
        index += 1;
        word = *set.get(index)?;
    }
    ones(index, word).next()
}

/// Takes the first member at or after `from`, or else the first of all.
#[inline(always)]
pub(super) fn take_next(set: &mut [u64], from: usize) -> Option<usize> {
    let member = first_from(set, from).or_else(|| first_from(set, 0))?;
    remove(set, member);
    Some(member)
}

/// Sets of one length, side by side.
#[derive(Clone, Debug, Default)]
pub(super) struct BitTable {
    words: Vec<u64>,
    width: usize,
}

impl BitTable {
    pub fn new(rows: usize, width: usize) -> Self {
        Self { words: vec![0; rows * width], width }
    }

    /// Drops every row, and keeps the memory.
    pub fn clear(&mut self, width: usize) {
        self.words.clear();
        self.width = width;
    }

    /// Returns the new row's index.
    #[inline(always)]
    pub fn push(&mut self, row: &[u64]) -> u32 {
        let index = self.words.len() / row.len();
        self.words.extend_from_slice(row);
        index as u32
    }

    pub fn push_empty(&mut self) {
        self.words.resize(self.words.len() + self.width, 0);
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[u64] {
        self.sized_row::<ANY>(index)
    }

    #[inline(always)]
    pub fn sized_row<const WORDS: usize>(&self, index: usize) -> &[u64] {
        let width = length::<WORDS>(self.width);
        &self.words[index * width..][..width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [u64] {
        self.sized_row_mut::<ANY>(index)
    }

    #[inline(always)]
    pub fn sized_row_mut<const WORDS: usize>(&mut self, index: usize) -> &mut [u64] {
        let width = length::<WORDS>(self.width);
        &mut self.words[index * width..][..width]
    }

    #[inline(always)]
    pub fn word(&self, row: usize, index: usize) -> u64 {
        self.words[row * self.width + index]
    }

    #[inline(always)]
    pub fn insert(&mut self, row: usize, member: usize) {
        self.words[row * self.width + member / 64] |= 1 << (member % 64);
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, member: usize, is_in: bool) {
        set(&mut self.words[row * self.width..], member, is_in);
    }
}
