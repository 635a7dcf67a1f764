//! Multiplies an option's factors together, and takes their geometric mean.

use super::curve::{Clamp, CompiledCurve, Degree, Line};
use super::math::{at_least, at_most, each, exp2, log2, only_if, square_root, within};

/// Below this, a product is too near underflow to be trusted.
const SMALLEST_PRODUCT: f32 = 1e-30;

/// The factors so far multiply to `product` · 2^`logarithm`. NaN in either is a veto.
///
/// An exponential curve goes into the logarithm, where it needs no exponential and cannot underflow.
#[repr(align(64))]
pub(super) struct Tally<const N: usize> {
    product: [f32; N],
    logarithm: [f32; N],
}

/// How to take the mean of an option's tally.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mean {
    factors: usize,
    has_logarithm: bool,
}

impl Mean {
    pub(super) fn of<'a>(mut curves: impl ExactSizeIterator<Item = &'a CompiledCurve>) -> Self {
        Self { factors: curves.len(), has_logarithm: curves.any(CompiledCurve::is_logarithmic) }
    }
}

// Each `match` stands outside the loops over lanes, which leaves those without a branch.
impl<const N: usize> Tally<N> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { product: [1.0; N], logarithm: [0.0; N] }
    }

    /// Takes in the curve's factor at each x, which is within 0..=1, or NaN for unset.
    #[inline(always)]
    pub(super) fn include(&mut self, curve: &CompiledCurve, x: &[f32; N]) {
        match *curve {
            CompiledCurve::Polynomial { degree, line, clamp } => match degree {
                Degree::Half => self.include_line(line, clamp, x, f32::sqrt),
                Degree::One => self.include_line(line, clamp, x, |x| x),
                Degree::Two => self.include_line(line, clamp, x, |x| x * x),
                Degree::Three => self.include_line(line, clamp, x, |x| x * x * x),
            },
            CompiledCurve::Power { exponent, line } => {
                let log_x = log2(*x);
                let power = exp2::<N>(each(|i| within(exponent * log_x[i], -127.0, 128.0)));
                self.multiply(|i| factor(line.at(power[i])));
            }
            CompiledCurve::PurePower { exponent, log_slope } => {
                let log_x = log2(*x);
                let is_above_zero = |i: usize| (x[i] > 0.0) | (exponent < 0.0);
                self.halve(|i| only_if(is_above_zero(i), at_least(-log_slope - exponent * log_x[i], 0.0)));
            }
            CompiledCurve::Logistic { rate, midpoint, is_steep: false } => {
                let odds_against = exp2::<N>(each(|i| rate * (x[i] - midpoint)));
                self.divide(|i| 1.0 + odds_against[i]);
            }
            CompiledCurve::Logistic { rate, midpoint, is_steep: true } => {
                // For t above zero, 1 / (1 + 2^t) = 2^-t / (1 + 2^-t).
                let t = each::<N>(|i| rate * (x[i] - midpoint));
                self.halve(|i| at_least(t[i], 0.0));
                let longer_odds = exp2::<N>(each(|i| at_least(-t[i].abs(), -64.0)));
                self.divide(|i| 1.0 + longer_odds[i]);
            }
            CompiledCurve::Logit(line) => {
                let log_odds = log2::<N>(each(|i| x[i] / (1.0 - x[i])));
                self.multiply(|i| factor(line.at(log_odds[i])));
            }
            CompiledCurve::Gaussian { center, sharpness } => self.halve(|i| {
                let distance = (x[i] - center) * sharpness;
                distance * distance
            }),
            CompiledCurve::Points { first, ref segments } => {
                let mut y = [first; N];
                for &segment in segments {
                    y = each(|i| segment.extend(x[i], y[i]));
                }
                self.multiply(|i| only_if(!x[i].is_nan(), factor(y[i])));
            }
        }
    }

    #[inline(always)]
    fn include_line(&mut self, line: Line, clamp: Clamp, x: &[f32; N], raise: impl Fn(f32) -> f32) {
        let y = |i: usize| line.at(raise(x[i]));
        match clamp {
            Clamp::Needless => self.multiply(y),
            Clamp::FromOrigin => self.multiply(|i| only_if(x[i] > 0.0, at_most(y(i), 1.0))),
            Clamp::Full => self.multiply(|i| factor(y(i))),
        }
    }

    #[inline(always)]
    fn multiply(&mut self, factor: impl Fn(usize) -> f32) {
        self.product = each(|i| self.product[i] * factor(i));
    }

    #[inline(always)]
    fn divide(&mut self, divisor: impl Fn(usize) -> f32) {
        self.product = each(|i| self.product[i] / divisor(i));
    }

    #[inline(always)]
    fn halve(&mut self, times: impl Fn(usize) -> f32) {
        self.logarithm = each(|i| self.logarithm[i] - times(i));
    }

    /// Whether the lane's mean must be worked out again, by [`mean_of_tiny_factors`].
    #[inline(always)]
    pub(super) fn has_underflowed(&self, lane: usize) -> bool {
        self.product[lane] < SMALLEST_PRODUCT
    }

    #[inline(always)]
    pub(super) fn has_any_underflowed(&self) -> bool {
        let mut any = false;
        for lane in 0..N {
            any |= self.has_underflowed(lane);
        }
        any
    }

    /// Each lane's geometric mean, which is NaN for a veto.
    #[inline(always)]
    pub(super) fn mean(&self, mean: Mean) -> [f32; N] {
        let Self { product, logarithm } = self;
        let (root, share) = match mean.factors {
            0 | 1 => (*product, 1.0),
            2 => (square_root(product), 0.5),
            4 if mean.has_logarithm => {
                // Roots have a slow unit of their own, which works beside the exponential between them.
                let half_way = square_root(product);
                let rest = from_logarithm::<N>(|i| logarithm[i] * 0.25);
                return each(|i| half_way[i].sqrt() * rest[i]);
            }
            4 => (square_root(&square_root(product)), 0.25),
            factors => {
                // Dividing keeps a whole quotient whole, so factors of a half have a mean of just that.
                let log_product = log2(*product);
                return from_logarithm(|i| (log_product[i] + logarithm[i]) / factors as f32);
            }
        };
        if !mean.has_logarithm {
            return root;
        }
        let rest = from_logarithm::<N>(|i| logarithm[i] * share);
        each(|i| root[i] * rest[i])
    }
}

/// The geometric mean of factors whose product underflows, from the sum of their logarithms.
#[cold]
#[inline(never)]
pub(super) fn mean_of_tiny_factors<'a>(
    curves: impl ExactSizeIterator<Item = (&'a CompiledCurve, f32)>,
) -> f32 {
    let factors = curves.len();
    let mut sum = 0.0;
    for (curve, x) in curves {
        let mut tally = Tally::new();
        tally.include(curve, &[x]);
        sum += f64::from(log2([at_least(tally.product[0], f32::MIN_POSITIVE)])[0])
            + f64::from(tally.logarithm[0]);
    }
    from_logarithm::<1>(|_| (sum / factors as f64) as f32)[0]
}

/// Clamps a curve's value. Zero becomes NaN, since a product's zero may be mere underflow.
#[inline(always)]
fn factor(y: f32) -> f32 {
    only_if(y > 0.0, at_most(y, 1.0))
}

/// Never zero, however low the logarithm.
#[inline(always)]
fn from_logarithm<const N: usize>(logarithm: impl Fn(usize) -> f32) -> [f32; N] {
    exp2(each(|i| at_least(logarithm(i), -126.0)))
}
