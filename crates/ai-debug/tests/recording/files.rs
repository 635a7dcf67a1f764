//! Logs at a path.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use ai_debug::{LogFile, RecordError, Recorder};
use tempfile::TempDir;

use crate::game::*;

fn record_at(path: &Path, ticks: u64) -> (Game, Recorder) {
    let (mut game, mut recorder) = (Game::new(), Recorder::default());
    recorder.start(&mut game.world, LogFile::create(path).unwrap()).unwrap();
    game.play(ticks, &mut recorder);
    (game, recorder)
}

#[test]
fn a_file_that_is_no_log_is_refused_and_untouched() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("notes");
    for notes in ["x", "what the designer wrote, which is longer than the preamble of a log"] {
        fs::write(&path, notes).unwrap();
        assert!(matches!(LogFile::create(&path), Err(RecordError::NotALog)));
        assert_eq!(fs::read_to_string(&path).unwrap(), notes);
    }
}

#[test]
fn a_log_that_another_world_is_writing_is_refused_until_that_stops() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.wlog");
    // The first is a new file, and the second takes its place.
    for ticks in [20, 30] {
        let (mut game, mut recorder) = record_at(&path, ticks);
        assert!(matches!(LogFile::create(&path), Err(RecordError::InUse)));
        recorder.stop(&mut game.world).unwrap();
        assert_eq!(identical_ticks(&fs::read(&path).unwrap()), ticks);
    }
}

#[test]
fn recording_again_leaves_the_old_log_whole_for_its_reader() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.wlog");
    record_at(&path, 50);
    let (mut reader, mut old) = (File::open(&path).unwrap(), Vec::new());
    record_at(&path, 10);
    reader.read_to_end(&mut old).unwrap();
    assert_eq!((identical_ticks(&old), identical_ticks(&fs::read(&path).unwrap())), (50, 10));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_dump_that_is_refused_leaves_the_old_log() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.wlog");
    record_at(&path, 50);
    let dumped = Recorder::default().dump(&mut Game::new().world, LogFile::create(&path).unwrap());
    assert!(matches!(dumped, Err(RecordError::NoRing)));
    assert_eq!((identical_ticks(&fs::read(&path).unwrap()), fs::read_dir(&folder).unwrap().count()), (50, 1));
}

#[cfg(unix)]
#[test]
fn a_link_and_a_device_are_written_through() {
    let folder = TempDir::new().unwrap();
    let (path, link) = (folder.path().join("game.wlog"), folder.path().join("latest.wlog"));
    record_at(&path, 50);
    std::os::unix::fs::symlink(&path, &link).unwrap();
    record_at(&link, 10);
    assert!(link.is_symlink() && identical_ticks(&fs::read(&path).unwrap()) == 10);
    assert!(record_at(Path::new("/dev/null"), 10).1.is_recording());
}
