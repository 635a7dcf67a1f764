use crate::value::ones;

/// A set of agent slots that gives them back in order, at a cost that follows how many it holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct AgentSet {
    words: Vec<u64>,
    /// One bit for each word that may not be empty.
    summary: Vec<u64>,
}

crate::value::copy_fields!(AgentSet: words, summary);

/// Some agents of one tile. A list of these is in order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    /// The slot of the lowest bit.
    pub first: u32,
    pub members: u64,
}

impl Tile {
    /// With that one agent.
    pub(super) fn of(slot: u32) -> Self {
        Self { first: slot - slot % u64::BITS, members: 1 << (slot % u64::BITS) }
    }

    #[inline(always)]
    pub(super) fn slots(self) -> impl Iterator<Item = u32> {
        ones(self.members).map(move |bit| self.first + bit as u32)
    }

    pub(super) fn len(self) -> usize {
        self.members.count_ones() as usize
    }

    /// Takes out the agents that `is_taken`.
    pub(super) fn extract(&mut self, mut is_taken: impl FnMut(u32) -> bool) -> Self {
        let taken = ones(self.members).map(|bit| u64::from(is_taken(self.first + bit as u32)) << bit).sum();
        self.members ^= taken;
        Self { members: taken, ..*self }
    }
}

/// A bit for each of at most 64 words that is not zero, found with no branch on any.
#[inline(always)]
fn nonzero(words: &[u64]) -> u64 {
    words.iter().rev().fold(0, |bits, word| bits << 1 | u64::from(*word != 0))
}

impl AgentSet {
    /// Every slot must be made room for before it is inserted.
    #[inline(always)]
    pub(super) fn make_room(&mut self, slots: usize) {
        if self.words.len() < slots.div_ceil(64) {
            self.words.resize(slots.div_ceil(64), 0);
            self.summary.resize(self.words.len().div_ceil(64), 0);
        }
    }

    pub(super) fn reserve(&mut self, slots: usize) {
        self.words.reserve_exact(slots.div_ceil(64).saturating_sub(self.words.len()));
    }

    #[inline(always)]
    pub(super) fn insert_all(&mut self, slots: impl ExactSizeIterator<Item = u32> + Clone) {
        let mut insert_if = self.inserter();
        slots.clone().for_each(move |slot| insert_if(slot, true));
        self.summarise(slots);
    }

    /// Takes no branch on `wanted`, which is as good as random for a write.
    #[inline(always)]
    pub(crate) fn insert_if(&mut self, slot: u32, wanted: bool) {
        let word = slot as usize / 64;
        self.words[word] |= u64::from(wanted) << (slot % 64);
        self.summary[word / 64] |= u64::from(wanted) << (word % 64);
    }

    /// As [`Self::insert_if`], for a loop. [`Self::summarise`] must follow.
    #[inline(always)]
    pub(super) fn inserter(&mut self) -> impl FnMut(u32, bool) {
        let words = &mut self.words[..];
        move |slot, wanted| words[slot as usize / 64] |= u64::from(wanted) << (slot % 64)
    }

    /// Brings the summary up to date, given every slot that an inserter may have added.
    #[inline(always)]
    pub(super) fn summarise(&mut self, slots: impl ExactSizeIterator<Item = u32>) {
        if slots.len() < self.words.len() {
            slots.for_each(|slot| self.insert_if(slot, self.contains(slot)));
            return;
        }
        for (summary, words) in self.summary.iter_mut().zip(self.words.chunks(64)) {
            *summary = nonzero(words);
        }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, slot: u32) {
        self.insert_if(slot, true);
    }

    pub(crate) fn contains(&self, slot: u32) -> bool {
        self.words.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    pub(super) fn remove(&mut self, slot: u32) {
        if let Some(word) = self.words.get_mut(slot as usize / 64) {
            *word &= !(1 << (slot % 64));
        }
    }

    fn used_words(&self) -> impl Iterator<Item = usize> {
        self.summary
            .iter()
            .enumerate()
            .flat_map(|(index, summary)| ones(*summary).map(move |bit| index * 64 + bit))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = u32> {
        self.iter_from(0)
    }

    pub(super) fn iter_from(&self, first: u32) -> impl Iterator<Item = u32> {
        let words = self.used_words().skip_while(move |index| *index < first as usize / 64);
        let slots = words.flat_map(|index| ones(self.words[index]).map(move |bit| (index * 64 + bit) as u32));
        slots.skip_while(move |slot| *slot < first)
    }

    pub(super) fn len(&self) -> usize {
        self.used_words().map(|index| self.words[index].count_ones() as usize).sum()
    }

    /// Empties the set, handing over each word that held something with its index.
    #[inline]
    fn drain_words(&mut self, mut visit: impl FnMut(usize, u64)) {
        for (first, summaries) in (0..).step_by(64).zip(self.summary.chunks_mut(64)) {
            if summaries.iter().fold(0, |any, summary| any | summary) == 0 {
                continue;
            }
            for index in ones(nonzero(summaries)) {
                for word in ones(std::mem::take(&mut summaries[index])).map(|bit| (first + index) * 64 + bit)
                {
                    visit(word, std::mem::take(&mut self.words[word]));
                }
            }
        }
    }

    /// Empties the set onto the end of `tiles`.
    pub(super) fn drain_into(&mut self, tiles: &mut Vec<Tile>) {
        self.drain_words(|index, members| tiles.push(Tile { first: index as u32 * 64, members }));
    }

    /// Moves every slot of `other` into this set.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        other.drain_words(|index, word| {
            self.words[index] |= word;
            self.summary[index / 64] |= 1 << (index % 64);
        });
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        for (index, summary) in self.summary.iter_mut().enumerate() {
            for word in ones(*summary).map(|bit| index * 64 + bit) {
                for bit in ones(self.words[word]) {
                    self.words[word] ^= u64::from(!keep((word * 64 + bit) as u32)) << bit;
                }
                *summary ^= u64::from(self.words[word] == 0) << (word % 64);
            }
        }
    }
}
