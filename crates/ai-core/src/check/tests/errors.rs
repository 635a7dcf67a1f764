//! Each mistake gives one error, at the right place, that names its cause.

use super::{assert_one_error_each, errors, sources};
use crate::check::check;

fn in_tree<'a>(cases: &[(&str, &'a str, &'a str)]) -> Vec<(String, &'a str, &'a str)> {
    cases.iter().map(|&(node, place, words)| (format!("trees:\n  main: {node}"), place, words)).collect()
}

#[test]
fn an_error_shows_its_file_line_column_source_and_spelling() {
    let error =
        check(&sources("trees:\n  main: { if: 'coins > 1 and helth < 3', do: flee }"), None).unwrap_err();
    let expected = "test.yaml:2:30: error: unknown key or belief `helth`; did you mean `health`?\n    \
        2 |   main: { if: 'coins > 1 and helth < 3', do: flee }\n      \
          |                              ^^^^^";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn all_errors_are_reported_in_the_order_written() {
    let found = errors(
        "goap:\n  plan: { actions: { eat: { needs: [armd] } } }\n\
         trees:\n  main: { if: hurtt or armedd, timout: 1, do: fle }\n\
         keys:\n  speed: flaot",
    );
    let suggestions: Vec<_> = found.iter().map(|error| error.suggestion().unwrap()).collect();
    assert_eq!(suggestions, ["armed", "hurt", "armed", "timeout", "flee", "float"]);
}

#[test]
fn both_sides_of_a_comparison_are_checked() {
    assert_eq!(errors("beliefs: { b: helth < coinz }").len(), 2);
}

#[test]
fn the_marker_stands_under_the_fault_after_wide_characters() {
    let text = errors("keys: { 体力: int }\nbeliefs: { b: 体力 < 体カ }")[0].to_string();
    assert!(text.ends_with(&format!("| {}^^^^", " ".repeat("beliefs: { b: .... < ".len()))), "{text}");
}

#[test]
fn a_faulty_declaration_causes_no_errors_where_it_is_used() {
    assert_one_error_each(&[
        (
            "keys: { mood: enum }\ntrees: { t: { if: mood == sad, set: { mood: glad } } }",
            "enum",
            "needs its values",
        ),
        (
            "beliefs: { b: 1 + }\ngoap: { g: { actions: { eat: { if: b, needs: [b] } } } }",
            " }",
            "expression ends",
        ),
        (
            "actions: { go: { to: place } }\ntrees: { t: { do: go, with: { to: home } } }",
            "place",
            "unknown type",
        ),
        ("utility: { u: { options: { eat: { for_each: b in bed, if: b.taken } } } }", "bed,", "`beds`?"),
    ]);
}

#[test]
fn mistakes_in_expressions() {
    let cases = [
        ("armed && hurt", "&&", "write `and`"),
        ("armed || hurt", "||", "write `or`"),
        ("!armed", "!", "write `not`"),
        ("armed AND hurt", "AND", "wrong letter case"),
        ("NOT armed", "NOT", "wrong letter case"),
        ("target is Set", "Set", "wrong letter case"),
        ("Health < 3", "Health", "`health`?"),
        ("coins = 3", "=", "write `==`"),
        ("health < 1,5", "1,5", "decimal comma"),
        ("1 < coins < 3", "< 3", "cannot be chained"),
        ("stance == \"calm\"", "\"calm", "bare word"),
        ("stance == “calm”", "“", "curly quotes"),
        ("stance == clam", "clam", "`calm`?"),
        ("home < home", "home", "no order"),
        ("health", "'health", "expected a bool, but `health` is a float"),
        ("not target", "target", "`is set`"),
        ("armed + 1 > 0", "armed", "expected a number"),
        ("target == 3", "target", "cannot be compared"),
        ("target == null", "null", "`is set`"),
        ("distance(self, target) < 1", "target", "expected a vec3"),
        ("distanse(self, home) < 1", "distanse", "`distance`?"),
        ("clamp(health, 1) < 1", "clamp", "`clamp` takes"),
        ("(health < 1", "'", "`)` is missing"),
        ("beds is set", "beds", "is a list"),
        ("count(coins) > 0", "coins", "not a list key"),
        ("home.x > 0", "home", "not a `for_each` variable"),
        ("health < 1e99", "1e99", "too large"),
        ("health < 2x", "2x", "not a number"),
    ];
    assert_one_error_each(
        &cases.map(|(text, place, words)| (format!("beliefs: {{ b: '{text}' }}"), place, words)),
    );
}

#[test]
fn mistakes_in_nodes() {
    assert_one_error_each(&in_tree(&[
        ("flee", "flee", "expected a node"),
        ("{ if: hurt }", "{", "no kind"),
        ("{ sequnce: [do: flee] }", "sequnce", "`sequence`?"),
        ("{ Do: flee }", "Do", "`do`?"),
        ("{ do: flee, wait: 1 }", "wait", "both `do` and `wait`"),
        ("{ selector: [] }", "[]", "an empty `selector`"),
        ("{ do: flee, repeat: 0 }", "0", "from 1 to"),
        ("{ do: flee, retry: forevr }", "forevr", "`forever`?"),
        ("{ do: flee, repeat: 2, retry: 2 }", "retry", "cannot be on one node"),
        ("{ do: flee, chance: 50 }", "50", "from 0 to 1"),
        ("{ do: flee, uninterruptible: yes }", "yes", "`true` or `false`"),
        ("{ do: flee, result: inverted }", "inverted", "`invert`?"),
        ("{ do: flee, loop: true }", "loop", "side branch"),
        ("{ parallel: [{ do: flee, loop: true }] }", "loop", "side branch"),
        ("{ random: [{ do: flee, weight: 0 }] }", "0", "above zero"),
        ("{ sequence: [do: flee], retry_after: 1 }", "retry_after", "goes with `priority`"),
        ("{ do: move_to }", "move_to", "needs the argument `to`"),
        ("{ do: move_to, with: { too: home } }", "too", "`to`?"),
        ("{ do: move_to, with: { to: target } }", "target", "expected a vec3"),
        ("{ do: move_to, with: { to: [1, 2] } }", "[1", "[x, y, z]"),
        ("{ wait: [3, 1] }", "[3", "low is above"),
        ("{ wait: [1, 2, 3] }", "[1", "list of two"),
        ("{ wait: .nan }", ".nan", "expected a value"),
        ("{ set: { hurt: true } }", "hurt", "it is a belief"),
        ("{ set: { self: home } }", "self", "cannot be written"),
        ("{ clear: beds }", "beds", "only the host"),
        ("{ set: { armed: 1 } }", "1", "expected a bool"),
        ("{ do: flee, services: [{ set: { coins: 1 } }] }", "{ set", "`every` is missing"),
        ("{ do: flee, cooldown: { shared: nap } }", "nap", "unknown cooldown"),
        ("{ do: flee, cooldown: { seconds: 1, from: begin } }", "begin", "`end`, `start`, `success`"),
        ("{ run: main }", "main", "main -> main"),
        ("{ run: a }\n  a: { run: b }\n  b: { run: a }", "a }", "a -> b -> a"),
        ("{ run: a, with: { n: 0.5 } }\n  a: { params: { n: int }, wait: n }", "0.5", "is an int"),
        ("{ params: { n: int }, run: a }\n  a: { wait: n }", "n }", "unknown key or belief `n`"),
        ("{ params: { n: int }, set: { n: 1 } }", "n: 1", "unknown key"),
    ]));
}

#[test]
fn mistakes_in_declarations() {
    assert_one_error_each(&[
        ("tree: {}", "tree", "`trees`?"),
        ("keys: { coins: int }", "coins", "already declared, under `keys` in prelude.yaml"),
        ("beliefs: { armed: true }", "armed", "already declared"),
        ("trees: { a: { do: eat } }\nutility: { a: { options: { eat: {} } } }", "a: { opt", "under `trees`"),
        ("keys: { has food: bool }", "has food", "not a name"),
        ("keys: { self: vec3 }", "self", "cannot be a name"),
        ("keys: { n: { type: int, default: 1.5 } }", "1.5", "whole number"),
        ("keys: { n: { type: int, default: 2147483648 } }", "21", "whole number"),
        ("keys: { n: { type: float, default: 1e39 } }", "1e39", "within"),
        ("keys: { n: { type: int, values: [a] } }", "values", "only for the type `enum`"),
        ("keys: { n: { type: enum, values: [a, a] } }", "a]", "listed twice"),
        ("keys: { n: { type: bool, scope: squad } }", "squad", "unknown scope"),
        ("keys: { n: { type: trigger, default: true } }", "default", "has no `default`"),
        ("keys: { n: { type: bool, ask: {}, default: true } }", "default", "has no `default`"),
        ("keys: { n: { type: bool, ask: {}, scope: world } }", "ask", "`agent` scope"),
        ("keys: { n: { type: list, fields: { size: trigger } } }", "trigger", "only a key"),
        ("actions: { go: { to: list } }", "list", "only a key"),
        ("actions: { go: { slow_stop: -1 } }", "-1", "above zero"),
        ("beliefs: { a: b, b: c, c: not a }", "not a", "`c` depends on itself"),
    ]);
}

#[test]
fn mistakes_in_utility_sets() {
    let consider =
        |text: &str| format!("utility: {{ u: {{ options: {{ eat: {{ consider: {{ c: {text} }} }} }} }} }}");
    let curve = |text: &str| consider(&format!("{{ input: health, curve: {text} }}"));
    assert_one_error_each(&[
        ("utility: { u: { options: {} } }".to_owned(), "{}", "is empty"),
        ("utility: { u: { options: { nap: {} } } }".to_owned(), "nap", "unknown action"),
        ("utility: { u: { every: -1, options: { eat: {} } } }".to_owned(), "-1", "zero or more"),
        ("utility: { u: { pick: { top: 0 }, options: { eat: {} } } }".to_owned(), "0", "from 1"),
        (consider("{ input: home }"), "home", "a number or a bool"),
        (consider("{ input: health, range: [1, 1] }"), "[1", "must differ"),
        (curve("{ logistik: {} }"), "logistik", "`logistic`?"),
        (curve("{ logistic: { steepness: 1 } }"), "{ steep", "`midpoint` is missing"),
        (curve("{ gaussian: { center: 0, width: 0 } }"), "0 }", "cannot be zero"),
        (curve("{ points: [[1, 0], [0, 1]] }"), "[0, 1]", "x must be above"),
    ]);
}

#[test]
fn mistakes_in_facts_and_effects() {
    let cases = [
        ("needs: [coins]", "coins", "cannot stand alone"),
        ("needs: [coins = 1]", "coins", "write `==`"),
        ("needs: [armed or hurt]", "armed", "declare a belief"),
        ("needs: [coins < armed]", "armed", "expected a number"),
        ("needs: [hurt == true]", "hurt", "is a belief"),
        ("needs: [armed > true]", "armed", "no order"),
        ("needs: armed", "armed", "expected a list"),
        ("needs: [health < 1,5]", "health", "decimal comma"),
        ("gives: [coins == 1]", "coins", "does not compare"),
        ("gives: [coins += 0.5]", "coins", "whole"),
        ("gives: [stance = alret]", "alret", "`alert`?"),
        ("gives: [armed += true]", "armed", "nothing can be added"),
        ("gives: [target = 1]", "1", "only `is set`"),
        ("for_each: bed in beds, needs: [bed.taken]", "bed.", "is not a fact"),
    ];
    let domain = |fields| format!("goap: {{ g: {{ actions: {{ eat: {{ {fields} }} }} }} }}");
    assert_one_error_each(&cases.map(|(fields, place, words)| (domain(fields), place, words)));
}

#[test]
fn mistakes_in_the_notation() {
    assert_one_error_each(&in_tree(&[
        ("\n\tdo: flee", "\t", "a tab"),
        ("{ do: “flee” }", "“", "curly quotes"),
        ("{ if: “health < 3”, do: flee }", "“", "curly quotes"),
        ("{ wait: 1,5 }", "1,5", "decimal comma"),
        ("\n    wait: 1,5", "1,5", "decimal comma"),
        ("{ if: health < 1,5, do: flee }", "health", "decimal comma"),
        ("\n    priority: [do: flee]\n    retry_after: 0,5", "0,5", "decimal comma"),
        ("{ do: flee, do: eat }", "do: eat", "duplicate key `do`"),
        ("{ if: distance(self, home) < 3, do: flee }", "distance", "put it in quotes"),
        ("{ wait: clamp(health, 1, 2) }", "clamp", "put it in quotes"),
        ("{ wait: [min(health, 1), 2] }", "min", "put it in quotes"),
        ("{ if: armed && hurt, do: flee }", "&&", "write `and`"),
        ("\n    if: !armed\n    do: flee", "!", "write `not`"),
        ("{ do: flee }\n---", "wily", "a second YAML document"),
        ("{ do:flee }", "do:", "needs an ordinary space"),
        ("\n    do:\u{a0}flee\n    name: a", ":\u{a0}", "no-break space"),
        ("\n    name: a\n    do:flee\n    if: armed", ":flee", "with a space after it"),
        ("\n    do:flee\n    name: a", ":flee", "with a space after it"),
        ("\n    name: a\n    do：flee\n    if: armed", "：", "the plain `:`"),
        ("\n    // Run.\n    do: flee", "//", "write `#`"),
        ("\n    do: flee\n      name: a", ": a", "check the indentation"),
        ("{ do: flee, uninterruptible: 'true' }", "'true'", "in quotes, which makes it text"),
        ("{ do: flee ]", "{", "invalid YAML"),
    ]));
}
