//! Most conditions are compiled to tests of bits. These check them against plain arithmetic.

use ai_core::Value;

use crate::game::Game;

fn holds(kind: &str, condition: &str, values: &[Value]) -> Vec<bool> {
    let asset = format!(
        "keys: {{ x: {kind} }}\ntrees: {{ main: {{ priority: [{{ while: '{condition}', do: yes }}, {{ do: other }}] }} }}"
    );
    let mut game = Game::new(&["yes", "other"], &asset);
    let yes = game.world.library().action("yes").unwrap();
    let answer = |value: &Value| {
        game.set("x", *value);
        game.step();
        game.world.running_actions(game.agent).unwrap()[0].action == yes
    };
    values.iter().map(answer).collect()
}

#[test]
fn every_comparison_agrees_with_arithmetic_at_its_edges() {
    type Test = fn(&f64, &f64) -> bool;
    let tests: [(&str, Test); 6] =
        [("<", f64::lt), ("<=", f64::le), ("==", f64::eq), ("!=", f64::ne), (">=", f64::ge), (">", f64::gt)];
    let floats = [f32::MIN, -2.5, -0.0, 0.0, 1e-45, 0.1f32.next_down(), 0.1, 0.1f32.next_up(), 3.0, f32::MAX];
    let ints = [-i32::MAX, -3, -2, 0, 1, 3, 16_777_216, 16_777_217, i32::MAX];
    let kinds = [
        ("float", floats.map(|x| (Value::Float(x), f64::from(x))).to_vec()),
        ("int", ints.map(|x| (Value::Int(x), f64::from(x))).to_vec()),
    ];
    for (kind, samples) in kinds {
        let values: Vec<Value> = samples.iter().map(|(value, _)| *value).chain([Value::Unset]).collect();
        for literal in ["-2.5", "0", "0.1", "3", "16777217", "2147483647"] {
            let exact: f64 = literal.parse().unwrap();
            let number = if kind == "float" { f64::from(exact as f32) } else { exact };
            for (operator, test) in tests {
                let expect = |test: &dyn Fn(&f64) -> bool| {
                    samples.iter().map(|(_, x)| test(x)).chain([false]).collect::<Vec<_>>()
                };
                let (forwards, backwards) = (expect(&|x| test(x, &number)), expect(&|x| test(&number, x)));
                let negated: Vec<bool> = forwards.iter().map(|holds| !holds).collect();
                assert_eq!(
                    holds(kind, &format!("x {operator} {literal}"), &values),
                    forwards,
                    "{kind} {operator} {literal}"
                );
                assert_eq!(
                    holds(kind, &format!("x + 0 {operator} {literal}"), &values),
                    forwards,
                    "{kind} {operator} {literal}"
                );
                assert_eq!(
                    holds(kind, &format!("{literal} {operator} x"), &values),
                    backwards,
                    "{literal} {operator} {kind}"
                );
                assert_eq!(
                    holds(kind, &format!("not x {operator} {literal}"), &values),
                    negated,
                    "not {operator} {literal}"
                );
            }
        }
    }
}

#[test]
fn connectives_and_unset_values_follow_the_rules() {
    let values = [Value::Int(0), Value::Int(5), Value::Int(10), Value::Unset];
    for (condition, expected) in [
        ("x < 3 or x > 7", [true, false, true, false]),
        ("not (x < 3 or x > 7)", [false, true, false, true]),
        ("x > 3 and not x > 3", [false; 4]),
        ("x > 3 and x < 7 or x is not set", [false, true, false, true]),
        ("10 / x > 1", [false, true, false, false]),
        ("x / 4 == 1.25", [false, true, false, false]),
        ("clamp(x, 2, 7) - abs(-2) == min(x, 9) - max(4, 0) + 0 * x", [false, false, true, false]),
    ] {
        assert_eq!(holds("int", condition, &values), expected, "{condition}");
    }
}

#[test]
fn a_brain_with_more_conditions_than_bits_still_reacts_to_each() {
    let keys: Vec<String> = (0..80).map(|index| format!("k{index}: bool")).collect();
    let branches: Vec<String> =
        (0..80).map(|index| format!("{{ while: k{index}, do: act, with: {{ n: {index} }} }}")).collect();
    let asset = format!(
        "keys: {{ {} }}\ntrees: {{ main: {{ priority: [{}] }} }}",
        keys.join(", "),
        branches.join(", ")
    );
    let mut game = Game::new(&["act: { n: int }"], &asset);
    for index in (0..80).rev() {
        game.set(&format!("k{index}"), true);
        game.step();
        assert_eq!(game.arguments("act"), [index.into()]);
    }
}

#[test]
fn a_write_that_changes_no_answer_wakes_nobody() {
    let mut game = Game::new(
        &["flee", "idle"],
        "keys: { health: float }\ntrees: { main: { priority: [{ while: health < 25, do: flee }, { do: idle }] } }",
    );
    game.step();
    game.set("health", 24.0);
    assert_eq!((game.step(), game.world.stats().agents_woken), (String::new(), 0));
}
