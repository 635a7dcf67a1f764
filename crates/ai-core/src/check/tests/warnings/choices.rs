//! Children, options, transitions and goals that never have their turn.

use super::{assert_each_warns, assert_none_warns, tree};

fn priority(children: &str) -> String {
    tree(&format!("priority: [{children}]"))
}

#[test]
fn a_child_with_a_narrower_condition_than_an_earlier_one() {
    let cases = [
        "{ while: health < 50, do: eat }, { do: flee, while: hurt }",
        "{ if: not armed, do: eat }, { do: flee, if: not (armed or hurt) }",
        "{ if: coins >= 1, do: eat }, { do: flee, if: coins > 1.5 }",
        "{ if: stance != calm, do: eat }, { do: flee, if: stance == alert and hurt, cooldown: 1 }",
        "{ sequence: [check: armed, do: eat] }, { do: flee, if: armed and hit }",
        "{ if: home is set, do: move_to, with: { to: home } }, { do: flee, if: home is set and hurt }",
        "{ if: armed, do: eat }, { if: not armed, do: eat }, { do: flee, if: hurt }",
        "{ if: armed, do: eat }, { do: flee, if: armed, cooldown: 5 }",
        "{ if: armed, wait: 1 }, { do: flee, if: armed }",
    ];
    assert_each_warns("shadowed", priority, &cases.map(|case| (case, "{ do: flee")));
}

#[test]
fn a_child_with_a_condition_after_one_with_none() {
    assert_each_warns(
        "after_fallback",
        priority,
        &[
            ("do: eat, { claim: target, do: flee }", "{ claim"),
            ("do: eat, { if: hurt, do: flee }", "{ if: hurt"),
            ("sequence: [do: eat, wait: [1, 2]], sequence: [check: hurt, do: flee]", "sequence: [check"),
            ("{ do: move_to, with: { to: self, speed: health } }, { if: hit, do: flee }", "{ if: hit"),
            ("{ states: { eat: } }, priority: [{ if: hurt, do: flee }]", "priority: [{ if"),
        ],
    );
}

#[test]
fn a_fall_back_or_a_child_that_can_have_its_turn_is_not_shadowed() {
    assert_none_warns(
        priority,
        &[
            "{ while: hurt, do: flee }, { while: health < 50, do: eat }",
            "do: eat, do: flee",
            "do: eat, { do: move_to, with: { to: home } }",
            "{ if: hurt, do: eat }, { if: health < 25, do: flee }",
            "{ if: armed, do: eat }, { if: not armed, do: eat }, do: flee",
            "{ if: armed, do: eat }, { if: hurt, do: eat }, { if: armed or hurt, do: flee }",
            "{ cooldown: 1, do: eat }, { if: hurt, do: flee }",
            "{ claim: target, do: eat }, { if: hurt, do: flee }",
            "{ timeout: 1, do: eat }, { if: hurt, do: flee }",
            "{ result: failure, do: eat }, { if: hurt, do: flee }",
            "sequence: [do: eat, check: armed], { if: hurt, do: flee }",
            "{ do: move_to, with: { to: home } }, { if: hurt, do: flee }",
            "{ if: false, do: eat }, { if: hurt, do: flee }",
            "{ if: armed, do: eat }, { result: invert, check: armed and hurt }",
        ],
    );
    assert_none_warns(tree, &["selector: [do: eat, { if: hurt, do: flee }]"]);
}

#[test]
fn a_side_branch_of_a_parallel_that_ends_at_once() {
    assert_each_warns("unreachable", tree, &[("parallel: [set: { coins: 1 }, do: eat]", "do: eat")]);
    assert_none_warns(
        tree,
        &["ends: all, parallel: [log: a, do: eat]", "parallel: [{ repeat: 2, log: a }, do: eat]"],
    );
}

fn set(fields: &str) -> String {
    format!("utility: {{ u: {{ {} }} }}", fields.replace("HURT", "consider: { c: { input: health } }"))
}

#[test]
fn an_option_below_a_tier_that_is_never_vetoed() {
    let cases = [
        "options: { flee: { weight: 9 }, eat: { tier: 1 } }",
        "pick: weighted, options: { eat: { tier: 1, if: health < 50 }, flee: { if: hurt } }",
        "options: { eat: { tier: 1, consider: { c: { input: health, curve: { logistic: { steepness: 9, midpoint: 0.5 } } } } }, flee: }",
    ];
    assert_each_warns("outranked", set, &cases.map(|case| (case, "flee")));
    assert_none_warns(
        set,
        &[
            "options: { eat: { tier: 1, HURT }, flee: }",
            "options: { eat: { tier: 1, if: hurt }, flee: }",
            "options: { eat: { tier: 1, cooldown: 1 }, flee: }",
            "options: { eat: { tier: 1, for_each: bed in beds }, flee: }",
            "options: { move_to: { tier: 1, with: { to: home } }, flee: }",
            "no_repeat: 1, options: { eat: { tier: 1 }, flee: }",
        ],
    );
}

#[test]
fn an_option_whose_best_score_cannot_win() {
    let cases = [
        "options: { flee: { weight: 0.5, HURT }, eat: }",
        "options: { eat: , flee: { HURT } }",
        "options: { eat: { weight: 2 }, flee: { if: hurt } }",
        "options: { eat: { consider: { c: { input: armed, curve: { points: [[0, 0.6], [1, 1]] } } } }, flee: { weight: 0.5, HURT } }",
    ];
    assert_each_warns("outweighed", set, &cases.map(|case| (case, "flee")));
    assert_none_warns(
        set,
        &[
            "options: { flee: { HURT }, eat: }",
            "options: { eat: { weight: 0.3 }, flee: { HURT } }",
            "options: { eat: , flee: { weight: 0.1 } }",
            "options: { eat: , flee: { weight: 0, HURT } }",
            "options: { eat: , flee: { weight: health, HURT } }",
            "options: { eat: { weight: health }, flee: { weight: 0.5, HURT } }",
            "options: { eat: , flee: { tier: 1, weight: 0.5, HURT } }",
            "pick: { top: 2 }, options: { eat: , flee: { weight: 0.5, HURT } }",
        ],
    );
}

#[test]
fn a_transition_that_is_never_taken() {
    // What the machine has, what its first state has, and what the state `a` has.
    let machine = |case: &str| {
        let [machine, first, target] = case.split('|').collect::<Vec<_>>().try_into().unwrap();
        tree(&format!("{machine} states: {{ eat: {{ {first} }}, a: {{ {target} do: flee }} }}"))
    };
    let cases = [
        "|go: [{ if: health < 50, to: a }, { finish: success, if: hurt }]|",
        "|go: [{ on: end, to: a }, { finish: success, on: success, if: hurt }]|",
        "|go: [{ after: [1, 2], to: a }, { finish: success, after: 3 }]|",
        "from_any: [{ if: armed, to: a }],|go: [{ finish: success, if: armed and hit }]|",
        "from_any: [{ if: armed, to: a }, { finish: success, if: armed }],||",
        "|repeat: forever, go: [{ if: armed, to: a }, { finish: success, on: success }]|",
    ];
    assert_each_warns("dead_transition", machine, &cases.map(|case| (case, "{ finish")));
    assert_each_warns(
        "dead_transition",
        machine,
        &[("|go: [{ if: armed, to: a }]|if: not armed,", "{ if: armed")],
    );
    assert_none_warns(
        machine,
        &[
            "|go: [{ if: hurt, to: a }, { finish: success, if: health < 50 }]|",
            "|go: [{ if: health < 50, to: a }, { finish: success, if: hurt }]|cooldown: 1,",
            "|go: [{ if: health < 50, after: 1, to: a }, { finish: success, if: hurt }]|",
            "|go: [{ if: hurt, to: a }, { finish: success, on: end, if: hurt }]|",
            "|go: [{ on: success, to: a }, { finish: success, on: end }]|",
            "|go: [{ after: [1, 4], to: a }, { finish: success, after: 3 }]|",
            "|go: [{ if: hit or armed, to: a }, { finish: success, if: armed }]|",
            "from_any: [{ if: armed, to: eat }],|go: [{ if: armed and hurt, to: a }]|",
            "from_any: [{ if: armed, to: a }],|go: [{ if: armed, to: a }]|",
        ],
    );
}

#[test]
fn a_goal_towards_which_no_action_works() {
    let domain = |case: &str| {
        let (want, gives) = case.split_once('|').unwrap();
        format!(
            "goap: {{ g: {{ goals: {{ a: {{ want: [{want}] }} }}, actions: {{ eat: {{ gives: [{gives}] }} }} }} }}"
        )
    };
    let cases = [
        ("armed|not armed", "armed"),
        ("coins > 3|coins -= 1", "coins"),
        ("coins > 3, hurt|coins = 2", "coins"),
    ];
    assert_each_warns("dead_goal", domain, &cases);
    assert_none_warns(
        domain,
        &["armed, hurt|armed", "coins > 3|coins -= health", "coins > health|coins = 2", "|armed"],
    );
}
