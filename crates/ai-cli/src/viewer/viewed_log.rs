//! The log at a path: the run that it held when it was opened, and whether it has been written since.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use ai_debug::Replay;
use anyhow::Result;

use super::lock;
use super::log_copy::LogCopy;
use super::recorded::RecordedLog;
use super::reply::LogSession;
use super::stats::ViewedStats;
use crate::logs::read_log;

pub struct ViewedLog {
    path: PathBuf,
    /// The logs that its stats are held against.
    good: Vec<PathBuf>,
    opened: Mutex<Opened>,
}

#[derive(Clone)]
struct Opened {
    log: Arc<RecordedLog>,
    stats: Arc<ViewedStats>,
    stamp: Stamp,
    /// How many openings came before.
    number: u64,
    /// Why it is not kept apart from the file, if it is not.
    warning: Option<String>,
}

/// What a write to a file changes.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
}

impl From<Metadata> for Stamp {
    fn from(metadata: Metadata) -> Self {
        Self { len: metadata.len(), modified: metadata.modified().ok() }
    }
}

impl ViewedLog {
    pub fn open(path: &Path, good: Vec<PathBuf>) -> Result<Self> {
        Ok(Self { path: path.to_owned(), opened: Mutex::new(Opened::new(path, &good, 0)?), good })
    }

    pub(super) fn shown(&self) -> Arc<RecordedLog> {
        lock(&self.opened).log.clone()
    }

    pub(super) fn stats(&self) -> Arc<ViewedStats> {
        lock(&self.opened).stats.clone()
    }

    pub(super) fn session(&self) -> LogSession {
        let Opened { log, stats, stamp, number, warning } = lock(&self.opened).clone();
        let has_newer = self.path.metadata().is_ok_and(|now| Stamp::from(now) != stamp);
        let mut session = log.session();
        session.warnings.extend(warning);
        LogSession {
            session,
            opening: number,
            has_newer,
            has_good_logs: !self.good.is_empty(),
            counted: stats.counted(),
        }
    }

    /// If what is at the path cannot be read, the old run stays.
    pub(super) fn reopen(&self) -> Result<()> {
        let number = lock(&self.opened).number + 1;
        let opened = Opened::new(&self.path, &self.good, number)?;
        *lock(&self.opened) = opened;
        Ok(())
    }
}

impl Opened {
    fn new(path: &Path, good: &[PathBuf], number: u64) -> Result<Self> {
        let open = |path: &PathBuf| read_log(path, |file| Ok((path.clone(), Replay::open(file)?)));
        let good = good.iter().map(open).collect::<Result<_>>()?;
        read_log(path, |file| {
            let stamp = Stamp::from(file.metadata()?);
            let (copy, failure) = match LogCopy::of(&file, stamp.len) {
                Ok(copy) => (copy, None),
                Err(error) => (LogCopy::in_place(file, stamp.len), Some(error)),
            };
            let warning = failure.map(|error| {
                format!(
                    "The log could not be copied to the temporary folder ({error}), so do not write over it."
                )
            });
            let (log, stats) = (RecordedLog::open(path, &copy)?, ViewedStats::open(path, &copy, good)?);
            Ok(Self { log: log.into(), stats: stats.into(), stamp, number, warning })
        })
    }
}
