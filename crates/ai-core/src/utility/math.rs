//! Branch-free functions that vectorise, and give the same bits on every processor. NaN stays NaN.
//!
//! A loop is compiled for the instruction set of the function that it ends up in, so all is inlined by force.
//! Long formulas go in short passes over all the lanes, so that no operation waits long for the one before.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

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

/// Computes each lane. Unlike `array::from_fn`, it is sure to be inlined.
#[inline(always)]
pub(super) fn each<const N: usize>(value_of: impl Fn(usize) -> f32) -> [f32; N] {
    let mut values = [0.0; N];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = value_of(lane);
    }
    values
}

#[inline(always)]
pub(super) fn square_root<const N: usize>(x: &[f32; N]) -> [f32; N] {
    each(|i| x[i].sqrt())
}

/// 2 to the power of each `t`, which must be within -127..=128. The ends give zero and infinity.
///
/// Exact for a whole `t`, and otherwise right to 3 parts in 10 million.
#[inline(always)]
pub(super) fn exp2<const N: usize>(t: [f32; N]) -> [f32; N] {
    // Adding this rounds to a whole number, and leaves it in the low bits with an exponent's bias.
    const ROUNDER: f32 = (3 << (MANTISSA_BITS - 1)) as f32 + 127.0;
    // A minimax fit of (2^f - 1) / f, for f within a half of zero.
    const FIT: [f32; 5] = [LN_2 - 2e-7, 0.240_222_42, 0.055_507_34, 0.009_671_523, 0.001_326_475_6];

    let rounded = each::<N>(|i| t[i] + ROUNDER);
    let f = each::<N>(|i| t[i] - (rounded[i] - ROUNDER));
    let sum = each::<N>(|i| (FIT[4] * f[i] + FIT[3]) * f[i] + FIT[2]);
    let sum = each::<N>(|i| (sum[i] * f[i] + FIT[1]) * f[i] + FIT[0]);
    each(|i| (sum[i] * f[i] + 1.0) * f32::from_bits(rounded[i].to_bits() << MANTISSA_BITS))
}

/// The logarithm to base 2 of each `x`, which must be within 0..=2^100, or infinite. Exact for a power of two.
#[inline(always)]
pub(super) fn log2<const N: usize>(x: [f32; N]) -> [f32; N] {
    // Scaling makes a subnormal number normal.
    const SCALE_BITS: i32 = 24;
    const SERIES: [f32; 5] =
        [2.0 * LOG2_E, 2.0 * LOG2_E / 3.0, 2.0 * LOG2_E / 5.0, 2.0 * LOG2_E / 7.0, 2.0 * LOG2_E / 9.0];

    // x = mantissa * 2^exponent, with the mantissa within a factor of √2 of one.
    let bits = |i: usize| (x[i] * (1 << SCALE_BITS) as f32).to_bits().cast_signed();
    let exponent = |i| bits(i).wrapping_sub(FRAC_1_SQRT_2.to_bits().cast_signed()) >> MANTISSA_BITS;
    // The answer for zero, infinity and NaN, which absorbs what is added to it.
    let limit = each::<N>(|i| if x[i] == 0.0 { f32::NEG_INFINITY } else { x[i] });
    let limit = each::<N>(|i| if limit[i].abs() < f32::INFINITY { 0.0 } else { limit[i] });
    let whole = each::<N>(|i| (exponent(i) - SCALE_BITS) as f32 + limit[i]);
    let mantissa =
        each::<N>(|i| f32::from_bits(bits(i).wrapping_sub(exponent(i) << MANTISSA_BITS).cast_unsigned()));

    // ln(mantissa) = 2 atanh(s)
    let s = each::<N>(|i| (mantissa[i] - 1.0) / (mantissa[i] + 1.0));
    let z = each::<N>(|i| s[i] * s[i]);
    let sum = each::<N>(|i| (SERIES[4] * z[i] + SERIES[3]) * z[i] + SERIES[2]);
    let sum = each::<N>(|i| (sum[i] * z[i] + SERIES[1]) * z[i] + SERIES[0]);
    each(|i| whole[i] + s[i] * sum[i])
}
