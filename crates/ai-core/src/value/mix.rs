//! One integer mixer, for random streams and for fingerprints.

const STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// Folds a word into a hash. The finaliser is SplitMix64's.
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let mut mixed = (hash ^ word).wrapping_add(STRIDE);
    mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}

/// Folds bytes into a hash, the same on every platform.
pub(crate) fn digest(hash: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let words = words.iter().map(|word| u64::from_le_bytes(*word));
    words.chain(rest.iter().map(|byte| u64::from(*byte))).fold(mix(hash, bytes.len() as u64), mix)
}

/// Advances a random stream, and gives a number from 0 up to but not including 1.
pub(crate) fn draw(stream: &mut u64) -> f64 {
    *stream = stream.wrapping_add(STRIDE);
    (mix(*stream, 0) >> 11) as f64 / (1u64 << 53) as f64
}
