//! AVX2 and FMA, written by hand for this one set. It knows that no input or factor needs clamping.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::f32::consts::{LN_2, LOG2_E};

use anyhow::{Result, ensure};

use super::formulas::{Curves, OPTIONS};
use super::{Choosers, KEYS, Picks};
use crate::writes::{AGENTS, Frame};

const LANES: usize = 8;
/// Vectors that take each step together, which hides the steps' latency.
const ABREAST: usize = 5;
/// Agents are scored this many at a time, so that an option's constants stay in registers.
const TILE: usize = 400;
const _: () = assert!(AGENTS.is_multiple_of(TILE) && TILE.is_multiple_of(LANES * ABREAST));

#[repr(align(32))]
#[derive(Clone)]
struct Tile {
    keys: [[f32; TILE]; KEYS],
}

/// Exists only where the processor has AVX2 and FMA.
pub(super) struct Floor {
    tiles: Vec<Tile>,
}

impl Floor {
    fn write(&mut self, writes: &Frame<KEYS>) {
        for (key, writes) in writes.iter().enumerate() {
            for write in writes {
                let agent = write.agent as usize;
                self.tiles[agent / TILE].keys[key][agent % TILE] = write.value;
            }
        }
    }
}

impl Choosers for Floor {
    fn load() -> Result<Self> {
        let is_supported = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
        ensure!(is_supported, "this processor lacks AVX2 or FMA; name the other runners with --runner");
        Ok(Self { tiles: Vec::new() })
    }

    fn spawn(&mut self, keys: &Frame<KEYS>) -> Result<()> {
        self.tiles = vec![Tile { keys: [[0.0; TILE]; KEYS] }; AGENTS / TILE];
        self.write(keys);
        Ok(())
    }

    fn play_frame(&mut self, writes: &Frame<KEYS>, picks: &mut Picks) -> Result<()> {
        self.write(writes);
        for (tile, picks) in self.tiles.iter().zip(picks.as_chunks_mut().0) {
            // SAFETY: `load` found both features.
            unsafe { pick(tile, picks) };
        }
        Ok(())
    }
}

type Group = [__m256; ABREAST];

/// One step, for every vector of a group.
macro_rules! abreast {
    ($i:ident => $step:expr) => {{
        let mut group = [_mm256_setzero_ps(); ABREAST];
        for ($i, vector) in group.iter_mut().enumerate() {
            *vector = $step;
        }
        group
    }};
}

#[target_feature(enable = "avx2,fma")]
fn pick(tile: &Tile, picks: &mut [u8; TILE]) {
    let mut best_scores = [_mm256_setzero_ps(); TILE / LANES];
    let mut leaders = [_mm256_setzero_si256(); TILE / LANES];
    for (index, option) in (0..).zip(&OPTIONS) {
        let columns = option.keys.map(|key| tile.keys[key].as_chunks::<LANES>().0);
        for first in (0..TILE / LANES).step_by(ABREAST) {
            let load = |curve: usize| abreast!(i => vector_of(&columns[curve][first + i]));
            for (i, score) in (first..).zip(score(option, load)) {
                let wins = _mm256_castps_si256(_mm256_cmp_ps::<_CMP_GT_OQ>(score, best_scores[i]));
                leaders[i] = _mm256_max_epi32(leaders[i], _mm256_and_si256(wins, _mm256_set1_epi32(index)));
                best_scores[i] = _mm256_max_ps(best_scores[i], score);
            }
        }
    }
    for (picks, leaders) in picks.as_chunks_mut::<LANES>().0.iter_mut().zip(leaders) {
        let words = _mm_packs_epi32(_mm256_castsi256_si128(leaders), _mm256_extracti128_si256::<1>(leaders));
        *picks = _mm_cvtsi128_si64(_mm_packus_epi16(words, words)).to_le_bytes();
    }
}

/// `load(n)` gives the input of the option's n-th curve.
#[target_feature(enable = "avx2,fma")]
#[inline]
fn score(option: &Curves, load: impl Fn(usize) -> Group) -> Group {
    let rate = -option.steepness * LOG2_E;
    let odds_against = exp2(line(load(2), rate, -rate * option.midpoint));

    let sharpness = (LOG2_E / 2.0).sqrt() / option.width;
    let distance = line(load(3), sharpness, -sharpness * option.center);
    let inverse_gaussian = exp2(multiply(distance, distance));
    let divisor = abreast!(i => _mm256_fmadd_ps(odds_against[i], inverse_gaussian[i], inverse_gaussian[i]));

    let square = multiply(load(1), load(1));
    let raised = if option.exponent == 2 { square } else { multiply(square, load(1)) };
    let power = line(raised, option.power_slope, option.power_offset);

    let weight = option.weight.powi(4);
    let dividend =
        multiply(power, line(load(0), option.linear_slope * weight, option.linear_offset * weight));

    let product = abreast!(i => _mm256_div_ps(dividend[i], divisor[i]));
    let root = abreast!(i => _mm256_sqrt_ps(product[i]));
    abreast!(i => _mm256_sqrt_ps(root[i]))
}

#[target_feature(enable = "avx2,fma")]
#[inline]
fn vector_of(lanes: &[f32; LANES]) -> __m256 {
    // SAFETY: it reads those eight floats, at any alignment.
    unsafe { _mm256_loadu_ps(lanes.as_ptr()) }
}

#[target_feature(enable = "avx2,fma")]
#[inline]
fn multiply(a: Group, b: Group) -> Group {
    abreast!(i => _mm256_mul_ps(a[i], b[i]))
}

#[target_feature(enable = "avx2,fma")]
#[inline]
fn line(x: Group, slope: f32, offset: f32) -> Group {
    abreast!(i => _mm256_fmadd_ps(x[i], _mm256_set1_ps(slope), _mm256_set1_ps(offset)))
}

#[target_feature(enable = "avx2,fma")]
#[inline]
fn exp2(t: Group) -> Group {
    // Adding this leaves the nearest whole number in the low bits.
    let rounder = _mm256_set1_ps(12_582_912.0);
    let rounded = abreast!(i => _mm256_add_ps(t[i], rounder));
    let fraction = abreast!(i => _mm256_sub_ps(t[i], _mm256_sub_ps(rounded[i], rounder)));
    let mut power = line(fraction, 0.001_326_475_6, 0.009_671_523);
    for coefficient in [0.055_507_34, 0.240_222_42, LN_2 - 2e-7, 1.0] {
        power = abreast!(i => _mm256_fmadd_ps(power[i], fraction[i], _mm256_set1_ps(coefficient)));
    }
    abreast!(i => {
        let exponent = _mm256_slli_epi32::<23>(_mm256_castps_si256(rounded[i]));
        _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(power[i]), exponent))
    })
}
