//! What `stats`, the report and the viewer share: counting logs, and putting the result into words.

use std::io::{Read, Seek};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use ai_debug::Replay;
use ai_debug::internal::{Comparison, Difference, Edit, EditKind, EditedField, Measure, NodeStats, Stats};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::logs::{DAMAGE_SHOWN, read_log};
use crate::output::counted;

#[derive(clap::Args)]
pub struct GoodLogs {
    /// A log of a run that was as it should be, to name what has changed since; may be repeated
    #[arg(long = "against", value_name = "GOOD.wlog")]
    pub paths: Vec<PathBuf>,
}

/// Some logs, added up.
#[derive(Default)]
pub struct Counted {
    pub stats: Stats,
    /// What could not be counted, and in which log.
    pub omissions: Vec<String>,
}

impl Counted {
    /// Shows its progress on the terminal.
    pub fn of(paths: &[PathBuf]) -> Result<Self> {
        let mut counted = Self::default();
        for path in paths {
            let mut replay = read_log(path, |file| Ok(Replay::open(file)?))?;
            counted.add_in_view(path, &mut replay).with_context(|| path.display().to_string())?;
            let damage = replay.log().damage().places().iter().take(DAMAGE_SHOWN);
            counted.omissions.extend(damage.map(|place| format!("{}: {place}", path.display())));
        }
        Ok(counted)
    }

    /// As [`Self::add`], with a progress bar.
    pub fn add_in_view(&mut self, path: &Path, replay: &mut Replay<impl Read + Seek>) -> Result<()> {
        const STEPS: u64 = 1000;
        let bar =
            ProgressBar::new(STEPS).with_style(ProgressStyle::with_template("{wide_bar} {percent}% {msg}")?);
        let bar = bar.with_message(path.display().to_string()).with_finish(ProgressFinish::AndClear);
        self.add(path, replay, |share| {
            bar.set_position((share * STEPS as f64) as u64);
            ControlFlow::Continue(())
        })
    }

    /// `progress` is told how much of the log has been counted, from 0 to 1.
    pub fn add(
        &mut self,
        path: &Path,
        replay: &mut Replay<impl Read + Seek>,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<()> {
        let (first, last) = (replay.log().span().first.tick, replay.log().span().last.tick);
        let share = |tick: u64| tick.saturating_sub(first) as f64 / last.saturating_sub(first).max(1) as f64;
        let (stats, omissions) = replay.count_nodes(|tick| progress(share(tick)))?;
        self.stats.add(stats);
        self.omissions.extend(omissions.iter().map(|omission| format!("{}: {omission}", path.display())));
        Ok(())
    }

    pub fn against(&self, good: &Self) -> Result<Comparison> {
        let comparison = self.stats.against(&good.stats);
        comparison.context(
            "nothing can be compared: no brain ran for a second both in the logs and in the good ones",
        )
    }
}

/// What a comparison has left out.
pub fn limits(comparison: &Comparison) -> Vec<String> {
    let stretch = comparison.first_seconds.map(|seconds| {
        format!("the logs differ in length, so only the first {seconds} s of each are compared")
    });
    let lone =
        [(&comparison.new_brains, "no good log has"), (&comparison.gone_brains, "only good logs have")];
    let lone = lone.into_iter().filter(|(brains, _)| !brains.is_empty());
    stretch
        .into_iter()
        .chain(lone.map(|(brains, who)| format!("not compared, since {who} them: {}", brains.join(", "))))
        .collect()
}

/// To about three figures.
pub fn figure(number: f64) -> String {
    let decimals =
        if number == 0.0 { 0 } else { (2.0 - number.abs().log10().floor()).clamp(0.0, 4.0) as usize };
    let text = format!("{number:.decimals$}");
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

pub fn percent(share: f64) -> String {
    format!("{}%", figure((share * 1e4).round() / 100.0))
}

pub fn seconds(seconds: f64) -> String {
    format!("{} s", figure((seconds * 100.0).round() / 100.0))
}

/// "while 3, timeout 1".
pub fn stops(node: &NodeStats) -> String {
    node.stopped.iter().map(|(reason, count)| format!("{reason} {count}")).collect::<Vec<_>>().join(", ")
}

pub fn difference_text(&Difference { measure, ending, value, good, .. }: &Difference) -> String {
    let (now, before) = (figure(value), figure(good));
    match (measure, ending.unwrap_or_default()) {
        (Measure::Rate, _) if value == 0.0 => {
            format!("never ran; it ran {before} times a minute for each agent")
        }
        (Measure::Rate, _) if good == 0.0 => {
            format!("runs {now} times a minute for each agent; it never ran")
        }
        (Measure::Rate, _) => {
            let (factor, way) = if value > good { (value / good, "as") } else { (good / value, "less") };
            format!("runs {} times {way} often: {now} a minute for each agent, from {before}", figure(factor))
        }
        (Measure::RunsPerParent, _) => format!("runs {now} times for each run of its parent, from {before}"),
        (Measure::Ending, ending @ ("success" | "failure")) => {
            format!("ends in {ending} in {} of its runs, from {}", percent(value), percent(good))
        }
        (Measure::Ending, reason) => {
            format!("is stopped by `{reason}` in {} of its runs, from {}", percent(value), percent(good))
        }
        (Measure::Undelivered, _) => {
            format!("succeeds without its effects in {} of its runs, from {}", percent(value), percent(good))
        }
        (Measure::Duration, _) => format!("a typical run takes {}, from {}", seconds(value), seconds(good)),
        (Measure::Longest, _) => {
            format!("a run lasted {}, and none had over {}", seconds(value), seconds(good))
        }
        (Measure::TimeShare, _) => format!("takes {} of the time, from {}", percent(value), percent(good)),
    }
}

pub fn edit_text(edit: &Edit) -> String {
    let field = |EditedField { name, text, good }: &EditedField| match (text, good) {
        (Some(text), Some(good)) => format!("{name} is `{text}`, from `{good}`"),
        (Some(text), None) => format!("gained `{name}: {text}`"),
        (None, good) => format!("lost `{name}: {}`", good.as_deref().unwrap_or_default()),
    };
    match edit.edit {
        EditKind::New => format!("new, with {}", counted(edit.runs as usize, "run")),
        EditKind::Gone => format!("gone; it had {}", counted(edit.good_runs as usize, "run")),
        EditKind::Altered => edit.fields.iter().map(field).collect::<Vec<_>>().join("; "),
    }
}

/// "2 changes", or that there is none.
pub fn verdict(comparison: &Comparison) -> String {
    match comparison.changes.len() {
        0 => "No change beyond the noise".to_owned(),
        count => counted(count, "change"),
    }
}
