use ai_core::Checkpoint;
use ai_debug::{Recorder, RecorderSettings};
use ai_diagnosis::{ChunkKind, DiagnosisSettings, LogReader};

use crate::game::*;

fn start(game: &mut Game, keyframe_bytes: Option<u64>) -> (Recorder, Disk) {
    let settings = RecorderSettings::default().with_keyframe_bytes(keyframe_bytes);
    let (mut recorder, disk) = (Recorder::new(settings), Disk::with_room(usize::MAX));
    recorder.start(&mut game.world, disk.clone()).unwrap();
    (recorder, disk)
}

/// As rollback netcode plays: each frame goes back as far as `depth` says, plays those ticks as they really were, and
/// then guesses the next, wrongly.
fn roll_back(game: &mut Game, recorder: &mut Recorder, ticks: u64, depth: impl Fn(u64) -> u64) {
    let mut ring: [Checkpoint; 8] = Default::default();
    let afraid = game.world.library().key::<bool>("afraid").unwrap();
    for frame in 0..=ticks {
        let from = frame.saturating_sub(depth(frame));
        if frame > 0 {
            game.world.rewind(&ring[from as usize % 8]).unwrap();
        }
        for tick in from..frame {
            game.world.checkpoint(&mut ring[tick as usize % 8]);
            game.tick();
        }
        game.world.checkpoint(&mut ring[frame as usize % 8]);
        if frame < ticks {
            game.world.set(game.agents[0], afraid, true).unwrap();
            game.tick();
        }
        recorder.update(&mut game.world).unwrap();
    }
}

#[test]
fn a_game_that_rewinds_in_every_frame_has_the_log_of_one_that_guessed_right() {
    let straight = record(200, 2000);
    let depths: [fn(u64) -> u64; 3] = [|_| 1, |_| 7, |frame| 1 + frame * frame % 7];
    for depth in depths {
        let mut game = Game::new();
        let (mut recorder, disk) = start(&mut game, Some(2000));
        recorder.start_live_diagnosis(&mut game.world, DiagnosisSettings::default());
        roll_back(&mut game, &mut recorder, 200, depth);
        assert!(identical_ticks(&disk.bytes()) >= 200 - 8 - 5, "a kill loses little more than the ring");
        assert_eq!(
            Vec::from_iter(recorder.live().unwrap().findings().iter().map(ToString::to_string)),
            [FLAPPING]
        );
        recorder.stop(&mut game.world).unwrap();

        let log = disk.bytes();
        assert_eq!(
            records(LogReader::new(&log[..]).unwrap()),
            records(LogReader::new(&straight[..]).unwrap())
        );
        assert_eq!((identical_ticks(&log), findings(&log)), (200, vec![FLAPPING.to_owned()]));
        assert!(log.len() < straight.len() * 11 / 10 && count(&log, ChunkKind::Keyframe) > 2);
        for tick in (0..200).step_by(13) {
            assert_eq!(
                open(&log).seek(tick).unwrap().state_hash(),
                open(&straight).seek(tick).unwrap().state_hash()
            );
        }
    }
}

#[test]
fn a_large_world_that_rewinds_has_keyframes_that_a_replay_can_begin_at() {
    let (mut game, mut recorder, mut log) = (Game::crowd(), Recorder::default(), Vec::new());
    recorder.start_ring(&mut game.world, 64 << 10).unwrap();
    roll_back(&mut game, &mut recorder, 300, |frame| 1 + frame % 3);
    recorder.dump(&mut game.world, &mut log).unwrap();
    let mut replay = open(&log);
    let first = replay.log().span().first.tick;
    assert!(first > 0 && count(&log, ChunkKind::KeyframePiece) > 0);
    assert_eq!(identical_ticks(&log), 299 - first);
    assert_eq!(replay.seek(299).unwrap().state_hash(), game.world.state_hash());
}

#[test]
fn a_game_that_goes_back_to_checkpoints_from_undone_frames_stays_small_too() {
    let (mut game, mut ring) = (Game::new(), <[Checkpoint; 8]>::default());
    let (mut recorder, disk) = start(&mut game, Some(4000));
    for frame in 0..600 {
        game.world.checkpoint(&mut ring[frame % 8]);
        game.tick();
        if frame >= 3 {
            game.world.rewind(&ring[(frame - 3) % 8]).unwrap();
            (0..4).for_each(|_| game.tick());
        }
        recorder.update(&mut game.world).unwrap();
    }
    recorder.stop(&mut game.world).unwrap();
    let log = disk.bytes();
    assert!(identical_ticks(&log) >= 600 && count(&log, ChunkKind::Keyframe) > 2);
    assert!(log.len() < record(600, 4000).len() * 3 / 2, "{} bytes", log.len());
}

#[test]
fn a_checkpoint_from_before_the_recording_or_from_long_ago_is_logged_as_a_restore_and_only_once() {
    for is_taken_before in [true, false] {
        let (mut game, mut checkpoint) = (Game::new(), Checkpoint::new());
        game.world.checkpoint(&mut checkpoint);
        let (mut recorder, disk) = start(&mut game, None);
        if !is_taken_before {
            game.world.checkpoint(&mut checkpoint);
        }
        game.play(130, &mut recorder);
        for _ in 0..200 {
            game.world.rewind(&checkpoint).unwrap();
            game.play(3, &mut recorder);
        }
        recorder.stop(&mut game.world).unwrap();
        let log = disk.bytes();
        assert_eq!((identical_ticks(&log), findings(&log)), (133, vec![FLAPPING.to_owned()]));
        assert_eq!(open(&log).seek(132).unwrap().state_hash(), game.world.state_hash());
    }
}

#[test]
fn a_checkpoint_holds_the_log_back_for_120_updates_at_most_and_not_once_it_is_dropped() {
    for is_dropped in [false, true] {
        let (mut game, mut checkpoint) = (Game::new(), Some(Checkpoint::new()));
        let (mut recorder, _) = start(&mut game, None);
        recorder.start_live_diagnosis(&mut game.world, DiagnosisSettings::default());
        game.world.checkpoint(checkpoint.as_mut().unwrap());
        checkpoint.take_if(|_| is_dropped);
        let mut seen = Vec::new();
        for _ in 0..200 {
            game.play(1, &mut recorder);
            seen.push(recorder.live().unwrap().now().tick);
        }
        assert_eq!((seen[119], seen[122] > 0, seen[199]), (if is_dropped { 119 } else { 0 }, true, 199));
        assert!(seen.windows(2).all(|pair| pair[1] - pair[0] <= 3), "it catches up a little at a time");
    }
}
