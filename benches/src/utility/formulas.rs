//! The set's constants, all exact in `f32`, and its picks in `f64`.

use super::KEYS;

/// One option: a weight, and the constants of its four curves.
#[derive(Clone, Copy)]
pub(super) struct Curves {
    pub weight: f32,
    /// The key that each curve reads: linear, power, logistic, gaussian.
    pub keys: [usize; 4],
    pub linear_slope: f32,
    pub linear_offset: f32,
    pub exponent: u8,
    pub power_slope: f32,
    pub power_offset: f32,
    pub steepness: f32,
    pub midpoint: f32,
    pub center: f32,
    pub width: f32,
}

pub(super) const OPTIONS: [Curves; 12] = {
    let mut options = [Curves::of(0); 12];
    let mut index = 1;
    while index < options.len() {
        options[index] = Curves::of(index);
        index += 1;
    }
    options
};

impl Curves {
    const fn of(index: usize) -> Self {
        let (o, is_even) = (index as f32, index.is_multiple_of(2));
        Self {
            weight: 1.0 + (index % 4) as f32 / 32.0,
            keys: [index % KEYS, (index + 3) % KEYS, (index + 6) % KEYS, (index + 9) % KEYS],
            linear_slope: (0.5 + o / 32.0) * if is_even { 1.0 } else { -1.0 },
            linear_offset: if is_even { 0.125 } else { 1.0 },
            exponent: if is_even { 2 } else { 3 },
            power_slope: (60.0 - o) / 64.0,
            power_offset: (4.0 + o) / 64.0,
            steepness: (6.0 + o / 2.0) * if index.is_multiple_of(3) { -1.0 } else { 1.0 },
            midpoint: 0.25 + o / 32.0,
            center: (2.0 + o) / 16.0,
            width: 0.25 + o / 128.0,
        }
    }
}

pub(super) fn exact_pick(keys: &[f32; KEYS]) -> u8 {
    let wide = f64::from;
    first_highest(OPTIONS.iter().map(|option| {
        let x = option.keys.map(|key| wide(keys[key]));
        let factors = [
            wide(option.linear_slope) * x[0] + wide(option.linear_offset),
            wide(option.power_slope) * x[1].powi(option.exponent.into()) + wide(option.power_offset),
            1.0 / (1.0 + (-wide(option.steepness) * (x[2] - wide(option.midpoint))).exp()),
            (-((x[3] - wide(option.center)) / wide(option.width)).powi(2) / 2.0).exp(),
        ];
        wide(option.weight) * factors.iter().map(|y| y.clamp(0.0, 1.0)).product::<f64>().sqrt().sqrt()
    }))
}

/// The place of the highest of scores that are all above zero.
pub(super) fn first_highest<T: PartialOrd + Default>(scores: impl Iterator<Item = T>) -> u8 {
    (0..).zip(scores).fold((0, T::default()), |best, next| if next.1 > best.1 { next } else { best }).0
}
