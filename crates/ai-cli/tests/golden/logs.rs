use std::collections::HashSet;
use std::fs::{self, File};

use ai_core::internal::Journal;
use ai_core::{BEHAVIOUR_VERSION, Source};
use ai_debug::{Recorder, RecorderSettings, Replay};
use ai_diagnosis::FORMAT_VERSION;

use crate::folder::{files, newest, path, wily};
use crate::game::{Game, TICKS};

fn record() -> Vec<u8> {
    let (mut game, file) = (Game::new("assets/keep.yaml"), tempfile::NamedTempFile::new().unwrap());
    let mut recorder = Recorder::new(RecorderSettings::default().with_keyframe_bytes(Some(4000)));
    recorder.start(&mut game.world, file.reopen().unwrap()).unwrap();
    for _ in 0..TICKS {
        game.tick();
        recorder.update(&mut game.world).unwrap();
    }
    recorder.stop(&mut game.world).unwrap();
    fs::read(file).unwrap()
}

#[test]
fn every_log_is_whole_and_is_diagnosed_replayed_and_explained() {
    newest(&format!("logs/format-{FORMAT_VERSION}-behaviour-{BEHAVIOUR_VERSION}.wlog"), record);
    for log in files("logs", &["wlog"]) {
        let advice = "if this build decides or hashes otherwise, raise BEHAVIOUR_VERSION";
        let mut replay = Replay::open(File::open(&log).unwrap()).unwrap();
        let verdict = replay.verify(|_| {}).expect(advice);
        assert_eq!(
            (verdict.divergence.map(|found| found.to_string()), verdict.ticks),
            (None, TICKS),
            "{advice}"
        );
        replay.log().check_unread().unwrap();
        assert_eq!(replay.log().damage().places(), []);

        let findings = wily(1, "diagnose", &log, &[]);
        let cat = findings.iter().find(|finding| finding["agent"] == "cat").unwrap();
        assert!(cat["symptom"] == "flapping" && cat["count"] == 19 && cat["first_tick"] == 21, "{cat}");

        // The first is reached from the first keyframe, and the others from later ones.
        let moments = [("cat", "22", "flee"), ("smith", "55", "bow"), ("門番", "120", "flee")];
        for (agent, tick, action) in moments {
            assert_eq!(wily(0, "why", &log, &["--agent", agent, "--tick", tick])[0]["action"], action);
        }

        let records = wily(0, "export", &log, &[]);
        let events = "spawned despawned brain_changed started succeeded failed stopped stop_timed_out marker planned \
                      plan_found no_plan held resumed paused unpaused entered busy excused";
        for event in events.split(' ') {
            assert!(records.iter().any(|record| record["event"] == event), "{log:?} has no {event}");
        }
    }
}

#[test]
fn every_log_is_identical_under_its_own_assets_with_other_line_ends() {
    let text = fs::read_to_string(path("assets/keep.yaml")).unwrap().replace('\n', " # A comment\r\n");
    for log in files("logs", &["wlog"]) {
        let mut replay = Replay::open(File::open(&log).unwrap()).unwrap();
        let verdict = replay.compare(&[Source::new("keep.yaml", &*text)], |_| {}).unwrap();
        assert_eq!(
            (verdict.divergence.map(|found| found.to_string()), verdict.ticks),
            (None, TICKS),
            "{log:?}"
        );
    }
}

#[test]
fn the_game_makes_every_kind_of_call() {
    let (mut game, mut journal) = (Game::new("assets/keep.yaml"), Journal::new());
    game.world.set_journaling(true);
    game.play(TICKS);
    game.world.take_journal(&mut journal);
    let kinds: HashSet<_> = journal.inputs().iter().map(std::mem::discriminant).collect();
    assert_eq!(kinds.len(), 43, "that is how many variants `Input` has, less that for packed writes");
}
