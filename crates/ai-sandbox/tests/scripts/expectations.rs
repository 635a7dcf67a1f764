use crate::support::{assert_refused, faults, script};

const GO: &str = "{ do: go, with: { to: [1, 2.5, 3], pace: 1 / 3, gait: run } }";

/// The commands, if they are not the expected ones.
fn otherwise(tree: &str, rest: &str) -> Option<String> {
    let verdict = script(tree, rest).test().unwrap();
    assert_eq!(verdict.has_passed(), verdict.other_commands.is_none());
    verdict.other_commands.map(|lines| lines.join("; "))
}

#[test]
fn the_arguments_that_a_line_gives_are_compared_however_they_are_spaced() {
    for line in [
        "go",
        "go()",
        "go(gait=run)",
        "go(gait=run, to=[1, 2.5, 3])",
        "go ( to = [1.0,2.5,3e0] ,pace=0.333, )",
        "go(gait=\"run\")",
    ] {
        assert_eq!(otherwise(GO, &format!("expect:\n  - 0 start {line}")), None, "{line}");
    }
}

#[test]
fn a_difference_shows_the_arguments_that_were_compared() {
    for (line, actual) in [
        ("0 start go(gait=walk)", "0 start go(gait=run)"),
        ("0 start go(pace=0.33)", "0 start go(pace=0.33333334)"),
        ("0 start go(pace=0.333, to=[1, 2, 3])", "0 start go(to=[1, 2.5, 3], pace=0.333)"),
        ("1 start go(gait=run)", "0 start go(to=[1, 2.5, 3], pace=0.33333334, gait=run)"),
        ("1 start go", "0 start go"),
    ] {
        assert_eq!(otherwise(GO, &format!("expect:\n  - {line}")).as_deref(), Some(actual));
    }
}

#[test]
fn like_commands_of_one_tick_are_compared_in_turn() {
    let tree = "{ parallel: [{ do: take, with: { item: self.entity, size: 1 } }, { do: take, with: { item: self.entity, size: 2 } }] }";
    assert_eq!(otherwise(tree, "expect: [0 start take(size=1), 0 start take(size=2)]"), None);
    assert_eq!(otherwise(tree, "expect: [0 start take, 0 start take(item=0)]"), None);
    assert_eq!(
        otherwise(tree, "expect: [0 start take(size=2), 0 start take(size=1)]").unwrap(),
        "0 start take(size=1); 0 start take(size=2)"
    );
}

#[test]
fn within_a_tick_only_each_agents_own_order_matters() {
    let play = |lines: &str| {
        otherwise(
            "{ parallel: [do: a, do: b] }",
            &format!("agents: {{ ann: {{}}, bob: {{}} }}\nexpect: [{lines}]"),
        )
    };
    assert_eq!(play("0 bob start a, 0 ann start a, 0 bob start b, 0 ann start b"), None);
    assert!(play("0 ann start b, 0 ann start a, 0 bob start a, 0 bob start b").is_some());
    assert!(play("0 ann start a, 0 ann start b, 0 ann start a, 0 ann start b").is_some());
}

#[test]
fn keys_are_compared_once_the_tick_is_quiet() {
    let tree = "{ sequence: [wait: 2, do: a, set: { health: health / 3, mood: wary }, do: b] }";
    let rest = "host: { a: [{ after: 0, result: success }] }
set: [{ tick: 2, keys: { jobs: [entity: 4, entity: 2] } }]
expect_keys:
  - { tick: 1, keys: { health: 100, mood: easy, hurt_by: null, jobs: [] } }
  - { tick: 2, keys: { health: 33.333, mood: wary, jobs: [4, 2] } }
  - { tick: 3, keys: { health: 33, mood: easy, hurt_by: 7, jobs: [2, 4] } }";
    assert_eq!(
        faults(tree, rest),
        [
            "6:24 after tick 3, `health` is 33.333332, and not 33",
            "6:36 after tick 3, `mood` is wary, and not easy",
            "6:48 after tick 3, `hurt_by` is null, and not 7",
            "6:60 after tick 3, `jobs` is [4, 2], and not [2, 4]",
        ]
    );
}

#[test]
fn a_key_is_compared_for_each_agent_that_is_meant() {
    let rest = "agents: { ann: { keys: { calm: true } }, bob: {} }
expect_keys: [{ tick: 0, agent: ann, keys: { calm: true } }, { tick: 1, keys: { calm: true } }]";
    assert_eq!(faults("{ do: a }", rest), ["2:81 after tick 1, `calm` is false for bob, and not true"]);
}

#[test]
fn mistakes_in_expectations_are_located_and_named() {
    assert_refused(&[
        ("expect: [0 start go(gate=run)]", "gate", "unknown parameter `gate`"),
        ("expect: [0 start go(gait=rnu)]", "rnu", "did you mean `run`?"),
        ("expect: [0 start go(to=2)]", "2", "expected `[x, y, z]`"),
        ("expect: ['0 start go(to=(1,2,3))']", "(1", "expected `[x, y, z]`, found `(1,2,3)`"),
        ("expect: [0 start go(pace=#)]", "#", "expected a value of type `float`"),
        ("expect: [0 start go(run)]", "run", "expected `PARAMETER=VALUE`"),
        ("expect: [0 start go(pace=)]", "pace", "expected `PARAMETER=VALUE`"),
        ("expect: [0 start go(pace=null)]", "null", "never unset"),
        ("expect: ['0 start go(pace=1, pace=2)']", "pace", "given twice"),
        ("expect: [0 start go(pace=1, gait=run)]", "0", "put it in quotes"),
        ("expect: [0 start go(pace=1) now]", "(", "must end the line"),
        ("expect: [0 stop go(pace=1)]", "(", "a `stop` has no arguments"),
        ("expect: [0 ann start go]", "0", "expected a tick, then `start`"),
        ("expect_keys: [{ tick: 6, keys: { calm: true } }]", "6", "never reached"),
        ("expect_keys: [{ tick: 0, keys: { hit: true } }]", "hit", "a trigger holds nothing"),
        ("expect_keys: [{ tick: 0, keys: { open: true } }]", "open", "holds no value"),
        ("expect_keys: [{ tick: 0, keys: { calm: 1 } }]", "1", "`true` or `false`"),
    ]);
}

#[test]
fn with_several_agents_a_line_names_one() {
    for (line, words) in [
        ("0 start a", "expected a tick, then an agent"),
        ("0 guest_3 start a", "unknown agent `guest_3`"),
        ("0 guest start a", "this names 2 agents; name one, such as `guest_1`"),
    ] {
        let rest = format!("agents: {{ guest: {{ count: 2 }} }}\nexpect: [{line}]");
        let error = crate::support::read("{ do: a }", &rest).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
