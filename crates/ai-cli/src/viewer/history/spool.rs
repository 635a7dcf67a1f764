//! A private copy of a log, which no other program can cut short or write over. It may grow.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use crate::viewer::lock;

/// A reader of the copy. A clone has a position of its own, and learns of more bytes only by seeking to the end.
#[derive(Clone)]
pub struct Spool {
    shared: Arc<Mutex<Shared>>,
    len: u64,
    position: u64,
}

struct Shared {
    /// It has no name, so it goes with the process, however that ends.
    file: File,
    published: u64,
}

/// Adds to a copy. Readers get only what it has published.
pub struct SpoolWriter {
    spool: Spool,
    written: u64,
}

impl Spool {
    /// Reads the first `len` bytes of the file itself.
    pub fn in_place(file: File, len: u64) -> Self {
        Self { shared: Arc::new(Mutex::new(Shared { file, published: len })), len, position: 0 }
    }

    pub fn published(&self) -> u64 {
        lock(&self.shared).published
    }

    /// Another reader, of all that there is now.
    pub fn reader(&self) -> Self {
        Self { shared: self.shared.clone(), len: self.published(), position: 0 }
    }
}

impl SpoolWriter {
    pub fn new() -> io::Result<Self> {
        Ok(Self { spool: Spool::in_place(tempfile::tempfile()?, 0), written: 0 })
    }

    pub fn written(&self) -> u64 {
        self.written
    }

    pub fn publish(&self, len: u64) {
        lock(&self.spool.shared).published = len;
    }

    pub fn spool(&self) -> Spool {
        self.spool.reader()
    }

    /// All that has been written from there on, published or not.
    pub fn read_from(&self, position: u64) -> impl Read + use<> {
        Spool { len: self.written, position, ..self.spool.clone() }
    }
}

impl Write for SpoolWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = &mut lock(&self.spool.shared).file;
        file.seek(SeekFrom::Start(self.written))?;
        let count = file.write(bytes)?;
        self.written += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Spool {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let file = &mut lock(&self.shared).file;
        file.seek(SeekFrom::Start(self.position))?;
        let count = file.take(self.len.saturating_sub(self.position)).read(bytes)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Spool {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => {
                self.len = self.published();
                self.len.checked_add_signed(offset)
            }
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
