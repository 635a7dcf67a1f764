use std::sync::Arc;

use super::{ForEach, Formula};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    Best,
    /// Weighted among that many of the best; `weighted` is `u32::MAX`.
    Top(u32),
}

impl Pick {
    /// How many of the best it picks among.
    pub(crate) fn among(self) -> usize {
        if let Self::Top(count) = self { count.max(1) as usize } else { 1 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UtilityOption {
    pub name: Arc<str>,
    pub considerations: Vec<Consideration>,
    /// Zero or more.
    pub weight: f32,
    pub tier: i32,
    pub hold: bool,
    pub for_each: Option<ForEach>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Consideration {
    pub name: Arc<str>,
    pub input: Formula,
    /// The inputs that map to 0 and to 1. They differ, and the first may be the greater.
    pub range: [f32; 2],
    pub curve: Curve,
}

/// Every parameter is finite; `width`, and a logit's `steepness`, are not zero.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Curve {
    Linear {
        slope: f32,
        offset: f32,
    },
    Power {
        exponent: f32,
        slope: f32,
        offset: f32,
    },
    Logistic {
        steepness: f32,
        midpoint: f32,
    },
    Logit {
        steepness: f32,
        midpoint: f32,
    },
    Gaussian {
        center: f32,
        width: f32,
    },
    /// At least one, with x rising. Flat beyond the ends.
    Points(Vec<[f32; 2]>),
}
