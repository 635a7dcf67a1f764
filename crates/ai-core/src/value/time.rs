//! Game time is a whole number of microseconds, so it is as exact after a year as at the start.

pub(crate) type Micros = u64;

/// Later than any deadline.
pub(crate) const NEVER: Micros = Micros::MAX;

/// The longest span that is represented: over 30,000 years, and sums of a few cannot overflow.
pub(crate) const LONGEST: Micros = 1 << 60;

/// Rounds to the nearest microsecond. Unset (NaN) and negative times are zero.
pub(crate) fn micros(seconds: f64) -> Micros {
    ((seconds * 1e6 + 0.5) as Micros).min(LONGEST)
}

pub(crate) fn seconds(micros: Micros) -> f64 {
    micros as f64 / 1e6
}
