use std::sync::Arc;

use super::{ForEach, Formula};
use crate::expr::Expr;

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
    /// Zero or more. It is 1 where the weight varies.
    pub weight: f32,
    pub varying_weight: Option<Formula>,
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
    /// Only if an end is an expression. `range` is then 0 to 1.
    pub varying_range: Option<Box<VaryingRange>>,
    pub curve: Curve,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VaryingRange {
    pub ends: [Formula; 2],
    /// Where the input lies between them.
    pub x: Expr,
}

impl Consideration {
    /// What is seen through `range`.
    #[inline(always)]
    pub(crate) fn scored_input(&self) -> &Expr {
        self.varying_range.as_ref().map_or(&self.input.expr, |range| &range.x)
    }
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
