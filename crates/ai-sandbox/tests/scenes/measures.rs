//! What a scene works out from its walls: answers, and what is heard.

use ai_core::{Value, Vec3};

use crate::support::{Story, key, read};

/// A screen across the x axis, and a closed room with two halves.
const WALLS: &str = "walls:
  - [[5, -3], [5, 3]]
  - [[20, 0], [30, 0], [30, 10], [20, 10], [20, 0]]
  - [[25, 0], [25, 10]]";

/// The answer that an agent at `at` gets to a question whose arguments are `a` and `b`.
fn answer_in(space: &str, at: &str, (kind, measure): (&str, &str), [a, b]: [&str; 2]) -> Value {
    let text = format!(
        "assets:
  wily: 1
  keys: {{ p: vec3, q: vec3, got: {kind}, question: {{ type: {kind}, ask: {{ params: {{ a: vec3, b: vec3 }} }} }} }}
  trees: {{ main: {{ sequence: [set: {{ got: 'question(p, q)' }}, wait: 100] }} }}
duration: 0.1
{WALLS}
{space}
agents: {{ hero: {{ brain: main, at: {at}, keys: {{ p: {a}, q: {b} }} }} }}
answers: {{ question: {measure} }}"
    );
    key(&Story::of(read(&text).unwrap_or_else(|error| panic!("{error}"))).sandbox, "hero", "got")
}

fn answer(kind: &str, measure: &str, points: [&str; 2]) -> Value {
    answer_in("", "[0, 0]", (kind, measure), points)
}

#[test]
fn a_point_is_hidden_from_another_by_a_wall_between() {
    for (points, is_hidden) in [(["[10, 0]", "[1, 0]"], true), (["[10, 0]", "[10, 5]"], false)] {
        assert_eq!(answer("bool", "{ hidden: a, from: b }", points), is_hidden.into());
        assert_eq!(answer("bool", "{ line_to: a, from: b }", points), (!is_hidden).into());
        assert_eq!(answer("bool", "{ hidden: a }", points), true.into(), "from the agent");
    }
}

#[test]
fn a_route_is_measured_in_metres_round_the_walls_and_is_unset_if_there_is_none() {
    assert_eq!(answer("float", "{ route_length: a }", ["[3, 4]", "[0, 0]"]), 5.0.into());
    assert_eq!(answer("float", "{ route_length: a, from: b }", ["[3, 4]", "[3, 2]"]), 2.0.into());
    let round_the_screen = 4.6f32.hypot(3.4) + 5.4f32.hypot(3.4);
    for space in ["", "up: z\nunits_per_metre: 100"] {
        let length = answer_in(space, "[0, 0]", ("float", "{ route_length: a }"), ["[10, 0]", "[0, 0]"]);
        assert!((length.as_float().unwrap() - round_the_screen).abs() < 1e-3, "{length:?}");
    }
    assert_eq!(answer("float", "{ route_length: a }", ["[22, 5]", "[0, 0]"]), Value::Unset);
    assert_eq!(answer("bool", "{ route_to: a }", ["[22, 5]", "[21, 1]"]), false.into());
    assert_eq!(answer("bool", "{ route_to: a, from: b }", ["[22, 5]", "[21, 1]"]), true.into());
}

#[test]
fn the_nearest_point_is_the_target_or_else_beside_the_wall_that_is_in_the_way() {
    for (from, to, [x, y]) in [
        ("[0, 0]", "[10, 0]", [10.0, 0.0]),
        ("[0, 0]", "[21, 5]", [19.6, 5.0]),
        ("[0, 0]", "[29, 6]", [30.4, 6.0]),
        ("[22, 5]", "[28, 7]", [24.6, 7.0]),
        ("[22, 5]", "[10, -10]", [20.4, 0.4]),
        ("[22, 5]", "[29, 20]", [24.6, 9.6]),
    ] {
        let nearest = answer_in("", from, ("vec3", "{ nearest: a }"), [to, to]).as_vec3().unwrap();
        assert!(nearest.abs_diff_eq(Vec3::new(x, 0.0, y), 0.01), "{from} to {to}: {nearest}");
    }
}

#[test]
fn an_answer_may_be_an_argument() {
    assert_eq!(answer("vec3", "b", ["[1, 2]", "[3, 4]"]), [3.0, 0.0, 4.0].into());
}

#[test]
fn a_wall_muffles_a_noise_for_ears_that_ask() {
    let is_heard = |at: &str, through_walls: f32| {
        let text = format!(
            "assets:
  wily: 1
  keys: {{ heard: vec3 }}
  senses: {{ ears: {{ hearing: {{ threshold: 0.3, through_walls: {through_walls} }}, bind: {{ noise: {{ position: heard }} }} }} }}
  trees: {{ main: {{ wait: 100 }} }}
duration: 1
{WALLS}
agents: {{ hero: {{ brain: main, senses: ears }} }}
actors: {{ thief: {{ at: {at}, script: [wait: 0.5, noise: 40] }} }}"
        );
        key(&Story::of(read(&text).unwrap()).sandbox, "hero", "heard") != Value::Unset
    };
    assert!(is_heard("[-10, 0]", 0.2) && !is_heard("[10, 0]", 0.2));
    assert!(is_heard("[10, 0]", 0.8) && is_heard("[10, 0]", 1.0));
}

#[test]
fn mistakes_in_answers_are_located_and_named() {
    let scene = "assets: { wily: 1, keys: { lit: { type: bool, scope: world }, \
                 seen: { type: bool, ask: { params: { spot: vec3 } } } }, trees: { main: { wait: 1 } } }
agents: { hero: { brain: main } }";
    for (rest, message) in [
        ("answers: {}", "the question `seen` needs an entry under `answers`"),
        ("answers: { seen: { hiden: spot } }", "did you mean `hidden`?"),
        ("answers: { seen: { hidden: sopt } }", "did you mean `spot`?"),
        ("answers: { seen: { hidden: spot, form: hero } }", "did you mean `from`?"),
        ("answers: { seen: { from: spot } }", "one measure: `line_to` or `hidden` or `route_to`"),
        ("answers: { seen: { hidden: spot, line_to: spot } }", "this needs one measure"),
        ("answers: { seen: { nearest: spot } }", "`nearest` gives a `vec3`, and a `bool` is needed here"),
        ("keys: { lit: { hidden: hero } }\nanswers: { seen: true }", "the field `from` is missing"),
        (
            "events: [{ at: 1, who: hero, do: { set: { seen: true } } }]\nanswers: { seen: true }",
            "holds no value",
        ),
    ] {
        let error = read(&format!("{scene}\n{rest}")).expect_err(rest);
        let lines: Vec<_> = error.diagnostics().iter().map(|diagnostic| diagnostic.line()).collect();
        assert!(lines == [Some(3)] && error.to_string().contains(message), "{error}");
    }
}
