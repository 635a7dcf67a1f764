use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use ai_debug::{LogFile, RecordError, Recorder, Replay};
use ai_diagnosis::{ChunkKind, DamageKind, Diagnosis, DiagnosisSettings, LogReader};

use crate::game::*;

/// Where, and what.
type Writes = Vec<(u64, Vec<u8>)>;

/// A file that remembers each write, so that it can be seen as a cut at any of them would leave it.
#[derive(Clone, Default)]
struct History {
    writes: Arc<Mutex<Writes>>,
    position: u64,
}

impl History {
    fn writes(&self) -> Writes {
        self.writes.lock().unwrap().clone()
    }

    fn bytes(&self) -> Vec<u8> {
        let mut file = Vec::new();
        self.writes().iter().for_each(|(position, bytes)| put(&mut file, *position, bytes));
        file
    }
}

fn put(file: &mut Vec<u8>, position: u64, bytes: &[u8]) {
    let mut cursor = Cursor::new(file);
    cursor.set_position(position);
    cursor.write_all(bytes).unwrap();
}

impl Write for History {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writes.lock().unwrap().push((self.position, bytes.to_vec()));
        self.position += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for History {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match to {
            SeekFrom::Start(position) => self.position = position,
            other => assert_eq!(other, SeekFrom::Current(0)),
        }
        Ok(self.position)
    }
}

fn start(game: &mut Game, cap: u64) -> (Recorder, History) {
    let (mut recorder, file) = (Recorder::default(), History::default());
    recorder.start_capped(&mut game.world, file.clone(), cap).unwrap();
    (recorder, file)
}

/// Cuts each write after the start at three places, and returns the last file.
fn check_every_cut(mut game: Game, cap: u64, ticks: u64) -> Vec<u8> {
    let (mut recorder, history) = start(&mut game, cap);
    let (mut file, mut done, mut replayed_from) = (history.bytes(), history.writes().len(), None);
    for tick in 0..ticks {
        game.play(1, &mut recorder);
        let writes = history.writes.lock().unwrap()[done..].to_vec();
        done += writes.len();
        for (position, bytes) in writes {
            for length in [1, bytes.len() / 2, bytes.len()] {
                put(&mut file, position, &bytes[..length]);
                assert!(file.len() as u64 <= cap);
                let mut replay = open(&file);
                let log = replay.log();
                log.check_unread().unwrap();
                assert!(log.damage().places().iter().all(|damage| damage.kind == DamageKind::CutShort));
                let (span, held) = (log.span(), log.chunks().iter().map(|chunk| chunk.size()).sum::<u64>());
                assert_eq!(log.chunks()[3].kind, ChunkKind::Keyframe);
                assert!(span.last.tick + 6 >= tick && (span.first.tick == 0 || held >= cap / 2), "{span:?}");
                if tick > 6 && replayed_from.replace(span.first) != Some(span.first) {
                    assert!(identical_ticks(&file) >= span.last.tick - span.first.tick);
                }
            }
        }
    }
    recorder.stop(&mut game.world).unwrap();
    let file = history.bytes();
    let mut replay = open(&file);
    assert_eq!(replay.seek(ticks - 1).unwrap().state_hash(), game.world.state_hash());
    assert!(replay.log().damage().is_empty() && replay.log().span().first.tick > ticks / 2);
    file
}

#[test]
fn a_cut_at_any_write_leaves_a_log_of_the_latest_part() {
    check_every_cut(Game::new(), 8192, 600);
}

#[test]
fn so_it_does_when_keyframes_come_in_pieces() {
    let file = check_every_cut(Game::crowd(), 64 << 10, 500);
    assert!(count(&file, ChunkKind::KeyframePiece) > 0);
}

#[test]
fn it_says_what_a_plain_log_says_of_the_same_ticks_with_or_without_seeking() {
    let mut game = Game::new();
    let (mut recorder, history) = start(&mut game, 12_288);
    game.play(900, &mut recorder);
    recorder.stop(&mut game.world).unwrap();
    let (file, plain) = (history.bytes(), records(LogReader::new(&record(900, u64::MAX)[..]).unwrap()));
    let streamed = records(LogReader::new(&file[..]).unwrap());
    assert_eq!(streamed, records(LogReader::seekable(Cursor::new(&file)).unwrap()));
    assert!(plain.ends_with(&streamed) && (50..plain.len() / 2).contains(&streamed.len()));
}

#[test]
fn a_reader_that_the_writer_overtakes_finds_damage_and_nothing_from_a_later_time() {
    let mut game = Game::new();
    let (mut recorder, history) = start(&mut game, 12_288);
    game.play(900, &mut recorder);
    let (earlier, last_tick) = (history.bytes(), game.world.steps());
    game.play(100, &mut recorder);
    let file = [&earlier[..76], &history.bytes()[76..]].concat();
    let read = records(LogReader::new(&file[..]).unwrap());
    assert!(read.is_sorted_by_key(|record| record.at) && read.last().unwrap().at.tick < last_tick);
    assert!(open(&file).log().damage().places().iter().any(|damage| damage.kind == DamageKind::Unreadable));
    assert!(identical_ticks(&file) > 0);
}

#[test]
fn a_capped_file_that_is_cut_or_changed_anywhere_is_read_as_far_as_it_can_be_or_refused() {
    let mut game = Game::new();
    let (mut recorder, history) = start(&mut game, 8192);
    game.play(400, &mut recorder);
    let file = history.bytes();
    let whole = records(LogReader::new(&file[..]).unwrap());
    for place in (12..80).chain((80..file.len()).step_by(97)) {
        let mut changed = file.clone();
        changed[place] ^= 0x40;
        assert!(records(LogReader::new(&changed[..]).unwrap()).len() > whole.len() / 2);
        for damaged in [&changed[..], &file[..place]] {
            assert!(records(LogReader::new(damaged).unwrap()).iter().all(|record| whole.contains(record)));
            if let Ok(Ok(verdict)) = Replay::open(Cursor::new(damaged)).map(|mut it| it.verify(|_| {})) {
                assert_eq!(verdict.divergence, None);
            }
        }
    }
}

#[test]
fn a_cap_that_is_too_small_is_refused_with_the_one_that_would_do_and_an_earlier_log_stays() {
    let (folder, mut game, mut recorder) = (tempfile::tempdir().unwrap(), Game::crowd(), Recorder::default());
    let (path, earlier) = (folder.path().join("run.wlog"), record(5, u64::MAX));
    std::fs::write(&path, &earlier).unwrap();
    let mut start = |cap| recorder.start_capped(&mut game.world, LogFile::create(&path).unwrap(), cap);
    let Err(RecordError::CapTooSmall { needed, .. }) = start(0) else { panic!() };
    assert!(matches!(start(needed - 1), Err(RecordError::CapTooSmall { .. })));
    assert_eq!(std::fs::read(&path).unwrap(), earlier);
    start(needed).unwrap();
    let mut log = LogReader::seekable(std::fs::File::open(&path).unwrap()).unwrap();
    assert_eq!(Diagnosis::analyse(&mut log, DiagnosisSettings::default()).unwrap(), []);
}

#[test]
fn a_world_that_outgrows_its_cap_ends_the_recording_and_the_file_stays_a_log() {
    for (agents, is_burst) in [(400, false), (20_000, true)] {
        let mut game = Game::new();
        let (mut recorder, history) = start(&mut game, 12_288);
        game.play(400, &mut recorder);
        let brain = game.world.brain(game.agents[0]).unwrap();
        (10..agents).for_each(|entity: u64| _ = game.world.spawn(brain, entity * 7919).unwrap());
        match recorder.update(&mut game.world) {
            Err(RecordError::Overflowed) if is_burst => {}
            Err(RecordError::CapTooSmall { needed, .. }) if !is_burst => assert!(needed > 12_288),
            other => panic!("{other:?}"),
        }
        let file = history.bytes();
        assert!(!recorder.is_recording() && file.len() <= 12_288 && identical_ticks(&file) > 0);
        assert!(open(&file).log().span().last.tick >= 394);
    }
}

#[test]
fn a_file_that_only_appends_is_refused() {
    let (mut game, mut earlier) = (Game::new(), tempfile::NamedTempFile::new().unwrap());
    let file = std::fs::File::options().append(true).open(earlier.path()).unwrap();
    let Err(RecordError::Io(cause)) = Recorder::default().start_capped(&mut game.world, file, 1 << 20) else {
        panic!()
    };
    assert!(
        cause.to_string().contains("needs a plain file")
            && earlier.read_to_end(&mut Vec::new()).unwrap() < 200
    );
}
