//! Logs of a build that decided otherwise. Each is made by changing the assets inside a log of this one.

use ai_core::{Value, Vec3};
use ai_debug::ReplayError;
use ai_diagnosis::ChunkKind;

use crate::support::{Game, Log, TICKS, assert_cannot_tell};

const ASSET: &str = "
wily: 1
keys: { n: int, naps: int, goal: vec3, spare: vec3, clear: { type: bool, ask: {} } }
actions: { walk: { to: vec3 } }
trees: { brain: { sequence: [{ until: n >= 11 }, { set: { naps: 1 } }, { do: walk, with: { to: goal } }] } }";

/// A log in which the agent set off at tick 11, and whose assets have had one text replaced by another as long.
fn log_of(behaviour_version: u8, old: &str, new: &str) -> Log {
    log_with(behaviour_version, old, new, |_, _| {})
}

fn log_with(behaviour_version: u8, old: &str, new: &str, mut also: impl FnMut(u64, &mut Game)) -> Log {
    let log = Game::new(ASSET).record(|tick, game| {
        also(tick, game);
        game.set("n", tick as i32);
        game.set("goal", Vec3::X);
        game.set("spare", Vec3::Z);
        if tick == 13 {
            game.set("naps", Value::Int(7));
        }
    });
    log.rewritten(|kind, payload| match kind {
        ChunkKind::Keyframe => payload[0] = behaviour_version,
        ChunkKind::Assets => {
            let start = payload.windows(old.len()).position(|text| text == old.as_bytes()).unwrap();
            payload[start..start + old.len()].copy_from_slice(new.as_bytes());
        }
        _ => {}
    })
}

fn shown(log: &Log, tick: u64) -> (Option<String>, Option<String>, Vec<String>) {
    let mut replay = log.open();
    let hindsight = replay.recall(tick).unwrap();
    let snapshot = hindsight.capture(hindsight.world().agent_of(1u64).unwrap()).unwrap();
    let rows = snapshot.rows.iter().map(|row| format!("{} {} {}", row.name, row.value, row.detail)).collect();
    (snapshot.agent.action, hindsight.notice(), rows)
}

#[test]
fn a_recorded_decision_that_this_build_never_makes_is_found_on_its_own_tick() {
    let log = log_of(0, "n >= 11", "n >= 99");
    assert_eq!(log.open().verify(|_| {}).unwrap().divergence.unwrap().at.tick, 11);
    assert!(matches!(log.open().seek(11), Err(ReplayError::Diverged(_))));
    assert!(matches!(shown(&log, 10), (None, None, _)));

    let (action, notice, rows) = shown(&log, 11);
    assert!(action.unwrap() == "walk" && notice.unwrap().contains("at tick 11"));
    assert_eq!(
        rows,
        ["walk recorded ", "n 11 recorded", "goal [1, 0, 0] recorded", "spare [0, 0, 1] recorded"]
    );
    assert_cannot_tell(&log.edited(&[]), 11, "earlier behaviour");
}

#[test]
fn a_key_that_a_brain_writes_too_is_shown_only_as_the_host_s_last_write() {
    let (_, _, rows) = shown(&log_of(0, "n >= 11", "n >= 99"), 13);
    assert!(
        rows.iter().any(|row| row.starts_with("naps 7 recorded when the game last wrote it")),
        "{rows:?}"
    );
}

#[test]
fn every_tick_shows_the_recorded_action_in_whatever_order_it_is_asked_for() {
    let log = log_of(0, "n >= 11", "n >= 10");
    let mut replay = log.open();
    for tick in (0..TICKS).chain((0..TICKS).rev()) {
        let hindsight = replay.recall(tick).unwrap();
        let snapshot = hindsight.capture(hindsight.world().agent_of(1u64).unwrap()).unwrap();
        assert_eq!(snapshot.agent.action.is_some(), tick >= 11, "{tick}");
        assert_eq!(hindsight.notice(), shown(&log, tick).1, "{tick}");
    }
    assert!(shown(&log, 10).1.is_some() && shown(&log, TICKS - 1).1.is_none());
}

#[test]
fn what_the_host_does_after_a_tick_is_not_shown_in_it() {
    let log = log_with(0, "n >= 11", "n >= 99", |tick, game| {
        if tick == 13 {
            game.world.despawn(game.agent).unwrap();
            game.agent = game.world.spawn(game.world.library().brain("brain").unwrap(), 2u64).unwrap();
        }
    });
    assert!(matches!(shown(&log, 12), (Some(_), Some(_), _)));
    let mut replay = log.open();
    for (tick, entity) in [(12, 1u64), (12, 1), (13, 2)] {
        let hindsight = replay.recall(tick).unwrap();
        let snapshot = hindsight.capture(hindsight.world().agent_of(entity).unwrap()).unwrap();
        assert_eq!(snapshot.agent.action.unwrap(), "walk");
    }
}

#[test]
fn other_arguments_are_found_at_the_next_keyframe() {
    let divergence = log_of(0, "to: goal }", "to: spare}").open().verify(|_| {}).unwrap().divergence.unwrap();
    assert_eq!(
        [divergence.recorded, divergence.replayed],
        ["go on with walk(to: [1, 0, 0])", "go on with walk(to: [0, 0, 1])"]
    );
}

#[test]
fn a_log_of_this_build_s_own_version_that_does_not_repeat_is_refused() {
    let log = log_of(ai_core::BEHAVIOUR_VERSION as u8, "n >= 11", "n >= 10");
    assert!(matches!(log.open().recall(10), Err(ReplayError::Diverged(_))));
}
