//! Where a recording's chunks go.

use std::collections::VecDeque;
use std::io::{self, Write};

use ai_diagnosis::Moment;
use ai_diagnosis::internal::LogWriter;

pub(super) enum Sink {
    Stream(Box<dyn Write + Send>),
    Ring(Ring),
}

/// The latest chunks, in segments that each begin with a keyframe, so that the oldest can be dropped whole.
pub(super) struct Ring {
    pub capacity: usize,
    earlier: VecDeque<Box<[u8]>>,
    earlier_bytes: usize,
    current: Vec<u8>,
}

impl Ring {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, earlier: VecDeque::new(), earlier_bytes: 0, current: Vec::new() }
    }

    pub fn begin_segment(&mut self) {
        self.earlier_bytes += self.current.len();
        self.earlier.push_back(std::mem::take(&mut self.current).into());
    }

    /// Undoes [`Self::begin_segment`], and all that has been written since.
    pub fn discard_segment(&mut self) {
        self.current = self.earlier.pop_back().unwrap_or_default().into();
        self.earlier_bytes -= self.current.len();
    }

    /// Drops the oldest segments until the rest fit.
    pub fn trim(&mut self) {
        while self.earlier_bytes + self.current.capacity() > self.capacity
            && let Some(oldest) = self.earlier.pop_front()
        {
            self.earlier_bytes -= oldest.len();
        }
    }

    /// Writes it as a whole log that ends at `last`.
    pub fn dump(&self, last: Moment, destination: &mut dyn Write) -> io::Result<()> {
        let mut log = LogWriter::new(destination)?;
        let mut segments = self.earlier.iter().map(|segment| &**segment).chain([&*self.current]);
        segments.try_for_each(|segment| log.sink_mut().write_all(segment))?;
        log.write_end(last)
    }

    fn append(&mut self, bytes: &[u8]) {
        // Doubling would hold room that older segments could use.
        if self.current.capacity() - self.current.len() < bytes.len() {
            self.current.reserve_exact(bytes.len() + self.current.len() / 8);
        }
        self.current.extend_from_slice(bytes);
    }
}

impl Sink {
    pub fn ring(&mut self) -> Option<&mut Ring> {
        if let Self::Ring(ring) = self { Some(ring) } else { None }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(writer) => return writer.write(bytes),
            Self::Ring(ring) => ring.append(bytes),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stream(writer) => writer.flush(),
            Self::Ring(_) => Ok(()),
        }
    }
}
