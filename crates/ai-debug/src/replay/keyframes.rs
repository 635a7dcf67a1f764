//! Gathers what a log has for one keyframe: its assets, its level, and the pieces of its save.

use std::io::{Read, Seek};

use ai_core::internal::Level;
use ai_diagnosis::{ChunkKind, IndexedLog};

use super::ReplayError;
use crate::recorder::stored::{Assets, Keyframe, Piece, decode_level};

fn unreadable<R: Read + Seek>(log: &IndexedLog<R>, index: usize) -> ReplayError {
    ReplayError::Unreadable { offset: log.chunks()[index].offset }
}

/// The assets that were written with a keyframe, unless they are damaged.
pub(super) fn assets_of<R: Read + Seek>(
    log: &mut IndexedLog<R>,
    keyframe: usize,
) -> Result<Option<Assets>, ReplayError> {
    let is_beside = |&index: &usize| {
        let [assets, keyframe] = [index, keyframe].map(|index| log.chunks()[index]);
        assets.kind == ChunkKind::Assets && assets.offset + assets.size() == keyframe.offset
    };
    let Some(index) = keyframe.checked_sub(1).filter(is_beside) else { return Ok(None) };
    let Some(payload) = log.payload(index)? else { return Ok(None) };
    Assets::decode(&payload).map(Some).ok_or(unreadable(log, index))
}

/// The lines that were written before a keyframe's assets. If they are damaged, there are none.
pub(super) fn level_of<R: Read + Seek>(
    log: &mut IndexedLog<R>,
    keyframe: usize,
) -> Result<Level, ReplayError> {
    let index = keyframe.checked_sub(2).filter(|&index| log.chunks()[index].kind == ChunkKind::Level);
    let payload = index.map(|index| log.payload(index)).transpose()?.flatten();
    Ok(payload.and_then(|payload| decode_level(&payload)).unwrap_or_default())
}

/// The chunks that may be pieces of the keyframe.
fn pieces_after<R: Read + Seek>(log: &IndexedLog<R>, keyframe: usize) -> impl Iterator<Item = usize> {
    let later = (keyframe + 1..).zip(&log.chunks()[keyframe + 1..]);
    let until_next = later.take_while(|(_, chunk)| chunk.kind != ChunkKind::Keyframe);
    until_next.filter(|(_, chunk)| chunk.kind == ChunkKind::KeyframePiece).map(|(index, _)| index)
}

/// The save of a keyframe that holds none itself, unless a piece is damaged or was never written.
pub(super) fn save_in_pieces<R: Read + Seek>(
    log: &mut IndexedLog<R>,
    keyframe: usize,
    steps: u64,
) -> Result<Option<Vec<u8>>, ReplayError> {
    let mut save = Vec::new();
    for index in Vec::from_iter(pieces_after(log, keyframe)) {
        let Some(payload) = log.payload(index)? else { break };
        let piece = Piece::decode(&payload).ok_or(unreadable(log, index))?;
        if (piece.steps, piece.offset) != (steps, save.len() as u64) {
            break;
        } else if save.len() + piece.bytes.len() > ChunkKind::Keyframe.max_bytes() {
            return Err(unreadable(log, index));
        }
        save.extend_from_slice(piece.bytes);
        if piece.is_last {
            return Ok(Some(save));
        }
    }
    Ok(None)
}

/// The state hash at a keyframe that was written in pieces, unless the first of them is missing.
pub(super) fn hash_at<R: Read + Seek>(
    log: &mut IndexedLog<R>,
    keyframe: usize,
) -> Result<Option<u64>, ReplayError> {
    let Some(index) = pieces_after(log, keyframe).next() else { return Ok(None) };
    let (Some(head), Some(piece)) = (log.payload(keyframe)?, log.payload(index)?) else { return Ok(None) };
    let head = Keyframe::decode(&head).ok_or(unreadable(log, keyframe))?;
    let piece = Piece::decode(&piece).ok_or(unreadable(log, index))?;
    Ok((piece.steps == head.clock.steps).then_some(piece.hash))
}
