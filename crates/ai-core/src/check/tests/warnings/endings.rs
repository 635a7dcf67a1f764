//! The warnings that follow from how nodes can end.

use crate::check::tests::{load, pointed_at};

/// Each warning's message, and the text that it points at.
fn warnings(snippet: &str) -> Vec<(String, String)> {
    load(snippet).warnings.iter().map(|it| (it.message().to_owned(), pointed_at(it, snippet))).collect()
}

#[track_caller]
fn assert_warns(snippet: &str, words: &str, place: &str) {
    let found = warnings(snippet);
    let is_right = matches!(&found[..], [(message, at)] if message.contains(words) && at.starts_with(place));
    assert!(is_right, "{snippet}: {found:?}");
}

const DOMAIN: &str =
    "goap: { arm: { goals: { a: { want: [armed] } }, actions: { eat: { gives: [armed] } } } }";

fn tree(node: &str) -> String {
    format!("trees: {{ main: {{ {node} }}, roll: {{ chance: 0.5, do: eat }} }}\n{DOMAIN}")
}

#[test]
fn a_cooldown_on_a_later_child_of_a_sequence() {
    assert_warns(
        &tree("sequence: [do: flee, { cooldown: 2, do: eat }]"),
        "fails the whole sequence",
        "cooldown",
    );
}

#[test]
fn a_child_that_can_never_be_reached() {
    for node in [
        "sequence: [finish: failure, do: eat]",
        "sequence: [{ repeat: forever, do: flee }, do: eat]",
        "selector: [{ result: success, do: flee }, do: eat]",
        "selector: [{ retry: forever, do: flee }, do: eat]",
        "selector: [sequence: [log: hello, set: { coins: 1 }], do: eat]",
        "priority: [wait: 1, do: eat, do: flee]",
        "priority: [{ result: success, do: flee }, do: eat]",
        "priority: [{ result: success, sequence: [wait: 1, run: arm] }, do: eat]",
        "selector: [{ result: success, run: arm }, do: eat]",
    ] {
        assert_warns(&tree(node), "never be reached", "do: eat");
    }
}

#[test]
fn a_priority_passes_over_a_domain_whose_goals_are_met() {
    for child in [
        "{ result: success, run: arm }",
        "{ retry: forever, run: arm }",
        "{ result: invert, repeat: forever, run: arm }",
        "{ selector: [run: arm, wait: 1] }",
        "{ sequence: [log: hello, { result: success, run: arm }, log: done] }",
        "{ random: [{ result: success, run: arm }] }",
        "{ parallel: [{ result: success, run: arm }, do: flee] }",
    ] {
        assert_eq!(warnings(&tree(&format!("priority: [{child}, do: eat]"))), [], "{child}");
        assert_eq!(warnings(&tree(&format!("selector: [priority: [{child}], do: eat]"))), [], "{child}");
    }
}

#[test]
fn a_child_is_unreachable_only_if_no_arguments_reach_it() {
    let helper = |body: &str, runs: [&str; 2]| {
        let runs = runs.map(|with| format!("{{ run: helper, with: {{ {with} }} }}")).join(", ");
        format!("trees: {{ main: {{ parallel: [{runs}] }}, helper: {{ {body} }} }}")
    };
    let skip = "params: { skip: { type: bool, default: true } }, selector: [check: skip, do: eat]";
    assert_eq!(warnings(&helper(skip, ["skip: true", "skip: false"])), []);
    assert_warns(&helper(skip, ["skip: true", ""]), "never be reached", "do: eat");

    let pause = "params: { t: { type: float, default: null } }, selector: [wait: t, do: eat]";
    assert_eq!(warnings(&helper(pause, ["t: 1", ""])), []);
    let odds = "params: { p: float }, priority: [{ chance: p, do: flee }, do: eat]";
    assert_eq!(warnings(&helper(odds, ["p: 1", "p: 1"])), []);
    assert_warns(&helper(odds, ["p: 1", "p: 0.5"]), "look ready", "{ chance");
}

#[test]
fn a_branch_that_can_look_ready_and_fail_at_once() {
    for child in [
        "{ chance: 0.5, do: flee }",
        "{ run: roll }",
        "{ sequence: [set: { coins: 1 }, check: armed, do: flee] }",
        "{ sequence: [clear: target, { if: armed, do: flee }] }",
        "{ services: [{ every: 1, set: { coins: 1 } }], sequence: [check: armed, do: flee] }",
    ] {
        assert_warns(&tree(&format!("priority: [{child}, do: eat]")), "look ready", child);
    }
    assert_warns("utility: { u: { options: { flee: { chance: 0.5 } } } }", "look ready", "flee");
}

#[test]
fn an_effect_on_a_key_that_seems_meant_for_a_belief() {
    let domain = |want, gives| {
        format!(
            "goap: {{ g: {{ goals: {{ a: {{ want: [{want}] }} }}, actions: {{ eat: {{ gives: [{gives}] }} }} }} }}"
        )
    };
    assert_warns(&domain("not hurt", "health += 50"), "`health += 50` of `eat`", "not hurt");
    assert_eq!(warnings(&domain("not hurt", "health += 50, not hurt")), []);
    assert_warns(&domain("not hurt", "coins += 1"), "can never have a plan", "not hurt");
}

#[test]
fn sound_trees_give_no_warning() {
    for node in [
        "sequence: [{ cooldown: 2, do: eat }, do: flee]",
        "selector: [{ if: armed, result: success, do: flee }, do: eat]",
        "selector: [{ timeout: 1, until: armed }, do: eat]",
        "selector: [{ chance: 0.5, do: flee }, do: eat]",
        "priority: [do: flee, do: eat]",
        "priority: [sequence: [check: armed, set: { coins: 1 }, do: flee], do: eat]",
        "priority: [sequence: [set: { coins: 1 }, do: flee, check: armed], do: eat]",
        "priority: [selector: [run: roll, do: flee], do: eat]",
        "priority: [sequence: [{ repeat: 2, set: { coins: 1 } }, check: armed], do: eat]",
        "sequence: [do: flee, { cooldown: 0, do: eat }]",
    ] {
        assert_eq!(warnings(&tree(node)), [], "{node}");
    }
}

#[test]
fn a_random_with_a_child_that_cannot_fail_is_always_ready() {
    assert_warns(&tree("priority: [random: [do: flee, wait: 1], do: eat]"), "never fails", "do");
}

#[test]
fn a_state_or_a_replacement_that_has_no_effect() {
    assert_warns(
        &tree("states: { flee: , eat: { go: [{ if: hurt, to: flee }] } }"),
        "no transition leads",
        "eat",
    );
    assert_warns(&tree("run: arm, replace: { roll: arm }"), "`arm` never runs `roll`", "roll");
    assert_warns(&tree("sequence: [wait: forever, do: eat]"), "never succeeds", "do: eat");
    assert_warns(&tree("sequence: [states: { flee: }, do: eat]"), "never succeeds", "do: eat");
}

#[test]
fn a_claim_that_lapses_between_two_states() {
    let states = |cause| {
        format!(
            "states: {{ flee: {{ claim: target, go: [{{ {cause}, to: eat }}] }}, eat: {{ claim: [target] }} }}"
        )
    };
    assert_warns(&tree(&states("on: success")), "put it on the machine", "claim: [");
    assert_eq!(warnings(&tree(&states("after: 1"))), []);
    assert_eq!(warnings(&tree(&format!("claim: target, {}", states("on: success")))), []);
}
