//! Times a run frame by frame, for its median, its 99th percentile and its worst frame.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Sample, timed};

pub const WALL_NS: &str = "wall_ns";
pub(super) const MEDIAN_US: &str = "median_us";
pub(super) const P99_US: &str = "p99_us";
pub const WORST_US: &str = "worst_us";
pub const WORST_OVER_MEDIAN: &str = "worst_over_median";

/// Adds up the timed parts of one frame, by both clocks.
#[derive(Clone, Copy, Default)]
pub struct Stopwatch {
    pub cpu: Duration,
    pub wall: Duration,
}

impl Stopwatch {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        timed(&mut self.cpu, || {
            let start = Instant::now();
            let result = work();
            self.wall += start.elapsed();
            result
        })
    }

    /// For work that other threads share, which this thread's CPU time would leave out.
    pub fn by_the_wall(self) -> Self {
        Self { cpu: self.wall, ..self }
    }
}

/// A runner's frames, kept from round to round. Every round plays the same frames, and each counts at its best, so
/// that the worst is the world's doing and not the machine's.
#[derive(Default)]
pub struct FrameTimes {
    best: Vec<Stopwatch>,
}

impl FrameTimes {
    pub fn add_round(&mut self, frames: Vec<Stopwatch>) -> Result<()> {
        if self.best.is_empty() {
            self.best = frames;
            return Ok(());
        }
        ensure!(frames.len() == self.best.len(), "two rounds took different numbers of frames");
        for (best, frame) in self.best.iter_mut().zip(frames) {
            *best = Stopwatch { cpu: best.cpu.min(frame.cpu), wall: best.wall.min(frame.wall) };
        }
        Ok(())
    }

    /// The mean for each of a frame's `units`, leaving out the first frames, as many as `opening`.
    pub fn mean(&self, opening: usize, units: usize) -> Sample {
        let rest = &self.best[opening..];
        Sample::new(rest.iter().map(|frame| frame.cpu).sum(), rest.len() * units)
    }

    /// That mean, with how the same frames are spread. The worst of the opening frames is a figure of its own.
    pub fn sample(&self, opening: usize, units: usize) -> Sample {
        let (first, rest) = self.best.split_at(opening);
        let micros = |frame: &Stopwatch| frame.cpu.as_secs_f64() * 1e6;
        let mut sorted: Vec<_> = rest.iter().map(micros).collect();
        sorted.sort_by(f64::total_cmp);
        let percentile = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100) - 1];
        let worst_frame = (opening..).zip(rest).max_by_key(|(_, frame)| frame.cpu).map_or(0, |worst| worst.0);
        let wall = Sample::new(rest.iter().map(|frame| frame.wall).sum(), rest.len() * units);

        let sample = self
            .mean(opening, units)
            .with(WALL_NS, wall.ns)
            .with("mean_us", sorted.iter().sum::<f64>() / sorted.len() as f64)
            .with(MEDIAN_US, percentile(50))
            .with(P99_US, percentile(99))
            .with(WORST_US, percentile(100))
            .with("worst_frame", worst_frame as f64)
            .with(WORST_OVER_MEDIAN, percentile(100) / percentile(50));
        match first.iter().map(micros).reduce(f64::max) {
            Some(worst) => sample.with("opening_worst_us", worst),
            None => sample,
        }
    }
}
