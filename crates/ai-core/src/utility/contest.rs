//! Which option wins, in each lane of a batch.

use super::NO_LEADER;

/// Each lane's leader among the options so far, which enter by falling tier, and within one as written.
///
/// The contest uses only maxima of integers: an `if` would be compiled to masked stores, which are slow on some
/// processors. The bits of scores are in the scores' order, and a veto's are negative.
#[repr(C, align(64))]
pub(super) struct Contest<const N: usize> {
    pub leaders: [i32; N],
    to_beat: [i32; N],
    /// The score with which the running option defends its place, once it has entered.
    defences: [i32; N],
    tier: Option<i32>,
}

impl<const N: usize> Contest<N> {
    const NOBODY: i32 = NO_LEADER.cast_signed();

    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { leaders: [Self::NOBODY; N], to_beat: [-1; N], defences: [-1; N], tier: None }
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, option: u32, tier: i32, scores: &[f32; N]) {
        if self.tier.replace(tier).is_some_and(|last| last != tier) {
            self.close_tier();
        }
        for ((leader, to_beat), score) in self.leaders.iter_mut().zip(&mut self.to_beat).zip(scores) {
            let score = score.to_bits().cast_signed();
            *leader = (*leader).max(if score > *to_beat { option.cast_signed() } else { Self::NOBODY });
            *to_beat = (*to_beat).max(score);
        }
    }

    /// Whoever is ahead becomes unbeatable. Where nobody is, -1 stays as it is.
    #[inline(always)]
    fn close_tier(&mut self) {
        for lane in 0..N {
            self.defences[lane] = if self.is_defended(lane) { i32::MAX } else { -1 };
            self.to_beat[lane] |= i32::MAX;
        }
    }

    /// For the option that has just entered, in the lanes where it is running.
    #[inline(always)]
    pub(super) fn defend(&mut self, option: u32, running: &[u32], defences: &[f32; N]) {
        for ((own, running), defence) in self.defences.iter_mut().zip(&running[..N]).zip(defences) {
            *own = (*own).max(if *running == option { defence.to_bits().cast_signed() } else { -1 });
        }
    }

    /// Whether the running option holds off the leader. It wins a tie.
    #[inline(always)]
    pub(super) fn is_defended(&self, lane: usize) -> bool {
        self.defences[lane] >= self.to_beat[lane].max(0)
    }
}
