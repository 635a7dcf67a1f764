//! What a key keeps when its declaration changes, through a reload and through a restore.

use ai_core::{Owner, Value, WorldError};

use super::{ACTIONS, reload};
use crate::game::{Game, library};

fn asset(declaration: &str) -> String {
    format!("keys: {{ x: {declaration} }}\ntrees: {{ main: {{ do: rest }} }}")
}

/// The key's value afterwards, and whether it is listed as lost.
fn after_change(before: &str, value: Option<Value>, after: &str) -> (Value, bool) {
    let mut game = Game::new(ACTIONS, &asset(before));
    value.into_iter().for_each(|value| game.set("x", value));
    let mut patched = Game::new(ACTIONS, &asset(after));
    let restored = patched.world.restore(&game.world.save()).unwrap();
    let losses = reload(&mut game, &asset(after));
    assert_eq!((patched.get("x"), &restored.losses), (game.get("x"), &losses));
    (game.get("x"), losses.keys == ["x"])
}

#[test]
fn an_int_that_becomes_a_float_keeps_its_value() {
    assert_eq!(after_change("int", Some(7.into()), "float"), (7.0.into(), false));
    assert_eq!(after_change("int", Some(Value::Unset), "float"), (Value::Unset, false));
    assert_eq!(after_change("{ type: int, default: 3 }", None, "float"), (3.0.into(), false));
}

#[test]
fn a_float_that_becomes_an_int_keeps_a_value_that_fits_and_reports_one_that_does_not() {
    let int = "{ type: int, default: 9 }";
    assert_eq!(after_change("float", Some((-4.0).into()), int), ((-4).into(), false));
    assert_eq!(after_change("{ type: float, default: 0.5 }", Some(2.0.into()), int), (2.into(), false));
    for unfit in [2.5, 3e9, -2_147_483_648.0] {
        assert_eq!(after_change("float", Some(unfit.into()), int), (9.into(), true));
    }
}

#[test]
fn another_type_or_scope_is_reported() {
    assert_eq!(after_change("bool", Some(true.into()), "int"), (0.into(), true));
    assert_eq!(after_change("{ type: int, scope: world }", Some(5.into()), "int"), (0.into(), true));
}

#[test]
fn the_host_goes_on_writing_ints_to_a_key_that_has_become_a_float() {
    let mut game = Game::new(ACTIONS, &asset("{ type: int, scope: world }"));
    let key = game.world.library().key::<i32>("x").unwrap();
    reload(&mut game, &asset("{ type: float, scope: world }"));
    game.world.set(Owner::World, key, 4).unwrap();
    assert_eq!(game.get("x"), 4.0.into());
    assert!(matches!(game.world.get(Owner::World, key), Err(WorldError::WrongType { .. })));
}

#[test]
fn a_trigger_that_has_fired_is_not_lost_with_its_scope() {
    let asset = |scope: &str| {
        format!(
            "keys: {{ x: {{ type: trigger, scope: {scope} }} }}
trees: {{ main: {{ priority: [{{ if: x, do: flee }}, {{ do: rest }}] }} }}"
        )
    };
    let mut game = Game::new(ACTIONS, &asset("agent"));
    game.set("x", true);
    game.world.reload(&library(ACTIONS, &asset("group"))).unwrap();
    assert_eq!(game.step(), "start flee");
}

#[test]
fn a_plan_is_not_made_again_because_a_watched_key_is_numbered_or_typed_anew() {
    let asset = |values: &str, number: &str| {
        format!(
            "keys: {{ done: bool, x: {number}, mood: {{ type: enum, values: [{values}], default: calm }} }}
goap: {{ main: {{ replan_on: [x, mood], goals: {{ done: {{ want: [done] }} }}, actions: {{ rest: {{ gives: [done] }} }} }} }}"
        )
    };
    let mut game = Game::new(ACTIONS, &asset("calm", "int"));
    assert_eq!(game.step(), "start rest");
    let mut patched = Game::new(ACTIONS, &asset("angry, calm", "float"));
    patched.world.restore(&game.world.save()).unwrap();
    assert_eq!((patched.step().as_str(), patched.world.stats().searches_ended), ("", 0));
}
