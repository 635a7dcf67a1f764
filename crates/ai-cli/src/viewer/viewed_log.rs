//! The log at a path: the run that it held when it was opened, and whether it has been written since.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::Result;

use super::lock;
use super::log_copy::LogCopy;
use super::recorded::RecordedLog;
use super::reply::LogSession;
use crate::logs::read_log;

pub struct ViewedLog {
    path: PathBuf,
    opened: Mutex<Opened>,
}

#[derive(Clone)]
struct Opened {
    log: Arc<RecordedLog>,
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
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), opened: Mutex::new(Opened::new(path, 0)?) })
    }

    pub(super) fn shown(&self) -> Arc<RecordedLog> {
        lock(&self.opened).log.clone()
    }

    pub(super) fn session(&self) -> LogSession {
        let Opened { log, stamp, number, warning } = lock(&self.opened).clone();
        let has_newer = self.path.metadata().is_ok_and(|now| Stamp::from(now) != stamp);
        let mut session = log.session();
        session.warnings.extend(warning);
        LogSession { session, opening: number, has_newer }
    }

    /// If what is at the path cannot be read, the old run stays.
    pub(super) fn reopen(&self) -> Result<()> {
        let number = lock(&self.opened).number + 1;
        let opened = Opened::new(&self.path, number)?;
        *lock(&self.opened) = opened;
        Ok(())
    }
}

impl Opened {
    fn new(path: &Path, number: u64) -> Result<Self> {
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
            Ok(Self { log: Arc::new(RecordedLog::open(path, &copy)?), stamp, number, warning })
        })
    }
}
