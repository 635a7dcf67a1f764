//! `wily report`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::diagnose::Thresholds;
use crate::logs::warn_of_damage;
use crate::output::{Output, counted};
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
    thresholds: Thresholds,
}

pub fn run(Arguments { log, out, limit, thresholds }: Arguments, output: &mut Output) -> Result<Status> {
    let is_the_log = out.canonicalize().is_ok_and(|out| log.canonicalize().is_ok_and(|log| log == out));
    ensure!(!is_the_log, "{} is the log itself; give the page another name", out.display());
    let report = Report::of(&log, thresholds.settings(), limit)?;
    warn_of_damage(&log, &report.damage, output);
    replace(&out, &report.html).with_context(|| format!("cannot write {}", out.display()))?;
    match output.is_json() {
        true => output.json(&json!({ "report": out.display().to_string(), "findings": report.findings }))?,
        false => {
            output.line(format_args!("Wrote {}: {}.", out.display(), counted(report.findings, "finding")))?
        }
    }
    Ok(Status::found_if(report.findings > 0))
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
