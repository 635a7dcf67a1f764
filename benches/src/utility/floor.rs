//! AVX2 and FMA, written by hand for this one set. It knows that no input or factor needs clamping.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::f32::consts::LOG2_E;

use anyhow::{Result, ensure};

use super::formulas::{Curves, OPTIONS};
use super::{Choosers, KEYS, Picks};
use crate::writes::{AGENTS, Frame};

const LANES: usize = 8;
/// Agents are scored this many at a time, so that an option's constants stay in registers.
const TILE: usize = 400;
const _: () = assert!(AGENTS.is_multiple_of(TILE) && TILE.is_multiple_of(LANES));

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

#[target_feature(enable = "avx2,fma")]
fn pick(tile: &Tile, picks: &mut [u8; TILE]) {
    let mut best_scores = [_mm256_setzero_ps(); TILE / LANES];
    let mut leaders = [_mm256_setzero_si256(); TILE / LANES];
    for (index, option) in (0..).zip(&OPTIONS) {
        let columns = option.keys.map(|key| tile.keys[key].as_chunks::<LANES>().0);
        for (vector, (best, leader)) in best_scores.iter_mut().zip(&mut leaders).enumerate() {
            // SAFETY: a chunk is eight floats.
            let load = |curve: usize| unsafe { _mm256_loadu_ps(columns[curve][vector].as_ptr()) };
            let score = score(option, [load(0), load(1), load(2), load(3)]);
            let wins = _mm256_castps_si256(_mm256_cmp_ps::<_CMP_GT_OQ>(score, *best));
            *leader = _mm256_max_epi32(*leader, _mm256_and_si256(wins, _mm256_set1_epi32(index)));
            *best = _mm256_max_ps(*best, score);
        }
    }
    for (picks, leaders) in picks.as_chunks_mut::<LANES>().0.iter_mut().zip(leaders) {
        let words = _mm_packs_epi32(_mm256_castsi256_si128(leaders), _mm256_extracti128_si256::<1>(leaders));
        *picks = _mm_cvtsi128_si64(_mm_packus_epi16(words, words)).to_le_bytes();
    }
}

#[target_feature(enable = "avx2,fma")]
#[inline]
fn score(option: &Curves, x: [__m256; 4]) -> __m256 {
    let line = |x, slope, offset| _mm256_fmadd_ps(x, _mm256_set1_ps(slope), _mm256_set1_ps(offset));
    let weight = option.weight.powi(4);
    let linear = line(x[0], option.linear_slope * weight, option.linear_offset * weight);

    let square = _mm256_mul_ps(x[1], x[1]);
    let raised = if option.exponent == 2 { square } else { _mm256_mul_ps(square, x[1]) };
    let power = line(raised, option.power_slope, option.power_offset);

    let rate = -option.steepness * LOG2_E;
    let logistic_divisor =
        _mm256_add_ps(exp2(line(x[2], rate, -rate * option.midpoint)), _mm256_set1_ps(1.0));

    let sharpness = (LOG2_E / 2.0).sqrt() / option.width;
    let distance = line(x[3], sharpness, -sharpness * option.center);
    let gaussian_divisor = exp2(_mm256_mul_ps(distance, distance));

    let product =
        _mm256_div_ps(_mm256_mul_ps(linear, power), _mm256_mul_ps(logistic_divisor, gaussian_divisor));
    _mm256_sqrt_ps(_mm256_sqrt_ps(product))
}

#[target_feature(enable = "avx2,fma")]
#[inline]
fn exp2(t: __m256) -> __m256 {
    // Adding this leaves the nearest whole number in the low bits.
    let rounder = _mm256_set1_ps(12_582_912.0);
    let rounded = _mm256_add_ps(t, rounder);
    let fraction = _mm256_sub_ps(t, _mm256_sub_ps(rounded, rounder));
    let mut power = _mm256_set1_ps(0.001_326_475_6);
    for coefficient in [0.009_671_523, 0.055_507_338, 0.240_222_42, 0.693_147, 1.0] {
        power = _mm256_fmadd_ps(power, fraction, _mm256_set1_ps(coefficient));
    }
    let exponent = _mm256_slli_epi32::<23>(_mm256_castps_si256(rounded));
    _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(power), exponent))
}
