//! The plain loop, with `exp` and `powf` from `std`.

use anyhow::Result;

use super::formulas::{Curves, OPTIONS, first_highest};
use super::{Choosers, KEYS, Picks};
use crate::writes::{AGENTS, Frame};

pub(super) struct Scalar {
    agents: Vec<[f32; KEYS]>,
}

pub(super) fn write(agents: &mut [[f32; KEYS]], writes: &Frame<KEYS>) {
    for (key, writes) in writes.iter().enumerate() {
        for write in writes {
            agents[write.agent as usize][key] = write.value;
        }
    }
}

fn score(option: &Curves, keys: &[f32; KEYS]) -> f32 {
    let x = option.keys.map(|key| keys[key]);
    let factors = [
        option.linear_slope * x[0] + option.linear_offset,
        option.power_slope * x[1].powf(option.exponent.into()) + option.power_offset,
        1.0 / (1.0 + (-option.steepness * (x[2] - option.midpoint)).exp()),
        (-(x[3] - option.center).powi(2) / (2.0 * option.width.powi(2))).exp(),
    ];
    option.weight * factors.iter().map(|y| y.clamp(0.0, 1.0)).product::<f32>().powf(0.25)
}

impl Choosers for Scalar {
    fn load() -> Result<Self> {
        Ok(Self { agents: Vec::new() })
    }

    fn spawn(&mut self, keys: &Frame<KEYS>) -> Result<()> {
        self.agents = vec![[0.0; KEYS]; AGENTS];
        write(&mut self.agents, keys);
        Ok(())
    }

    fn play_frame(&mut self, writes: &Frame<KEYS>, picks: &mut Picks) -> Result<()> {
        write(&mut self.agents, writes);
        for (pick, keys) in picks.iter_mut().zip(&self.agents) {
            *pick = first_highest(OPTIONS.iter().map(|option| score(option, keys)));
        }
        Ok(())
    }
}
