//! A consideration in the form that is cheapest to compute.

use std::f64::consts::{LN_2, LOG2_E};

use super::math::{each, within};
use crate::model::Curve;

/// Maps an input to x. It divides, since multiplying by a reciprocal would miss the range's end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct InputRange {
    /// One, or a half where the width would overflow.
    scale: f32,
    start: f32,
    width: f32,
}

impl InputRange {
    pub(super) fn new([start, end]: [f32; 2]) -> Self {
        let scale = if (end - start).is_finite() { 1.0 } else { 0.5 };
        Self { scale, start: start * scale, width: end * scale - start * scale }
    }

    #[inline(always)]
    pub(super) fn map<const N: usize>(self, inputs: &[f32; N]) -> [f32; N] {
        if self.start == 0.0 && self.width == 1.0 {
            each(|i| within(inputs[i], 0.0, 1.0))
        } else {
            each(|i| within((inputs[i] * self.scale - self.start) / self.width, 0.0, 1.0))
        }
    }
}

/// A curve. Exponentials and logarithms are to base 2, and every coefficient is finite.
#[derive(Debug)]
#[repr(u8)] // A plain tag is quicker to match than one hidden in the `Vec`.
pub(super) enum CompiledCurve {
    /// A line through a power of x that needs no logarithm.
    Polynomial {
        degree: Degree,
        line: Line,
        clamp: Clamp,
    },
    /// A line through any other power of x.
    Power {
        exponent: f32,
        line: Line,
    },
    /// log y = `log_slope` + `exponent` · log x: a power with no offset, which only x = 0 can veto.
    PurePower {
        exponent: f32,
        log_slope: f32,
    },
    /// y = 1 / (1 + 2^(`rate` · (x − `midpoint`))). Unless it is steep, that power is never extreme.
    Logistic {
        rate: f32,
        midpoint: f32,
        is_steep: bool,
    },
    /// A line through log(x / (1 − x)).
    Logit(Line),
    /// log y = −(`sharpness` · (x − `center`))²
    Gaussian {
        center: f32,
        sharpness: f32,
    },
    Points {
        first: f32,
        segments: Vec<Segment>,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Degree {
    Half,
    One,
    Two,
    Three,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    slope: f32,
    offset: f32,
}

impl Line {
    #[inline(always)]
    pub(super) fn at(self, x: f32) -> f32 {
        self.slope * x + self.offset
    }
}

/// What it takes to make a line's value a factor.
#[derive(Clone, Copy, Debug)]
pub(super) enum Clamp {
    /// The line stays above zero and at most one.
    Needless,
    /// The line rises from the origin, so a zero anywhere else is underflow, and no veto.
    FromOrigin,
    Full,
}

/// The line from just after `start` to the knot `end`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    start: f32,
    end: [f32; 2],
    /// The lower knot. Measured from there, a value just above zero is not rounded to it.
    anchor: [f32; 2],
    slope: f32,
}

impl Segment {
    fn new(start: [f32; 2], end: [f32; 2]) -> Self {
        let [run, rise] = [0, 1].map(|axis| f64::from(end[axis]) - f64::from(start[axis]));
        let slope = if run > 0.0 { finite(rise / run) } else { 0.0 };
        Self { start: start[0], end, anchor: if rise < 0.0 { end } else { start }, slope }
    }

    /// Carries on a curve that the earlier segments put at `y`.
    #[inline(always)]
    pub(super) fn extend(self, x: f32, y: f32) -> f32 {
        let on_line = self.anchor[1] + (x - self.anchor[0]) * self.slope;
        let on_segment = if x >= self.end[0] { self.end[1] } else { on_line };
        if x > self.start { on_segment } else { y }
    }
}

/// A logistic is steep if it can halve more often than this.
const GENTLE_HALVINGS: f32 = 24.0;

impl CompiledCurve {
    pub(super) fn new(curve: &Curve) -> Self {
        match *curve {
            Curve::Linear { slope, offset } => Self::power(1.0, Line { slope, offset }),
            Curve::Power { exponent, slope, offset } => Self::power(exponent, Line { slope, offset }),
            Curve::Logistic { steepness, midpoint } => {
                let rate = finite(-f64::from(steepness) * LOG2_E);
                let is_steep = [0.0, 1.0].iter().any(|x| (rate * (x - midpoint)).abs() > GENTLE_HALVINGS);
                Self::Logistic { rate, midpoint, is_steep }
            }
            Curve::Logit { steepness, midpoint } => {
                Self::Logit(Line { slope: finite(LN_2 / f64::from(steepness)), offset: midpoint })
            }
            Curve::Gaussian { center, width } => {
                Self::Gaussian { center, sharpness: finite((LOG2_E / 2.0).sqrt() / f64::from(width)) }
            }
            Curve::Points(ref knots) => Self::Points {
                first: knots.first().map_or(0.0, |knot| knot[1]),
                segments: knots.windows(2).map(|pair| Segment::new(pair[0], pair[1])).collect(),
            },
        }
    }

    fn power(exponent: f32, line: Line) -> Self {
        if exponent == 0.0 || line.slope == 0.0 {
            let level = Line { slope: 0.0, offset: within(line.at(1.0), 0.0, 1.0) };
            return Self::Polynomial { degree: Degree::One, line: level, clamp: Clamp::Full };
        }
        let rises_from_origin = line.offset == 0.0 && line.slope > 0.0;
        let degree = match exponent {
            0.5 => Degree::Half,
            1.0 => Degree::One,
            2.0 => Degree::Two,
            3.0 => Degree::Three,
            _ if rises_from_origin => {
                return Self::PurePower { exponent, log_slope: libm::log2f(line.slope) };
            }
            _ => return Self::Power { exponent, line },
        };
        let clamp = if rises_from_origin {
            Clamp::FromOrigin
        } else if [line.at(0.0), line.at(1.0)].iter().all(|&y| y > 0.0 && y <= 1.0) {
            Clamp::Needless
        } else {
            Clamp::Full
        };
        Self::Polynomial { degree, line, clamp }
    }

    /// Whether the curve adds to a tally's logarithm.
    pub(super) fn is_logarithmic(&self) -> bool {
        matches!(self, Self::PurePower { .. } | Self::Gaussian { .. } | Self::Logistic { is_steep: true, .. })
    }
}

fn finite(value: f64) -> f32 {
    within(value as f32, f32::MIN, f32::MAX)
}
