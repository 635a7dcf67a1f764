//! Scripts recorded with `wily test --record`, and what the other commands make of their logs.

use std::time::Duration;

use serde_json::json;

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

#[test]
fn recording_overwrites_an_old_log_and_no_other_file() {
    let folder = record("trees: { brain: { do: patrol } }", "");
    let status = |log| folder.wily(&["test", "script.yaml", "--record", log]).status;
    assert_eq!([status("script.yaml"), status("run.wlog"), status("no/such/folder.wlog")], [2, 0, 2]);
}

const GUARD: &str = "trees: { brain: { priority: [{ while: health < 25, do: flee }, { do: patrol }] } }";
const WOUNDS: &str = "set: [{ tick: 10, keys: { health: 30 } }, { tick: 20, keys: { health: 10 } }]\n\
                      host: { patrol: [{ after: 3, result: success }] }";

/// Writes the script's asset with other brains.
fn edit(folder: &Folder, brains: &str) {
    let keys = "keys: { extra: int, health: { type: float, default: 100 } }";
    folder
        .write("edited.yaml", format!("wily: 1\n{keys}\nactions: {{ flee: {{}}, patrol: {{}} }}\n{brains}"));
}

#[test]
fn a_log_replays_identically() {
    let run = record(GUARD, WOUNDS).wily(&["replay", "run.wlog", "--json"]);
    assert_eq!((run.status, run.objects()), (0, vec![json!({ "identical": true, "ticks": 80 })]));
}

#[test]
fn other_assets_show_the_first_decision_that_differs_and_both_sides() {
    let folder = record(GUARD, WOUNDS);
    edit(&folder, &GUARD.replace("25", "35"));
    let run = folder.wily(&["replay", "run.wlog", "--assets", "edited.yaml", "--json"]);
    let expected = json!({
        "identical": false, "tick": 10, "agent": "agent", "time": 2.75,
        "recorded": "nothing", "replayed": "stop patrol (takeover), start flee",
    });
    assert_eq!((run.status, run.objects()), (1, vec![expected]));
    let text = folder.wily(&["replay", "run.wlog", "--assets", "edited.yaml"]).stdout;
    assert!(text.contains("health < 25") && text.contains("health < 35"), "{text}");
}

#[test]
fn an_edit_that_renumbers_everything_and_changes_no_decision_is_identical() {
    let folder = record(GUARD, WOUNDS);
    edit(&folder, &GUARD.replace("priority: [", "priority: [{ if: extra > 0, chance: 0.5, wait: 1 }, "));
    let run = folder.wily(&["replay", "run.wlog", "--assets", "edited.yaml"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "identical: 80 ticks\n"));
}

#[test]
fn a_default_that_the_script_writes_over_may_change() {
    for (start, status) in [("{ tick: 0, keys: { health: 100 } }, ", 0), ("", 1)] {
        let folder = record(GUARD, &WOUNDS.replace("set: [", &format!("set: [{start}")));
        let script = std::fs::read_to_string(folder.path().join("script.yaml")).unwrap();
        folder.write("edited.yaml", script.replace("default: 100", "default: 10"));
        let run = folder.wily(&["replay", "run.wlog", "--assets", "edited.yaml"]);
        assert!(
            run.status == status && run.stdout.starts_with(["identical", "differs"][status as usize]),
            "{run:?}"
        );
    }
}

#[test]
fn an_edit_that_needs_what_the_log_lacks_says_from_when_it_cannot_tell_and_why() {
    let brains = "senses: { eyes: { every: 0, sight: { radius: 10 }, bind: { any: { visible: on } } } }\n  \
                  trees: { brain: { priority: [{ while: on, do: flee }, { do: patrol }] } }";
    let folder = record(brains, "senses: eyes\nentities: [{ tick: 6, entity: 7, position: [15, 0, 0] }]");
    let script = std::fs::read_to_string(folder.path().join("script.yaml")).unwrap();
    folder.write("edited.yaml", script.replace("radius: 10", "radius: 20"));
    let reason = "these assets ask for a line of sight to entity 7, and the log has no answer";

    let run = folder.wily(&["replay", "run.wlog", "--assets", "edited.yaml"]);
    assert_eq!(
        (run.status, run.stdout),
        (1, format!("cannot tell from tick 6 (00:01.750) for agent, because {reason}\n"))
    );
    let run = folder.wily(&["replay", "run.wlog", "--assets", "edited.yaml", "--json"]);
    let expected = json!({
        "identical": false, "tick": 6, "agent": "agent", "time": 1.75,
        "recorded": "unknown", "replayed": "unknown", "cannot_tell": reason,
    });
    assert_eq!((run.status, run.objects()), (1, vec![expected]));
}

#[test]
fn broken_assets_are_refused_with_their_place() {
    let folder = record(GUARD, WOUNDS);
    edit(&folder, &GUARD.replace("do: flee", "do: fly"));
    let run = folder.wily(&["replay", "run.wlog", "--assets", "edited.yaml"]);
    assert!(run.status == 2 && run.stderr.contains("edited.yaml:4:"), "{run:?}");
}

#[test]
fn why_shows_the_state_after_a_tick_and_before_the_writes_for_the_next() {
    let folder = record(GUARD, WOUNDS);
    for (moment, tick, action, health) in [
        (["--tick", "0"], 0, "patrol", "100"),
        (["--tick", "19"], 19, "patrol", "30"),
        (["--tick", "20"], 20, "flee", "10"),
        (["--at", "5.2"], 19, "patrol", "30"),
        (["--at", "00:05.250"], 20, "flee", "10"),
        (["--at", "0:00:20"], 79, "flee", "10"),
    ] {
        let run = folder.wily(&["why", "run.wlog", "--agent", "agent", moment[0], moment[1], "--json"]);
        let [line] = &run.objects()[..] else { panic!("{run:?}") };
        let row = line["rows"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["section"] == "data" && row["name"] == "health");
        assert_eq!(
            [&line["tick"], &line["action"], &row.unwrap()["value"]],
            [&json!(tick), &json!(action), &json!(health)]
        );
    }
}

#[test]
fn why_takes_an_id_and_names_what_it_cannot_find() {
    let folder = record(GUARD, WOUNDS);
    let why = |agent, flag, moment| folder.wily(&["why", "run.wlog", "--agent", agent, flag, moment]);
    assert!(why("0v1", "--tick", "20").stdout.starts_with("agent (brain) after tick 20 (00:05.250): flee"));
    for (run, cause) in [
        (why("bob", "--tick", "3"), "no agent `bob` after tick 3, which has 1 agent: agent"),
        (why("0", "--tick", "80"), "no tick 80 in the log, which runs from tick 0 to 79"),
        (why("0", "--at", "03:14"), "03:14.000 is not in the log"),
        (why("0", "--at", "soon"), "expected a game time"),
    ] {
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_damaged_log_replays_as_far_as_it_can_with_a_warning() {
    let folder = record(GUARD, WOUNDS);
    let whole = std::fs::read(folder.path().join("run.wlog")).unwrap();
    folder.write("cut.wlog", &whole[..whole.len() / 2]);
    let run = folder.wily(&["replay", "cut.wlog", "--json"]);
    assert!(run.status == 0 && run.stderr.contains("cut short"), "{run:?}");
    assert!((20..60).contains(&run.objects()[0]["ticks"].as_u64().unwrap()));
    folder.write("stub.wlog", &whole[..100]);
    assert_eq!(folder.wily(&["replay", "stub.wlog"]).status, 2);
}

#[test]
fn a_capped_log_of_a_game_that_is_killed_opens_in_every_tool() {
    const CAP: u64 = 1 << 20;
    for delay in [0, 17, 111] {
        let folder = Folder::new();
        let arguments =
            ["run", "village", "--duration", "999:00:00", "--record", "run.wlog", "--record-cap", "1MiB"];
        let mut game = folder.command(&arguments).spawn().unwrap();
        let size = || folder.path().join("run.wlog").metadata().map_or(0, |file| file.len());
        while size() < CAP {
            assert_eq!(game.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(2));
        }
        std::thread::sleep(Duration::from_millis(delay));
        game.kill().unwrap();
        game.wait().unwrap();
        assert_eq!(size(), CAP);

        let records = folder.wily(&["export", "run.wlog"]).objects();
        let [first, last] = [&records[0], &records[records.len() - 1]].map(|it| it["tick"].as_u64().unwrap());
        assert!(first > 0 && last > first + 100, "{first} to {last}");
        for (arguments, status, output) in [
            (&["diagnose", "run.wlog"][..], 1, "flapping: miller"),
            (&["replay", "run.wlog"], 0, "identical"),
            (&["why", "run.wlog", "--agent", "miller", "--tick", &last.to_string()], 0, "miller"),
            (&["report", "run.wlog", "-o", "run.html"], 1, "1 finding"),
        ] {
            let run = folder.wily(arguments);
            assert!(
                run.status == status && run.stdout.contains(output) && !run.stderr.contains("damaged"),
                "{run:?}"
            );
        }
    }
}

#[test]
fn a_cap_that_is_no_size_or_too_small_is_refused() {
    for (cap, cause) in
        [("5 apples", "expected a size"), ("0", "expected a size"), ("1.5kB", "needs at least")]
    {
        let run = Folder::new().wily(&["run", "village", "--record", "run.wlog", "--record-cap", cap]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}
