//! Writing a log at a path, without harm to whatever is there.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use ai_diagnosis::{LogError, LogReader};

use super::RecordError;
use crate::entropy;

/// A file for [`Recorder::start`](super::Recorder::start), [`start_capped`](super::Recorder::start_capped) or
/// [`dump`](super::Recorder::dump) to write a log in.
///
/// No other `LogFile`, in any process, can have its path until it is dropped. An earlier log at that path is
/// replaced at the first flush, and stays whole for whoever has it open.
#[derive(Debug)]
pub struct LogFile {
    file: Claim,
    replacement: Option<Replacement>,
}

/// A new log that lies beside an earlier one, until it has something to show.
#[derive(Debug)]
struct Replacement {
    beside: PathBuf,
    path: PathBuf,
    _earlier: Claim,
}

/// A file that no other `Claim` has.
#[derive(Debug)]
struct Claim(File);

impl LogFile {
    /// Claims the path. It may name nothing yet, an empty file, a log, or a pipe or a device.
    ///
    /// # Errors
    /// [`RecordError::NotALog`] or [`RecordError::InUse`], and the file is untouched; or the system's.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, RecordError> {
        let path = path.as_ref();
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Ok(Self { file: Claim(File::options().write(true).open(path)?), replacement: None });
        }
        let found = Claim::open(path, File::options().read(true).create(true).truncate(false))?;
        let metadata = found.0.metadata()?;
        if metadata.len() == 0 {
            return Ok(Self { file: found, replacement: None });
        }
        found.expect_log()?;
        // It is the file behind a link that is replaced, and not the link.
        let path = fs::canonicalize(path)?;
        let beside = path.with_file_name(format!(".wlog-{:016x}", entropy::draw()? as u64));
        let file = Claim::open(&beside, File::options().create_new(true))?;
        // Some file systems have no permissions to set.
        _ = file.0.set_permissions(metadata.permissions());
        Ok(Self { file, replacement: Some(Replacement { beside, path, _earlier: found }) })
    }
}

impl Write for LogFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(Replacement { beside, path, .. }) = &self.replacement {
            fs::rename(beside, path)?;
            self.replacement = None;
        }
        self.file.0.flush()
    }
}

impl Seek for LogFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.0.seek(to)
    }
}

impl Drop for LogFile {
    fn drop(&mut self) {
        if let Some(unused) = &self.replacement {
            _ = fs::remove_file(&unused.beside);
        }
    }
}

impl Claim {
    fn expect_log(&self) -> Result<(), RecordError> {
        match LogReader::new(&self.0) {
            Err(LogError::NotALog) => Err(RecordError::NotALog),
            Err(LogError::Io(error)) => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Takes an advisory lock, which readers do not notice.
    #[cfg(not(windows))]
    fn open(path: &Path, options: &mut OpenOptions) -> Result<Self, RecordError> {
        let file = options.write(true).open(path)?;
        // A file system with no locks gives another error, and is recorded on all the same.
        if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(RecordError::InUse);
        }
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            // Another writer may have replaced the file before it was locked.
            if file.metadata()?.ino() != fs::metadata(path)?.ino() {
                return Err(RecordError::InUse);
            }
        }
        Ok(Self(file))
    }

    /// A lock would keep readers out here, so the file is opened without sharing the right to write.
    #[cfg(windows)]
    fn open(path: &Path, options: &mut OpenOptions) -> Result<Self, RecordError> {
        use std::os::windows::fs::OpenOptionsExt;
        const SHARE_READ_AND_DELETE: u32 = 0b101;
        const SHARING_VIOLATION: i32 = 32;
        match options.write(true).share_mode(SHARE_READ_AND_DELETE).open(path) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Err(RecordError::InUse),
            opened => Ok(Self(opened?)),
        }
    }
}

/// Closing alone would leave the lock with any child process that has been forked meanwhile.
impl Drop for Claim {
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}
