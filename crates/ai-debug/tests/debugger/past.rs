//! What a snapshot says of the past: ages, writers, and lines of sight that were not answered.

use std::io::Cursor;

use ai_core::{GroupId, Queries, Value};
use ai_debug::internal::NodeCounter;
use ai_debug::{
    AgentSnapshot, DebugOrigin, LocalOrigin, Recorder, RecorderSettings, Replay, RowKind, capture,
};

use crate::support::Stage;

const ASSET: &str = "
wily: 1
keys: { awake: bool, noise: float, hour: { type: int, scope: world }, spot: { type: int, scope: group } }
actions: { sleep: {}, work: {} }
teams: { guards: { hostile: intruders }, intruders: {} }
senses: { watchman: { detect: hostile, sight: { radius: 15, timeout: 1 } } }
trees:
  guard:
    priority:
      - { name: day, if: awake, sequence: [{ set: { spot: 7 } }, { do: work }] }
      - do: sleep
";

/// A guard in a group, with a recorder that writes many keyframes.
struct Watched {
    stage: Stage,
    recorder: Recorder,
}

impl Watched {
    fn new() -> Self {
        let (mut stage, mut settings) = (Stage::new(ASSET, "guard"), RecorderSettings::default());
        stage.world.set_group(stage.agent, GroupId(3)).unwrap();
        settings.keyframe_bytes = Some(1);
        let mut recorder = Recorder::new(settings);
        recorder.start_ring(&mut stage.world, usize::MAX).unwrap();
        recorder.start_live_diagnosis(&mut stage.world, Default::default());
        Self { stage, recorder }
    }

    fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let noise = self.stage.world.steps() as f32;
            self.stage.set("noise", noise).step();
            self.recorder.update(&mut self.stage.world).unwrap();
        }
    }

    /// The snapshot of a tick, from the log.
    fn replayed(&mut self, tick: u64) -> AgentSnapshot {
        let mut log = Vec::new();
        self.recorder.dump(&mut self.stage.world, &mut log).unwrap();
        let mut replay = Replay::open(Cursor::new(log)).unwrap().with_ages();
        let mut snapshot = capture(replay.seek(tick).unwrap(), self.stage.agent).unwrap();
        replay.add_ages(&mut snapshot);
        snapshot
    }
}

fn lines(snapshot: &AgentSnapshot, kind: RowKind) -> Vec<String> {
    let rows = snapshot.rows.iter().filter(|row| row.kind == kind);
    rows.map(|row| format!("{}: {} ({})", row.name, row.value, row.detail)).collect()
}

#[test]
fn an_action_has_its_age_through_keyframes_and_what_holds_it_is_at_least_as_old() {
    let mut game = Watched::new();
    game.play(8);
    game.stage.set("awake", true);
    game.play(41);
    let expected = [
        "guard: priority (for at least 10 s)",
        "day: sequence (for at least 10 s)",
        "work: running work (for 10 s)",
    ];
    assert_eq!(lines(&game.replayed(48), RowKind::Node), expected);
    assert_eq!(lines(&game.replayed(8), RowKind::Node)[1], "day: sequence (for 0 s)");

    let history = game.recorder.live().map(|live| live as _);
    let live = LocalOrigin::read_only(&game.stage.world).history(history).snapshot(game.stage.agent).unwrap();
    assert_eq!(lines(&live, RowKind::Node), expected);
}

#[test]
fn a_start_that_only_stands_for_a_restore_gives_no_exact_age() {
    let mut game = Watched::new();
    game.play(8);
    let save = game.stage.world.save();
    game.stage.world.restore(&save).unwrap();
    game.play(40);
    assert_eq!(lines(&game.replayed(47), RowKind::Node)[1], "sleep: running sleep (for at least 10 s)");
}

#[test]
fn a_shared_key_names_its_last_writer_in_the_game_and_in_its_log() {
    let mut game = Watched::new();
    game.stage.set("hour", Value::Int(5)).set("awake", true);
    game.play(21);
    let expected = [
        "hour: 5 (world, written by the host 5.25 s ago)".to_owned(),
        format!("spot: 7 (group, written by {} 5 s ago)", game.stage.snapshot().agent.name),
    ];
    for snapshot in [game.stage.snapshot(), game.replayed(20)] {
        let keys = lines(&snapshot, RowKind::Key);
        assert!(expected.iter().all(|line| keys.contains(line)), "{keys:?}");
    }
    let save = game.stage.world.save();
    game.stage.world.restore(&save).unwrap();
    assert_eq!(game.stage.row(RowKind::Key, "hour").detail, "world");
}

#[test]
fn a_line_of_sight_is_blocked_only_if_the_host_said_so() {
    let mut game = Watched::new();
    game.stage.watch_intruder([5.0, 0.0, 0.0]);
    let said = |game: &mut Watched| {
        let (live, tick) = (game.stage.snapshot(), game.stage.world.steps() - 1);
        assert_eq!(lines(&game.replayed(tick), RowKind::Target), lines(&live, RowKind::Target));
        live.rows.last().unwrap().value.clone()
    };
    game.play(2);
    assert_eq!(said(&mut game), "in the cone, and its line of sight is not answered");

    let mut queries = Queries::default();
    game.stage.world.take_queries(&mut queries);
    assert!(game.stage.world.answer_sight(queries.sights()[0].id, false));
    game.play(3);
    assert_eq!(said(&mut game), "in the cone, with no clear line of sight");
    game.play(12);
    assert_eq!(said(&mut game), "in the cone, and its line of sight is not answered");

    let save = game.stage.world.save();
    game.stage.world.restore(&save).unwrap();
    assert!(game.stage.snapshot().rows.last().unwrap().value.ends_with("blocked or not answered"));
}

#[test]
fn a_run_that_was_under_way_counts_only_in_the_time() {
    let mut stage = Stage::new(ASSET, "guard");
    stage.step();
    let mut counter = NodeCounter::start(&mut stage.world);
    for tick in 0..8 {
        stage.set("awake", tick >= 3).step();
        counter.update(&mut stage.world);
    }
    let nodes = counter.finish().brains().remove(0).nodes;
    let summary = |label: &str| {
        let node = nodes.iter().find(|node| node.label == label).unwrap();
        (node.runs, node.begun_earlier, node.unfinished, node.mean_seconds, node.time_share)
    };
    assert_eq!([summary("sleep"), summary("work")], [(0, 1, 0, None, 0.5), (1, 0, 1, None, 0.5)]);
}
