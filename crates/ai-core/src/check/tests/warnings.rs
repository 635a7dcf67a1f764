use super::{load, pointed_at};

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

fn tree(node: &str) -> String {
    format!("trees: {{ main: {{ {node} }}, roll: {{ chance: 0.5, do: eat }} }}")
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
    ] {
        assert_warns(&tree(node), "never be reached", "do: eat");
    }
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
    assert_eq!(warnings(&domain("not hurt", "coins += 1")), []);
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
    ] {
        assert_eq!(warnings(&tree(node)), [], "{node}");
    }
}
