//! Branch-free functions that vectorise, and give the same bits on every processor. NaN stays NaN.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

#[inline(always)]
pub(super) fn at_most(value: f32, limit: f32) -> f32 {
    if limit < value { limit } else { value }
}

#[inline(always)]
pub(super) fn at_least(value: f32, limit: f32) -> f32 {
    if limit > value { limit } else { value }
}

#[inline(always)]
pub(super) fn within(value: f32, low: f32, high: f32) -> f32 {
    at_most(at_least(value, low), high)
}

/// `value` where `condition` holds, and NaN elsewhere: one bitwise operation on a vector's mask.
#[inline(always)]
pub(super) fn only_if(condition: bool, value: f32) -> f32 {
    f32::from_bits(value.to_bits() | if condition { 0 } else { u32::MAX })
}

/// 2 to the power of `t`, which must be within -127..=128. The ends give zero and infinity.
///
/// Exact for a whole `t`, and otherwise right to 3 parts in 10 million.
#[inline(always)]
pub(super) fn exp2(t: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves it in the low bits with an exponent's bias.
    const ROUNDER: f32 = (3 << (MANTISSA_BITS - 1)) as f32 + 127.0;
    // A minimax fit of (2^f - 1) / f, for f within a half of zero.
    const FIT: [f32; 5] = [0.693_147, 0.240_222_42, 0.055_507_338, 0.009_671_523, 0.001_326_475_6];

    let rounded = t + ROUNDER;
    let f = t - (rounded - ROUNDER);
    let square = f * f;
    let high = (FIT[1] + FIT[2] * f) + (FIT[3] + FIT[4] * f) * square;
    (1.0 + (FIT[0] * f + high * square)) * f32::from_bits(rounded.to_bits() << MANTISSA_BITS)
}

/// The logarithm to base 2 of `x`, which must be within 0..=2^100, or infinite. Exact for a power of two.
#[inline(always)]
pub(super) fn log2(x: f32) -> f32 {
    // Scaling makes a subnormal number normal.
    const SCALE_BITS: i32 = 24;
    const SERIES: [f32; 5] =
        [2.0 * LOG2_E, 2.0 * LOG2_E / 3.0, 2.0 * LOG2_E / 5.0, 2.0 * LOG2_E / 7.0, 2.0 * LOG2_E / 9.0];

    // x = mantissa * 2^exponent, with the mantissa within a factor of √2 of one.
    let bits = (x * (1 << SCALE_BITS) as f32).to_bits().cast_signed();
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits().cast_signed()) >> MANTISSA_BITS;
    let mantissa = f32::from_bits(bits.wrapping_sub(exponent << MANTISSA_BITS).cast_unsigned());

    // ln(mantissa) = 2 atanh(s)
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let z = s * s;
    let series = (SERIES[0] + SERIES[1] * z) + ((SERIES[2] + SERIES[3] * z) + SERIES[4] * (z * z)) * (z * z);
    let logarithm = (exponent - SCALE_BITS) as f32 + s * series;

    let logarithm = if x < f32::INFINITY { logarithm } else { x };
    if x == 0.0 { f32::NEG_INFINITY } else { logarithm }
}
