//! Drops the oldest part of a game's log, so that a viewer can stay attached for days.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use ai_diagnosis::internal::preamble;
use ai_diagnosis::{Chunk, ChunkKind};
use anyhow::Result;

use super::fetching::StreamCopy;
use crate::viewer::history::{Diagnosing, History, SpoolWriter};

/// A busy game has less time kept than was asked for, so as to take no more than this after a cut.
const KEPT_BYTES: u64 = 256 << 20;
/// But it has this much.
const LEAST_KEPT: Duration = Duration::from_secs(60);

/// The same history; or once half of it can go, one of the rest, which `copy` is then of.
pub(super) fn trimmed(copy: &mut StreamCopy, history: Arc<History>, keep: Duration) -> Result<Arc<History>> {
    let in_view = history.tick_in_view();
    let Some(cut) = cut(history.index()?.chunks(), keep, in_view, KEPT_BYTES) else { return Ok(history) };
    let mut writer = SpoolWriter::new()?;
    writer.write_all(&preamble(copy.format))?;
    let dropped = cut - writer.written();
    io::copy(&mut copy.writer.read_from(cut), &mut writer)?;
    writer.publish(history.spool().published() - dropped);
    let rest = Arc::new(History::open(writer.spool(), Diagnosing::Elsewhere)?);
    rest.set_findings(history.findings());
    (copy.writer, copy.whole_at, copy.history) = (writer, copy.whole_at - dropped, Some(rest.clone()));
    Ok(rest)
}

/// The offset of the keyframe to begin at. A tick that somebody is looking at is kept while there is room.
fn cut(chunks: &[Chunk], keep: Duration, in_view: Option<u64>, kept_bytes: u64) -> Option<u64> {
    let last = chunks.last()?;
    let age =
        |chunk: &Chunk| Duration::from_micros(last.span.last.micros.saturating_sub(chunk.span.last.micros));
    let size = |chunk: &Chunk| last.offset - chunk.offset;
    let can_go_before = |start: &&Chunk| {
        let is_unwanted = age(start) >= keep && in_view.is_none_or(|tick| start.span.last.tick <= tick);
        is_unwanted || (size(start) >= kept_bytes && age(start) >= keep.min(LEAST_KEPT))
    };
    let starts = chunks.windows(2).filter(|pair| pair[1].kind == ChunkKind::Roster).map(|pair| &pair[0]);
    // The latest keyframe may not be whole yet.
    let start = starts.rev().skip(1).find(can_go_before)?;
    (start.offset - chunks[0].offset >= size(start)).then_some(start.offset)
}
