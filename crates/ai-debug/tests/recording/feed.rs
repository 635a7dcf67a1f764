//! The log that a debugger gives its clients as the game goes on.

use std::io::Cursor;

use ai_core::{Checkpoint, Vec3};
use ai_debug::{DebugOrigin, Debugger, LogPlace, LogQuery, RecordError, Recorder};
use ai_diagnosis::internal::preamble;
use ai_diagnosis::{ChunkKind, LogReader};

use crate::game::{Disk, Game, count, identical_ticks, open, records};

/// A crowd's log begins within this many updates of a client's asking, whose lulls prepare its first keyframe.
const DELAY: u64 = 35;

/// A game, its debugger, and a client that asks in each frame.
struct Watched {
    game: Game,
    debugger: Debugger,
    next: Option<LogPlace>,
    /// One for each stream.
    logs: Vec<Vec<u8>>,
}

impl Watched {
    /// Nobody has asked yet, after twenty ticks.
    fn new(game: Game) -> Self {
        let mut watched = Self { game, debugger: Debugger::default(), next: None, logs: Vec::new() };
        watched.debugger.channel.enabled = true;
        watched.play_unwatched(20);
        watched
    }

    fn update(&mut self) {
        self.debugger.update(&mut self.game.world).unwrap();
    }

    fn play_unwatched(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.game.tick();
            self.update();
        }
    }

    fn fetch(&mut self) {
        let mut query = LogQuery::default();
        (query.from, query.limit, query.flush) = (self.next, u32::MAX, true);
        let piece = self.debugger.origin(&mut self.game.world).log(query).unwrap();
        if piece.from.is_some() && piece.from != self.next {
            self.logs.push(preamble(piece.format));
        }
        self.logs.last_mut().into_iter().for_each(|log| log.extend(&piece.bytes));
        self.next = piece.next().or(self.next);
    }

    fn play(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.play_unwatched(1);
            self.fetch();
        }
    }

    /// Fails unless the latest log replays to the world as it is.
    #[track_caller]
    fn assert_level(&self) {
        let mut replay = open(self.logs.last().unwrap());
        assert_eq!(replay.recall_present().unwrap().world().state_hash(), self.game.world.state_hash());
        assert_eq!(replay.log().damage().count(), 1, "it lacks only its end");
    }
}

#[test]
fn a_client_that_comes_in_mid_game_gets_a_log_that_leads_to_the_present() {
    for game in [Game::new(), Game::crowd()] {
        let mut watched = Watched::new(game);
        watched.play(100);
        watched.assert_level();
        let ticks = Vec::from_iter(watched.logs.iter().map(|log| identical_ticks(log)));
        assert!(ticks.len() == 1 && ticks[0] > 100 - DELAY, "{ticks:?}");
        assert!(!watched.debugger.recorder.is_recording());
        let dumped = watched.debugger.recorder.dump(&mut watched.game.world, Vec::new());
        assert!(matches!(dumped, Err(RecordError::NoRing)));
    }
}

#[test]
fn a_paused_game_gives_its_present_and_what_is_written_to_it() {
    let mut watched = Watched::new(Game::crowd());
    for update in 0..60 {
        if update == 50 {
            watched
                .debugger
                .origin(&mut watched.game.world)
                .write_key(watched.game.agents[0], "afraid", "true")
                .unwrap();
        }
        watched.update();
        watched.fetch();
    }
    watched.assert_level();
    let mut replay = open(&watched.logs[0]);
    let present = replay.recall_present().unwrap().world().state_hash();
    assert_ne!(replay.seek(19).unwrap().state_hash(), present, "a tick is before the writes that follow it");
}

#[test]
fn the_hosts_own_recordings_come_and_go_and_neither_log_is_the_worse() {
    let record = |is_watched: bool| {
        let (mut watched, disks) =
            (Watched::new(Game::crowd()), [(); 2].map(|()| Disk::with_room(usize::MAX)));
        for (round, disk) in disks.iter().enumerate() {
            let play = |watched: &mut Watched| {
                if is_watched { watched.play(40) } else { watched.play_unwatched(40) }
            };
            watched.debugger.recorder.start(&mut watched.game.world, disk.clone()).unwrap();
            watched.play_unwatched(10 * (1 - round as u64));
            play(&mut watched);
            watched.debugger.recorder.stop(&mut watched.game.world).unwrap();
            play(&mut watched);
        }
        (watched, disks.map(|disk| disk.bytes()))
    };
    let ((watched, logs), (_, unwatched_logs)) = (record(true), record(false));
    watched.assert_level();
    assert!(watched.logs.len() == 1 && identical_ticks(&watched.logs[0]) > 150);
    assert_eq!(count(&watched.logs[0], ChunkKind::End), 0);
    for (log, unwatched) in logs.iter().zip(&unwatched_logs) {
        assert!(open(log).log().damage().is_empty());
        assert_eq!(identical_ticks(log), identical_ticks(unwatched));
        assert_eq!(
            records(LogReader::new(&log[..]).unwrap()),
            records(LogReader::new(&unwatched[..]).unwrap())
        );
    }
}

#[test]
fn a_ring_and_a_capped_file_share_their_chunks_with_a_client() {
    for is_ring in [true, false] {
        let mut watched = Watched::new(Game::new());
        watched.play(10);
        let (recorder, world) = (&mut watched.debugger.recorder, &mut watched.game.world);
        match is_ring {
            true => recorder.start_ring(world, 16 << 10).unwrap(),
            false => recorder.start_capped(world, Cursor::new(Vec::new()), 16 << 10).unwrap(),
        }
        watched.play(400);
        watched.assert_level();
        assert!(watched.logs.len() == 1 && identical_ticks(&watched.logs[0]) > 400);
    }
}

#[test]
fn a_full_disk_ends_the_hosts_recording_and_the_client_gets_another_stream() {
    let mut watched = Watched::new(Game::new());
    watched.debugger.recorder.start(&mut watched.game.world, Disk::with_room(8000)).unwrap();
    let mut errors = 0;
    for _ in 0..150 {
        watched.game.tick();
        errors += u32::from(watched.debugger.update(&mut watched.game.world).is_err());
        watched.fetch();
    }
    watched.assert_level();
    assert_eq!((errors, watched.logs.len()), (1, 2));
    assert!(watched.logs.iter().all(|log| identical_ticks(log) > 0));
}

#[test]
fn frames_that_a_rewind_undoes_are_not_given() {
    let (mut watched, mut checkpoint) = (Watched::new(Game::crowd()), Checkpoint::new());
    for _ in 0..80 {
        watched.game.world.checkpoint(&mut checkpoint);
        watched.game.world.despawn(watched.game.agents[2]).unwrap();
        watched.game.world.step(1.0).unwrap();
        watched.update();
        watched.game.world.rewind(&checkpoint).unwrap();
        watched.play(1);
    }
    drop(checkpoint);
    watched.play(5);
    watched.assert_level();
    assert!(watched.logs.len() == 1 && identical_ticks(&watched.logs[0]) > 80 - DELAY);
}

#[test]
fn the_ring_goes_when_nobody_asks_or_a_client_falls_a_whole_ring_behind() {
    let mut watched = Watched::new(Game::new());
    watched.play(10);
    watched.play_unwatched(590);
    watched.play(2);
    assert_eq!(watched.logs.len(), 1);
    watched.play_unwatched(610);
    watched.play(20);
    assert_eq!(watched.logs.len(), 2);

    // Each of these takes about 0.8 MB, which does not compress.
    for round in 0..12u32 {
        let point = |number: u32| {
            Vec3::from_array([1, 3, 5].map(|odd| (number.wrapping_mul(2_654_435_761 / odd) >> 9) as f32))
        };
        let lines =
            Vec::from_iter((0..32_768).map(|line| [point(line + (round << 16)), point(!line - round)]));
        watched.game.world.set_level_lines("floor", &lines).unwrap();
        watched.play_unwatched(1);
    }
    watched.play(20);
    watched.assert_level();
    assert_eq!(watched.logs.len(), 3);
}

#[test]
fn a_game_that_has_no_log_to_give_says_why() {
    let mut watched = Watched::new(Game::new());
    let mut other = Recorder::default();
    other.start(&mut watched.game.world, Vec::new()).unwrap();
    watched.update();
    let refusal = watched.debugger.origin(&mut watched.game.world).log(LogQuery::default()).unwrap_err();
    assert!(refusal.message.contains("no recorder but the debugger's own"), "{refusal}");
}
