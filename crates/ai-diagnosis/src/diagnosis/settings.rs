use std::time::Duration;

/// The thresholds of the four symptoms. A count of zero is taken as one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DiagnosisSettings {
    /// This many returns within `flapping_window` are flapping. Default 6.
    pub flapping_returns: u32,
    /// Default 5 s.
    pub flapping_window: Duration,
    /// This many failures of one action in a row are stuck failing. Default 5.
    pub stuck_failures: u32,
    /// This long with nothing running is idle. Default 5 s.
    pub idle_time: Duration,
    /// This many nodes entered per tick, on average over `thrashing_window`, are thrashing. Default 8.
    pub thrashing_nodes: f64,
    /// Default 2 s.
    pub thrashing_window: Duration,
}

impl Default for DiagnosisSettings {
    fn default() -> Self {
        Self {
            flapping_returns: 6,
            flapping_window: Duration::from_secs(5),
            stuck_failures: 5,
            idle_time: Duration::from_secs(5),
            thrashing_nodes: 8.0,
            thrashing_window: Duration::from_secs(2),
        }
    }
}

/// The settings in the units of the log.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    pub returns: usize,
    pub flapping_micros: u64,
    pub failures: u64,
    pub idle_micros: u64,
    pub nodes_per_tick: f64,
    pub thrashing_micros: u64,
}

impl From<DiagnosisSettings> for Thresholds {
    fn from(settings: DiagnosisSettings) -> Self {
        let micros = |span: Duration| u64::try_from(span.as_micros()).unwrap_or(u64::MAX).max(1);
        Self {
            returns: settings.flapping_returns.max(1) as usize,
            flapping_micros: micros(settings.flapping_window),
            failures: settings.stuck_failures.max(1).into(),
            idle_micros: micros(settings.idle_time),
            nodes_per_tick: settings.thrashing_nodes,
            thrashing_micros: micros(settings.thrashing_window),
        }
    }
}
