use std::io::Cursor;

use ai_debug::internal::Waypoints;
use ai_debug::{Replay, ReplayError};
use ai_diagnosis::ChunkKind;

use crate::game::*;

/// A waypoint at every seventh tick of a log.
fn waypoints(log: &[u8]) -> Waypoints {
    let waypoints = Waypoints::default();
    let mut scout = open(log).with_waypoints(waypoints.clone());
    for tick in (0..60).step_by(7) {
        scout.seek(tick).unwrap();
        assert!(scout.leave_waypoint().unwrap() > 0);
    }
    waypoints
}

#[test]
fn a_seek_from_a_waypoint_gives_the_same_world_as_one_from_a_keyframe() {
    for keyframe_bytes in [1, 500, u64::MAX] {
        let log = record(60, keyframe_bytes);
        let (mut plain, mut quick) = (open(&log), open(&log).with_waypoints(waypoints(&log)));
        for tick in (0..60).map(|count| count * 37 % 60) {
            assert_eq!(
                quick.seek(tick).unwrap().state_hash(),
                plain.seek(tick).unwrap().state_hash(),
                "{tick}"
            );
        }
    }
}

#[test]
fn a_seek_from_a_waypoint_reads_nothing_before_it() {
    let mut log = record(60, u64::MAX);
    let (waypoints, chunks) = (waypoints(&log), open(&log).log().chunks().to_vec());
    let inputs = chunks.iter().find(|chunk| chunk.kind == ChunkKind::Inputs).unwrap();
    log[(inputs.offset + inputs.size() - 1) as usize] ^= 1;
    assert!(matches!(open(&log).seek(59), Err(ReplayError::Lost { tick: 59, .. })));
    assert!(Replay::open(Cursor::new(&log)).unwrap().with_waypoints(waypoints).seek(59).is_ok());
}
