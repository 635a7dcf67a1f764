//! The workloads' source of chance, and their checksum.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use anyhow::{Result, ensure};

#[inline]
pub fn hash(a: u32, b: u32, c: u32) -> u32 {
    let terms = [a.wrapping_mul(0x9E37_79B1), b.wrapping_mul(0x85EB_CA77), c.wrapping_mul(0xC2B2_AE3D)];
    let mut x = terms.into_iter().fold(1, u32::wrapping_add);
    x = (x ^ x >> 16).wrapping_mul(0x7FEB_352D);
    x = (x ^ x >> 15).wrapping_mul(0x846C_A68B);
    x ^ x >> 16
}

/// A hash as a number from 0 up to 1.
pub fn unit(hash: u32) -> f32 {
    (hash >> 8) as f32 / (1 << 24) as f32
}

/// A digest of who did what in which frame, whatever the order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Checksum {
    pub count: u64,
    pub sum: u64,
}

impl Checksum {
    #[inline]
    pub fn mark(&mut self, frame: u32, agent: u32, id: u32) {
        let mut z = u64::from(frame) << 32 | u64::from(agent) << 8 | u64::from(id);
        z = z.wrapping_add(0x9E37_79B9_7F4A_7C15);
        z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        self.count += 1;
        self.sum = self.sum.wrapping_add(z ^ z >> 31);
    }

    pub fn verify(self, expected: Self) -> Result<()> {
        ensure!(self == expected, "the checksum is {self}, and should be {expected}");
        Ok(())
    }
}

/// Holds the runs of a workload to the checksum of whichever came first. Clones share it.
#[derive(Clone, Default)]
pub struct Agreement(Rc<Cell<Option<Checksum>>>);

impl Agreement {
    pub fn verify(&self, checksum: Checksum) -> Result<()> {
        let first = self.0.get().unwrap_or(checksum);
        self.0.set(Some(first));
        checksum.verify(first)
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x} over {} marks", self.sum, self.count)
    }
}
