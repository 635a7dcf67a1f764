//! A word as a set of up to 64 things.

/// The places of a word's bits that are set, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// `count` is at most 64.
#[inline(always)]
pub(crate) fn lowest_bits(count: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - count as u32)
}

/// A bit for each that is true.
#[inline(always)]
pub(crate) fn pack(truths: &[bool; 64]) -> u64 {
    // The product carries the lowest bit of each byte into the highest byte.
    let eight = |truths: &[bool; 8]| {
        u64::from_le_bytes(truths.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    truths.as_chunks().0.iter().rev().fold(0, |bits, truths| bits << 8 | eight(truths))
}
