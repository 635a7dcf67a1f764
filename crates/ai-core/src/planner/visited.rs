//! The closed list: each node that a search has reached, and how.

use super::bits::{self, BitTable};
use super::queue::NONE;

const FIRST_SLOTS: usize = 128;
const SLOTS_CLEARED_AT_ONCE: usize = 2048;
const NODES_MOVED_AT_ONCE: usize = 64;

/// A hash set of nodes, which grows a little at a time so that no frame pays for it all.
#[derive(Debug, Default)]
pub(super) struct Visited {
    keys: BitTable,
    /// By node, its parent and the action between them.
    trail: Vec<(u32, u32)>,
    slots: Vec<u32>,
    /// A power of two, which `slots` has reached unless it is growing.
    capacity: usize,
    /// The nodes before this one are in `slots`.
    indexed: usize,
}

impl Visited {
    pub fn clear(&mut self, key_words: usize) {
        self.keys.clear(key_words);
        self.trail.clear();
        bits::reset(&mut self.slots, FIRST_SLOTS, NONE);
        self.capacity = FIRST_SLOTS;
        self.indexed = 0;
    }

    #[inline(always)]
    pub fn key<const WORDS: usize>(&self, node: u32) -> &[u64] {
        self.keys.sized_row::<WORDS>(node as usize)
    }

    pub fn parent_and_action(&self, node: u32) -> (u32, u32) {
        self.trail[node as usize]
    }

    /// While this holds, call [`Self::grow`] in place of [`Self::vacancy`].
    #[inline(always)]
    pub fn is_growing(&self) -> bool {
        self.indexed < self.trail.len()
    }

    /// The slot for a key, or `None` if it has been seen.
    #[inline(always)]
    pub fn vacancy<const WORDS: usize>(&self, key: &[u64]) -> Option<usize> {
        let key = bits::sized::<WORDS>(key);
        let mut slot = self.home(key);
        while self.slots[slot] != NONE {
            let other = self.key::<WORDS>(self.slots[slot]);
            if key.iter().zip(other).fold(0, |differences, (left, right)| differences | left ^ right) == 0 {
                return None;
            }
            slot = (slot + 1) & (self.capacity - 1);
        }
        Some(slot)
    }

    /// Returns the new node.
    #[inline(always)]
    pub fn insert(&mut self, vacancy: usize, key: &[u64], parent: u32, action: u32) -> u32 {
        let node = self.trail.len() as u32;
        self.slots[vacancy] = node;
        self.keys.push(key);
        self.trail.push((parent, action));
        self.indexed += 1;
        if self.indexed * 3 > self.capacity {
            self.capacity *= if self.capacity < 1 << 16 { 4 } else { 2 };
            self.slots.clear();
            self.indexed = 0;
        }
        node
    }

    /// Returns the work done.
    pub fn grow(&mut self) -> u64 {
        if self.slots.len() < self.capacity {
            let added = SLOTS_CLEARED_AT_ONCE.min(self.capacity - self.slots.len());
            self.slots.resize(self.slots.len() + added, NONE);
            return 1 + added as u64 / 128;
        }
        let nodes = self.indexed..self.trail.len().min(self.indexed + NODES_MOVED_AT_ONCE);
        for node in nodes.clone() {
            let mut slot = self.home(self.keys.row(node));
            while self.slots[slot] != NONE {
                slot = (slot + 1) & (self.capacity - 1);
            }
            self.slots[slot] = node as u32;
        }
        self.indexed = nodes.end;
        1 + (nodes.len() * (2 + self.keys.row(0).len() / 4) / 4) as u64
    }

    #[inline(always)]
    fn home(&self, key: &[u64]) -> usize {
        let hash = key.iter().fold(0, |hash: u64, word| {
            let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
            (product as u64).rotate_left(32) ^ (product >> 64) as u64
        });
        hash as usize & (self.capacity - 1)
    }
}
