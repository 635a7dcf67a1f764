//! Phrases: a few records of one agent, which a chunk states once and then names by a number.

use crate::Event;

/// As many as there are tags for.
pub(super) const MOST_PHRASES: usize = 192;
pub(super) const PHRASE_RECORDS: usize = 3;

/// Several times the phrases, so that a search is short and ends.
const PLACES: usize = 1024;

/// The writer's side: the number of each phrase so far, by a key of the writer's own.
#[derive(Clone, Debug)]
pub(super) struct PhraseNumbers {
    /// An open hash table of numbers, each one too high. Zero is a free place.
    places: Box<[u8; PLACES]>,
    keys: Vec<u128>,
}

impl Default for PhraseNumbers {
    fn default() -> Self {
        Self { places: Box::new([0; PLACES]), keys: Vec::new() }
    }
}

impl PhraseNumbers {
    #[inline(always)]
    pub fn get(&self, key: u128) -> Option<u8> {
        self.places[self.place_of(key)].checked_sub(1)
    }

    /// Gives a new key the next number, unless there is none left.
    pub fn add(&mut self, key: u128) -> bool {
        let has_room = self.keys.len() < MOST_PHRASES;
        if has_room {
            self.places[self.place_of(key)] = self.keys.len() as u8 + 1;
            self.keys.push(key);
        }
        has_room
    }

    pub fn clear(&mut self) {
        self.places.fill(0);
        self.keys.clear();
    }

    /// The key's place, or the free one that it would take.
    #[inline(always)]
    fn place_of(&self, key: u128) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = ((key as u64).wrapping_mul(ODD).rotate_left(32) ^ (key >> 64) as u64).wrapping_mul(ODD);
        let mut place = (hash >> (u64::BITS - PLACES.ilog2())) as usize;
        while self.keys.get(usize::from(self.places[place]).wrapping_sub(1)).is_some_and(|&held| held != key)
        {
            place = (place + 1) % PLACES;
        }
        place
    }
}

/// The reader's side.
#[derive(Default)]
pub(super) struct Phrase {
    pub generation: u32,
    pub events: Vec<Event>,
}

impl Phrase {
    /// `None` if it is full, or the event is of a kind that no phrase has.
    pub fn push(&mut self, generation: u32, event: Event) -> Option<()> {
        use Event::{Entered, Finished, Started, Stopped};
        let is_common = matches!(event, Started { .. } | Finished { .. } | Stopped { .. } | Entered { .. });
        self.generation = generation;
        (is_common && self.events.len() < PHRASE_RECORDS).then(|| self.events.push(event))
    }
}
