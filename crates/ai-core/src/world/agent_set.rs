/// A set of agent slots that gives them back in order, at a cost that follows how many it holds.
#[derive(Clone, Debug, Default)]
pub(super) struct AgentSet {
    words: Vec<u64>,
    /// One bit for each word that may not be empty.
    summary: Vec<u64>,
}

fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

impl AgentSet {
    /// Every slot must be made room for before it is inserted.
    pub(super) fn make_room(&mut self, slots: usize) {
        if self.words.len() < slots.div_ceil(64) {
            self.words.resize(slots.div_ceil(64), 0);
            self.summary.resize(self.words.len().div_ceil(64), 0);
        }
    }

    /// Takes no branch on `wanted`, which is as good as random for a write.
    #[inline(always)]
    pub(super) fn insert_if(&mut self, slot: u32, wanted: bool) {
        self.inserter()(slot, wanted);
    }

    /// The same, for a loop.
    #[inline(always)]
    pub(super) fn inserter(&mut self) -> impl FnMut(u32, bool) {
        let (words, summary) = (&mut self.words[..], &mut self.summary[..]);
        move |slot, wanted| {
            let word = slot as usize / 64;
            words[word] |= u64::from(wanted) << (slot % 64);
            summary[word / 64] |= u64::from(wanted) << (word % 64);
        }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, slot: u32) {
        self.insert_if(slot, true);
    }

    pub(super) fn contains(&self, slot: u32) -> bool {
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
        if self.summary.iter().fold(0, |any, summary| any | summary) == 0 {
            return;
        }
        for (index, summary) in self.summary.iter_mut().enumerate() {
            for word in ones(std::mem::take(summary)).map(|bit| index * 64 + bit) {
                visit(word, std::mem::take(&mut self.words[word]));
            }
        }
    }

    /// Empties the set onto the end of `slots`.
    pub(super) fn drain_into(&mut self, slots: &mut Vec<u32>) {
        self.drain_words(|index, word| {
            crate::value::reserve_gently(slots, 64);
            slots.extend(ones(word).map(|bit| (index * 64 + bit) as u32));
        });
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
