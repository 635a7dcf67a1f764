use crate::value::{Micros, NEVER};

const ABSENT: u32 = u32::MAX;
const FAN_OUT: usize = 4;

/// Each agent's next wake, as a heap that knows where each agent is, so that none is in it twice.
#[derive(Debug, Default)]
pub(crate) struct Timers {
    heap: Vec<(Micros, u32)>,
    /// By slot. It grows only as far as the agents that have had a timer.
    places: Vec<u32>,
}

crate::value::copy_fields!(Timers: heap, places);

impl Timers {
    /// `NEVER` removes the agent's timer.
    pub(super) fn set(&mut self, slot: u32, time: Micros) {
        let place = self.places.get(slot as usize).copied().unwrap_or(ABSENT);
        match (place, time) {
            (ABSENT, NEVER) => {}
            (place, NEVER) => self.remove(place as usize),
            (ABSENT, _) => {
                if self.places.len() <= slot as usize {
                    self.places.resize(slot as usize + 1, ABSENT);
                }
                self.heap.push((time, slot));
                self.sift(self.heap.len() - 1, (time, slot));
            }
            (place, _) => self.sift(place as usize, (time, slot)),
        }
    }

    pub(super) fn pop_due(&mut self, now: Micros) -> Option<u32> {
        let (_, slot) = *self.heap.first().filter(|(time, _)| *time <= now)?;
        self.remove(0);
        Some(slot)
    }

    fn remove(&mut self, place: usize) {
        let (_, slot) = self.heap.swap_remove(place);
        self.places[slot as usize] = ABSENT;
        if let Some(moved) = self.heap.get(place) {
            self.sift(place, *moved);
        }
    }

    /// Puts `entry` where it belongs, starting from a hole at `place`.
    fn sift(&mut self, mut place: usize, entry: (Micros, u32)) {
        while place > 0 && self.heap[(place - 1) / FAN_OUT].0 > entry.0 {
            self.put(place, self.heap[(place - 1) / FAN_OUT]);
            place = (place - 1) / FAN_OUT;
        }
        loop {
            match self.earliest_child(place) {
                Some(child) if self.heap[child].0 < entry.0 => {
                    self.put(place, self.heap[child]);
                    place = child;
                }
                _ => return self.put(place, entry),
            }
        }
    }

    #[inline(always)]
    fn earliest_child(&self, place: usize) -> Option<usize> {
        let first = place * FAN_OUT + 1;
        let Some([a, b, c, d]) = self.heap.get(first..)?.first_chunk::<FAN_OUT>() else {
            return (first..self.heap.len()).min_by_key(|child| self.heap[*child].0);
        };
        let (left, right) = (usize::from(b.0 < a.0), 2 + usize::from(d.0 < c.0));
        Some(first + std::hint::select_unpredictable(c.0.min(d.0) < a.0.min(b.0), right, left))
    }

    fn put(&mut self, place: usize, entry: (Micros, u32)) {
        self.heap[place] = entry;
        self.places[entry.1 as usize] = place as u32;
    }
}
