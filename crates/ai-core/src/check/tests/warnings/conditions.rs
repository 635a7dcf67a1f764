use super::{assert_each_warns, assert_none_warns, tree};

fn gated(condition: &str) -> String {
    tree(&format!("do: eat, if: '{condition}'"))
}

#[test]
fn a_condition_that_is_never_true() {
    let cases = [
        "health > 22 and health < 6",
        "22 < health and health <= 22",
        "hurt and health > 50",
        "not (health < 50 or not hurt)",
        "armed and not armed",
        "armed and armed == false",
        "coins > 2 and coins < 3",
        "coins == 2.5",
        "coins >= 1 and coins <= 2 and coins != 1 and coins != 2",
        "stance == calm and stance == alert",
        "stance != calm and stance != alert",
        "stance > alert",
        "health is not set and hurt",
        "count(beds) < 0",
        "distance(self, home) < 2 and distance(self, home) > 9",
        "health < coins and coins < health",
        "if(armed, hurt, coins > 1) and health > 50 and coins == 0",
        "armed or health > 22 and health < 6",
    ];
    assert_each_warns("never_true", gated, &cases.map(|case| (case, "'")));
    assert_none_warns(
        gated,
        &[
            "health > 2 and health < 3",
            "health >= 22 and health <= 22",
            "not health < 5 and not health >= 5",
            "not armed and not armed == false",
            "coins * 0.5 > 2 and coins * 0.5 < 3",
            "health < coins and coins > health",
            "false",
            "false and armed",
            "1 > 2",
        ],
    );
}

#[test]
fn it_is_found_wherever_a_condition_stands_and_once_for_a_belief() {
    let never = |text: &str| text.replace("NEVER", "hurt and health > 50");
    let cases = [
        "trees: { t: { until: NEVER } }",
        "trees: { t: { check: NEVER }, u: { parallel: [do: eat, run: t, run: t] } }",
        "trees: { t: { states: { eat: { go: [{ if: NEVER, to: flee }] }, flee: } } }",
        "goap: { g: { goals: { a: { if: NEVER, want: [armed] } }, actions: { eat: { gives: [armed] } } } }",
        "beliefs: { odd: NEVER, odder: odd and armed }\ntrees: { t: { if: odder, while: odd, do: eat } }",
    ];
    assert_each_warns("never_true", never, &cases.map(|case| (case, "hurt and")));
    let facts = "goap: { g: { actions: { eat: { needs: [coins > 5, coins < 3] } } } }";
    assert_each_warns("never_true", never, &[(facts, "[coins")]);
}

#[test]
fn a_gate_that_contradicts_what_surrounds_it() {
    assert_each_warns(
        "never_true",
        tree,
        &[
            ("if: hurt, while: health > 50, do: eat", "health > 50"),
            ("while: hurt, sequence: [do: flee, { if: health > 50, do: eat }]", "health > 50"),
            (
                "while: armed, priority: [{ if: not armed, uninterruptible: true, do: eat }, do: flee]",
                "not armed",
            ),
            ("if: armed, sequence: [check: not armed, do: eat]", "not armed"),
        ],
    );
    assert_none_warns(
        tree,
        &[
            "if: hurt, sequence: [do: flee, { if: health > 50, do: eat }]",
            "if: armed, priority: [{ if: not armed, do: eat }, do: flee]",
            "if: armed, retry: forever, sequence: [check: not armed, do: eat]",
            "while: armed, until: not armed",
            "parallel: [{ while: armed, sequence: [do: eat, check: not armed] }, sequence: [do: flee, set: { armed: hurt }]]",
            "services: [{ every: 1, set: { armed: hurt } }], sequence: [{ while: armed, sequence: [do: eat, check: not armed] }]",
            "while: armed, sequence: [set: { armed: hurt }, check: not armed]",
            "while: armed, sequence: [{ uninterruptible: true, sequence: [do: eat, check: not armed] }]",
        ],
    );
}

#[test]
fn a_new_answer_may_contradict_a_while_before_that_is_tested() {
    let asset = |node: &str| format!("keys: {{ clear: {{ type: bool, ask: {{}} }} }}\n{}", tree(node));
    assert_none_warns(asset, &["while: clear, sequence: [do: eat, check: not clear]"]);
}

#[test]
fn a_brain_with_parameters_is_at_fault_only_if_it_is_at_every_use() {
    let helper = |limits: &str| {
        let runs = Vec::from_iter(
            limits.split_whitespace().map(|it| format!(", {{ run: h, with: {{ low: {it} }} }}")),
        );
        let body = "params: { low: float }, if: health > low and health < 10, do: eat";
        format!("trees: {{ h: {{ {body} }}, main: {{ parallel: [do: flee{}] }} }}", runs.concat())
    };
    assert_each_warns("never_true", helper, &[("20 30", "health > low")]);
    assert_none_warns(helper, &["", "20 5", "5 20", "20 5 20"]);
    let switch =
        "trees: { h: { params: { on: bool }, if: on, do: eat }, main: { run: h, with: { on: false } } }";
    assert_none_warns(str::to_owned, &[switch]);
}

#[test]
fn an_or_that_is_true_for_every_value() {
    let cases =
        ["stance != calm or stance != alert", "health > 5 or health < 10", "armed and (hurt or health > 9)"];
    assert_each_warns("always_true", gated, &cases.map(|case| (case, "'")));
    assert_none_warns(
        gated,
        &[
            "health < 5 or health > 10",
            "target is set or armed",
            "health is not set or hurt",
            "true or armed",
        ],
    );
}

#[test]
fn a_while_that_needs_a_trigger() {
    let asset = |node: &str| format!("beliefs: {{ struck: hit and armed }}\n{}", tree(node));
    let cases = [
        ("while: hit, do: eat", "hit,"),
        ("while: struck, wait: 1", "struck,"),
        ("while: hurt and hit, do: eat", "hurt"),
    ];
    assert_each_warns("while_trigger", asset, &cases);
    assert_none_warns(
        asset,
        &[
            "if: hit, do: eat",
            "while: not hit, do: eat",
            "while: hit or armed, do: eat",
            "while: since(hit) < 2, do: eat",
            "while: hit, set: { coins: 1 }",
        ],
    );
}

#[test]
fn an_inequality_on_a_key_that_starts_unset() {
    let asset = |node: &str| {
        let keys = "last: entity, mood: { type: int, default: null }, asked: { type: int, ask: {} }";
        format!("keys: {{ {keys} }}\nbeliefs: {{ moody: mood != 0 }}\n{}", tree(node))
    };
    assert_each_warns(
        "unset_inequality",
        asset,
        &[
            ("if: target is set and target != last, sequence: [do: eat, set: { last: target }]", "!= last"),
            (
                "finally: { last: target }, sequence: [until: target is set, check: last != target]",
                "!= target",
            ),
            ("if: coins != 1 and mood != 1, do: eat", "!= 1,"),
            ("sequence: [check: moody, { if: moody, do: eat }]", "!= 0"),
        ],
    );
    assert_none_warns(
        asset,
        &[
            "if: coins != 1 and asked != 1, do: eat",
            "if: mood is not set or mood != 1, do: eat",
            "if: mood is set, sequence: [do: eat, check: moody]",
            "if: not mood == 1, do: eat",
            "sequence: [set: { mood: coins }, until: mood != coins]",
            "services: [{ every: 1, set: { mood: coins } }], until: mood != coins",
            "set: { armed: mood != coins, mood: coins }",
        ],
    );
}

#[test]
fn what_the_senses_say_of_a_target_may_tell_that_it_is_set() {
    let senses = "senses: { eyes: { damage: {}, bind: { b: { target: target, sensed: armed } } } }";
    let asset = |node: &str| format!("{senses}\n{}", tree(node));
    assert_each_warns("unset_inequality", asset, &[("let: { mine: target }, until: target != mine", "!=")]);
    assert_none_warns(asset, &["check: armed and target != self.entity"]);
}
