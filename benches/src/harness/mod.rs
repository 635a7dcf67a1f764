//! Runs workloads and reports on them.
//!
//! A workload is a module with a function that prepares a [`Workload`], and an [`Entry`] in `main.rs`.
//! Each of its runners does the whole job afresh when called, and fails if its answer is wrong.

mod chart;
mod frames;
mod heap;
mod options;
mod report;
mod target;

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;

use chart::Chart;
#[cfg(feature = "debug")]
pub use frames::WORST_OVER_MEDIAN;
pub use frames::{FrameTimes, Stopwatch, WALL_NS, WORST_US};
pub use heap::HeapMark;
use options::Options;
pub use target::Target;

/// The name of the figure that [`HeapMark::bytes_for_each`] gives.
pub const BYTES_PER_AGENT: &str = "bytes_per_agent";

/// The name of a runner on the last release's library.
pub const RELEASE: &str = "1.0";

const USUAL_ROUNDS: u32 = 5;

/// A workload that has not been prepared yet.
pub struct Entry {
    pub name: &'static str,
    /// What `ns` is per.
    pub unit: &'static str,
    /// Does the untimed work that the runners share.
    pub prepare: fn(Length) -> Result<Workload>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Full,
    /// Under `--check`: only enough to check the answers, within a second or two.
    Short,
}

pub struct Workload {
    pub runners: Vec<Runner>,
    pub targets: Vec<Target>,
}

/// One way to do a workload's job.
pub struct Runner {
    name: &'static str,
    job: Job,
    most_rounds: u32,
}

enum Job {
    Plain(Box<dyn FnMut() -> Result<Sample>>),
    OnRelease(Box<RunOnRelease>),
}

type RunOnRelease = dyn FnMut(&Path) -> Result<Sample>;

impl Runner {
    pub fn new(name: &'static str, run: impl FnMut() -> Result<Sample> + 'static) -> Self {
        Self { name, job: Job::Plain(Box::new(run)), most_rounds: u32::MAX }
    }

    /// A runner that is given the last release's `libwily`. Without `--release-library` it is left out.
    pub fn on_release(name: &'static str, run: impl FnMut(&Path) -> Result<Sample> + 'static) -> Self {
        Self { name, job: Job::OnRelease(Box::new(run)), most_rounds: u32::MAX }
    }

    /// For a runner that takes long: by default it runs no more often than this.
    pub fn with_most_rounds(self, most_rounds: u32) -> Self {
        Self { most_rounds, ..self }
    }
}

/// What one run measured.
#[derive(Clone, Debug)]
pub struct Sample {
    ns: f64,
    figures: Vec<(&'static str, f64)>,
}

impl Sample {
    /// A run that took `time` over that many of the workload's units.
    pub fn new(time: Duration, units: usize) -> Self {
        Self { ns: time.as_secs_f64() * 1e9 / units as f64, figures: Vec::new() }
    }

    /// Adds a figure to the table, and a field to the JSON.
    pub fn with(mut self, name: &'static str, value: f64) -> Self {
        self.figures.push((name, value));
        self
    }

    pub fn ns(&self) -> f64 {
        self.ns
    }

    fn figure(&self, wanted: &str) -> f64 {
        self.figures.iter().find(|(name, _)| *name == wanted).map_or(f64::NAN, |(_, value)| *value)
    }
}

/// Each runner's name, with its best sample.
type Results = [(&'static str, Sample)];

/// Does `work`, and adds the CPU time that this thread spent on it to `total`.
pub fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = ThreadTime::now();
    let result = work();
    *total += start.elapsed();
    result
}

pub fn main(entries: &'static [Entry]) -> ExitCode {
    let options = match Options::parse(entries) {
        Ok(Some(options)) => options,
        Ok(None) => return ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    };
    let (mut status, mut chart) = (ExitCode::SUCCESS, Chart::default());
    for entry in &options.workloads {
        if let Err(error) = run(entry, &options, &mut chart) {
            eprintln!("error: {}: {error:#}", entry.name);
            status = ExitCode::FAILURE;
        }
    }
    if let Some(path) = &options.chart
        && let Err(error) = std::fs::write(path, chart.to_svg())
    {
        eprintln!("error: {}: {error}", path.display());
        status = ExitCode::FAILURE;
    }
    status
}

fn run(entry: &Entry, options: &Options, chart: &mut Chart) -> Result<()> {
    let Workload { mut runners, targets } = (entry.prepare)(options.length)?;
    let names: Vec<_> = runners.iter().map(|runner| runner.name).collect();
    runners.retain(|runner| {
        options.runners.is_empty() || options.runners.iter().any(|name| name == runner.name)
    });
    ensure!(!runners.is_empty(), "no such runner; there are: {}", names.join(", "));
    let lacks_library =
        |runner: &mut Runner| matches!(runner.job, Job::OnRelease(_)) && options.release_library.is_none();
    let left_out: Vec<_> = runners.extract_if(.., lacks_library).map(|runner| runner.name).collect();

    let results = best_of(options, &mut runners)?;
    if options.length == Length::Short {
        report::print_checked(entry, &results, &left_out);
        return Ok(());
    }
    chart.add(entry, &results);
    let verdicts: Vec<_> = targets.iter().filter_map(|target| target.judge(&results, &left_out)).collect();
    if options.json {
        report::print_json(entry, &results);
    } else {
        report::print_table(entry, &results, &verdicts);
    }
    for verdict in verdicts {
        ensure!(verdict.is_met != Some(false) || !verdict.is_required, "the run is not valid: {verdict}");
    }
    Ok(())
}

/// The runners take turns, so that a slow spell of the machine falls on them all.
fn best_of(options: &Options, runners: &mut [Runner]) -> Result<Vec<(&'static str, Sample)>> {
    let mut results: Vec<(_, Sample)> = Vec::new();
    for round in 0..options.rounds.unwrap_or(USUAL_ROUNDS) {
        for (index, runner) in runners.iter_mut().enumerate() {
            if options.rounds.is_none() && round >= runner.most_rounds {
                continue;
            }
            heap::defragment();
            let sample = match &mut runner.job {
                Job::Plain(run) => run(),
                Job::OnRelease(run) => run(options.release_library.as_ref().context("no release library")?),
            };
            let sample = sample.context(runner.name)?;
            match results.get_mut(index) {
                None => results.push((runner.name, sample)),
                Some((_, best)) if sample.ns < best.ns => *best = sample,
                Some(_) => {}
            }
        }
    }
    Ok(results)
}
