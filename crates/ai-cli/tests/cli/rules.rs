//! `wily test`, `wily run` and `wily replay` report the rules that are broken.

use serde_json::json;

use crate::support::Folder;

const ASSET: &str = "wily: 1
keys: { health: { type: float, default: 100 } }
actions: { attack: {} }
trees: { guard: { if: health > 0, do: attack } }
";
const RULES: &str = "wily: 1\nrules: { guard: { rests: { never: doing(attack) and health <= 0 } } }";
const GAME: &str = "agents: { ann: { brain: guard, count: 2 } }
duration: 5
actions: { attack: { wait: forever } }
events: [{ at: 2, who: ann, do: { set: { health: 0 } } }]";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("guard.yaml", ASSET);
    folder.write("rules.yaml", RULES);
    folder.write("plain.yaml", format!("assets: guard.yaml\n{GAME}"));
    folder.write("ruled.yaml", format!("assets: [guard.yaml, rules.yaml]\n{GAME}"));
    folder
}

#[test]
fn a_run_and_its_replay_name_a_broken_rule_and_so_does_a_new_rule_on_an_old_log() {
    let folder = folder();
    let expected = json!({ "broken_rule": "rests", "brain": "guard", "agent": "ann_1", "tick": 19, "time": 2.0, "times": 2, "agents": 2 });
    assert_eq!(folder.wily(&["run", "plain.yaml", "--record", "plain.wlog"]).status, 0);
    for command in [
        &["run", "ruled.yaml", "--record", "ruled.wlog"][..],
        &["replay", "ruled.wlog"],
        &["replay", "plain.wlog", "--assets", "guard.yaml", "rules.yaml"],
    ] {
        let run = folder.wily(&[command, &["--json"]].concat());
        let lines = run.objects();
        assert_eq!((run.status, lines.len(), &lines[0]), (1, 2, &expected), "{command:?}");
        assert!(command[0] == "run" || lines[1]["identical"] == true, "{run:?}");
    }
    assert_eq!(folder.wily(&["replay", "ruled.wlog", "--assets", "guard.yaml"]).status, 0);
}

/// The ticks, of 0.5 s each, in which each rule is first broken under those writes.
fn broken(rules: &str, set: &str) -> String {
    let folder = folder();
    folder.write("rules.yaml", format!("wily: 1\nrules: {{ guard: {{ {rules} }} }}"));
    folder.write(
        "test.yaml",
        format!("assets: [guard.yaml, rules.yaml]\nbrain: guard\ndt: 0.5\nticks: 20\nset: [{set}]"),
    );
    let run = folder.wily(&["test", "test.yaml"]);
    let ticks = run.stderr.lines().filter_map(|line| Some(line.split_once(" in tick ")?.1));
    let ticks = Vec::from_iter(ticks).join(" ");
    assert_eq!(run.status, i32::from(!ticks.is_empty()), "{run:?}");
    ticks
}

#[test]
fn a_deadline_runs_only_while_when_holds_and_then_does_not() {
    let rule = "heals: { when: health < 50, then: health == 7, within: 2 }";
    let health = |writes: &[(u32, u32)]| {
        Vec::from_iter(
            writes.iter().map(|(tick, health)| format!("{{ tick: {tick}, keys: {{ health: {health} }} }}")),
        )
        .join(", ")
    };
    assert_eq!(broken(rule, &health(&[(3, 10)])), "7");
    assert_eq!(broken(rule, &health(&[(3, 10), (7, 7)])), "");
    assert_eq!(broken(rule, &health(&[(3, 10), (6, 60), (7, 10)])), "11");
    assert_eq!(broken(rule, &health(&[(3, 10), (6, 7), (7, 10)])), "11");
    assert_eq!(broken("sane: { assume: health <= 100 }", &health(&[(4, 101)])), "4");
}

#[test]
fn a_rule_may_read_where_the_agent_is_although_its_brain_does_not() {
    let rule = "stays: { never: 'distance(self, [0, 0, 0]) > 5' }";
    assert_eq!(
        broken(rule, "{ tick: 2, keys: { self: [5, 0, 0] } }, { tick: 4, keys: { self: [6, 0, 0] } }"),
        "4"
    );
}

#[test]
fn a_rule_that_cannot_be_tested_is_an_error_that_says_why() {
    let folder = Folder::new();
    let keys = "keys: { hit: trigger, on: bool, near: { type: bool, ask: { params: { to: int } } } }";
    for (rules, cause) in [
        ("gard: { a: { never: on } }", "unknown brain `gard`"),
        ("guard: { a: { never: doing(atack) } }", "unknown action `atack`"),
        ("guard: { a: { never: hit } }", "cannot read a trigger"),
        ("guard: { a: { never: near(1) } }", "cannot ask a question"),
        ("guard: { a: { never: since(on) > 1 } }", "only a `since` that its brain reads"),
        ("guard: { a: { when: on, then: on } }", "within"),
        ("guard: { a: { never: on, assume: on } }", "exactly one of"),
        ("guard: { a: {} }", "exactly one of"),
        ("guard: { a: { host_never_writes: [near] } }", "no key that a host writes"),
    ] {
        folder.write("a.yaml", format!("wily: 1\n{keys}\nactions: {{ attack: {{}} }}\ntrees: {{ guard: {{ do: attack }} }}\nrules: {{ {rules} }}"));
        let run = folder.wily(&["check", "a.yaml"]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{rules}: {run:?}");
    }
    folder.write(
        "a.yaml",
        "wily: 1\nactions: { attack: {} }\ntrees: { guard: { if: not doing(attack), do: attack } }",
    );
    assert!(folder.wily(&["check", "a.yaml"]).stderr.contains("`doing` stands only in a rule"));
}
