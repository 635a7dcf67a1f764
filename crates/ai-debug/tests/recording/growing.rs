//! Reading a log while it is being written.

use std::fs::File;
use std::io::{Cursor, Write};

use ai_debug::{LogFile, Recorder, RecorderSettings, Replay};
use ai_diagnosis::internal::LogTail;
use ai_diagnosis::{ChunkKind, Diagnosis, LogReader};

use crate::game::{Disk, FLAPPING, Game, count, identical_ticks, record};

#[test]
fn a_log_that_arrives_in_any_pieces_is_replayed_and_diagnosed_as_the_whole_is() {
    let (mut game, disk) = (Game::crowd(), Disk::with_room(usize::MAX));
    let mut recorder = Recorder::new(RecorderSettings::default().with_keyframe_bytes(Some(40_000)));
    recorder.start(&mut game.world, disk.clone()).unwrap();
    let opening = disk.bytes().len();
    let hashes = Vec::from_iter((0..120).map(|_| {
        game.play(1, &mut recorder);
        game.world.state_hash()
    }));
    recorder.stop(&mut game.world).unwrap();

    // Small pieces show the end of each write. A large one may go on into the next.
    for (piece, least_seen) in [(37, count(&disk.bytes(), ChunkKind::Inputs) - 1), (1009, 5)] {
        let (log, mut file) = (disk.bytes(), tempfile::NamedTempFile::new().unwrap());
        file.write_all(&log[..opening]).unwrap();
        let mut replay = Replay::open(file.reopen().unwrap()).unwrap();
        let (mut reader, mut diagnosis) =
            (LogReader::seekable(file.reopen().unwrap()).unwrap(), Diagnosis::default());
        let mut ticks_seen = 0;
        for bytes in log[opening..].chunks(piece) {
            file.write_all(bytes).unwrap();
            reader.go_on().unwrap();
            while diagnosis.read_chunk(&mut reader).unwrap() {}
            // Its last tick may have records and no inputs yet.
            if replay.grow().unwrap()
                && let Ok(present) = replay.recall_present()
                && let Some(tick) = present.world().steps().checked_sub(1)
            {
                assert_eq!(present.world().state_hash(), hashes[tick as usize]);
                ticks_seen += 1;
            }
        }
        assert!(ticks_seen >= least_seen, "{ticks_seen} in pieces of {piece}");
        assert_eq!([replay.log().damage().places(), reader.damage().places()], [[], []]);
        assert_eq!(replay.seek(119).unwrap().state_hash(), hashes[119]);
        assert_eq!(Vec::from_iter(diagnosis.findings().iter().map(ToString::to_string)), [FLAPPING]);
    }
}

#[test]
fn a_capped_file_that_is_copied_as_it_goes_round_gives_the_whole_run() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut game, mut recorder) = (folder.path().join("run.wlog"), Game::new(), Recorder::default());
    recorder.start_capped(&mut game.world, LogFile::create(&path).unwrap(), 32 << 10).unwrap();
    let ([mut tail, mut late], mut copy) = ([(); 2].map(|()| LogTail::default()), Vec::new());
    assert!(late.copy(File::open(&path).unwrap(), &mut Vec::new()).unwrap());
    for _ in 0..200 {
        game.play(10, &mut recorder);
        assert!(tail.copy(File::open(&path).unwrap(), &mut copy).unwrap());
    }
    recorder.stop(&mut game.world).unwrap();
    assert!(tail.copy(File::open(&path).unwrap(), &mut copy).unwrap());
    assert!(copy.len() > 2 * (32 << 10));
    assert_eq!(identical_ticks(&copy), 2000);
    assert!(!late.copy(File::open(&path).unwrap(), &mut Vec::new()).unwrap(), "it has been overtaken");
}

#[test]
fn another_log_at_the_path_adds_nothing_to_the_copy() {
    let (first, mut tail, mut copy) = (record(60, 1000), LogTail::default(), Vec::new());
    let half = &first[..first.len() / 2];
    assert!(tail.copy(Cursor::new(half), &mut copy).unwrap());
    for other in [record(90, 5000), record(2, 1000), Vec::new()] {
        assert!(!tail.copy(Cursor::new(other), &mut copy).unwrap());
    }
    assert_eq!(copy, half);
    assert!(tail.copy(Cursor::new(&first), &mut copy).unwrap());
    assert_eq!(copy, first);
}
