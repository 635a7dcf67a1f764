//! Times on the command line: seconds, mm:ss or h:mm:ss.

use std::time::Duration;

fn seconds(text: &str) -> Option<f64> {
    let parts: Vec<&str> = text.strip_suffix('s').unwrap_or(text).split(':').collect();
    let number = |part: &str| part.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
    parts.iter().try_fold(0.0, |total, part| Some(total * 60.0 + number(part)?)).filter(|_| parts.len() <= 3)
}

/// A length of game time.
pub fn span(text: &str) -> Result<Duration, &'static str> {
    let seconds = seconds(text).filter(|seconds| *seconds > 0.0);
    let seconds = seconds.ok_or("expected a time above zero, such as 2.5, 03:14 or 8:00:00")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// A moment of game time, as the last microsecond of its millisecond.
pub fn micros(text: &str) -> Result<u64, &'static str> {
    let seconds = seconds(text).ok_or("expected a game time such as 194.5, 03:14 or 1:03:14")?;
    // Times are shown cut to the millisecond, and one that is copied from a finding must give its tick.
    Ok(((seconds * 1e6).round() as u64 / 1000 * 1000).saturating_add(999))
}
