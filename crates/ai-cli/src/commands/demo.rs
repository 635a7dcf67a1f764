//! `wily demo`

use std::fs;
use std::path::{Path, PathBuf};

use ai_diagnosis::{Diagnosis, DiagnosisSettings, Finding, LogReader};
use ai_sandbox::EmbeddedScene;
use anyhow::{Context, Result};

use super::diagnose::{Line, describe};
use super::run::{Session, played};
use crate::logs::read_log;
use crate::output::{Output, counted, shell_word};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write village.wlog in
    #[arg(long, value_name = "DIR", default_value = "wily-demo")]
    out: PathBuf,
}

pub fn run(Arguments { out }: Arguments, output: &mut Output) -> Result<Status> {
    fs::create_dir_all(&out).with_context(|| format!("cannot create the folder {}", out.display()))?;
    let log = out.join("village.wlog");
    let played = record_village(&log)?;
    let findings = read_log(&log, |file| {
        Ok(Diagnosis::analyse(&mut LogReader::new(file)?, DiagnosisSettings::default())?)
    })?;

    if output.is_json() {
        findings.iter().try_for_each(|finding| output.json(&Line::new(&log, finding)))?;
        return Ok(Status::AllWell);
    }
    output.line(format_args!("{played}, on behaviour trees, utility sets and GOAP."))?;
    output.line(format_args!(
        "Recorded {}. From that log alone, {}:\n",
        log.display(),
        counted(findings.len(), "finding")
    ))?;
    findings.iter().try_for_each(|finding| output.line(format_args!("  {}", describe(finding))))?;
    if let Some(first) = findings.first() {
        suggest(first, &log, &out, output)?;
    }
    Ok(Status::AllWell)
}

/// Returns what was played, in words.
fn record_village(log: &Path) -> Result<String> {
    let mut session = Session::new(EmbeddedScene::VILLAGE.load()?, None, None)?;
    session.record(log, None)?;
    session.show_progress()?;
    while !session.is_over() {
        session.tick()?;
    }
    session.finish()?;
    Ok(played(&session.sandbox))
}

fn suggest(finding: &Finding, log: &Path, folder: &Path, output: &mut Output) -> Result<()> {
    let [log, page, copy] =
        [log, &folder.join("village.html"), &folder.join("village")].map(|path| shell_word(path.display()));
    let (agent, tick) = (shell_word(&finding.name), finding.first.tick);
    let suggestions = [
        ("Ask why it chose as it did", format!("why {log} --agent {agent} --tick {tick}")),
        ("Scrub through the run in a browser", format!("view {log}")),
        ("Make a page to send to somebody", format!("report {log} -o {page}")),
        ("Get the village's assets, and cure it", format!("new {copy} --from village")),
    ];
    output.line("")?;
    suggestions.iter().try_for_each(|(aim, command)| output.line(format_args!("{aim}:\n  wily {command}")))
}
