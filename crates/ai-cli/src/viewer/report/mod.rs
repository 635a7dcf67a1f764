//! A log's findings as one page, with no script and nothing to fetch.

mod markup;

use std::collections::BTreeSet;
use std::fs::File;
use std::ops::Range;
use std::path::Path;

use ai_debug::internal::Hindsight;
use ai_debug::{AgentSnapshot, DebugRow, Replay, RowKind, agent_id};
use ai_diagnosis::{DamageReport, Diagnosis, DiagnosisSettings, Finding, IndexedLog, LogReader};
use anyhow::Result;

use self::markup::{Markup, html};
use super::findings::Findings;
use super::lanes::read_timeline;
use super::recorded::{damage_warning, no_snapshot, title_of};
use crate::logs::read_log;
use crate::output::counted;

/// Of a long finding, the timeline has only this much.
const LONGEST_STRETCH_MICROS: u64 = 30_000_000;
/// Before a finding, and after it.
const MARGIN_MICROS: u64 = 2_000_000;

pub struct Report {
    pub html: String,
    pub findings: usize,
    pub damage: DamageReport,
}

impl Report {
    /// Lists every finding, and gives the first `detailed` a timeline and a snapshot.
    pub fn of(path: &Path, settings: DiagnosisSettings, detailed: usize) -> Result<Self> {
        // One opening serves both passes, since a new recording may take the path at any moment.
        let (findings, damage, mut replay) = read_log(path, |file| {
            let mut log = LogReader::seekable(&file)?;
            let (findings, damage) = (Diagnosis::analyse(&mut log, settings)?, log.damage().clone());
            Ok((findings, damage, Replay::open(file)?))
        })?;
        let mut page = Markup::default();
        head(&mut page, &title_of(path));
        overview(&mut page, replay.log(), &findings);
        damage_warning(&damage).inspect(|warning| html!(page, "<p class=\"warning\">{}</p>\n", warning));
        index(&mut page, &findings, detailed);
        for (number, finding) in (1..).zip(&findings).take(detailed) {
            detail(&mut page, &mut replay, number, finding)?;
        }
        html!(page, "</body>\n</html>\n");
        Ok(Self { html: page.0, findings: findings.len(), damage })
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

fn index(page: &mut Markup, findings: &[Finding], detailed: usize) {
    if findings.is_empty() {
        return;
    }
    if findings.len() > detailed {
        html!(
            page,
            "<p class=\"warning\">Only the first {} are shown in detail; --limit raises that.</p>\n",
            detailed
        );
    }
    html!(page, "<table class=\"index\">\n<tr><th>Symptom<th>Agent<th>Brain<th>From<th>What was counted\n");
    for (number, finding) in (1..).zip(findings) {
        html!(page, "<tr><td><span class=\"tag\">{}</span><td>", finding.symptom);
        match number <= detailed {
            true => html!(page, "<a href=\"#finding-{}\">{}</a>", number, finding.name),
            false => html!(page, "{}", finding.name),
        }
        html!(page, "<td>{}<td>{}<td>{}\n", finding.brain, finding.first, finding.summary());
    }
    html!(page, "</table>\n");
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
        Ok(Some((snapshot, notice))) => {
            notice.inspect(|notice| html!(page, "<p class=\"warning\">{}</p>\n", notice));
            rows(page, first.tick, &snapshot);
        }
        Ok(None) => {
            html!(page, "<p class=\"warning\">No snapshot: the agent had left by the end of that tick.</p>\n")
        }
        Err(error) => html!(page, "<p class=\"warning\">{}</p>\n", no_snapshot(error)),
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
            let ending = if run.count > 1 { format!("{} short runs", run.count) } else { run.ending.clone() };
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
