//! Copies a log that may still be being written, be it capped or not, as a plain one.

use std::io::{self, Read, Seek, Write};

use super::capped::{HEAD_BYTES, Source, Window};
use super::chunk::PREAMBLE_BYTES;

/// This many of the bytes last copied must still be in the file, for it to count as the same log.
const COMPARED_BYTES: u64 = 4096;

/// How far a log has been copied.
#[derive(Debug, Default)]
pub struct LogTail {
    /// Among all the bytes of chunks that were ever written. `None` before the first copy.
    end: Option<u64>,
    /// Those before `end`.
    last: Vec<u8>,
}

impl LogTail {
    /// Adds to `copy` what the file has gained, which the first time is all of it. Returns false, and adds nothing, if
    /// the file holds another log now, or has given up a part that was never copied.
    pub fn copy(&mut self, mut file: impl Read + Seek, copy: &mut impl Write) -> io::Result<bool> {
        let (length, mut head) = (file.seek(io::SeekFrom::End(0))?, Vec::new());
        file.rewind()?;
        file.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        let (window, mut source) = (Window::in_head(&head), Source::seekable(file));
        window.into_iter().for_each(|window| source.unroll(window));
        let first = window.map_or(0, |window| window.start);
        let end = first + source.end(length).saturating_sub(PREAMBLE_BYTES as u64);
        let mut copy_range = |from: u64, to: u64, sink: &mut dyn Write| {
            source.seek(PREAMBLE_BYTES as u64 + from - first)?;
            io::copy(&mut source.by_ref().take(to - from), sink)
        };

        let from = self.end.unwrap_or(first);
        let (compared, mut found) = (from - self.last.len() as u64, Vec::new());
        if compared < first || from > end {
            return Ok(false);
        }
        copy_range(compared, from, &mut found)?;
        if found != self.last {
            return Ok(false);
        }
        if self.end.is_none() {
            copy.write_all(&head[..head.len().min(PREAMBLE_BYTES)])?;
        }
        let end = from + copy_range(from, end, copy)?;
        self.last.clear();
        copy_range(end.saturating_sub(COMPARED_BYTES).max(first), end, &mut self.last)?;
        self.end = Some(end);
        Ok(true)
    }
}
