//! The latest part of a log, in memory.

use std::collections::VecDeque;
use std::io::{self, Write};

use ai_diagnosis::Moment;
use ai_diagnosis::internal::LogWriter;

use super::sink::KeyframeProgress;

/// Chunks that begin with a keyframe. They are kept as they were committed, so that growing copies nothing.
#[derive(Default)]
struct Segment {
    blocks: Vec<Box<[u8]>>,
    bytes: usize,
    is_keyframe_whole: bool,
}

pub(super) struct Ring {
    pub capacity: usize,
    segments: VecDeque<Segment>,
    bytes: usize,
}

impl Ring {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, segments: VecDeque::new(), bytes: 0 }
    }

    pub fn append(&mut self, chunks: &[u8], keyframe: KeyframeProgress) {
        if keyframe.begins {
            self.segments.push_back(Segment::default());
        }
        if let Some(segment) = self.segments.back_mut() {
            segment.blocks.push(chunks.into());
            segment.bytes += chunks.len();
            segment.is_keyframe_whole |= keyframe.ends;
            self.bytes += chunks.len();
        }
    }

    /// Drops the oldest segments until the rest fit, as long as a replay can begin at the next.
    pub fn trim(&mut self) {
        while self.bytes > self.capacity && self.segments.get(1).is_some_and(|next| next.is_keyframe_whole) {
            self.bytes -= self.segments.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }

    /// Writes it as a whole log that ends at `last`.
    pub fn dump(&self, last: Moment, destination: &mut dyn Write) -> io::Result<()> {
        let mut log = LogWriter::new(destination)?;
        let mut blocks = self.segments.iter().flat_map(|segment| &segment.blocks);
        blocks.try_for_each(|block| log.sink_mut().write_all(block))?;
        log.write_end(last)
    }
}
