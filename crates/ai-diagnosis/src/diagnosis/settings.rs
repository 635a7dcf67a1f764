use std::time::Duration;

/// The thresholds of the symptoms. A count of zero is taken as one.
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
    /// A run that has lasted this long may be hung. Default 30 s.
    pub hung_time: Duration,
    /// It must also have lasted this many times the longest run of its node that ended by itself. Default 10.
    pub hung_factor: f64,
    /// There must have been this many of those. Default 20.
    pub hung_runs: u32,
    /// Giving up on one GOAP action this many times, with no delivery between, is undelivered. Default 3.
    pub undelivered_times: u32,
    /// One kind of query that expires in this many ticks, each within `unanswered_gap` of the last, is unanswered. Default 5.
    pub unanswered_times: u32,
    /// Default 30 s.
    pub unanswered_gap: Duration,
}

impl DiagnosisSettings {
    /// Sets [`Self::flapping_returns`].
    #[must_use]
    pub const fn with_flapping_returns(self, flapping_returns: u32) -> Self {
        Self { flapping_returns, ..self }
    }

    /// Sets [`Self::flapping_window`].
    #[must_use]
    pub const fn with_flapping_window(self, flapping_window: Duration) -> Self {
        Self { flapping_window, ..self }
    }

    /// Sets [`Self::stuck_failures`].
    #[must_use]
    pub const fn with_stuck_failures(self, stuck_failures: u32) -> Self {
        Self { stuck_failures, ..self }
    }

    /// Sets [`Self::idle_time`].
    #[must_use]
    pub const fn with_idle_time(self, idle_time: Duration) -> Self {
        Self { idle_time, ..self }
    }

    /// Sets [`Self::thrashing_nodes`].
    #[must_use]
    pub const fn with_thrashing_nodes(self, thrashing_nodes: f64) -> Self {
        Self { thrashing_nodes, ..self }
    }

    /// Sets [`Self::thrashing_window`].
    #[must_use]
    pub const fn with_thrashing_window(self, thrashing_window: Duration) -> Self {
        Self { thrashing_window, ..self }
    }

    /// Sets [`Self::hung_time`].
    #[must_use]
    pub const fn with_hung_time(self, hung_time: Duration) -> Self {
        Self { hung_time, ..self }
    }

    /// Sets [`Self::hung_factor`].
    #[must_use]
    pub const fn with_hung_factor(self, hung_factor: f64) -> Self {
        Self { hung_factor, ..self }
    }

    /// Sets [`Self::hung_runs`].
    #[must_use]
    pub const fn with_hung_runs(self, hung_runs: u32) -> Self {
        Self { hung_runs, ..self }
    }

    /// Sets [`Self::undelivered_times`].
    #[must_use]
    pub const fn with_undelivered_times(self, undelivered_times: u32) -> Self {
        Self { undelivered_times, ..self }
    }

    /// Sets [`Self::unanswered_times`].
    #[must_use]
    pub const fn with_unanswered_times(self, unanswered_times: u32) -> Self {
        Self { unanswered_times, ..self }
    }

    /// Sets [`Self::unanswered_gap`].
    #[must_use]
    pub const fn with_unanswered_gap(self, unanswered_gap: Duration) -> Self {
        Self { unanswered_gap, ..self }
    }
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
            hung_time: Duration::from_secs(30),
            hung_factor: 10.0,
            hung_runs: 20,
            undelivered_times: 3,
            unanswered_times: 5,
            unanswered_gap: Duration::from_secs(30),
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
    pub hung_micros: u64,
    pub hung_factor: f64,
    pub hung_runs: u64,
    pub give_ups: u64,
    pub expiries: u64,
    pub expiry_gap_micros: u64,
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
            hung_micros: micros(settings.hung_time),
            hung_factor: settings.hung_factor,
            hung_runs: settings.hung_runs.max(1).into(),
            give_ups: settings.undelivered_times.max(1).into(),
            expiries: settings.unanswered_times.max(1).into(),
            expiry_gap_micros: micros(settings.unanswered_gap),
        }
    }
}
