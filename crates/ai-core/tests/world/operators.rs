//! `if`, `%`, `toward`, `angle`, and the order of an enum.

use ai_core::Value;

use crate::game::{Game, library};

const KEYS: &str = "yes: { type: bool, default: true }, nowhere: vec3, nothing: { type: float, default: null }, \
                    mood: { type: enum, values: [calm, wary, mad], default: wary }, far: { type: bool, ask: {} }";

fn value(kind: &str, expression: &str) -> Value {
    let main = format!("{{ sequence: [{{ set: {{ out: '{expression}' }} }}, {{ do: done }}] }}");
    let asset = format!("keys: {{ {KEYS}, out: {kind} }}\ntrees: {{ main: {main} }}");
    let mut game = Game::with_settings(&["done"], &asset, |settings| settings.units_per_metre = 2.0);
    assert_eq!(game.step(), "start done", "{expression}");
    game.get("out")
}

#[test]
fn a_remainder_has_the_sign_of_its_right_side() {
    for (expression, expected) in
        [("7 % 3", 1), ("-1 % 24", 23), ("7 % -3", -2), ("-6 % 3", 0), ("1 + 2 * 5 % 4", 3)]
    {
        assert_eq!(value("int", expression), Value::Int(expected), "{expression}");
    }
    assert_eq!([value("float", "5.5 % 2"), value("float", "5 % 0")], [Value::Float(1.5), Value::Unset]);
}

#[test]
fn if_gives_any_type_and_reads_only_the_branch_that_it_takes() {
    assert_eq!(value("float", "if(yes, 1, nothing) + if(not yes, 1, 0.5)"), Value::Float(1.5));
    assert_eq!(value("bool", "if(yes, yes, far)"), Value::Bool(true));
    assert_eq!(value("vec3", "if(yes, [1, 2, 3], nowhere)"), Value::from([1.0, 2.0, 3.0]));
    assert_eq!(value("vec3", "if(nothing > 0, [1, 2, 3], nowhere)"), Value::Unset);
    assert_eq!(value("{ type: enum, values: [calm, wary, mad] }", "if(yes, mad, calm)"), Value::Enum(2));
    assert_eq!(value("bool", "if(yes, wary, mad) == mood"), Value::Bool(true));
    assert_eq!(value("bool", "if(not yes, calm, mood) == wary"), Value::Bool(true));
}

#[test]
fn toward_goes_in_metres_and_angle_gives_degrees() {
    for (expression, expected) in [
        ("toward([1, 0, 0], [1, 0, 9], 2)", Value::from([1.0, 0.0, 4.0])),
        ("toward([0, 0, 0], [3, 4, 0], -5)", Value::from([-6.0, -8.0, 0.0])),
        ("toward([1, 0, 0], [1, 0, 0], 2)", Value::Unset),
        ("toward(nowhere, [1, 0, 0], 2)", Value::Unset),
    ] {
        assert_eq!(value("vec3", expression), expected, "{expression}");
    }
    for (other, expected) in [
        ("[1, 0, 5]", 90.0.into()),
        ("[-3, 0, 0]", 180.0.into()),
        ("[9, 0, 0]", 0.0.into()),
        ("[1, 0, 0]", Value::Unset),
    ] {
        assert_eq!(value("float", &format!("angle([2, 0, 0], [1, 0, 0], {other})")), expected, "{other}");
    }
}

#[test]
fn an_enums_order_is_that_of_its_values_as_a_reload_has_left_them() {
    let asset = |values| {
        let main = "{ priority: [{ while: mood >= wary and not wary > mood, do: a }, { do: b }] }";
        format!(
            "keys: {{ mood: {{ type: enum, values: [{values}], default: mad }} }}\ntrees: {{ main: {main} }}"
        )
    };
    let mut game = Game::new(&["a", "b"], &asset("calm, wary, mad"));
    assert_eq!(game.step(), "start a");
    game.world.reload(&library(&["a", "b"], &asset("mad, calm, wary"))).unwrap();
    assert_eq!(game.step(), "stop a, start b");
}

#[test]
fn a_plan_knows_an_enums_order() {
    for (need, expected) in [
        ("mood >= wary", "start stir"),
        ("mood > wary", "start provoke"),
        ("mood >= calm", "start strike"),
        ("mood < calm", ""),
    ] {
        let actions = format!(
            "strike: {{ needs: [{need}], gives: [won] }}, stir: {{ gives: [mood = wary] }}, provoke: {{ gives: [mood = mad], cost: 2 }}"
        );
        let keys = "keys: { won: bool, mood: { type: enum, values: [calm, wary, mad] } }";
        let domain = format!(
            "{keys}\ngoap: {{ main: {{ goals: {{ win: {{ want: [won] }} }}, actions: {{ {actions} }} }} }}"
        );
        assert_eq!(Game::new(&["strike", "stir", "provoke"], &domain).step(), expected, "{need}");
    }
}
