//! `wily stats`

use std::path::PathBuf;

use ai_debug::internal::{BrainStats, Change, Comparison, Edit, NodeStats};
use anyhow::Result;
use serde::Serialize;

use crate::logs::printable;
use crate::output::{BAD, DOUBTFUL, GOOD, Output, counted, styled};
use crate::stats::{Counted, GoodLogs, difference_text, edit_text, limits, percent, seconds, stops, verdict};
use crate::status::Status;

/// Of the column of indented labels, in characters.
const WIDEST_TREE: usize = 56;

#[derive(clap::Args)]
pub struct Arguments {
    /// .wlog files, which are added up
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    #[command(flatten)]
    good: GoodLogs,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Line<'a> {
    Node {
        brain: &'a str,
        #[serde(flatten)]
        node: &'a NodeStats,
        agent_seconds: f64,
    },
    Change(&'a Change),
    Doubt(&'a Change),
    Edit(&'a Edit),
}

pub fn run(Arguments { logs, good }: Arguments, output: &mut Output) -> Result<Status> {
    let (ours, theirs) = (Counted::of(&logs)?, Counted::of(&good.paths)?);
    ours.omissions.iter().chain(&theirs.omissions).for_each(|omission| output.warning(omission));
    if good.paths.is_empty() {
        print_brains(&ours.stats.brains(), output)?;
        return Ok(Status::AllWell);
    }
    let comparison = ours.against(&theirs)?;
    limits(&comparison).iter().for_each(|limit| output.warning(printable(limit)));
    print_comparison(&comparison, good.paths.len(), output)?;
    Ok(Status::found_if(!comparison.changes.is_empty()))
}

fn print_brains(brains: &[BrainStats], output: &mut Output) -> Result<()> {
    if brains.is_empty() {
        output.warning("no agent was alive in these logs");
    }
    for (place, brain @ BrainStats { name, agent_seconds, nodes, .. }) in brains.iter().enumerate() {
        if output.is_json() {
            nodes.iter().try_for_each(|node| {
                output.json(&Line::Node { brain: name, node, agent_seconds: *agent_seconds })
            })?;
        } else {
            (place > 0).then(|| output.line("")).transpose()?;
            print_tree(brain, output)?;
        }
    }
    Ok(())
}

fn print_tree(
    BrainStats { name, agents, agent_seconds, nodes }: &BrainStats,
    output: &mut Output,
) -> Result<()> {
    let (name, agents) = (styled(DOUBTFUL, printable(name)), counted(*agents as usize, "agent"));
    output.line(format_args!("{name}: {agents}, {agent_seconds:.0} agent-seconds"))?;
    let label = |node: &NodeStats| format!("{}{}", "  ".repeat(node.depth), printable(&node.label));
    let ran = nodes.iter().filter(|node| node.has_run());
    let width = ran.clone().map(|node| label(node).chars().count()).fold(4, usize::max).min(WIDEST_TREE);
    let row = |label: &str,
               [runs, succeeded, failed, stopped, mean, longest, time]: [&str; 7],
               rest: &str| {
        format!(
            "{label:width$} {runs:>7} {succeeded:>7} {failed:>7} {stopped:>7} {mean:>8} {longest:>8} {time:>6}  {rest}"
        )
    };
    output.line(
        row("node", ["runs", "success", "failure", "stopped", "mean", "longest", "time"], "").trim_end(),
    )?;
    for node in ran {
        let count = |count: u64| if count > 0 { count.to_string() } else { "-".to_owned() };
        let mean = node.mean_seconds.map_or_else(|| "-".to_owned(), seconds);
        let [runs, succeeded, failed, stopped] =
            [node.runs, node.succeeded, node.failed, node.stopped.values().sum()].map(count);
        let [longest, time] = match node.kind.as_str() {
            "goal" => ["-", "-"].map(str::to_owned),
            _ => [seconds(node.longest_seconds), percent(node.time_share)],
        };
        let remarks = [
            (node.undelivered, "undelivered"),
            (node.unfinished, "unfinished"),
            (node.begun_earlier, "begun earlier"),
        ];
        let remarks = remarks
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"));
        let rest: Vec<String> =
            [stops(node)].into_iter().filter(|it| !it.is_empty()).chain(remarks).collect();
        let cells = [&runs, &succeeded, &failed, &stopped, &mean, &longest, &time].map(String::as_str);
        output.line(row(&label(node), cells, &rest.join("; ")).trim_end())?;
    }
    print_never_run(nodes, output)
}

/// A node stands for all that is inside it.
fn print_never_run(nodes: &[NodeStats], output: &mut Output) -> Result<()> {
    let mut rest = nodes;
    while let Some((node, later)) = rest.split_first() {
        let is_unused_part = |it: &&NodeStats| !node.has_run() && !it.has_run() && it.depth > node.depth;
        let inside = later.iter().take_while(is_unused_part).count();
        if !node.has_run() {
            let more = if inside > 0 {
                format!(", with {} inside it", counted(inside, "node"))
            } else {
                String::new()
            };
            output.line(format_args!("{}: {}{more}", styled(BAD, "never ran"), printable(&node.path)))?;
        }
        rest = &later[inside..];
    }
    Ok(())
}

fn print_comparison(comparison: &Comparison, good_logs: usize, output: &mut Output) -> Result<()> {
    let Comparison { changes, doubts, edits, .. } = comparison;
    if output.is_json() {
        let lines = changes.iter().map(Line::Change).chain(doubts.iter().map(Line::Doubt));
        return lines.chain(edits.iter().map(Line::Edit)).try_for_each(|line| output.json(&line));
    }
    for (word, list) in
        [(styled(BAD, "changed"), changes), (styled(DOUBTFUL, "too few runs to tell"), doubts)]
    {
        for Change { brain, path, runs, good_runs, differences, followers, .. } in list {
            let runs = counted(*runs as usize, "run");
            output.line(format_args!(
                "{word}: {}",
                printable(&format!("{brain}: {path} ({runs}, from {good_runs})"))
            ))?;
            differences.iter().try_for_each(|it| output.line(format_args!("  {}", difference_text(it))))?;
            if !followers.is_empty() {
                output.line(format_args!("  and {} with it", counted(followers.len(), "more node")))?;
            }
        }
    }
    for edit in edits {
        let text = format!("{}: {}: {}", edit.brain, edit.path, edit_text(edit));
        output.line(format_args!("{}: {}", styled(DOUBTFUL, "edited"), printable(&text)))?;
    }
    let verdict = styled(if changes.is_empty() { GOOD } else { BAD }, verdict(comparison));
    output.line(format_args!("{verdict}, against {}.", counted(good_logs, "good log")))
}
