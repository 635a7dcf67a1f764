//! Where a recording's chunks go.

use std::collections::VecDeque;
use std::io::{self, Write};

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

    /// Drops the oldest segments until the rest fit.
    pub fn trim(&mut self) {
        while self.earlier_bytes + self.current.capacity() > self.capacity
            && let Some(oldest) = self.earlier.pop_front()
        {
            self.earlier_bytes -= oldest.len();
        }
    }

    pub fn segments(&self) -> impl Iterator<Item = &[u8]> {
        self.earlier.iter().map(|segment| &**segment).chain([&*self.current])
    }

    fn append(&mut self, bytes: &[u8]) {
        // Doubling would hold room that older segments could use.
        if self.current.capacity() - self.current.len() < bytes.len() {
            self.current.reserve_exact(bytes.len() + self.current.len() / 8);
        }
        self.current.extend_from_slice(bytes);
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
            Self::Stream(writer) => return writer.flush(),
            Self::Ring(ring) => ring.trim(),
        }
        Ok(())
    }
}
