//! The writes that a host makes to its agents' keys, worked out before anything is timed.

use crate::hash::hash;

pub const AGENTS: usize = 10_000;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Write {
    pub agent: u32,
    /// A `bool` is 0 or 1.
    pub value: f32,
}

/// One frame's writes, key by key, as a game's systems would make them. No agent gets more than one.
pub type Frame<const KEYS: usize> = [Vec<Write>; KEYS];

pub struct Writes<const KEYS: usize> {
    /// Every key of every agent, before the first frame.
    pub initial: Frame<KEYS>,
    pub frames: Vec<Frame<KEYS>>,
}

/// Who gets a write in each frame.
#[derive(Clone, Copy)]
pub enum Written {
    OneIn(u32),
    Everyone,
}

impl<const KEYS: usize> Writes<KEYS> {
    /// `value` turns a key's index and a hash into a value for that key.
    pub fn new(seed: u32, frames: u32, written: Written, value: fn(usize, u32) -> f32) -> Self {
        let initial = std::array::from_fn(|key| {
            let write = |agent| Write { agent, value: value(key, hash(agent, seed + 10 + key as u32, 0)) };
            (0..AGENTS as u32).map(write).collect()
        });
        let one_in = match written {
            Written::OneIn(count) => count,
            Written::Everyone => 1,
        };
        let writes_of = |frame| {
            let mut writes: Frame<KEYS> = std::array::from_fn(|_| Vec::new());
            for group in 0..AGENTS as u32 / one_in {
                let agent = one_in * group + hash(group, seed, frame) % one_in;
                let key = hash(agent, seed + 1, frame) as usize % KEYS;
                writes[key].push(Write { agent, value: value(key, hash(agent, seed + 2, frame)) });
            }
            writes.iter_mut().for_each(Vec::shrink_to_fit);
            writes
        };
        Self { initial, frames: (0..frames).map(writes_of).collect() }
    }

    pub fn agent_frames(&self) -> usize {
        AGENTS * self.frames.len()
    }
}
