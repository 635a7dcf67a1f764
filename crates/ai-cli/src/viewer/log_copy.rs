//! A private copy of a log, which no other program can cut short or write over.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use super::lock;

/// A reader of the copy. A clone has a position of its own.
#[derive(Clone)]
pub struct LogCopy {
    /// It has no name, so it goes with the process, however that ends.
    file: Arc<Mutex<File>>,
    len: u64,
    position: u64,
}

impl LogCopy {
    /// Of the first `len` bytes, since a game may be adding to them.
    pub fn of(original: &File, len: u64) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        let len = io::copy(&mut original.take(len), &mut file)?;
        Ok(Self::in_place(file, len))
    }

    /// Reads the file itself.
    pub fn in_place(file: File, len: u64) -> Self {
        Self { file: Arc::new(Mutex::new(file)), len, position: 0 }
    }

    pub fn len(&self) -> u64 {
        self.len
    }
}

impl Read for LogCopy {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut file = &*lock(&self.file);
        file.seek(SeekFrom::Start(self.position))?;
        let count = file.take(self.len.saturating_sub(self.position)).read(bytes)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for LogCopy {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
