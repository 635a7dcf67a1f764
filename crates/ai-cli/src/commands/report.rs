//! `wily report`

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::diagnose::Thresholds;
use crate::logs::warn_of_damage;
use crate::output::{Output, counted};
use crate::stats::GoodLogs;
use crate::status::Status;
use crate::viewer::Report;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .wlog file
    log: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    out: PathBuf,
    /// How many findings get a timeline and a snapshot. All are listed
    #[arg(long, value_name = "N", default_value_t = 500)]
    limit: usize,
    #[command(flatten)]
    good: GoodLogs,
    #[command(flatten)]
    thresholds: Thresholds,
}

pub fn run(
    Arguments { log, out, limit, good, thresholds }: Arguments,
    output: &mut Output,
) -> Result<Status> {
    let is_the_log = out.canonicalize().is_ok_and(|out| log.canonicalize().is_ok_and(|log| log == out));
    ensure!(!is_the_log, "{} is the log itself; give the page another name", out.display());
    ensure!(!holds_no_page(&out), "{} exists and is not a web page, so it is not overwritten", out.display());
    let report = Report::of(&log, &good.paths, thresholds.settings(), limit)?;
    warn_of_damage(&log, &report.damage, output);
    replace(&out, &report.html).with_context(|| format!("cannot write {}", out.display()))?;
    let (mut line, mut found) = (
        json!({ "report": out.display().to_string(), "findings": report.findings }),
        counted(report.findings, "finding"),
    );
    if let Some(changes) = report.changes {
        line["changes"] = changes.into();
        found += &format!(", {}", counted(changes, "change"));
    }
    match output.is_json() {
        true => output.json(&line)?,
        false => output.line(format_args!("Wrote {}: {found}.", out.display()))?,
    }
    Ok(Status::found_if(report.findings + report.changes.unwrap_or(0) > 0))
}

/// Whether it is a file that has something in it, and neither is named nor begins as a page.
fn holds_no_page(path: &Path) -> bool {
    const START: &[u8] = b"<!doctype html";
    let is_named = |extension| path.extension().is_some_and(|its| its.eq_ignore_ascii_case(extension));
    if !path.is_file() || is_named("html") || is_named("htm") {
        return false;
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(START.len() as u64).read_to_end(&mut start));
    read.is_err() || !(start.is_empty() || start.eq_ignore_ascii_case(START))
}

/// A failure leaves the last report whole. A link or a device is written through, and not replaced.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    if path.symlink_metadata().is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, text);
    }
    let partial = path.with_extension(format!("{}.partial", std::process::id()));
    fs::write(&partial, text)
        .and_then(|()| fs::rename(&partial, path))
        .inspect_err(|_| _ = fs::remove_file(&partial))
}
