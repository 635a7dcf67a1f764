use crate::explored;

fn unreached(keys: &str, tree: &str) -> Vec<(String, bool)> {
    let report =
        explored(&format!("keys: {{ {keys} }}\nactions: {{ a: {{}}, b: {{}}, go: {{ to: vec3 }} }}\n{tree}"));
    report.unreached.into_iter().map(|node| (node.path, node.is_proved)).collect()
}

#[test]
fn only_the_outermost_node_that_cannot_run_is_named() {
    let tree = "trees: { main: { priority: [{ while: hp < 50, wait: forever }, \
                { name: flee, if: hp < 20, sequence: [{ do: a }, { do: b }] }, { do: a }] } }";
    assert_eq!(unreached("hp: float", tree), [("flee".to_owned(), true)]);
}

#[test]
fn a_branch_behind_an_action_runs_when_that_fails() {
    assert_eq!(
        unreached(
            "hp: float",
            "trees: { main: { priority: [{ while: hp < 50, do: a }, { if: hp < 20, do: b }] } }"
        ),
        []
    );
}

#[test]
fn a_do_whose_argument_is_never_set_does_not_run() {
    let tree = "trees: { main: { selector: [{ do: go, with: { to: home } }, { do: a }] } }\n";
    assert_eq!(unreached("home: vec3", tree), []);
    let rule = "rules: { main: { own: { host_never_writes: home } } }";
    assert_eq!(unreached("home: vec3", &format!("{tree}{rule}")), [("selector/do:go".to_owned(), true)]);
}

#[test]
fn narrow_ranges_arithmetic_long_times_and_rare_draws_are_reached() {
    let branches = [
        "{ if: hp > 0.1 and hp < 0.1000001, do: a }",
        "{ if: n > 2.5 and n < 3.5, do: a }",
        "{ if: hp * 4 - 3 == 1001, do: a }",
        "{ if: since(n) > 300 and since(n) < 301, do: a }",
        "{ if: 'distance(self, home) > 40 and distance(self, home) < 41', do: a }",
        "{ let: { old: n }, if: old == 77, do: a }",
        "{ chance: 0.002, do: a }",
        "{ do: b }",
    ];
    let tree = format!("trees: {{ main: {{ selector: [{}] }} }}", branches.join(", "));
    assert_eq!(unreached("hp: float, n: int, home: vec3", &tree), []);
}

#[test]
fn a_draw_too_rare_to_come_up_is_not_called_impossible() {
    let report = explored(
        "actions: { a: {}, b: {} }\ntrees: { main: { selector: [{ chance: 1e-12, do: a }, { do: b }] } }",
    );
    assert_eq!((report.unreached[0].is_proved, report.shortfall.is_some()), (false, true));
}

#[test]
fn a_goal_with_no_plan_and_an_action_that_no_plan_needs_are_named() {
    let domain = "goap: { main: { goals: { fed: { want: [full] }, rich: { want: [gold] } }, \
                  actions: { a: { needs: [food], gives: [full] }, b: { gives: [dizzy] } } } }";
    let named = unreached("full: bool, gold: bool, food: bool, dizzy: bool", domain);
    assert_eq!(named, [("goal:rich".to_owned(), false), ("b".to_owned(), false)]);
}
