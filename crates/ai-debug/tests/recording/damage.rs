use std::io::Cursor;

use ai_debug::{Replay, ReplayError};
use ai_diagnosis::ChunkKind;
use ai_diagnosis::internal::LogWriter;

use crate::game::*;

/// Replays and seeks, and returns how many ticks were played. Damage must be noticed, and never be a divergence.
fn read_damaged(log: &[u8]) -> u64 {
    let Ok(mut replay) = Replay::open(Cursor::new(log)) else { return 0 };
    assert!(!matches!(replay.seek(9), Err(ReplayError::Diverged(_))));
    let verdict = replay.verify(|_| {});
    replay.log().check_unread().unwrap();
    assert!(!replay.log().damage().is_empty());
    match verdict {
        Ok(verdict) => {
            assert_eq!(verdict.divergence, None);
            verdict.ticks
        }
        Err(error) => {
            assert!(matches!(error, ReplayError::NoData), "{error}");
            0
        }
    }
}

/// The first and last byte of each header and payload. Checksums make the bytes between alike, as the
/// tests of the reader show for every byte.
fn telling_places(log: &[u8]) -> Vec<usize> {
    let chunks = open(log).log().chunks().to_vec();
    let places = chunks
        .iter()
        .flat_map(|chunk| [0, 53, 54, chunk.size() - 1].map(|place| (chunk.offset + place) as usize));
    places.chain([0, 8]).filter(|&place| place < log.len()).collect()
}

#[test]
fn a_cut_log_replays_up_to_its_last_whole_chunk() {
    let log = record(20, 500);
    let mut places = telling_places(&log);
    places.sort_unstable();
    let ticks: Vec<_> = places.into_iter().map(|length| read_damaged(&log[..length])).collect();
    assert!(ticks.is_sorted() && ticks.ends_with(&[20]), "{ticks:?}");
}

#[test]
fn a_flipped_byte_costs_no_more_than_the_ticks_up_to_the_next_keyframe() {
    let log = record(30, 1);
    for place in telling_places(&log).into_iter().filter(|&place| place != 8).step_by(7) {
        let mut damaged = log.clone();
        damaged[place] ^= 0x40;
        assert!(read_damaged(&damaged) >= 20, "at {place}");
    }
}

/// The log with the first chunk of a kind edited, under a right checksum.
fn forged(log: &[u8], kind: ChunkKind, edit: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
    let (mut replay, mut copy) = (open(log), LogWriter::new(Vec::new()).unwrap());
    let chunks = replay.log().chunks().to_vec();
    let target = chunks.iter().position(|chunk| chunk.kind == kind);
    for (index, chunk) in chunks.into_iter().enumerate() {
        let mut payload = replay.log().payload(index).unwrap().unwrap();
        if Some(index) == target {
            edit(&mut payload);
        }
        copy.write_chunk(chunk.kind, chunk.span, &payload).unwrap();
    }
    copy.into_sink()
}

#[test]
fn a_decision_that_differs_is_named_and_no_snapshot_is_given_past_it() {
    let log = forged(&record(10, u64::MAX), ChunkKind::Decisions, |records| {
        // The first start: its tag, slot step, generation, node and action.
        let start = records.windows(5).position(|record| matches!(record, [4, _, 1, _, 1])).unwrap();
        records[start + 4] = 3;
    });
    let divergence = open(&log).verify(|_| {}).unwrap().divergence.unwrap();
    assert!(
        divergence.to_string().starts_with("ann differs at tick 0 (00:00.100): recorded: start rest"),
        "{divergence}"
    );
    assert!(divergence.replayed.starts_with("start gather"));
    assert!(matches!(open(&log).seek(3), Err(ReplayError::Diverged(_))));
}

#[test]
fn a_state_hash_that_differs_is_a_divergence() {
    let log = forged(&record(10, u64::MAX), ChunkKind::Inputs, |inputs| {
        *inputs.iter_mut().nth_back(1).unwrap() ^= 1
    });
    let divergence = open(&log).verify(|_| {}).unwrap().divergence.unwrap();
    assert!(divergence.agent.is_none() && divergence.recorded.starts_with("state hash"), "{divergence}");
}

#[test]
fn forged_inputs_never_panic() {
    let (log, mut caught) = (record(5, u64::MAX), 0);
    for (place, byte) in (0..120).flat_map(|place| [(place, 2), (place, 0xfd)]) {
        let log = forged(&log, ChunkKind::Inputs, |inputs| {
            inputs.iter_mut().skip(place).take(1).for_each(|it| *it = byte)
        });
        caught += usize::from(!open(&log).verify(|_| {}).is_ok_and(|verdict| verdict.divergence.is_none()));
    }
    assert!(caught > 100);
}
