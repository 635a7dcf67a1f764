//! What the commands that write and read logs share.

use std::fs::File;
use std::path::Path;

use ai_core::World;
use ai_debug::{LogFile, Recorder};
use ai_diagnosis::DamageReport;
use anyhow::{Context, Result};

use crate::output::Output;

pub const DAMAGE_SHOWN: usize = 10;
const SIZE_UNITS: [(&str, u64); 8] = [
    ("", 1),
    ("B", 1),
    ("kB", 1_000),
    ("MB", 1_000_000),
    ("GB", 1_000_000_000),
    ("KiB", 1 << 10),
    ("MiB", 1 << 20),
    ("GiB", 1 << 30),
];

/// Opens the file and hands it to `read`, naming it in any error.
pub fn read_log<T>(path: &Path, read: impl FnOnce(File) -> Result<T>) -> Result<T> {
    File::open(path).map_err(Into::into).and_then(read).with_context(|| path.display().to_string())
}

/// What a page calls a log.
pub fn title_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A recorder that writes the world's log to `path`, in no more than `cap` bytes, or one that is off.
pub fn start_recording(world: &mut World, path: Option<&Path>, cap: Option<u64>) -> Result<Recorder> {
    let mut recorder = Recorder::default();
    if let Some(path) = path {
        let started = LogFile::create(path).and_then(|file| match cap {
            Some(cap) => recorder.start_capped(world, file, cap),
            None => recorder.start(world, file),
        });
        started.with_context(|| format!("cannot record to {}", path.display()))?;
    }
    Ok(recorder)
}

/// A size on the command line.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(|it: char| it.is_ascii_alphabetic()).unwrap_or(text.len()));
    let unit = SIZE_UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit));
    let bytes =
        number.trim_end().parse::<f64>().ok().zip(unit).map(|(number, (_, unit))| number * *unit as f64);
    let bytes = bytes.filter(|bytes| *bytes >= 1.0);
    bytes.map(|bytes| bytes as u64).ok_or("expected a size above zero, such as 500MB, 2GiB or 65536")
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
