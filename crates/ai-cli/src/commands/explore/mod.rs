//! `wily explore`

mod scripts;

use std::path::{Path, PathBuf};
use std::time::Duration;

use ai_core::Library;
use ai_explore::{Fault, Finding, Premises, Report, RuleStanding, Settings, explore};
use anyhow::{Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use self::scripts::Folder;
use crate::documents::Documents;
use crate::output::{BAD, DOUBTFUL, GOOD, Output, counted, styled};
use crate::status::Status;
use crate::time::span;

const MOST_KEYS_NAMED: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// Every asset of the library, or a scene or a script that names them
    #[arg(required = true, value_name = "ASSET")]
    assets: Vec<PathBuf>,
    /// The brain of the one agent
    #[arg(long, value_name = "NAME")]
    brain: String,
    /// Where the script of each finding goes
    #[arg(long, value_name = "DIR", default_value = "wily-explore")]
    out: PathBuf,
    /// About how many ticks it may play
    #[arg(long, value_name = "N", default_value_t = Settings::default().budget, value_parser = value_parser!(u64).range(1..=u64::MAX / 4))]
    budget: u64,
    /// Decides every random draw
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The length of a tick, from 0.001 to 60
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = span)]
    dt: Duration,
}

pub fn run(
    Arguments { assets, brain, out, budget, seed, dt }: Arguments,
    output: &mut Output,
) -> Result<Status> {
    let settings = Settings { seed, budget, dt: dt.as_secs_f64() };
    ensure!((0.001..=60.0).contains(&settings.dt), "`--dt` must be from 0.001 to 60, not {}", settings.dt);
    let library = Library::load(&Documents::read(&assets)?.into_assets()?)?;
    let style = ProgressStyle::with_template("{wide_bar} {msg}")?;
    let bar = ProgressBar::new(budget).with_style(style).with_finish(ProgressFinish::AndClear);
    let report = explore(&library, library.brain(&brain)?, settings, move |progress| {
        bar.set_position(progress.work);
        bar.set_message(format!("{} of {} nodes reached", progress.nodes_reached, progress.nodes));
    })?;

    let mut folder = Folder::new(out, &library);
    for finding in &report.findings {
        let script = folder.write(finding)?;
        print_finding(finding, &script, output)?;
    }
    for node in &report.unreached {
        match (output.is_json(), node.is_proved) {
            (true, proved) => {
                output.json(&json!({ "found": "unreached", "node": node.path, "proved": proved }))?
            }
            (false, true) => {
                output.line(format_args!("{}: {} cannot run", styled(BAD, "unreached"), node.path))?
            }
            (false, false) => {
                output.line(format_args!(
                    "{}: {} never ran in this search",
                    styled(DOUBTFUL, "unreached"),
                    node.path
                ))?;
            }
        }
    }
    print_coverage(&report, output)?;
    Ok(Status::found_if(!report.findings.is_empty() || !report.unreached.is_empty()))
}

fn print_finding(
    Finding { fault, script, nodes, overwritten }: &Finding,
    path: &Path,
    output: &mut Output,
) -> Result<()> {
    let (path, ticks) = (path.display().to_string(), script.ticks);
    if output.is_json() {
        let (found, field, name) = match fault {
            Fault::BrokenRule { name, .. } => ("broken_rule", "rule", name.as_str()),
            Fault::Symptom { symptom, .. } => ("symptom", "symptom", symptom.name()),
        };
        return output.json(&json!({
            "found": found, field: name, "script": path, "ticks": ticks, "nodes": nodes, "overwritten": overwritten,
        }));
    }
    output.line(match fault {
        Fault::BrokenRule { name, text } => format!("{}: {name} ({text})", styled(BAD, "broken rule")),
        Fault::Symptom { symptom, summary } => format!("{}: {summary}", styled(BAD, symptom)),
    })?;
    if !nodes.is_empty() {
        output.line(format_args!("  at {}", nodes.join(", ")))?;
    }
    if !overwritten.is_empty() {
        let keys = overwritten.join(", ");
        output.line(format_args!("  The host writes {keys}, as the brain does. If yours does not, say `host_never_writes: [{keys}]`."))?;
    }
    output.line(format_args!("  {path} shows it in {}", counted(ticks as usize, "tick")))
}

fn print_coverage(report: &Report, output: &mut Output) -> Result<()> {
    let Report {
        rules,
        premises,
        unreached,
        shortfall,
        states,
        nodes: [reached, nodes],
        conditions: [turned, conditions],
        work,
        ..
    } = report;
    let named = |wanted| {
        Vec::from_iter(
            rules.iter().filter(|(_, standing)| *standing == wanted).map(|(name, _)| name.as_str()),
        )
    };
    let (proved, unbroken) = (named(RuleStanding::Proved), named(RuleStanding::Unbroken));
    if output.is_json() {
        return output.json(&json!({
            "exhaustive": shortfall.is_none(), "states": states, "because": shortfall, "nodes": nodes,
            "nodes_reached": reached, "conditions": conditions, "conditions_both_ways": turned, "proved": proved,
            "unbroken": unbroken, "assumed": premises.assumed, "never_cleared": premises.never_cleared, "work": work,
        }));
    }
    let has_proofs = !proved.is_empty() || unreached.iter().any(|node| node.is_proved);
    for (style, heading, names) in
        [(GOOD, "proved", proved), (DOUBTFUL, "not broken, and not proved", unbroken)]
    {
        if !names.is_empty() {
            output.line(format_args!("{}: {}", styled(style, heading), names.join(", ")))?;
        }
    }
    if has_proofs {
        output.line(premises_text(premises))?;
    }
    let covered = format!("{}, {reached} of {} reached", counted(*states, "state"), counted(*nodes, "node"));
    output.line(match shortfall {
        None => format!("{}: {covered}", styled(GOOD, "exhaustive")),
        Some(reason) => format!(
            "{}, since {reason}: {covered}, {turned} of {} both true and false",
            styled(DOUBTFUL, "not exhaustive"),
            counted(*conditions, "condition")
        ),
    })
}

fn premises_text(Premises { assumed, never_cleared }: &Premises) -> String {
    let kept =
        if assumed.is_empty() { String::new() } else { format!("keeps {} true, ", assumed.join(", ")) };
    let uncleared = match never_cleared.len() {
        0 => String::new(),
        1..=MOST_KEYS_NAMED => format!("never clears {}, ", never_cleared.join(" or ")),
        count => format!("clears none of {count} keys (`--json` lists them), "),
    };
    let and = if kept.is_empty() && uncleared.is_empty() { "" } else { "and " };
    format!("Proofs are for a game that {kept}{uncleared}{and}writes nothing between a step and its settles.")
}
