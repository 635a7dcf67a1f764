//! The log at a path: the run that it held when it was opened, followed for as long as that grows.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use ai_debug::Replay;
use ai_diagnosis::internal::LogTail;
use anyhow::Result;

use crate::logs::{read_log, title_of};
use crate::viewer::api::{NewRun, Notice, Session};
use crate::viewer::history::{Diagnosing, History, Spool, SpoolWriter};
use crate::viewer::lock;

const LOOK_EVERY: Duration = Duration::from_millis(100);
const COPY_BYTES: usize = 256 << 10;

pub struct ViewedFile {
    pub(super) path: PathBuf,
    /// The logs that its stats are held against.
    good: Vec<PathBuf>,
    opened: Mutex<Opened>,
}

struct Opened {
    history: Arc<History>,
    /// How many openings came before.
    number: u64,
    stamp: Stamp,
    /// Until the log is closed or replaced.
    copying: Option<(LogTail, SpoolWriter)>,
    has_grown: bool,
    has_newer: bool,
    trouble: Option<Notice>,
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

impl ViewedFile {
    /// It is followed even while no page is open, since a capped log gives up its oldest part.
    pub fn open(path: &Path, good: Vec<PathBuf>) -> Result<Arc<Self>> {
        let file = Arc::new(Self { path: path.to_owned(), opened: Mutex::new(Opened::new(path, 0)?), good });
        file.good_logs()?;
        let followed = Arc::downgrade(&file);
        std::thread::Builder::new().spawn(move || {
            while let Some(file) = followed.upgrade() {
                lock(&file.opened).follow(&file.path);
                std::thread::sleep(LOOK_EVERY);
            }
        })?;
        Ok(file)
    }

    pub(super) fn good_logs(&self) -> Result<Vec<(PathBuf, Replay<File>)>> {
        self.good.iter().map(|path| read_log(path, |file| Ok((path.clone(), Replay::open(file)?)))).collect()
    }

    pub(super) fn shown(&self) -> (u64, Arc<History>) {
        let opened = lock(&self.opened);
        (opened.number, opened.history.clone())
    }

    pub(super) fn session(&self) -> Result<Session> {
        let opened = &mut *lock(&self.opened);
        opened.follow(&self.path);
        let mut session = opened.history.session()?;
        session.notices.extend(opened.trouble.clone());
        session.notices.extend(opened.has_newer.then_some(Notice::Newer { cause: NewRun::Rewritten }));
        Ok(Session {
            title: title_of(&self.path),
            opening: opened.number,
            is_growing: opened.has_grown && opened.copying.is_some(),
            has_good_logs: !self.good.is_empty(),
            ..session
        })
    }

    /// If what is at the path cannot be read, the old run stays.
    pub(super) fn reopen(&self) -> Result<()> {
        let newer = Opened::new(&self.path, self.shown().0 + 1)?;
        let opened = &mut *lock(&self.opened);
        // What replaces a growing log is taken to be growing too, unless it is closed.
        *opened = Opened { has_grown: opened.has_grown, ..newer };
        Ok(())
    }
}

impl Opened {
    fn new(path: &Path, number: u64) -> Result<Self> {
        read_log(path, |file| {
            let stamp = Stamp::from(file.metadata()?);
            let copied = SpoolWriter::new().and_then(|writer| {
                let mut copying = (LogTail::default(), writer);
                copy_new(&file, &mut copying).map(|_| copying)
            });
            let trouble = copied.as_ref().err().map(|error| Notice::NotCopied { cause: error.to_string() });
            let mut copying = copied.ok();
            let spool = copying.as_ref().map_or_else(|| Spool::in_place(file, stamp.len), |it| it.1.spool());
            let history = Arc::new(History::open(spool, Diagnosing::Here)?);
            if history.is_closed()? {
                copying = None;
            }
            Ok(Self { history, number, stamp, copying, has_grown: false, has_newer: false, trouble })
        })
    }

    /// A file that cannot be opened just now may be in the midst of being replaced.
    fn follow(&mut self, path: &Path) {
        let Ok((stamp, file)) = File::open(path).and_then(|file| Ok((Stamp::from(file.metadata()?), file)))
        else {
            return;
        };
        if std::mem::replace(&mut self.stamp, stamp) == stamp {
            return;
        }
        let before = self.history.spool().published();
        match self.copying.as_mut().map_or(Ok(false), |copying| copy_new(&file, copying)) {
            Ok(true) if !self.history.is_closed().unwrap_or(false) => {
                self.has_grown |= self.history.spool().published() > before;
                return;
            }
            Ok(is_same) => self.has_newer |= !is_same,
            Err(error) => self.trouble = Some(Notice::NotFollowing { cause: error.to_string() }),
        }
        self.copying = None;
    }
}

/// Returns whether the file still holds the same log.
fn copy_new(file: &File, (tail, writer): &mut (LogTail, SpoolWriter)) -> io::Result<bool> {
    let mut buffered = BufWriter::with_capacity(COPY_BYTES, &mut *writer);
    let is_same = tail.copy(file, &mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    writer.publish(writer.written());
    Ok(is_same)
}
