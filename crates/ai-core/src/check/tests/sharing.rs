//! Mistakes in claims, `let`s, questions and generated points.

use super::{assert_one_error_each, load};

const DECLARATIONS: &str = "
keys:
  hidden: { type: bool, ask: { params: { at: vec3 } } }
slots: { token: {}, cover: { radius: 2 } }";

fn assert_errors(brain: impl Fn(&str) -> String, cases: &[(&str, &str, &str)]) {
    let case = |&(node, place, words)| (format!("{DECLARATIONS}\n{}", brain(node)), place, words);
    assert_one_error_each(&cases.iter().map(case).collect::<Vec<_>>());
}

#[test]
fn mistakes_in_slots() {
    assert_one_error_each(&[
        ("slots: { s: 2 }", "2", "a slot, such as"),
        ("slots: { s: { capasity: 2 } }", "capasity", "`capacity`"),
        ("slots: { s: { capacity: 1.5 } }", "1.5", "a whole number"),
        ("slots: { s: { capacity: coins } }", "coins", "it reads `coins`"),
        ("slots: { s: { scope: agent } }", "agent", "`group`"),
        ("slots: { s: { radius: 0 } }", "0", "above zero"),
        ("slots: { s: { rest: -1 } }", "-1", "zero"),
    ]);
}

#[test]
fn mistakes_in_a_node() {
    assert_errors(
        |fields| format!("trees: {{ main: {{ do: flee, {fields} }} }}"),
        &[
            ("claim: token", "token", "claim it as `{ slot: token }`"),
            ("claim: home", "home", "entity"),
            ("claim: self", "self", "`self.entity`"),
            ("if: holder(token) is set", "token", "`holder(ENTITY, token)`"),
            ("if: target.position is set", "target", "not a `for_each` variable"),
            ("claim: []", "[]", "at least one thing"),
            ("claim: { slot: tokn }", "tokn", "did you mean `token`"),
            ("claim: { on: target }", "{ on", "`slot`"),
            ("claim: { slot: token, at: home }", "home", "needs a `radius`"),
            ("claim: { slot: cover }", "{ slot", "is claimed `at` a point"),
            ("claim: { slot: cover, on: target, at: home }", "home", "not both"),
            ("if: 'holder(target, tokn) is set'", "tokn", "did you mean `token`"),
            ("if: holder(home) is set", "home", "entity"),
            ("if: self.name is set", "name", "only `self.entity`"),
            ("if: hidden", "hidden", "give it its arguments"),
            ("if: 'hidden(home, home)'", "hidden", "asked as `hidden(at)`"),
            ("if: hidden(coins)", "coins", "vec3"),
            ("if: armed(home)", "armed", "takes no arguments"),
            ("finally: { hidden: true }", "hidden", "is a question"),
            ("let: { first: coins, second: first }", "first }", "is given by a `let`"),
            ("let: { was: coins }, finally: { was: 1 }", "was: 1", "a `let` gives it"),
            ("let: { self: coins }", "self", "self"),
            ("cooldown: { seconds: 1, per_candidate: true }", "true", "needs a `for_each`"),
            ("if: 'ring(home, 1, 4) is set'", "ring", "only in a `for_each`"),
        ],
    );
}

#[test]
fn mistakes_in_an_option() {
    assert_errors(
        |fields| format!("utility: {{ main: {{ options: {{ flee: {{ {fields} }} }} }} }}"),
        &[
            ("for_each: 's in ring(home, 2)'", "ring", "a centre, a radius and a count"),
            ("for_each: 's in ring(home, 2, coins)'", "coins", "a whole number"),
            ("for_each: 's in disc(coins, 2, 4)'", "coins", "vec3"),
            ("for_each: 's in ring(home, 2, 4)', claim: s", "s }", "only `s.position`"),
            ("for_each: 's in ring(home, 2, 4)', if: s.taken", "taken", "only a `position`"),
            ("let: { was: coins }, consider: { a: { input: was } }", "was }", "is given by a `let`"),
            ("let: { c: home }, for_each: 's in ring(c, 2, 4)'", "c, 2", "is given by a `let`"),
            ("for_each: s in beds, if: s.taken.x", ".x", "no fields of its own"),
        ],
    );
}

#[test]
fn a_declared_name_hides_a_new_word() {
    load(
        "keys: { holder: entity, ring: list }
utility: { main: { options: { flee: { for_each: disc in ring, if: holder != disc } } } }",
    );
}

#[test]
fn a_claim_that_two_steps_take_in_a_row_gets_a_warning_unless_it_is_held_around_them() {
    let steps = "sequence: [{ claim: target, do: eat }, { claim: [target], do: flee }]";
    let warnings = |fields: &str| load(&format!("trees: {{ main: {{ {fields} }} }}")).warnings;
    assert!(warnings(steps)[0].message().contains("put it on the sequence"));
    assert!(warnings(&format!("claim: target, {steps}")).is_empty());
}
