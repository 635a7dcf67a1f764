//! What the commands that write and read logs share.

use std::fs::File;
use std::path::Path;

use ai_core::World;
use ai_debug::{LogFile, Recorder};
use ai_diagnosis::DamageReport;
use anyhow::{Context, Result};

use crate::output::Output;

const DAMAGE_SHOWN: usize = 10;

/// Opens the file and hands it to `read`, naming it in any error.
pub fn read_log<T>(path: &Path, read: impl FnOnce(File) -> Result<T>) -> Result<T> {
    File::open(path).map_err(Into::into).and_then(read).with_context(|| path.display().to_string())
}

/// A recorder that writes the world's log to `path`, or one that is off.
pub fn start_recording(world: &mut World, path: Option<&Path>) -> Result<Recorder> {
    let mut recorder = Recorder::default();
    if let Some(path) = path {
        let started = LogFile::create(path).and_then(|file| recorder.start(world, file));
        started.with_context(|| format!("cannot record to {}", path.display()))?;
    }
    Ok(recorder)
}

pub fn warn_of_damage(path: &Path, damage: &DamageReport, output: &mut Output) {
    for place in damage.places().iter().take(DAMAGE_SHOWN) {
        output.warning(format_args!("{}: {place}", path.display()));
    }
    if let more @ 1.. = damage.count().saturating_sub(DAMAGE_SHOWN as u64) {
        output.warning(format_args!("{}: and damage in {more} more places", path.display()));
    }
}

/// Text from a log, with nothing left in it that could steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
