//! The open list: steps not yet taken, best first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// In place of an index.
pub(super) const NONE: u32 = u32::MAX;

const RECENT_BITS: u32 = 6;

/// An action tried from a visited node. The node that it leads to is built only if its turn comes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    /// Of the whole path.
    pub cost: f64,
    /// Of the whole path.
    pub penalty: u32,
    pub parent: u32,
    pub action: u32,
    /// Which of the nodes that the action leads to.
    pub branch: u32,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    step: Step,
    next: u32,
}

/// Steps of one priority, newest first.
#[derive(Clone, Copy, Debug)]
struct Bucket {
    bound: u64,
    penalty: u32,
    head: u32,
}

/// Orders steps by a bound on the plan's cost, then by penalty, then newest first.
///
/// Costs are any numbers, but few distinct sums come up in practice. So the heap holds buckets, and a small
/// table finds the one for a priority. A miss there only opens a second bucket.
#[derive(Debug)]
pub(super) struct Queue {
    links: Vec<Link>,
    free: u32,
    buckets: Vec<Bucket>,
    heap: BinaryHeap<Reverse<u128>>,
    recent: [u32; 1 << RECENT_BITS],
    highest_taken: f64,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            links: Vec::new(),
            free: NONE,
            buckets: Vec::new(),
            heap: BinaryHeap::new(),
            recent: [NONE; 1 << RECENT_BITS],
            highest_taken: 0.0,
        }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        self.links.clear();
        self.free = NONE;
        self.buckets.clear();
        self.heap.clear();
        self.recent.fill(NONE);
        self.highest_taken = 0.0;
    }

    /// `bound` is zero or more, so its bits sort as it does.
    #[inline(always)]
    pub fn push(&mut self, bound: f64, step: Step) {
        let bound = bound.to_bits();
        let hash = (bound >> 32 ^ bound ^ u64::from(step.penalty)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = (hash >> (64 - RECENT_BITS)) as usize;
        let recent = self.buckets.get(self.recent[slot] as usize);
        if !recent.is_some_and(|bucket| bucket.bound == bound && bucket.penalty == step.penalty) {
            self.recent[slot] = self.open_bucket(bound, step.penalty);
        }
        let bucket = &mut self.buckets[self.recent[slot] as usize];
        let link = Link { step, next: bucket.head };
        if let Some(reused) = self.links.get_mut(self.free as usize) {
            bucket.head = self.free;
            self.free = std::mem::replace(reused, link).next;
        } else {
            bucket.head = self.links.len() as u32;
            self.links.push(link);
        }
    }

    fn open_bucket(&mut self, bound: u64, penalty: u32) -> u32 {
        let index = self.buckets.len() as u32;
        self.buckets.push(Bucket { bound, penalty, head: NONE });
        self.heap.push(Reverse(u128::from(bound) << 64 | u128::from(penalty) << 32 | u128::from(!index)));
        index
    }

    /// The best step, with its bound.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(f64, Step)> {
        let best = self.best_bucket()?;
        let bucket = &mut self.buckets[best];
        let link = &mut self.links[bucket.head as usize];
        let next = std::mem::replace(&mut link.next, self.free);
        self.free = std::mem::replace(&mut bucket.head, next);
        let bound = f64::from_bits(bucket.bound);
        self.highest_taken = if bound > self.highest_taken { bound } else { self.highest_taken };
        Some((bound, link.step))
    }

    #[inline(always)]
    pub fn least_bound(&mut self) -> Option<f64> {
        self.best_bucket().map(|best| f64::from_bits(self.buckets[best].bound))
    }

    /// In a search, no plan costs less than this.
    pub fn highest_taken(&self) -> f64 {
        self.highest_taken
    }

    #[inline(always)]
    fn best_bucket(&mut self) -> Option<usize> {
        loop {
            let Reverse(priority) = *self.heap.peek()?;
            let index = !(priority as u32) as usize;
            if self.buckets[index].head != NONE {
                return Some(index);
            }
            self.buckets[index].bound = u64::MAX;
            self.heap.pop();
        }
    }
}
