//! The host's record of when each running action will finish.

const BLOCK: usize = 64;
/// No run reaches this frame.
const NEVER: u16 = u16::MAX;

pub struct Timers {
    due: Vec<u16>,
}

impl Timers {
    pub fn new(count: usize) -> Self {
        Self { due: vec![NEVER; count.next_multiple_of(BLOCK)] }
    }

    #[inline]
    pub fn set(&mut self, timer: u32, frame: u32) {
        self.due[timer as usize] = frame as u16;
    }

    #[inline]
    pub fn is_due(&self, timer: u32, frame: u32) -> bool {
        self.due[timer as usize] == frame as u16
    }

    /// Each timer's frame, for a host in C.
    pub fn as_mut_ptr(&mut self) -> *mut u16 {
        self.due.as_mut_ptr()
    }

    /// Lists the timers that are due, in order, in `room`, which must be longer than the timers are many.
    pub fn find_due<'a>(&self, frame: u32, room: &'a mut [u32]) -> &'a [u32] {
        let mut found = 0;
        for (first, block) in (0..).step_by(BLOCK).zip(self.due.as_chunks().0) {
            let mut mask = equal_lanes(block, frame as u16);
            // Few blocks of a calm frame have more than two, and taking two blindly saves mispredictions.
            loop {
                for _ in 0..2 {
                    room[found] = first + mask.trailing_zeros();
                    found += usize::from(mask != 0);
                    mask &= mask.wrapping_sub(1);
                }
                if mask == 0 {
                    break;
                }
            }
        }
        &room[..found]
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn equal_lanes(block: &[u16; BLOCK], wanted: u16) -> u64 {
    use std::arch::x86_64::*;

    block.as_chunks::<16>().0.iter().rev().fold(0, |mask, lanes| {
        // SAFETY: every x86-64 processor has SSE2, and each load reads one half of `lanes`.
        let bits = unsafe {
            let equal = |half: &[u16]| {
                _mm_cmpeq_epi16(_mm_loadu_si128(half.as_ptr().cast()), _mm_set1_epi16(wanted.cast_signed()))
            };
            _mm_movemask_epi8(_mm_packs_epi16(equal(&lanes[..8]), equal(&lanes[8..])))
        };
        mask << 16 | bits as u64
    })
}

#[cfg(not(target_arch = "x86_64"))]
fn equal_lanes(block: &[u16; BLOCK], wanted: u16) -> u64 {
    block.iter().rev().fold(0, |mask, &lane| mask << 1 | u64::from(lane == wanted))
}
