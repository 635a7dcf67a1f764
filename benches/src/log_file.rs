//! What a game's recording came to.

use std::fs::File;
use std::path::Path;

use ai_diagnosis::{ChunkKind, IndexedLog};
use anyhow::{Result, ensure};

use crate::harness::{Length, Sample};

pub const LOG_GB_AN_HOUR: &str = "log_gb_an_hour";

/// Adds the figures of a log of that many frames at 60 Hz. Fails if it is damaged or short, or if a full run has
/// crossed no keyframe after its `opening` frames, since its worst frame would then mean nothing.
pub fn with_log(sample: Sample, path: &Path, frames: u32, opening: usize, length: Length) -> Result<Sample> {
    let mut log = IndexedLog::open(File::open(path)?)?;
    log.check_unread()?;
    ensure!(log.damage().is_empty() && log.span().last.tick + 1 >= frames.into(), "the log is not whole");
    let keyframes = log.chunks().iter().filter(|chunk| chunk.kind == ChunkKind::Keyframe);
    let later = keyframes.filter(|chunk| chunk.span.first.tick >= opening as u64).count();
    ensure!(later > 0 || length == Length::Short, "the run is too short to cross a keyframe");
    let hours = f64::from(frames) / 60.0 / 3600.0;
    let gigabytes = path.metadata()?.len() as f64 / 1e9;
    Ok(sample.with(LOG_GB_AN_HOUR, gigabytes / hours).with("keyframes", later as f64))
}
