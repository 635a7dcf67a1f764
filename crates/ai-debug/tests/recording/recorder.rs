use std::io::ErrorKind;

use ai_debug::{Debugger, LiveLog, RecordError, Recorder};
use ai_diagnosis::{DiagnosisSettings, Symptom};

use crate::game::*;

#[test]
fn it_is_off_until_started_and_again_once_stopped() {
    let (mut game, mut recorder) = (Game::new(), Recorder::default());
    game.play(3, &mut recorder);
    assert!(!game.world.is_journaling());
    recorder.start_ring(&mut game.world, 1 << 20).unwrap();
    recorder.start_live_diagnosis(&mut game.world, DiagnosisSettings::default());
    assert!(matches!(recorder.start(&mut game.world, Vec::new()), Err(RecordError::AlreadyRecording)));
    recorder.stop(&mut game.world).unwrap();
    assert!(game.world.is_journaling());
    recorder.stop_live_diagnosis(&mut game.world);
    assert!(!game.world.is_journaling());
    assert!(matches!(recorder.dump(&mut game.world, Vec::new()), Err(RecordError::NoRing)));
}

#[test]
fn recording_changes_nothing() {
    let (mut watched, mut alone, mut recorder) = (Game::new(), Game::new(), Recorder::default());
    recorder.start_ring(&mut watched.world, 8000).unwrap();
    watched.play(100, &mut recorder);
    (0..100).for_each(|_| alone.tick());
    assert_eq!(watched.world.save(), alone.world.save());
}

#[test]
fn a_log_begun_on_a_running_world_names_its_agents_and_replays() {
    let (mut game, mut recorder, disk) = (Game::new(), Recorder::default(), Disk::with_room(usize::MAX));
    game.play(10, &mut recorder);
    recorder.start(&mut game.world, disk.clone()).unwrap();
    game.play(50, &mut recorder);
    drop((recorder, game));
    let log = disk.bytes();
    assert_eq!((findings(&log), identical_ticks(&log)), (vec![FLAPPING.to_owned()], 50));
    assert!(open(&log).log().damage().is_empty(), "dropping the recorder closes the log");
}

#[test]
fn a_killed_writer_loses_less_than_a_second() {
    let (mut game, mut recorder, disk) = (Game::new(), Recorder::default(), Disk::with_room(usize::MAX));
    recorder.start(&mut game.world, disk.clone()).unwrap();
    game.play(9, &mut recorder);
    for ticks in 10..40 {
        game.play(1, &mut recorder);
        assert!(identical_ticks(&disk.bytes()) > ticks - 10);
    }
}

#[test]
fn a_killed_writer_loses_only_the_last_updates_when_little_or_no_time_passes() {
    for (dt, most_lost) in [(0.0, 3), (1e-6, 31)] {
        let (mut game, mut recorder, disk) = (Game::new(), Recorder::default(), Disk::with_room(usize::MAX));
        recorder.start(&mut game.world, disk.clone()).unwrap();
        for ticks in 1..80 {
            game.world.step(dt).unwrap();
            recorder.update(&mut game.world).unwrap();
            assert!(ticks <= most_lost || identical_ticks(&disk.bytes()) >= ticks - most_lost);
        }
    }
}

#[test]
fn a_recorder_that_is_off_takes_nothing_from_one_that_is_on() {
    let (mut game, mut recorder, mut log) = (Game::new(), Recorder::default(), Vec::new());
    recorder.start_ring(&mut game.world, 1 << 20).unwrap();
    game.play(10, &mut Recorder::default());
    recorder.dump(&mut game.world, &mut log).unwrap();
    assert_eq!(identical_ticks(&log), 10);
}

#[test]
fn a_ring_that_its_world_outgrows_can_still_be_dumped() {
    for is_updated in [true, false] {
        let (mut game, mut recorder, mut log) = (Game::new(), Recorder::default(), Vec::new());
        recorder.start_ring(&mut game.world, 20_000).unwrap();
        game.play(50, &mut recorder);
        let brain = game.world.brain(game.agents[0]).unwrap();
        (10..2000u64).for_each(|entity| _ = game.world.spawn(brain, entity).unwrap());
        game.tick();
        if is_updated {
            assert!(matches!(recorder.update(&mut game.world), Err(RecordError::RingTooSmall { .. })));
            game.play(5, &mut recorder);
        }
        recorder.dump(&mut game.world, &mut log).unwrap();
        assert_eq!((identical_ticks(&log), findings(&log)), (51, vec![FLAPPING.to_owned()]));
        assert_eq!(recorder.stop(&mut game.world).is_ok(), is_updated, "the error is returned once");
        assert!(matches!(recorder.dump(&mut game.world, Vec::new()), Err(RecordError::NoRing)));
    }
}

#[test]
fn a_full_disk_is_reported_once_and_the_game_and_the_live_log_go_on() {
    let (mut game, mut recorder, disk) = (Game::new(), Recorder::default(), Disk::with_room(2000));
    recorder.start_live_diagnosis(&mut game.world, DiagnosisSettings::default());
    recorder.start(&mut game.world, disk.clone()).unwrap();
    let errors: Vec<_> = (0..100)
        .filter_map(|_| {
            game.tick();
            recorder.update(&mut game.world).err()
        })
        .collect();
    assert!(matches!(&errors[..], [RecordError::Io(error)] if error.kind() == ErrorKind::StorageFull));
    assert!(!recorder.is_recording() && identical_ticks(&disk.bytes()) >= 5);
    assert_eq!(recorder.live().unwrap().findings()[0].to_string(), FLAPPING);
}

#[test]
fn a_disk_that_is_full_from_the_start_leaves_the_recorder_off() {
    let (mut game, mut recorder) = (Game::new(), Recorder::default());
    assert!(matches!(recorder.start(&mut game.world, Disk::with_room(100)), Err(RecordError::Io(_))));
    assert!(!recorder.is_recording() && !game.world.is_journaling());
}

#[test]
fn a_ring_keeps_to_its_size_and_dumps_a_whole_log_at_any_moment() {
    const CAPACITY: usize = 12_000;
    let (mut game, mut recorder) = (Game::new(), Recorder::default());
    recorder.start_ring(&mut game.world, CAPACITY).unwrap();
    let mut first = 0;
    for _ in 0..25 {
        game.play(37, &mut recorder);
        game.tick();
        let mut log = Vec::new();
        recorder.dump(&mut game.world, &mut log).unwrap();
        assert!(log.len() <= CAPACITY + 66 && identical_ticks(&log) >= 38);
        let mut replay = open(&log);
        assert_eq!(replay.seek(game.world.steps() - 1).unwrap().state_hash(), game.world.state_hash());
        assert!(replay.log().damage().is_empty());
        first = replay.log().span().first.tick;
    }
    assert!(first > 500);
}

#[test]
fn a_ring_too_small_for_its_world_is_refused_with_the_size_that_would_do() {
    let (mut game, mut recorder) = (Game::new(), Recorder::default());
    let Err(RecordError::RingTooSmall { needed, .. }) = recorder.start_ring(&mut game.world, 100) else {
        panic!()
    };
    recorder.start_ring(&mut game.world, needed as usize).unwrap();
}

#[test]
fn a_dump_that_fails_does_not_end_the_ring() {
    let (mut game, mut recorder) = (Game::new(), Recorder::default());
    recorder.start_ring(&mut game.world, 1 << 20).unwrap();
    game.play(10, &mut recorder);
    assert!(recorder.dump(&mut game.world, Disk::with_room(10)).is_err());
    let mut log = Vec::new();
    recorder.dump(&mut game.world, &mut log).unwrap();
    assert_eq!(identical_ticks(&log), 10);
}

#[test]
fn the_live_log_shows_a_fault_while_it_lasts() {
    let (mut game, mut recorder) = (Game::new(), Recorder::default());
    recorder.start_live_diagnosis(&mut game.world, DiagnosisSettings::default());
    game.play(30, &mut recorder);
    let live = recorder.live().unwrap();
    let of =
        |agent| Vec::from_iter(live.findings_of(agent).map(|finding| (finding.symptom, finding.ongoing)));
    assert_eq!(game.agents.map(of), [vec![], vec![], vec![(Symptom::Flapping, true)]]);
    assert!(live.records_since(29).len() >= 2 && live.records_since(29).all(|record| record.at.tick == 29));
}

#[test]
fn the_live_log_keeps_only_the_latest_records() {
    let (mut game, mut recorder) = (Game::new(), Recorder::default());
    recorder.start_live_diagnosis(&mut game.world, DiagnosisSettings::default());
    (0..LiveLog::MAX_RECORDS + 10)
        .for_each(|turn| game.world.set_paused(game.agents[0], turn % 2 == 0).unwrap());
    recorder.update(&mut game.world).unwrap();
    assert_eq!(recorder.live().unwrap().records_since(0).len(), LiveLog::MAX_RECORDS);
}

#[test]
fn a_log_s_ticks_run_on_through_a_restore() {
    let (mut game, mut recorder, mut log) = (Game::new(), Recorder::default(), Vec::new());
    recorder.start_ring(&mut game.world, 1 << 20).unwrap();
    let save = game.world.save();
    game.play(10, &mut recorder);
    game.world.restore(&save).unwrap();
    game.play(50, &mut recorder);
    recorder.dump(&mut game.world, &mut log).unwrap();
    assert_eq!(identical_ticks(&log), 60);
    assert!(
        findings(&log)[0].starts_with("flapping: cat: 19 returns to gather, flee in 1.8 s, ticks 31 to 49")
    );
}

#[test]
fn a_debugger_beside_a_recorder_takes_nothing_from_its_log() {
    for is_debugger_first in [true, false] {
        let (mut game, mut recorder, mut debugger) = (Game::new(), Recorder::default(), Debugger::default());
        debugger.listen(0).unwrap();
        if is_debugger_first {
            debugger.update(&mut game.world).unwrap();
        }
        recorder.start_ring(&mut game.world, 1 << 20).unwrap();
        for _ in 0..20 {
            game.tick();
            debugger.update(&mut game.world).unwrap();
            recorder.update(&mut game.world).unwrap();
        }
        let mut log = Vec::new();
        recorder.dump(&mut game.world, &mut log).unwrap();
        assert_eq!(identical_ticks(&log), 20);
    }
}

#[test]
fn a_second_recorder_of_one_world_is_refused_or_ends_the_first_with_an_error() {
    let (mut game, mut first, mut second) = (Game::new(), Recorder::default(), Recorder::default());
    first.start_ring(&mut game.world, 1 << 20).unwrap();
    game.play(5, &mut first);
    assert!(matches!(second.start(&mut game.world, Vec::new()), Err(RecordError::AlreadyRecording)));
    second.start_live_diagnosis(&mut game.world, DiagnosisSettings::default());
    game.tick();
    assert!(matches!(first.update(&mut game.world), Err(RecordError::Displaced)));
    let mut log = Vec::new();
    first.dump(&mut game.world, &mut log).unwrap();
    assert_eq!(identical_ticks(&log), 5);
}
