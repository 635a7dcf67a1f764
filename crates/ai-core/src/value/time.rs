//! Game time is a whole number of microseconds, so it is as exact after a year as at the start.

pub(crate) type Micros = u64;

/// Later than any deadline.
pub(crate) const NEVER: Micros = Micros::MAX;

/// The longest duration that is represented: over 30,000 years, and sums of a few cannot overflow.
pub(crate) const LONGEST: Micros = 1 << 60;

/// Whether that is what is left of a `forever`. No game runs for half of the longest time.
pub(crate) fn is_endless(left: Micros) -> bool {
    left > LONGEST / 2
}

/// Rounds to the nearest microsecond. Unset (NaN) and negative times are zero.
pub(crate) fn micros(seconds: f64) -> Micros {
    ((seconds * 1e6 + 0.5) as Micros).min(LONGEST)
}

/// Splits a step, with what earlier ones left over, into the microseconds to count now and what is left over.
pub(crate) fn whole_micros(seconds: f64, left_over: f64) -> (Micros, f64) {
    let (exact, nearest) = (seconds * 1e6, micros(seconds));
    // A host that writes `0.02f` means 0.02, and its error must not add up to a late frame.
    if (exact - nearest as f64).abs() <= exact * f64::from(f32::EPSILON) / 2.0 {
        return (nearest, left_over);
    }
    let whole = ((exact + left_over + 0.5) as Micros).min(LONGEST);
    (whole, (exact + left_over - whole as f64).clamp(-0.5, 0.5))
}

pub(crate) fn seconds(micros: Micros) -> f64 {
    micros as f64 / 1e6
}
