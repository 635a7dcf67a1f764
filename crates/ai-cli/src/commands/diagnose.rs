//! `wily diagnose`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ai_diagnosis::{AgentRef, Diagnosis, DiagnosisSettings, Finding, LogReader, Symptom};
use anyhow::Result;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::logs::{printable, read_log, warn_of_damage};
use crate::output::{BAD, GOOD, Output, counted, styled};
use crate::status::Status;
use crate::time::span;

/// Findings are printed in order of time, this many at once, so that memory stays flat.
const BATCH: usize = 10_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// .wlog files
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Print every finding, and not only the first at each place of a brain
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    thresholds: Thresholds,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Thresholds")]
pub struct Thresholds {
    /// Returns to unfinished actions that are flapping [default: 6]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    flapping_returns: Option<u32>,
    /// The time within which they must fall [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = span)]
    flapping_window: Option<Duration>,
    /// Failures in a row that are stuck_failing [default: 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    stuck_failures: Option<u32>,
    /// The time with nothing running that is idle [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = span)]
    idle_time: Option<Duration>,
    /// Nodes entered per tick that are thrashing [default: 8]
    #[arg(long, value_name = "N", value_parser = positive)]
    thrashing_nodes: Option<f64>,
    /// The time over which they are averaged [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = span)]
    thrashing_window: Option<Duration>,
    /// The least that a hung action or `until` has lasted [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = span)]
    hung_time: Option<Duration>,
    /// How many times the longest run of its node that is, at least [default: 10]
    #[arg(long, value_name = "N", value_parser = positive)]
    hung_factor: Option<f64>,
    /// The runs that must have ended by themselves [default: 20]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    hung_runs: Option<u32>,
    /// Times that a GOAP action is given up, with no delivery between, that are undelivered [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    undelivered_times: Option<u32>,
    /// Ticks in which one kind of query expires that are unanswered [default: 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    unanswered_times: Option<u32>,
    /// The longest time from one of those to the next [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = span)]
    unanswered_gap: Option<Duration>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or("expected a number above zero")
}

impl Thresholds {
    pub fn settings(&self) -> DiagnosisSettings {
        let mut settings = DiagnosisSettings::default();
        settings.flapping_returns = self.flapping_returns.unwrap_or(settings.flapping_returns);
        settings.flapping_window = self.flapping_window.unwrap_or(settings.flapping_window);
        settings.stuck_failures = self.stuck_failures.unwrap_or(settings.stuck_failures);
        settings.idle_time = self.idle_time.unwrap_or(settings.idle_time);
        settings.thrashing_nodes = self.thrashing_nodes.unwrap_or(settings.thrashing_nodes);
        settings.thrashing_window = self.thrashing_window.unwrap_or(settings.thrashing_window);
        settings.hung_time = self.hung_time.unwrap_or(settings.hung_time);
        settings.hung_factor = self.hung_factor.unwrap_or(settings.hung_factor);
        settings.hung_runs = self.hung_runs.unwrap_or(settings.hung_runs);
        settings.undelivered_times = self.undelivered_times.unwrap_or(settings.undelivered_times);
        settings.unanswered_times = self.unanswered_times.unwrap_or(settings.unanswered_times);
        settings.unanswered_gap = self.unanswered_gap.unwrap_or(settings.unanswered_gap);
        settings
    }
}

pub fn run(Arguments { logs, all, thresholds }: Arguments, output: &mut Output) -> Result<Status> {
    let size = |path: &PathBuf| path.metadata().map_or(0, |file| file.len());
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {msg}")?;
    let progress = ProgressBar::new(logs.iter().map(size).sum()).with_style(style);
    let mut fleet = Fleet {
        output,
        progress,
        has_many: logs.len() > 1,
        prints_all: all,
        summary: BTreeMap::new(),
        agents: BTreeMap::new(),
    };
    let (mut unreadable, mut done) = (0, 0);
    for path in &logs {
        if let Err(error) = fleet.diagnose(path, thresholds.settings()) {
            fleet.progress.suspend(|| fleet.output.error(&error));
            unreadable += 1;
        }
        done += size(path);
        fleet.progress.set_position(done);
    }
    fleet.progress.finish_and_clear();
    if unreadable < logs.len() {
        fleet.summarise(logs.len() - unreadable, unreadable)?;
    }
    Ok(if unreadable > 0 { Status::CouldNotRun } else { Status::found_if(!fleet.summary.is_empty()) })
}

/// A symptom, a brain and a place in it.
type Group = (Symptom, String, String);

#[derive(Default)]
struct Tally {
    findings: usize,
    agents: usize,
    logs: usize,
}

struct Fleet<'a> {
    output: &'a mut Output,
    progress: ProgressBar,
    has_many: bool,
    prints_all: bool,
    summary: BTreeMap<Group, Tally>,
    /// Those with findings in the log being read.
    agents: BTreeMap<Group, BTreeSet<AgentRef>>,
}

impl Fleet<'_> {
    fn diagnose(&mut self, path: &Path, settings: DiagnosisSettings) -> Result<()> {
        let start = self.progress.position();
        self.progress.set_message(path.display().to_string());
        self.agents.clear();
        read_log(path, |file| {
            let (mut log, mut diagnosis, mut findings) =
                (LogReader::seekable(file)?, Diagnosis::new(settings), Vec::new());
            let end = loop {
                match diagnosis.read_chunk(&mut log) {
                    Ok(true) => self.progress.set_position(start + log.position()),
                    end => break end,
                }
                findings.extend(diagnosis.take_ended());
                if findings.len() >= BATCH {
                    self.print(path, &mut findings)?;
                }
            };
            findings.extend(diagnosis.findings());
            self.print(path, &mut findings)?;
            self.progress.suspend(|| warn_of_damage(path, log.damage(), self.output));
            Ok(end.map(drop)?)
        })
    }

    fn print(&mut self, path: &Path, findings: &mut Vec<Finding>) -> Result<()> {
        findings.sort_by_key(|finding| (finding.first, finding.agent, finding.symptom));
        let prefix = if self.has_many { format!("{}: ", path.display()) } else { String::new() };
        for finding in findings.drain(..) {
            let group = (finding.symptom, finding.brain.clone(), finding.place());
            if self.output.is_json() {
                self.progress.suspend(|| self.output.json(&Line::new(path, &finding)))?;
            } else if self.prints_all || !self.summary.contains_key(&group) {
                self.progress.suspend(|| self.output.line(format_args!("{prefix}{}", describe(&finding))))?;
            }
            let agents = self.agents.entry(group.clone()).or_default();
            let tally = self.summary.entry(group).or_default();
            tally.findings += 1;
            tally.logs += usize::from(agents.is_empty());
            tally.agents += usize::from(agents.insert(finding.agent));
        }
        Ok(())
    }

    /// Under `--json` it goes to standard error, so that every line of the results is a finding.
    fn summarise(&mut self, read: usize, unreadable: usize) -> Result<()> {
        let total = self.summary.values().map(|tally| tally.findings).sum();
        let mut lines = Vec::new();
        if total > 0 {
            let width =
                self.summary.keys().map(|(_, brain, _)| brain.chars().count()).fold(5, usize::max).min(100);
            lines.push(format!("\n{:13}  {:width$}  findings  agents  logs  at", "symptom", "brain"));
            lines.extend(self.summary.iter().map(
                |((symptom, brain, place), Tally { findings, agents, logs })| {
                    let (brain, place) = (printable(brain), printable(place));
                    format!("{symptom:13}  {brain:width$}  {findings:8}  {agents:6}  {logs:4}  {place}")
                        .trim_end()
                        .to_owned()
                },
            ));
        }
        let found =
            if total > 0 { styled(BAD, counted(total, "finding")) } else { styled(GOOD, "No findings") };
        let rest =
            if unreadable > 0 { format!("; {unreadable} more could not be read") } else { String::new() };
        lines.push(format!("{found} in {}{rest}.", counted(read, "log")));
        if total > self.summary.len() && !self.prints_all && !self.output.is_json() {
            lines.push("The first of each row is shown above; `--all` shows every one.".to_owned());
        }
        match (self.output.is_json(), self.has_many) {
            (false, _) => return self.output.line(lines.join("\n")),
            (true, true) => self.output.note(lines.join("\n")),
            (true, false) => {}
        }
        Ok(())
    }
}

/// One finding, for people.
pub fn describe(finding: &Finding) -> String {
    let Finding { symptom, name, brain, first, last, .. } = finding;
    let who = if brain.is_empty() { name.clone() } else { format!("{name} ({brain})") };
    let text =
        format!("{who}: {}, ticks {} to {} ({first} to {last})", finding.summary(), first.tick, last.tick);
    format!("{}: {}", styled(BAD, symptom), printable(&text))
}

/// One finding, for programs.
#[derive(Serialize)]
pub struct Line<'a> {
    symptom: &'static str,
    agent: &'a str,
    count: u64,
    first_tick: u64,
    last_tick: u64,
    first_time: f64,
    last_time: f64,
    actions: &'a [String],
    brain: &'a str,
    id: String,
    entity: Option<u64>,
    log: String,
    nodes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    query: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    longest_run: Option<f64>,
}

impl<'a> Line<'a> {
    pub fn new(log: &Path, finding: &'a Finding) -> Self {
        Self {
            symptom: finding.symptom.name(),
            agent: &finding.name,
            count: finding.count,
            first_tick: finding.first.tick,
            last_tick: finding.last.tick,
            first_time: finding.first.seconds(),
            last_time: finding.last.seconds(),
            actions: &finding.actions,
            brain: &finding.brain,
            id: finding.agent.to_string(),
            entity: finding.entity,
            log: log.display().to_string(),
            nodes: &finding.nodes,
            query: finding.query.as_deref(),
            longest_run: finding.longest_run.map(|longest| longest.as_secs_f64()),
        }
    }
}
