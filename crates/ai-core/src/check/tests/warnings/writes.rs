use super::{assert_each_warns, assert_none_warns, tree};

#[test]
fn a_write_to_a_key_that_the_senses_write() {
    let sensed = |brains: &str| {
        format!(
            "senses: {{ eyes: {{ damage: {{}}, bind: {{ b: {{ target: target, sensed: armed, gained: hit }} }} }} }}\n{brains}"
        )
    };
    let cases = [
        ("clear: target", "target }"),
        ("do: eat, finally: { coins: 1, armed: false }", "armed: false"),
        ("do: eat, services: [{ every: 1, set: { armed: true } }]", "armed: true"),
    ];
    assert_each_warns("writes_bound", |node| sensed(&tree(node)), &cases);
    let applied = "goap: { g: { actions: { eat: { gives: [coins += 1, not armed], apply: true } } } }";
    assert_each_warns("writes_bound", sensed, &[(applied, "not armed")]);
    assert_none_warns(sensed, &[&applied.replace("true", "false"), &tree("set: { hit: true, coins: 1 }")]);

    // With two profiles, a brain must show which is its own.
    let two = |node: &str| sensed(&tree(node)).replacen("eyes:", "numb: { damage: {} }, eyes:", 1);
    assert_each_warns("writes_bound", two, &[("if: armed, clear: target", "target }")]);
    assert_none_warns(two, &["clear: target"]);
}

#[test]
fn a_fraction_that_an_int_cuts_off() {
    let asset = |node: &str| tree(node) + "\nactions: { pay: { sum: int } }";
    assert_each_warns(
        "truncates",
        asset,
        &[
            ("set: { health: 0.5, coins: 1.5 }", "1.5"),
            ("do: eat, finally: { coins: coins - 0.25 }", "coins - "),
            (
                "do: eat, services: [{ every: 1, set: { coins: 'clamp(coins + if(armed, 2, -0.5), 0, 9)' } }]",
                "'clamp",
            ),
            ("do: pay, with: { sum: 2.5 }", "2.5"),
        ],
    );
    let values =
        ["coins / 2", "health", "health + 0.5", "coins * 0.9", "coins + 1.0", "coins + 0.5 + 0.5", "null"];
    assert_none_warns(|value| tree(&format!("set: {{ coins: {value} }}")), &values);
}

#[test]
fn a_service_whose_node_does_not_last_for_its_interval() {
    let served =
        |node: &str| tree(&format!("services: [{{ every: 2, set: {{ coins: coins + 1 }} }}], {node}"));
    let cases = [
        "wait: 1",
        "repeat: forever, sequence: [check: armed, wait: [0.5, 1], wait: 0.5]",
        "log: again",
        "timeout: 1, do: eat",
        "sequence: [{ timeout: 1, do: eat }]",
        "priority: [{ if: hurt, do: flee }, wait: 0.1]",
    ];
    assert_each_warns("restarted_service", served, &cases.map(|case| (case, "2, set")));
    assert_none_warns(
        served,
        &[
            "wait: 2",
            "wait: [1, 3]",
            "wait: health",
            "do: eat",
            "sequence: [wait: 1, wait: 1]",
            "sequence: [{ repeat: forever, wait: 1 }]",
        ],
    );
    let copied =
        "services: [{ every: 2, set: { coins: health } }], priority: [{ if: hurt, do: flee }, wait: 0.1]";
    assert_none_warns(tree, &[copied]);
}
