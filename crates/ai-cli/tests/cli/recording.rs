//! Scripts recorded with `wily test --record`, and what the other commands make of their logs.

use crate::support::Folder;

/// Records a script of 80 ticks, four to the second, whose brain is `brain`.
fn record(brains: &str, rest: &str) -> Folder {
    let script = format!(
        "assets:\n  wily: 1\n  keys: {{ on: bool, done: bool, n: int, health: {{ type: float, default: 100 }} }}\n  \
         actions: {{ patrol: {{}}, flee: {{}} }}\n  {brains}\nbrain: brain\ndt: 0.25\nticks: 80\n{rest}\n"
    );
    let folder = Folder::new();
    folder.write("script.yaml", script);
    let run = folder.wily(&["test", "script.yaml", "--record", "run.wlog"]);
    assert_eq!(run.status, 0, "{run:?}");
    folder
}

#[track_caller]
fn assert_only(symptom: &str, brains: &str, rest: &str) {
    let run = record(brains, rest).wily(&["diagnose", "run.wlog", "--json"]);
    let found: Vec<_> = run.objects().iter().map(|it| format!("{} {}", it["symptom"], it["agent"])).collect();
    assert_eq!((found, run.status, run.stderr), (vec![format!("{symptom:?} \"agent\"")], 1, String::new()));
}

/// Turns the key `on` over on each of ticks 20 to 39.
fn flicker() -> String {
    let writes = (20..40).map(|tick| format!("{{ tick: {tick}, keys: {{ on: {} }} }}", tick % 2 == 0));
    format!("set: [{}]", writes.collect::<Vec<_>>().join(", "))
}

const ALWAYS_FAILS: &str = "host: { patrol: [{ after: 1, result: failure }] }";
const INSTANT: &str = "host: { patrol: [{ after: 0, result: success }] }";
const BUSYWORK: &str = "sequence: [{ check: true }, { check: true }, { check: true }, { check: true }, \
                        { check: true }, { check: true }, { check: true }, { do: patrol }]";

#[test]
fn each_planner_can_be_caught_flapping() {
    for brains in [
        "trees: { brain: { priority: [{ while: on, do: flee }, { do: patrol }] } }",
        "utility: { brain: { options: { flee: { consider: { fear: { input: on } } }, patrol: { weight: 0.5 } } } }",
        "goap: { brain: { goals: { safe: { priority: 2, if: on, while: on, want: [done] }, work: { want: [n > 0] } }, \
         actions: { flee: { gives: [done] }, patrol: { gives: [n = 1] } } } }",
    ] {
        assert_only("flapping", brains, &flicker());
    }
}

#[test]
fn each_planner_can_be_caught_stuck_failing() {
    for brains in [
        "trees: { brain: { do: patrol } }",
        "trees: { brain: { priority: [{ do: patrol }] } }",
        "utility: { brain: { options: { patrol: {} } } }",
        "goap: { brain: { goals: { work: { want: [done] } }, actions: { patrol: { gives: [done] } } } }",
    ] {
        assert_only("stuck_failing", brains, ALWAYS_FAILS);
    }
}

#[test]
fn each_planner_can_be_caught_idle() {
    for brains in [
        "trees: { brain: { if: on, do: patrol } }",
        "utility: { brain: { options: { patrol: { consider: { wish: { input: on } } } } } }",
        "goap: { brain: { goals: { work: { want: [done] } }, actions: { patrol: { needs: [on], gives: [done] } } } }",
    ] {
        assert_only("idle", brains, "");
    }
}

#[test]
fn each_planner_can_be_caught_thrashing() {
    for brains in [
        format!("trees: {{ brain: {{ {BUSYWORK} }} }}"),
        format!("utility: {{ brain: {{ options: {{ fuss: {{ {BUSYWORK} }} }} }} }}"),
        format!(
            "goap: {{ brain: {{ goals: {{ work: {{ want: [done] }} }}, actions: {{ fuss: {{ gives: [done], {BUSYWORK} }} }} }} }}"
        ),
    ] {
        assert_only("thrashing", &brains, INSTANT);
    }
}

#[test]
fn healthy_agents_get_no_finding() {
    let flinches = format!("{}\nhost: {{ flee: [{{ after: 0, result: success }}] }}", flicker());
    for (brains, rest) in [
        ("trees: { brain: { do: patrol } }", ""),
        ("trees: { brain: { do: patrol } }", INSTANT),
        ("trees: { brain: { until: on } }", ""),
        ("trees: { brain: { wait: 15 } }", ""),
        ("trees: { brain: { cooldown: 15, do: patrol } }", INSTANT),
        ("trees: { brain: { parallel: [{ do: patrol }, { do: flee }] } }", INSTANT),
        (
            "trees: { brain: { priority: [{ if: on, finally: { on: false }, do: flee }, { do: patrol }] } }",
            &flinches,
        ),
        (
            "goap: { brain: { goals: { calm: { want: [not on] } }, actions: { flee: { gives: [not on] } } } }",
            "",
        ),
    ] {
        let run = record(brains, rest).wily(&["diagnose", "run.wlog", "--json"]);
        assert_eq!((run.status, run.stdout.as_str()), (0, ""), "{brains}");
    }
}

#[test]
fn a_marker_is_exported_with_its_text() {
    let folder = record("trees: { brain: { sequence: [{ wait: 1 }, { log: rested }, { do: patrol }] } }", "");
    let lines = folder.wily(&["export", "run.wlog"]).objects();
    let marker = lines.iter().find(|line| line["event"] == "marker").unwrap();
    assert_eq!((&marker["node"], &marker["tick"]), (&"rested".into(), &4.into()));
}

#[test]
fn one_log_cannot_take_two_scripts() {
    let folder = record("trees: { brain: { do: patrol } }", "");
    let run = folder.wily(&["test", "script.yaml", "script.yaml", "--record", "two.wlog"]);
    assert!(run.status == 2 && !folder.path().join("two.wlog").exists(), "{run:?}");
}
