mod game;

use std::collections::BTreeMap;
use std::io::Cursor;

use ai_core::internal::Input;
use ai_core::{Checkpoint, Library, Source, World};
use ai_debug::{AgentSnapshot, Recorder, RecorderSettings, Replay, agent_ref, capture};
use ai_diagnosis::internal::LogWriter;
use ai_diagnosis::{ChunkKind, Diagnosis, DiagnosisSettings, IndexedLog, LogReader};
use serde_json::json;
use wily_tests::{Dice, Habits, Host, Move, RandomAsset, for_each_seed};

use self::game::Game;

/// A recorded run, with what was captured live after some of its ticks.
struct Run {
    log: Vec<u8>,
    ticks: u64,
    captured: BTreeMap<u64, Vec<AgentSnapshot>>,
    recorder: Recorder,
    /// As it was when the recording began.
    asset: RandomAsset,
}

fn snapshots(world: &World) -> Vec<AgentSnapshot> {
    world.agents().map(|agent| capture(world, agent).unwrap()).collect()
}

/// Thresholds that random agents often pass.
fn touchy() -> DiagnosisSettings {
    let mut settings = DiagnosisSettings::default();
    (settings.flapping_returns, settings.stuck_failures, settings.thrashing_nodes) = (2, 2, 1.0);
    settings.idle_time /= 5;
    settings
}

/// Half the recordings start in mid-run, and the recorder is updated between any two calls.
fn record(seed: u64, habits: Habits, capture_odds: Option<usize>) -> Run {
    let ((mut host, mut world), mut dice) = (Host::new(seed, habits), Dice::new(seed));
    (0..seed % 2 * 150).for_each(|_| drop(host.play(&mut world)));
    let mut settings = RecorderSettings::default();
    settings.keyframe_bytes = dice.pick(&[None, Some(500), Some(3000)]);
    let mut recorder = Recorder::new(settings);
    recorder.start_ring(&mut world, usize::MAX).unwrap();
    recorder.start_live_diagnosis(&mut world, touchy());

    let asset = host.asset().clone();
    let (first, odds) = (world.steps(), dice.pick(&[1, 5, 50]));
    let (mut ticks, mut captured) = (0, BTreeMap::new());
    for _ in 0..600 {
        match host.play(&mut world) {
            Move::Gave(Input::Step { .. }, true) => {
                ticks += 1;
                captured.extend(
                    capture_odds
                        .is_some_and(|odds| dice.one_in(odds))
                        .then(|| (first + ticks - 1, snapshots(&world))),
                );
            }
            Move::Gave(Input::Settle, _) => {
                captured.entry((first + ticks).wrapping_sub(1)).and_modify(|seen| *seen = snapshots(&world));
            }
            _ => {}
        }
        if dice.one_in(odds) {
            recorder.update(&mut world).unwrap();
        }
    }
    let mut log = Vec::new();
    recorder.dump(&mut world, &mut log).unwrap();
    Run { log, ticks, captured, recorder, asset }
}

fn open(log: &[u8]) -> Replay<Cursor<&[u8]>> {
    Replay::open(Cursor::new(log)).unwrap()
}

#[test]
fn replay_is_identical() {
    for_each_seed(4, |seed| {
        let run = record(seed, Habits::ALL, None);
        let verdict = open(&run.log).verify(|_| {}).unwrap();
        assert_eq!((verdict.divergence.map(|it| it.to_string()), verdict.ticks), (None, run.ticks));
    });
}

#[test]
fn a_seek_to_any_tick_in_any_order_equals_the_live_capture() {
    for_each_seed(3, |seed| {
        let run = record(seed, Habits::ALL, Some(8));
        let (mut replay, mut dice) = (open(&run.log), Dice::new(seed));
        let shuffled: Vec<_> = (0..5).filter_map(|_| dice.any(&run.captured)).collect();
        for (&tick, live) in run.captured.iter().chain(shuffled) {
            assert_eq!(&snapshots(replay.seek(tick).unwrap()), live, "after tick {tick}");
        }
    });
}

#[test]
fn the_recorded_assets_given_as_others_change_no_decision() {
    for_each_seed(2, |seed| {
        let run = record(seed, Habits { reloads: false, ..Habits::ALL }, None);
        let verdict = open(&run.log).compare(&[run.asset.source()], |_| {}).unwrap();
        assert_eq!((verdict.divergence.map(|it| it.to_string()), verdict.ticks), (None, run.ticks));
    });
}

#[test]
fn an_edit_that_changes_no_meaning_is_identical() {
    for_each_seed(6, |seed| {
        let (run, mut dice) = (record(seed, Habits::ALL, None), Dice::new(seed));
        for edit in [run.asset.respelled(&mut dice), run.asset.renumbered(&mut dice)] {
            let verdict = open(&run.log).compare(&edit, |_| {}).unwrap();
            assert_eq!((verdict.divergence.map(|it| it.to_string()), verdict.ticks), (None, run.ticks));
        }
    });
}

/// Changes some brains, or else one declaration whose effect depends on what the host does.
fn edited(asset: &RandomAsset, dice: &mut Dice) -> Source {
    if dice.one_in(2) {
        let mut asset = asset.clone();
        asset.edit(dice);
        return asset.source();
    }
    let (place, value) = dice.pick(&[
        ("/keys/health/default", json!(1)),
        ("/keys/calm/default", json!(false)),
        ("/keys/armed", json!({ "type": "bool", "default": true })),
        ("/keys/weather", json!({ "type": "int", "scope": "world", "default": 4 })),
        ("/keys/alarm", json!({ "type": "bool", "scope": "group", "default": true })),
        ("/keys/clear/ask", json!({ "max_age": 0.3, "timeout": 0.4 })),
        ("/keys/clear/ask", json!({ "max_age": 0.6, "timeout": 1 })),
        ("/senses/watchful/sight/radius", json!(6)),
        ("/senses/watchful/sight/radius", json!(20)),
        ("/senses/watchful/sight/line_of_sight", json!(true)),
        ("/keys/hidden/ask/max_age", json!(0.3)),
        ("/keys/hidden/ask/timeout", json!(1)),
        ("/slots/stool", json!({ "capacity": 2 })),
        ("/slots/cover/radius", json!(6)),
        ("/actions/climb", json!({ "slow_stop": 2 })),
        ("/actions/work", json!({ "slow_stop": 1 })),
    ]);
    let mut document: serde_json::Value = serde_json::from_str(asset.source().text()).unwrap();
    *document.pointer_mut(place).unwrap() = value;
    Source::new("edited.json", document.to_string())
}

#[test]
fn other_assets_get_the_verdict_of_really_running_them_or_cannot_tell_no_later() {
    let (mut identical, mut different, mut untold) = (0, 0, 0);
    for_each_seed(60, |seed| {
        let mut dice = Dice::new(seed);
        let asset = RandomAsset::new(&mut dice);
        let (recorded, edit) = (Game::play(seed, asset.library()), [edited(&asset, &mut dice)]);
        let real = recorded.first_difference(&Game::play(seed, Library::load(&edit).unwrap()));
        let real = real.map(|(tick, agent)| (tick, Some(agent_ref(agent))));
        match open(&recorded.log).compare(&edit, |_| {}).unwrap().divergence {
            None => {
                assert_eq!(None, real);
                identical += 1;
            }
            Some(doubt) if doubt.cannot_tell.is_some() => {
                assert!(real.is_none_or(|(tick, _)| doubt.at.tick <= tick), "{doubt}, but really {real:?}");
                untold += 1;
            }
            Some(found) => {
                assert_eq!(
                    Some((found.at.tick, found.agent.as_ref().map(|(agent, _)| *agent))),
                    real,
                    "{found}"
                );
                different += 1;
            }
        }
    });
    let seeds = identical + different + untold;
    assert!(
        identical >= seeds / 4 && different >= seeds / 10 && untold >= seeds / 30,
        "{identical} identical, {different} different, {untold} untold"
    );
}

/// The same log as a build of behaviour version 0 would have headed it, with hashes that this one cannot match.
fn as_another_version(log: &[u8]) -> Vec<u8> {
    let (mut log, mut copy) =
        (IndexedLog::open(Cursor::new(log)).unwrap(), LogWriter::new(Vec::new()).unwrap());
    for (index, chunk) in log.chunks().to_vec().into_iter().enumerate() {
        let mut payload = log.payload(index).unwrap().unwrap();
        match (chunk.kind, &mut payload[..]) {
            (ChunkKind::Keyframe, [version, ..]) => *version = 0,
            (ChunkKind::Inputs, [.., hash, 1]) => *hash ^= 1,
            _ => {}
        }
        copy.write_chunk(chunk.kind, chunk.span, &payload).unwrap();
    }
    copy.into_sink()
}

#[test]
fn a_log_of_another_behaviour_version_replays_with_no_search() {
    let mut plans = 0;
    for_each_seed(4, |seed| {
        let run = record(seed, Habits::ALL, None);
        let log = as_another_version(&run.log);
        let mut replay = open(&log);
        let verdict = replay.verify(|_| {}).unwrap();
        assert_eq!((verdict.divergence.map(|it| it.to_string()), verdict.other_version), (None, Some(0)));
        let last = replay.log().span().last.tick;
        for tick in last + 1 - run.ticks..=last {
            let stats = replay.seek(tick).unwrap().stats();
            assert_eq!(stats.search_work, 0);
            plans += stats.searches_ended;
        }
    });
    assert!(plans > 0);
}

#[test]
fn a_run_with_checkpoints_and_rewinds_between_any_two_calls_replays_from_each_keyframe() {
    let mut rewinds = 0;
    for_each_seed(6, |seed| {
        let ((mut host, mut world), mut dice) = (Host::new(seed, Habits::ALL), Dice::new(seed));
        let mut ring = Vec::from_iter((0..4).map(|_| (Checkpoint::new(), None::<Host>)));
        let mut recorder = Recorder::new(RecorderSettings::default().with_keyframe_bytes(Some(1500)));
        let odds = dice.pick(&[1, 5, 50]);
        for count in 0..700 {
            if count == 50 {
                recorder.start_ring(&mut world, usize::MAX).unwrap();
                recorder.start_live_diagnosis(&mut world, touchy());
            }
            host.play(&mut world);
            let (checkpoint, then) = &mut ring[dice.pick(&[0, 1, 2, 3])];
            if dice.one_in(4) {
                world.checkpoint(checkpoint);
                *then = Some(host.diverging(count));
            } else if let Some(then) = then.as_ref().filter(|_| dice.one_in(25))
                && world.rewind(checkpoint).is_ok()
            {
                (host, rewinds) = (then.diverging(count), rewinds + 1);
            }
            if dice.one_in(odds) {
                recorder.update(&mut world).unwrap();
            }
        }
        world.step(0.1).unwrap();
        let mut log = Vec::new();
        recorder.dump(&mut world, &mut log).unwrap();
        assert_eq!(open(&log).verify(|_| {}).unwrap().divergence.map(|it| it.to_string()), None);
        let (span, chunks) = (open(&log).log().span(), open(&log).log().chunks().to_vec());
        for keyframe in chunks.iter().filter(|chunk| chunk.kind == ChunkKind::Keyframe) {
            open(&log).seek(span.last.tick.min(keyframe.span.last.tick + 2)).unwrap();
        }
        assert_eq!(open(&log).seek(span.last.tick).unwrap().state_hash(), world.state_hash());
        let logged = Diagnosis::analyse(&mut LogReader::new(&log[..]).unwrap(), touchy()).unwrap();
        assert_eq!(recorder.live().unwrap().findings(), logged);
    });
    assert!(rewinds > 0);
}

#[test]
fn live_findings_are_those_of_the_log() {
    let mut found = 0;
    for_each_seed(3, |seed| {
        let run = record(seed, Habits::ALL, None);
        let logged = Diagnosis::analyse(&mut LogReader::new(&run.log[..]).unwrap(), touchy()).unwrap();
        assert_eq!(run.recorder.live().unwrap().findings(), logged);
        found += logged.len();
    });
    assert!(found > 0);
}

#[test]
fn records_alone_carry_a_roster_to_the_world_s_own() {
    for_each_seed(3, |seed| {
        let (mut host, mut world) = Host::new(seed, Habits { reloads: false, ..Habits::ALL });
        let (mut recorder, mut log) = (Recorder::default(), Vec::new());
        recorder.start_ring(&mut world, usize::MAX).unwrap();
        (0..500).for_each(|_| drop(host.play(&mut world)));
        recorder.dump(&mut world, &mut log).unwrap();
        let roster = open(&log).log().roster_at(u64::MAX).unwrap();
        assert_eq!(roster.len(), world.agent_count());
        for agent in world.agents() {
            let entry = roster.get(agent_ref(agent)).unwrap();
            let mut logged = Vec::from_iter(entry.running.iter().map(|run| run.node as usize));
            logged.sort_unstable();
            let mut running =
                Vec::from_iter(world.unended_actions(agent).unwrap().map(|(node, _)| node.index()));
            running.sort_unstable();
            assert_eq!(logged, running);
            assert_eq!(entry.identity.name.as_deref(), world.name(agent).unwrap());
            assert_eq!(entry.activity.name(), format!("{:?}", world.activity(agent).unwrap()).to_lowercase());
            assert_eq!(
                (entry.held, entry.paused),
                (world.held_at(agent).unwrap().is_some(), world.is_paused(agent).unwrap())
            );
        }
    });
}
