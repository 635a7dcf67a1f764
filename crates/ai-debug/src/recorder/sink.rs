//! Where a recording's chunks go.

use std::io::{self, Write};

use super::RecordError;
use super::capped::{BLOCK_BYTES, CappedFile};
use super::feed::Feed;
use super::ring::Ring;

/// A ring or a capped file must have room for this many keyframes. It holds two while it takes in the later.
const KEYFRAMES_HELD: u64 = 4;

pub(super) enum Destination {
    Stream(Box<dyn Write + Send>),
    Ring(Ring),
    Capped(CappedFile),
    /// The host is not recording, and only a feed takes the chunks.
    Nowhere,
}

/// What some chunks hold of a keyframe.
#[derive(Clone, Copy, Default)]
pub(super) struct KeyframeProgress {
    /// They begin with its first chunk.
    pub begins: bool,
    /// They have its last.
    pub ends: bool,
}

/// A stream gets chunks as they are written. The others, and a feed, get them at a commit, all or none.
pub(super) struct Sink {
    pub destination: Destination,
    pub feed: Option<Feed>,
    uncommitted: Vec<u8>,
}

impl Sink {
    pub fn new(destination: Destination) -> Self {
        Self { destination, feed: None, uncommitted: Vec::new() }
    }

    /// How much of the log is kept, if not all.
    pub fn capacity(&self) -> Option<u64> {
        match &self.destination {
            Destination::Stream(_) | Destination::Nowhere => None,
            Destination::Ring(ring) => Some(ring.capacity as u64),
            Destination::Capped(file) => Some(file.cap),
        }
    }

    pub fn ring(&mut self) -> Option<&mut Ring> {
        if let Destination::Ring(ring) = &mut self.destination { Some(ring) } else { None }
    }

    /// Whether it has room for keyframes of that size.
    pub fn suits(&self, keyframe_bytes: u64) -> bool {
        self.capacity().is_none_or(|capacity| keyframe_bytes * KEYFRAMES_HELD <= capacity)
    }

    /// The error for a keyframe that does not suit it.
    pub fn too_small_for(&self, keyframe_bytes: u64) -> RecordError {
        let needed = keyframe_bytes * KEYFRAMES_HELD;
        match self.destination {
            Destination::Capped(_) => {
                RecordError::CapTooSmall { needed: needed.next_multiple_of(BLOCK_BYTES) }
            }
            _ => RecordError::RingTooSmall { needed },
        }
    }

    pub fn commit(&mut self, keyframe: KeyframeProgress) -> Result<(), RecordError> {
        self.feed.iter().for_each(|feed| feed.append(&self.uncommitted, keyframe.begins));
        match &mut self.destination {
            Destination::Nowhere => {}
            Destination::Stream(writer) => writer.flush()?,
            Destination::Ring(ring) => ring.append(&self.uncommitted, keyframe),
            Destination::Capped(file) => file.append(&mut self.uncommitted, keyframe)?,
        }
        self.uncommitted.clear();
        Ok(())
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Destination::Stream(writer) = &mut self.destination else { return self.uncommitted.write(bytes) };
        let count = writer.write(bytes)?;
        if self.feed.is_some() {
            self.uncommitted.extend_from_slice(&bytes[..count]);
        }
        Ok(count)
    }

    /// It is [`Self::commit`] that flushes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
