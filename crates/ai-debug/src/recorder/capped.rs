//! The latest part of a log, in a file of limited size.

use std::collections::VecDeque;
use std::io::{Seek, Write};

use ai_diagnosis::internal::CappedWriter;

use super::RecordError;
use super::sink::KeyframeProgress;

/// File systems hand out room in blocks, mostly of this size. A cap is rounded down to whole ones.
pub(super) const BLOCK_BYTES: u64 = 4096;

pub(super) trait SeekableFile: Write + Seek + Send {}

impl<F: Write + Seek + Send> SeekableFile for F {}

pub(super) struct CappedFile {
    writer: CappedWriter<Box<dyn SeekableFile>>,
    pub cap: u64,
    /// Where the log could begin: at each keyframe that is whole in the file, oldest first.
    starts: VecDeque<u64>,
    /// Where the latest keyframe begins.
    latest: u64,
}

impl CappedFile {
    pub fn new(file: Box<dyn SeekableFile>, cap: u64) -> Self {
        let cap = cap - cap % BLOCK_BYTES;
        Self { writer: CappedWriter::new(file, cap), cap, starts: VecDeque::new(), latest: 0 }
    }

    /// Chunks that would take the room of the last whole keyframe are refused, and the file is as it was.
    pub fn append(&mut self, chunks: &mut [u8], keyframe: KeyframeProgress) -> Result<(), RecordError> {
        let (held, room) = (self.writer.held(), self.writer.room());
        let end = held.end + chunks.len() as u64;
        while self.starts.len() > 1 && end - self.starts[0] > room {
            self.starts.pop_front();
        }
        let start = self.starts.front().copied().unwrap_or(held.start);
        if end - start > room {
            return Err(RecordError::Overflowed);
        }
        self.writer.append(start, chunks)?;
        if keyframe.begins {
            self.latest = held.end;
        }
        if keyframe.ends {
            self.starts.push_back(self.latest);
        }
        Ok(())
    }
}
