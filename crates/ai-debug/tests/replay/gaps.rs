//! Edits that need something which the log does not have.

use ai_core::{Candidate, CommandKind, Library, Value, Vec3};
use ai_debug::Breakpoint;
use ai_diagnosis::ChunkKind;

use crate::support::{Game, Log, assert_cannot_tell};

/// An intruder comes from 30 m to 12 m, a metre in each tick, and is never in plain sight.
fn watch(radius: u32) -> Log {
    let asset = format!(
        "{{ wily: 1, keys: {{ sees: bool }}, actions: {{ attack: {{}}, patrol: {{}} }},
           senses: {{ eyes: {{ every: 0, sight: {{ radius: {radius} }}, bind: {{ any: {{ visible: sees }} }} }} }},
           trees: {{ brain: {{ priority: [{{ while: sees, do: attack }}, {{ do: patrol }}] }} }} }}"
    );
    Game::new(&asset).record(|tick, Game { world, agent, queries, .. }| {
        world.set_senses(*agent, world.library().senses("eyes").unwrap()).unwrap();
        world.set_pose(1u64, Vec3::ZERO, Vec3::X).unwrap();
        world.set_pose(2u64, Vec3::X * (30.0 - tick as f32).max(12.0), Vec3::X).unwrap();
        queries.sights().iter().for_each(|query| _ = world.answer_sight(query.id, false));
    })
}

#[test]
fn a_longer_sight_needs_answers_from_the_tick_on_which_it_first_asks() {
    assert_cannot_tell(&watch(10).edited(&[("10", "20")]), 10, "line of sight to entity 2");
    assert_cannot_tell(&watch(15).edited(&[("15", "20")]), 10, "line of sight to entity 2");
}

#[test]
fn a_sight_that_asks_nothing_new_is_answered() {
    assert_eq!(watch(10).edited(&[("10", "11")]), "identical");
    assert_eq!(watch(20).edited(&[("20", "15")]), "identical");
    assert!(watch(20).edited(&[("20", "20, line_of_sight: false")]).starts_with("differs at 10"));
}

const CAUTIOUS: &str = "
wily: 1
keys: { alarm: bool, clear: { type: bool, ask: { max_age: 2, timeout: 1 } } }
actions: { walk: {}, hide: {} }
trees: { brain: { priority: [{ while: alarm, do: hide }, { while: clear, do: walk }, { wait: 100 }] } }";

fn cautious(is_answered: bool) -> Log {
    Game::new(CAUTIOUS).record(|tick, game| {
        game.set("alarm", tick >= 30);
        for query in game.queries.keys().iter().filter(|_| is_answered) {
            game.world.answer(query.id, Value::Bool(true)).unwrap();
        }
    })
}

#[test]
fn a_key_that_is_asked_for_at_another_time_has_no_answer() {
    assert_cannot_tell(&cautious(true).edited(&[("max_age: 2", "max_age: 1")]), 4, "ask for `clear`");
    let declared = ("keys: {", "keys: { safe: { type: bool, ask: {} },");
    let read = ("{ while: alarm,", "{ if: not safe, wait: 1 }, { while: alarm,");
    assert_cannot_tell(&cautious(true).edited(&[declared, read]), 0, "ask for `safe`");
}

#[test]
fn a_query_that_outlasts_the_recorded_one_may_have_had_a_late_answer() {
    assert_cannot_tell(&cautious(false).edited(&[("timeout: 1", "timeout: 3")]), 4, "ask for `clear`");
}

const GUARD: &str = "
wily: 1
keys:
  health: { type: float, default: 100 }
  mood: { type: enum, values: [calm, angry] }
  beds: { type: list, fields: { comfort: float } }
actions: { flee: {}, patrol: {} }
trees:
  brain: { priority: [{ while: health < 25, do: flee }, { name: round, do: patrol }] }
  other: { do: patrol }";

/// The host does that before tick 10.
fn guard(mut act: impl FnMut(&mut Game)) -> Log {
    Game::new(GUARD).record(|tick, game| {
        if tick == 10 {
            act(game);
        }
    })
}

#[test]
fn a_call_that_the_edit_has_no_place_for_is_where_the_log_stops_telling() {
    let wound = guard(|game| game.set("health", 10.0));
    assert_cannot_tell(&wound.edited(&[("health", "hp")]), 10, "what it would write to `hp`");
    assert_cannot_tell(&wound.edited(&[("type: float, default", "type: int, default")]), 10, "another type");
    assert_cannot_tell(&wound.edited(&[("default: 100", "default: 100, scope: world")]), 10, "scope");
    assert_cannot_tell(
        &guard(|game| game.set_enum("mood", "angry")).edited(&[("angry", "cross")]),
        10,
        "`mood`",
    );
    let beds = guard(|game| {
        game.world.set_list(game.agent, game.key("beds"), &[Candidate::new(7, Vec3::X)]).unwrap()
    });
    assert_cannot_tell(&beds.edited(&[("comfort", "softness")]), 10, "`softness`");
    let other =
        guard(|game| game.world.set_brain(game.agent, game.world.library().brain("other").unwrap()).unwrap());
    assert_cannot_tell(&other.edited(&[("other", "another")]), 10, "refuse");
}

#[test]
fn a_stop_that_becomes_slow_has_no_acknowledgement() {
    let asset = "{ wily: 1, actions: { climb: {}, rest: {} },
        trees: { brain: { sequence: [{ selector: [{ timeout: 1, do: climb }, { wait: 1 }] }, { do: rest }] } } }";
    let log = Game::new(asset).record(|_, game| {
        for stop in game.commands.iter().filter(|command| matches!(command.kind(), CommandKind::Stop(_))) {
            game.world.acknowledge_stop(stop.ticket());
        }
    });
    assert_cannot_tell(
        &log.edited(&[("climb: {}", "climb: { slow_stop: 5 }")]),
        4,
        "wait for `climb` to stop",
    );
}

#[test]
fn a_log_begun_in_mid_game_does_not_say_what_came_before() {
    let log = |is_written: bool| {
        let mut game = Game::new(GUARD);
        (0..5).for_each(|_| game.step());
        game.record(|_, game| {
            if is_written {
                game.set("health", 100.0);
            }
        })
    };
    assert_cannot_tell(&log(false).edited(&[("100", "10")]), 5, "before the recording began");
    assert_eq!(log(true).edited(&[("100", "10")]), "identical");
    assert_cannot_tell(&log(true).edited(&[("round", "beat")]), 5, "in the middle of `patrol`");
}

#[test]
fn a_trigger_fired_before_the_recording_is_unknown_to_a_brain_that_begins_to_read_it() {
    let mut game = Game::new(&GUARD.replace("keys:", "keys:\n  hit: trigger"));
    game.set("hit", true);
    let log = game.record(|_, _| {});
    assert_cannot_tell(&log.edited(&[("while: health < 25", "if: hit")]), 0, "fired `hit`");
    assert_eq!(log.edited(&[HARMLESS]), "identical");
}

#[test]
fn the_time_since_a_change_before_the_recording_is_known_only_if_the_recorded_brain_kept_it() {
    let log = |asset: &str| {
        let mut game = Game::new(asset);
        game.set("health", 90.0);
        game.step();
        game.record(|_, _| {})
    };
    let edit = ("while: health < 25", "while: health < 25 and since(health) < 9");
    assert_cannot_tell(&log(GUARD).edited(&[edit]), 1, "`since(health)`");
    assert_eq!(log(&GUARD.replace(edit.0, edit.1)).edited(&[("< 9", "< 8")]), "identical");
}

const HARMLESS: (&str, &str) = ("25", "24");

#[test]
fn an_edit_is_unknown_in_a_version_that_the_run_reloaded() {
    let reload =
        |asset: String| guard(|game| _ = game.world.reload(&Library::from_yaml(&asset).unwrap()).unwrap());
    let edited = GUARD.replace(HARMLESS.0, HARMLESS.1);
    assert_cannot_tell(&reload(GUARD.replace("25", "125")).under(&edited), 10, "reloaded");
    assert_eq!(reload(format!("{GUARD} # Saved again")).under(&edited), "identical");
    assert_eq!(reload(edited.clone()).under(&edited), "identical");
}

#[test]
fn a_save_of_the_same_run_would_have_been_another_under_the_edit() {
    assert_cannot_tell(
        &guard(|game| _ = game.world.restore(&game.world.save()).unwrap()).edited(&[HARMLESS]),
        10,
        "save",
    );
    let mut yesterday = Game::new(GUARD);
    (0..100).for_each(|_| yesterday.step());
    assert_eq!(
        guard(|game| _ = game.world.restore(&yesterday.world.save()).unwrap()).edited(&[HARMLESS]),
        "identical"
    );
}

#[test]
fn a_breakpoint_that_holds_in_only_one_run_is_no_difference_of_the_edit_s() {
    let log = Game::new(GUARD).record(|tick, game| match tick {
        2 => _ = Breakpoint::new("brain", "priority/do:flee").set(&mut game.world).unwrap(),
        10 => game.set("health", 30.0),
        _ => {}
    });
    assert_cannot_tell(&log.edited(&[("25", "35")]), 10, "breakpoint holds");
    assert_cannot_tell(&log.edited(&[("do: flee", "name: run, do: flee")]), 2, "breakpoint was set");
}

#[test]
fn nothing_is_told_past_damage() {
    let log = guard(|_| {});
    let chunks = log.open().log().chunks().to_vec();
    let damaged = |kind, number| {
        let chunk = chunks.iter().filter(|chunk| chunk.kind == kind).nth(number).unwrap();
        let mut bytes = log.bytes.clone();
        bytes[(chunk.offset + chunk.size() - 1) as usize] ^= 1;
        (Log { bytes, asset: log.asset.clone() }.edited(&[HARMLESS]), chunk.span.first.tick)
    };
    for (verdict, tick) in [damaged(ChunkKind::Inputs, 3), damaged(ChunkKind::Keyframe, 0)] {
        assert_cannot_tell(&verdict, tick, "damaged");
    }
}
