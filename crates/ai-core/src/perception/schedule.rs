//! Which listeners have work to do, found without visiting those that have none.

use crate::value::{Alarms, Micros, NEVER};

/// A set of listeners that gives them up in order, which is also their order in memory.
#[derive(Clone, Debug, Default)]
pub(super) struct ListenerSet {
    words: Vec<u64>,
    /// No word before this one has a member.
    first: usize,
}

crate::value::copy_fields!(ListenerSet: words, first);

impl ListenerSet {
    pub fn make_room(&mut self, listeners: usize) {
        self.words.resize(listeners.div_ceil(64).max(self.words.len()), 0);
    }

    #[inline]
    pub fn insert(&mut self, listener: u32) {
        let word = listener as usize / 64;
        self.words[word] |= 1 << (listener % 64);
        self.first = self.first.min(word);
    }

    pub fn remove(&mut self, listener: u32) {
        self.words[listener as usize / 64] &= !(1 << (listener % 64));
    }

    /// As [`Self::insert`], for a set that only has room for those who have been in it.
    pub fn admit(&mut self, listener: u32) {
        self.make_room(listener as usize + 1);
        self.insert(listener);
    }

    /// As [`Self::remove`], for such a set.
    pub fn dismiss(&mut self, listener: u32) {
        if (listener as usize / 64) < self.words.len() {
            self.remove(listener);
        }
    }

    #[inline]
    pub fn pop_first(&mut self) -> Option<u32> {
        loop {
            let word = self.words.get_mut(self.first)?;
            if *word != 0 {
                let bit = word.trailing_zeros();
                *word &= *word - 1;
                return Some(self.first as u32 * 64 + bit);
            }
            self.first += 1;
        }
    }

    /// The first member that is no lower than `listener`.
    pub fn first_from(&self, listener: u32) -> Option<u32> {
        let start = listener as usize / 64;
        (start.max(self.first)..self.words.len()).find_map(|place| {
            let word =
                self.words[place] & if place == start { u64::MAX << (listener % 64) } else { u64::MAX };
            (word != 0).then(|| place as u32 * 64 + word.trailing_zeros())
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        std::iter::successors(self.first_from(0), |&listener| self.first_from(listener + 1))
    }

    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        let mut from = 0;
        while let Some(listener) = self.first_from(from) {
            if !keep(listener) {
                self.remove(listener);
            }
            from = listener + 1;
        }
        self.first = self.first_from(0).map_or(self.words.len(), |listener| listener as usize / 64);
    }
}

/// When each listener is next visited. This follows from the listeners' own state, so it is not saved.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// To be visited by the next step or settling, whichever comes first.
    pub pending: ListenerSet,
    /// Waiting to hear from their allies, later in this step.
    pub sharing: ListenerSet,
    alarms: Alarms,
}

crate::value::copy_fields!(Schedule: pending, sharing, alarms);

impl Schedule {
    pub fn make_room(&mut self, listeners: usize) {
        for set in [&mut self.pending, &mut self.sharing] {
            set.make_room(listeners);
        }
        self.alarms.make_room(listeners);
    }

    /// A time that has passed means the next step, and `NEVER` no visit.
    #[inline]
    pub fn set_alarm(&mut self, listener: u32, time: Micros) {
        self.alarms.set(listener, time);
    }

    pub fn forget(&mut self, listener: u32) {
        self.pending.remove(listener);
        self.alarms.set(listener, NEVER);
    }

    /// Makes pending the listeners that are due.
    pub fn ring(&mut self, now: Micros) {
        self.alarms.ring(now, |listener| self.pending.insert(listener));
    }
}

/// The first of a listener's beats after `time`. With no interval it is any later step.
///
/// Listeners are offset by multiples of the golden ratio, which spreads any number of them evenly.
#[inline]
pub(super) fn next_beat(listener: u32, interval: Micros, time: Micros) -> Micros {
    if interval == 0 {
        return time;
    }
    let offset = ((u128::from(listener.wrapping_mul(0x9E37_79B9)) * u128::from(interval)) >> 32) as Micros;
    time.saturating_add(interval - time.saturating_add(offset) % interval)
}
