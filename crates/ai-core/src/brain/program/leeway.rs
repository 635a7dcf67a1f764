//! How far a sleeping agent can move before that may matter to its brain.

use glam::Vec3;

use super::{Mask, Slot};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leeway {
    /// The bits of an `f32`, in the host's units. It counts only while the agent watches `moves`.
    pub left: Slot<u32>,
    /// The bit for a change of `self`.
    pub moves: Mask,
}

impl Leeway {
    /// Takes a move off what is left. Returns whether that has run out.
    #[inline(always)]
    pub(crate) fn spend(self, block: &mut [u8], way: Vec3) -> bool {
        // Every rounding is against the agent's sleep.
        let length = way.as_dvec3().length() * 1.000_001;
        let left = (f64::from(f32::from_bits(self.left.get(block))) - length) as f32;
        let left = if left > 0.0 { left.to_bits() - 1 } else { 0 };
        self.left.set(block, left);
        left == 0
    }
}
