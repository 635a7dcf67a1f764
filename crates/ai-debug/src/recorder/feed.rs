//! The latest part of the log, kept in memory for clients that fetch it as the game goes on.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ai_diagnosis::FORMAT_VERSION;

use crate::channel::{LogPiece, LogPlace, LogQuery, MAX_LOG_PIECE};
use crate::entropy;

/// The ring's size.
const BYTES: usize = 8 << 20;
const BYTES_PER_AGENT: usize = 1 << 10;
/// After this many updates with no request and no connection, its clients are taken to have left.
const PATIENCE: u32 = 600;

/// A clone is the same feed. The channel reads it and says what it wants, and the recorder's next update sees to that.
#[derive(Clone, Debug, Default)]
pub(crate) struct Feed(Arc<Mutex<Ring>>);

#[derive(Debug, Default)]
struct Ring {
    /// Drawn at the first request.
    run: Option<u32>,
    /// How many streams have ended.
    stream: u32,
    is_open: bool,
    blocks: VecDeque<Block>,
    /// The position after the last block, and the farthest that any client has been sent.
    end: u64,
    sent: u64,
    wants: Wants,
    unasked_updates: u32,
}

/// The chunks of one commit.
#[derive(Debug)]
struct Block {
    position: u64,
    bytes: Box<[u8]>,
    begins_keyframe: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wants {
    /// A client has nowhere to begin.
    pub keyframe: bool,
    /// A client wants all up to the present.
    pub flush: bool,
}

impl Feed {
    fn ring(&self) -> MutexGuard<'_, Ring> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fetch(&self, query: LogQuery) -> LogPiece {
        let ring = &mut *self.ring();
        (ring.is_open, ring.unasked_updates) = (true, 0);
        ring.wants.flush |= query.flush;
        let run = *ring.run.get_or_insert_with(|| entropy::draw().unwrap_or_default() as u32);
        let is_held = |place: &LogPlace| {
            (place.run, place.stream) == (run, ring.stream)
                && (ring.start()..=ring.end).contains(&place.position)
        };
        let keyframe = || ring.blocks.iter().find(|block| block.begins_keyframe).map(|block| block.position);
        let from = query.from.filter(is_held).map(|place| place.position).or_else(keyframe);
        ring.wants.keyframe |= from.is_none();

        let bytes =
            from.map(|from| ring.read(from, query.limit.min(MAX_LOG_PIECE) as usize)).unwrap_or_default();
        let next = from.map(|from| from + bytes.len() as u64);
        ring.sent = ring.sent.max(next.unwrap_or(0));
        LogPiece {
            format: FORMAT_VERSION,
            from: from.map(|position| LogPlace { run, stream: ring.stream, position }),
            left: next.map_or(0, |next| ring.end - next),
            bytes,
        }
    }

    /// Once an update: what its clients have asked for since the last, unless it has none.
    pub(super) fn poll(&self, agents: usize, is_connected: bool) -> Option<Wants> {
        let ring = &mut *self.ring();
        if !ring.is_open {
            return None;
        }
        ring.unasked_updates = if is_connected { 0 } else { ring.unasked_updates + 1 };
        while ring.end - ring.start() > (BYTES + agents * BYTES_PER_AGENT) as u64 {
            ring.blocks.pop_front();
        }
        if ring.unasked_updates > PATIENCE || ring.sent < ring.start() {
            ring.close();
        }
        let wants = ring.wants;
        ring.wants.flush = false;
        ring.is_open.then_some(wants)
    }

    /// What comes before the first keyframe is of no use, and is dropped.
    pub(super) fn append(&self, chunks: &[u8], begins_keyframe: bool) {
        let ring = &mut *self.ring();
        if ring.is_open && !chunks.is_empty() && (begins_keyframe || ring.end > 0) {
            ring.blocks.push_back(Block { position: ring.end, bytes: chunks.into(), begins_keyframe });
            ring.end += chunks.len() as u64;
            ring.wants.keyframe &= !begins_keyframe;
        }
    }

    /// Ends the stream and frees it. The next request begins another.
    pub(super) fn close(&self) {
        self.ring().close();
    }
}

impl Ring {
    fn start(&self) -> u64 {
        self.blocks.front().map_or(self.end, |block| block.position)
    }

    fn read(&self, from: u64, most: usize) -> Vec<u8> {
        let first = self.blocks.partition_point(|block| block.position + block.bytes.len() as u64 <= from);
        let mut bytes = Vec::with_capacity(most.min((self.end - from) as usize));
        for block in self.blocks.range(first..) {
            let rest = &block.bytes[from.saturating_sub(block.position) as usize..];
            bytes.extend_from_slice(&rest[..rest.len().min(most - bytes.len())]);
            if bytes.len() == most {
                break;
            }
        }
        bytes
    }

    fn close(&mut self) {
        if self.is_open {
            *self = Self { run: self.run, stream: self.stream.wrapping_add(1), ..Self::default() };
        }
    }
}
