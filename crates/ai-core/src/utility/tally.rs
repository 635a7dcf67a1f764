//! Multiplies an option's factors together, and takes their geometric mean.

use super::math::{at_least, at_most, exp2, log2, only_if, within};
use super::term::{Clamp, Degree, Line, Term};

/// Below this, a product is too near underflow to be trusted.
const SMALLEST_PRODUCT: f32 = 1e-30;

/// The factors so far multiply to `product` · 2^`logarithm`. NaN in either is a veto.
///
/// An exponential curve goes into the logarithm, where it needs no exponential and cannot underflow.
#[repr(align(32))]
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
    pub(super) fn of<'a>(mut terms: impl ExactSizeIterator<Item = &'a Term>) -> Self {
        Self { factors: terms.len(), has_logarithm: terms.any(Term::is_logarithmic) }
    }
}

// A loop is compiled for the instruction set of the function that it ends up in, so everything here is
// inlined by force. Each `match` stands outside its loops, which leaves them without a branch.
impl<const N: usize> Tally<N> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { product: [1.0; N], logarithm: [0.0; N] }
    }

    /// Takes in the term's factor at each x, which is within 0..=1, or NaN for unset.
    #[inline(always)]
    pub(super) fn include(&mut self, term: &Term, xs: &[f32; N]) {
        match *term {
            Term::Polynomial { degree, line, clamp } => match degree {
                Degree::Half => self.include_line(line, clamp, xs, f32::sqrt),
                Degree::One => self.include_line(line, clamp, xs, |x| x),
                Degree::Two => self.include_line(line, clamp, xs, |x| x * x),
                Degree::Three => self.include_line(line, clamp, xs, |x| x * x * x),
            },
            Term::Power { exponent, line } => {
                for (product, &x) in self.product.iter_mut().zip(xs) {
                    *product *= factor(line.at(exp2(within(exponent * log2(x), -127.0, 128.0))));
                }
            }
            Term::PurePower { exponent, log_slope } => {
                for (logarithm, &x) in self.logarithm.iter_mut().zip(xs) {
                    let is_above_zero = (x > 0.0) | (exponent < 0.0);
                    *logarithm += only_if(is_above_zero, at_most(log_slope + exponent * log2(x), 0.0));
                }
            }
            Term::Logistic { rate, midpoint, is_steep: false } => {
                for (product, &x) in self.product.iter_mut().zip(xs) {
                    *product /= 1.0 + exp2(rate * (x - midpoint));
                }
            }
            Term::Logistic { rate, midpoint, is_steep: true } => {
                // For t above zero, 1 / (1 + 2^t) = 2^-t / (1 + 2^-t).
                for ((product, logarithm), &x) in self.product.iter_mut().zip(&mut self.logarithm).zip(xs) {
                    let t = rate * (x - midpoint);
                    *product /= 1.0 + exp2(at_least(-t.abs(), -64.0));
                    *logarithm -= at_least(t, 0.0);
                }
            }
            Term::Logit(line) => {
                for (product, &x) in self.product.iter_mut().zip(xs) {
                    *product *= factor(line.at(log2(x / (1.0 - x))));
                }
            }
            Term::Gaussian { center, sharpness } => {
                for (logarithm, &x) in self.logarithm.iter_mut().zip(xs) {
                    let distance = (x - center) * sharpness;
                    *logarithm -= distance * distance;
                }
            }
            Term::Points { first, ref segments } => {
                let mut ys = [first; N];
                for &segment in segments {
                    for (y, &x) in ys.iter_mut().zip(xs) {
                        *y = segment.extend(x, *y);
                    }
                }
                for ((product, &y), &x) in self.product.iter_mut().zip(&ys).zip(xs) {
                    *product *= only_if(!x.is_nan(), factor(y));
                }
            }
        }
    }

    #[inline(always)]
    fn include_line(&mut self, line: Line, clamp: Clamp, xs: &[f32; N], raise: impl Fn(f32) -> f32) {
        let lanes = self.product.iter_mut().zip(xs);
        match clamp {
            Clamp::Needless => {
                for (product, &x) in lanes {
                    *product *= line.at(raise(x));
                }
            }
            Clamp::FromOrigin => {
                for (product, &x) in lanes {
                    *product *= only_if(x > 0.0, at_most(line.at(raise(x)), 1.0));
                }
            }
            Clamp::Full => {
                for (product, &x) in lanes {
                    *product *= factor(line.at(raise(x)));
                }
            }
        }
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

    /// Writes `finish` of each lane's geometric mean, which is NaN for a veto.
    #[inline(always)]
    pub(super) fn take_mean(&self, mean: Mean, results: &mut [f32; N], finish: impl Fn(f32) -> f32) {
        match mean.factors {
            0 | 1 => self.take_root(mean, results, finish, 1.0, |product| product),
            2 => self.take_root(mean, results, finish, 0.5, f32::sqrt),
            4 => self.take_root(mean, results, finish, 0.25, |product| product.sqrt().sqrt()),
            factors => {
                // Dividing keeps a whole quotient whole, so factors of a half have a mean of just that.
                for ((result, &product), &logarithm) in
                    results.iter_mut().zip(&self.product).zip(&self.logarithm)
                {
                    *result = finish(from_logarithm((log2(product) + logarithm) / factors as f32));
                }
            }
        }
    }

    /// `root` raises to the power of `share`.
    #[inline(always)]
    fn take_root(
        &self,
        mean: Mean,
        results: &mut [f32; N],
        finish: impl Fn(f32) -> f32,
        share: f32,
        root: impl Fn(f32) -> f32,
    ) {
        let lanes = results.iter_mut().zip(&self.product);
        if mean.has_logarithm {
            for ((result, &product), &logarithm) in lanes.zip(&self.logarithm) {
                *result = finish(root(product) * from_logarithm(logarithm * share));
            }
        } else {
            for (result, &product) in lanes {
                *result = finish(root(product));
            }
        }
    }
}

/// The geometric mean of factors whose product underflows, from the sum of their logarithms.
#[cold]
#[inline(never)]
pub(super) fn mean_of_tiny_factors<'a>(terms: impl ExactSizeIterator<Item = (&'a Term, f32)>) -> f32 {
    let factors = terms.len();
    let mut sum = 0.0;
    for (term, x) in terms {
        let mut tally = Tally::new();
        tally.include(term, &[x]);
        sum += f64::from(log2(at_least(tally.product[0], f32::MIN_POSITIVE))) + f64::from(tally.logarithm[0]);
    }
    from_logarithm((sum / factors as f64) as f32)
}

/// Clamps a curve's value. Zero becomes NaN, since a product's zero may be mere underflow.
#[inline(always)]
fn factor(y: f32) -> f32 {
    only_if(y > 0.0, at_most(y, 1.0))
}

/// Never zero, however low the logarithm.
#[inline(always)]
fn from_logarithm(logarithm: f32) -> f32 {
    exp2(at_least(logarithm, -126.0))
}
