//! Keyframes of a world that is too large to encode in one frame.

use ai_debug::{Recorder, RecorderSettings};
use ai_diagnosis::internal::LogWriter;
use ai_diagnosis::{Chunk, ChunkKind};

use crate::game::*;

const TICKS: u64 = 60;

/// The log, and the state hash after each tick.
fn record_crowd() -> (Vec<u8>, Vec<u64>) {
    let settings = RecorderSettings::default().with_keyframe_bytes(Some(12_000));
    let (mut game, mut recorder, disk) =
        (Game::crowd(), Recorder::new(settings), Disk::with_room(usize::MAX));
    recorder.start(&mut game.world, disk.clone()).unwrap();
    let play = |_| {
        game.play(1, &mut recorder);
        game.world.state_hash()
    };
    let hashes = (0..TICKS).map(play).collect();
    recorder.stop(&mut game.world).unwrap();
    (disk.bytes(), hashes)
}

fn last(log: &[u8], kind: ChunkKind) -> Chunk {
    *open(log).log().chunks().iter().rfind(|chunk| chunk.kind == kind).unwrap()
}

#[test]
fn a_later_keyframe_is_written_some_ticks_after_its_moment_and_a_replay_can_begin_at_it() {
    let (mut log, hashes) = record_crowd();
    assert_eq!(identical_ticks(&log), TICKS);
    let chunks = open(&log).log().chunks().to_vec();
    let keyframes = Vec::from_iter(chunks.iter().filter(|chunk| chunk.kind == ChunkKind::Keyframe));
    let piece = chunks.iter().rfind(|chunk| chunk.kind == ChunkKind::KeyframePiece).unwrap();
    let own = keyframes.iter().rfind(|keyframe| keyframe.offset < piece.offset).unwrap();
    assert!(own.size() < 100 && keyframes[0].size() > 1000);
    assert!(chunks.windows(2).any(|pair| [pair[0].kind, pair[1].kind] == [ChunkKind::Inputs, piece.kind]));

    log[keyframes[0].offset as usize + 60] ^= 1;
    let tick = keyframes[1].span.last.tick + 1;
    assert_eq!(open(&log).seek(tick).unwrap().state_hash(), hashes[tick as usize]);
    assert_eq!(identical_ticks(&log), TICKS - tick);
}

#[test]
fn a_keyframe_whose_piece_is_lost_is_passed_over() {
    let (log, hashes) = record_crowd();
    let piece = last(&log, ChunkKind::KeyframePiece);
    let mut damaged = log.clone();
    damaged[piece.offset as usize + 60] ^= 1;
    for log in [&damaged[..], &log[..piece.offset as usize]] {
        let mut replay = open(log);
        let tick = replay.log().span().last.tick;
        assert_eq!(replay.seek(tick).unwrap().state_hash(), hashes[tick as usize]);
    }
}

#[test]
fn replay_checks_the_hash_in_a_piece() {
    let (log, _) = record_crowd();
    let (mut replay, mut copy) = (open(&log), LogWriter::new(Vec::new()).unwrap());
    for (index, chunk) in replay.log().chunks().to_vec().into_iter().enumerate() {
        let mut payload = replay.log().payload(index).unwrap().unwrap();
        if chunk.kind == ChunkKind::KeyframePiece {
            payload[3] ^= 1;
        }
        copy.write_chunk(chunk.kind, chunk.span, &payload).unwrap();
    }
    let verdict = open(&copy.into_sink()).verify(|_| {}).unwrap();
    assert!(verdict.divergence.unwrap().to_string().contains("state hash"));
}
