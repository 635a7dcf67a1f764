//! A log's findings and stats as one page, with no script and nothing to fetch.

mod markup;
mod stats;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use ai_debug::internal::Hindsight;
use ai_debug::{AgentSnapshot, DebugRow, Replay, RowKind, agent_id};
use ai_diagnosis::{DamageReport, Diagnosis, DiagnosisSettings, Finding, IndexedLog, LogReader};
use anyhow::Result;

use self::markup::{Markup, html};
use super::api::{Ending, Notice};
use super::history::{Findings, damage_notice, grouped, read_timeline};
use crate::logs::{read_log, title_of};
use crate::output::counted;
use crate::stats::{Counted, limits};

/// Of a long finding, the timeline has only this much.
const LONGEST_STRETCH_MICROS: u64 = 30_000_000;
/// Before a finding, and after it.
const MARGIN_MICROS: u64 = 2_000_000;

pub struct Report {
    pub html: String,
    pub findings: usize,
    /// If it was held against good logs.
    pub changes: Option<usize>,
    pub damage: DamageReport,
}

impl Report {
    /// Lists every finding, and gives `detailed` of them a timeline and a snapshot.
    pub fn of(path: &Path, good: &[PathBuf], settings: DiagnosisSettings, detailed: usize) -> Result<Self> {
        // One opening serves every pass, since a new recording may take the path at any moment.
        let (findings, damage, mut replay) = read_log(path, |file| {
            let mut log = LogReader::seekable(&file)?;
            let (findings, damage) = (Diagnosis::analyse(&mut log, settings)?, log.damage().clone());
            Ok((findings, damage, Replay::open(file)?.with_ages()))
        })?;
        let (mut ours, theirs) = (Counted::default(), Counted::of(good)?);
        let failure = match ours.add_in_view(path, &mut replay) {
            Err(error) if !good.is_empty() => return Err(error.context(path.display().to_string())),
            result => result.err().map(|error| format!("no stats: {error:#}")),
        };
        let comparison = (!good.is_empty()).then(|| ours.against(&theirs)).transpose()?;

        let mut page = Markup::default();
        head(&mut page, &title_of(path));
        overview(&mut page, replay.log(), &findings);
        damage_warning(&damage).inspect(|warning| html!(page, "<p class=\"warning\">{}</p>\n", warning));
        let omissions =
            ours.omissions.into_iter().chain(theirs.omissions).chain(comparison.iter().flat_map(limits));
        omissions
            .chain(failure)
            .for_each(|warning| html!(page, "<p class=\"warning\">Stats: {}.</p>\n", warning));
        let groups =
            grouped(findings.iter().map(|finding| (finding.symptom, &finding.brain, finding.place())));
        let details = details(&mut replay, &findings, &groups, detailed)?;
        index(&mut page, &findings, &groups, &details);
        comparison.iter().for_each(|comparison| stats::changes(&mut page, comparison));
        groups.iter().for_each(|members| group(&mut page, &findings, members, &details));
        stats::nodes(&mut page, &ours.stats.brains());
        html!(page, "</body>\n</html>\n");
        let changes = comparison.map(|comparison| comparison.changes.len());
        Ok(Self { html: page.0, findings: findings.len(), changes, damage })
    }
}

fn head(page: &mut Markup, title: &str) {
    html!(
        page,
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{} · Wily report</title>\n<style>\n",
        title
    );
    page.0.push_str(include_str!("report.css"));
    html!(page, "</style>\n</head>\n<body>\n<h1><span>Wily report</span> {}</h1>\n", title);
}

fn overview(page: &mut Markup, log: &IndexedLog<File>, findings: &[Finding]) {
    let (span, agents) = (log.span(), findings.iter().map(|finding| finding.agent).collect::<BTreeSet<_>>());
    let (class, verdict) = match findings.len() {
        0 => ("good", "No findings".to_owned()),
        count => ("bad", format!("{} in {}", counted(count, "finding"), counted(agents.len(), "agent"))),
    };
    html!(page, "<p><b class=\"{}\">{}</b> ", class, verdict);
    html!(
        page,
        "from tick {} to {} ({} to {}).</p>\n",
        span.first.tick,
        span.last.tick,
        span.first,
        span.last
    );
}

/// By finding. Every group has its first before any has a second.
fn details(
    replay: &mut Replay<File>,
    findings: &[Finding],
    groups: &[Vec<usize>],
    most: usize,
) -> Result<BTreeMap<usize, Markup>> {
    let by_turn: BTreeSet<_> =
        groups.iter().flat_map(|members| members.iter().copied().enumerate()).collect();
    let mut details: BTreeMap<_, _> =
        by_turn.into_iter().take(most).map(|(_, it)| (it, Markup::default())).collect();
    // In order of time, so that each seek goes on from the last.
    details.iter_mut().try_for_each(|(index, page)| detail(page, replay, index + 1, &findings[*index]))?;
    Ok(details)
}

fn damage_warning(damage: &DamageReport) -> Option<String> {
    let Notice::Damaged { places, more } = damage_notice(damage, false)? else { return None };
    let more = (more > 0).then(|| format!("and {} more", counted(more as usize, "place")));
    let places = Vec::from_iter(places.into_iter().chain(more)).join("; ");
    Some(format!("This log is damaged, and is shown as far as it can be read: {places}."))
}

/// A row for each group.
fn index(page: &mut Markup, findings: &[Finding], groups: &[Vec<usize>], details: &BTreeMap<usize, Markup>) {
    if findings.is_empty() {
        return;
    }
    if findings.len() > details.len() {
        html!(
            page,
            "<p class=\"warning\">Only {} are shown in detail; --limit raises that.</p>\n",
            details.len()
        );
    }
    html!(
        page,
        "<table class=\"index\">\n<tr><th>Symptom<th>Brain<th>At<th>Findings<th>Agents<th>The first\n"
    );
    for members in groups {
        let agents: BTreeSet<_> = members.iter().map(|&index| findings[index].agent).collect();
        let first = &findings[members[0]];
        html!(page, "<tr><td><span class=\"tag\">{}</span><td>{}", first.symptom, first.brain);
        html!(page, "<td><code>{}</code><td>{}<td>{}<td>", first.place(), members.len(), agents.len());
        mention(page, members[0], first, details);
        html!(page, "\n");
    }
    html!(page, "</table>\n");
}

fn mention(page: &mut Markup, index: usize, finding: &Finding, details: &BTreeMap<usize, Markup>) {
    match details.contains_key(&index) {
        true => html!(page, "<a href=\"#finding-{}\">{}</a>", index + 1, finding.name),
        false => html!(page, "{}", finding.name),
    }
    html!(page, " from {}: {}", finding.first, finding.summary());
}

/// Its first finding, with the others folded away.
fn group(page: &mut Markup, findings: &[Finding], members: &[usize], details: &BTreeMap<usize, Markup>) {
    let Some((first, rest)) = members.split_first() else { return };
    page.0.extend(details.get(first).map(|detail| detail.0.as_str()));
    if rest.is_empty() {
        return;
    }
    let (more, Finding { symptom, brain, .. }) = (counted(rest.len(), "more finding"), &findings[*first]);
    html!(
        page,
        "<details class=\"more\">\n<summary>{} of {} at that place of {}</summary>\n<ul>\n",
        more,
        symptom,
        brain
    );
    for &index in rest {
        html!(page, "<li>");
        mention(page, index, &findings[index], details);
        html!(page, "\n");
    }
    html!(page, "</ul>\n");
    page.0.extend(rest.iter().filter_map(|index| Some(details.get(index)?.0.as_str())));
    html!(page, "</details>\n");
}

fn detail(page: &mut Markup, replay: &mut Replay<File>, number: usize, finding: &Finding) -> Result<()> {
    let Finding { symptom, name, brain, first, last, .. } = finding;
    html!(page, "<section id=\"finding-{}\">\n<h2><span class=\"tag\">{}</span> {}", number, symptom, name);
    html!(page, " <span class=\"quiet\">{}</span></h2>\n<p>{}, ", brain, finding.summary());
    html!(page, "ticks {} to {} ({} to {}).</p>\n", first.tick, last.tick, first, last);
    stretch(page, replay.log(), finding)?;
    let look = |hindsight: Hindsight<'_>| {
        Some((hindsight.capture(agent_id(hindsight.world(), finding.agent)?)?, hindsight.notice()))
    };
    match replay.recall(first.tick).map(look) {
        Ok(Some((mut snapshot, notice))) => {
            replay.add_ages(&mut snapshot);
            notice.inspect(|notice| html!(page, "<p class=\"warning\">{}</p>\n", notice));
            rows(page, first.tick, &snapshot);
        }
        Ok(None) => {
            html!(page, "<p class=\"warning\">No snapshot: the agent had left by the end of that tick.</p>\n")
        }
        Err(error) => {
            html!(
                page,
                "<p class=\"warning\">No snapshot: {}.</p>\n",
                format!("{:#}", anyhow::Error::from(error))
            )
        }
    }
    html!(page, "</section>\n");
    Ok(())
}

/// The agent's actions around the finding, a row for each.
fn stretch(page: &mut Markup, log: &mut IndexedLog<File>, finding: &Finding) -> Result<()> {
    let end = finding.last.micros.min(finding.first.micros.saturating_add(LONGEST_STRETCH_MICROS));
    let from =
        log.moment_at_time(finding.first.micros.saturating_sub(MARGIN_MICROS))?.unwrap_or(log.span().first);
    let to = log.moment_at_time(end.saturating_add(MARGIN_MICROS))?.unwrap_or(finding.last);
    let ticks = from.tick..to.tick.max(from.tick).saturating_add(1);
    let timeline = read_timeline(log, &[finding.agent], ticks.clone(), &Findings::default())?;
    html!(page, "<div class=\"timeline\">\n");
    for (index, action) in timeline.actions.iter().enumerate() {
        html!(page, "<span>{}</span><div style=\"--hue:{}\">", action, (235 + index * 137) % 360);
        for run in timeline.lanes.iter().flat_map(|lane| &lane.runs).filter(|run| run.action == index) {
            let ending = match run.ending {
                _ if run.count > 1 => format!("{} short runs", run.count),
                Ending::Running => "running".to_owned(),
                Ending::Succeeded => "succeeded".to_owned(),
                Ending::Failed => "failed".to_owned(),
                Ending::Stopped { reason } => format!("stopped ({})", reason.replace('_', " ")),
            };
            let style = placed(run.start..run.end, &ticks);
            html!(
                page,
                "<i style=\"{}\" title=\"ticks {} to {}: {}\"></i>",
                style,
                run.start,
                run.end,
                ending
            );
        }
        html!(page, "</div>\n");
    }
    let style = placed(finding.first.tick..finding.last.tick.saturating_add(1), &ticks);
    html!(
        page,
        "<span class=\"bad\">{}</span><div class=\"trouble\"><i style=\"{}\"></i></div>\n",
        finding.symptom,
        style
    );
    html!(page, "<p class=\"quiet\"><time>{}</time> <time>{}</time></p>\n</div>\n", from, to);
    Ok(())
}

fn placed(part: Range<u64>, whole: &Range<u64>) -> String {
    let length = (whole.end - whole.start).max(1) as f64;
    let percent = |tick: u64| 100.0 * (tick.clamp(whole.start, whole.end) - whole.start) as f64 / length;
    format!("left:{:.2}%;width:{:.2}%", percent(part.start), percent(part.end) - percent(part.start))
}

fn rows(page: &mut Markup, tick: u64, AgentSnapshot { agent, rows, .. }: &AgentSnapshot) {
    let action = agent.action.as_deref().unwrap_or("no action");
    html!(page, "<h3>After tick {}: {}, {}</h3>\n<div class=\"snapshot\">\n", tick, action, agent.status);
    for section in rows.chunk_by(|one, next| one.section == next.section) {
        html!(page, "<table>\n<caption>{}</caption>\n", section[0].section.name());
        for DebugRow { kind, name, value, active, detail, depth, number, .. } in section {
            let class = if *active { "active" } else { "" };
            html!(page, "<tr class=\"{}\"><th style=\"--depth:{}\">{}<td>", class, depth, name);
            if let (RowKind::Option, Some(score)) = (kind, number) {
                html!(page, "<meter value=\"{}\"></meter> ", score);
            }
            prose(page, value);
            html!(page, " <span class=\"quiet\">");
            prose(page, detail);
            html!(page, "</span>\n");
        }
        html!(page, "</table>\n");
    }
    html!(page, "</div>\n");
}

/// Text in which what stands between backticks is code.
fn prose(page: &mut Markup, text: &str) {
    for (place, part) in text.split('`').enumerate() {
        if place % 2 == 1 { html!(page, "<code>{}</code>", part) } else { html!(page, "{}", part) }
    }
}
