use serde_json::json;

use crate::support::Folder;

const GUARD: &str = "
wily: 1
keys: { health: { type: float, default: 100 } }
actions: { patrol: {}, flee: { pace: float, gait: { type: enum, values: [walk, run] } } }
trees:
  guard: { priority: [{ if: health < 25, do: flee, with: { pace: 0.1, gait: run } }, do: patrol] }
";

const SCRIPT: &str = "
assets: ../guard.yaml
brain: guard
dt: 0.25
ticks: 12
set: [{ tick: 10, keys: { health: 10 } }]
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("guard.yaml", GUARD);
    folder.write(
        "my tests/good.yaml",
        format!("{SCRIPT}expect: [0 start patrol, 10 stop patrol, 10 start flee]"),
    );
    folder.write(
        "my tests/bad.yaml",
        format!("{SCRIPT}expect: [0 start patrol, 9 stop patrol, 10 start flee]"),
    );
    folder
}

#[test]
fn json_is_the_commands_and_nothing_else() {
    let run = folder().wily(&["test", "my tests/good.yaml", "--json"]);
    let commands = [
        json!({"tick": 0, "command": "start", "action": "patrol"}),
        json!({"tick": 10, "command": "stop", "action": "patrol", "reason": "takeover"}),
        json!({"tick": 10, "command": "start", "action": "flee", "with": {"pace": 0.1, "gait": "run"}}),
    ];
    assert_eq!((run.status, run.objects(), run.stderr.as_str()), (0, commands.to_vec(), ""));
}

#[test]
fn a_failed_expectation_exits_1_with_a_diff() {
    let run = folder().wily(&["test", "my tests/bad.yaml"]);
    assert_eq!((run.status, run.stdout.as_str()), (1, "0 start patrol\n10 stop patrol\n10 start flee\n"));
    assert!(run.stderr.contains(" 0 start patrol\n-9 stop patrol\n+10 stop patrol\n"), "{run:?}");
}

#[test]
fn every_script_is_played_and_the_worst_status_wins() {
    let run = folder().wily(&["test", "guard.yaml", "my tests/bad.yaml", "my tests/good.yaml"]);
    assert_eq!(run.status, 2);
    for words in ["an asset, not a script", "FAILED: my tests/bad.yaml", "ok: my tests/good.yaml"] {
        assert!(run.stderr.contains(words), "{words}: {run:?}");
    }
}

#[test]
fn a_script_saved_as_utf16_with_crlf_plays_the_same() {
    let folder = folder();
    let text = format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n"));
    folder.write("my tests/Saved.YML", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let [saved, clean] =
        ["my tests/Saved.YML", "my tests/good.yaml"].map(|name| folder.wily(&["test", name]));
    assert_eq!((saved.status, saved.stdout), (0, clean.stdout));
}

#[test]
fn a_stop_has_the_same_reason_in_the_json_of_every_command() {
    let folder = Folder::new();
    let asset = "{ wily: 1, actions: { a: {}, b: {} }, trees: { t: { parallel: [wait: 0.2, do: b] } } }";
    folder.write("script.yaml", format!("{{ assets: {asset}, brain: t, dt: 0.1, ticks: 4 }}"));
    folder.write(
        "scene.yaml",
        format!("{{ assets: {asset}, duration: 0.4, agents: {{ ann: {{ brain: t }} }} }}"),
    );
    let commands: [&[&str]; 3] = [
        &["test", "script.yaml", "--json", "--record", "script.wlog"],
        &["export", "script.wlog"],
        &["run", "scene.yaml", "--trace", "--json"],
    ];
    for command in commands {
        let objects = folder.wily(command).objects();
        assert_eq!(
            objects.iter().find_map(|line| line.get("reason")),
            Some(&json!("main_ended")),
            "{command:?}"
        );
    }
    assert!(folder.wily(&["run", "scene.yaml", "--trace"]).stdout.contains("b (main branch ended)"));
}

#[test]
fn an_entry_after_the_last_tick_is_warned_of() {
    let folder = folder();
    folder.write("my tests/late.yaml", SCRIPT.replace("tick: 10", "tick: 12"));
    let run = folder.wily(&["test", "my tests/late.yaml", "--json"]);
    assert_eq!((run.status, run.objects().len()), (0, 1));
    assert!(run.stderr.contains("late.yaml:6:15: warning: this is never reached"), "{run:?}");
    assert_eq!(folder.wily(&["check", "--strict", "my tests/late.yaml"]).status, 1);

    folder.write("my tests/last.yaml", SCRIPT.replace("tick: 10", "tick: 11"));
    assert_eq!(folder.wily(&["check", "--strict", "my tests/last.yaml"]).status, 0);
}

const PAIR: &str = "
assets: guard.yaml
agents: { ann: { brain: guard }, bob: { brain: guard, keys: { health: 10 } } }
dt: 0.25
ticks: 2
expect: [0 ann start patrol, 0 bob start flee(gait=run)]
expect_keys: [{ tick: 1, agent: bob, keys: { health: 10 } }]
";

#[test]
fn with_several_agents_each_command_says_whose_it_is() {
    let folder = folder();
    folder.write("pair.yaml", PAIR);
    let run = folder.wily(&["test", "pair.yaml"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "0 ann start patrol\n0 bob start flee\n"));
    assert_eq!(run.stderr, "ok: pair.yaml: 2 commands and 1 key value, as expected\n");
    let run = folder.wily(&["test", "pair.yaml", "--arguments"]);
    assert_eq!(run.stdout, "0 ann start patrol\n0 bob start flee(pace=0.1, gait=run)\n");
    let objects = folder.wily(&["test", "pair.yaml", "--json", "--record", "pair.wlog"]).objects();
    assert_eq!(objects[0], json!({"tick": 0, "agent": "ann", "command": "start", "action": "patrol"}));
    assert_eq!(folder.wily(&["replay", "pair.wlog"]).stdout, "identical: 2 ticks\n");
}

#[test]
fn a_script_with_agents_is_not_taken_for_a_scene() {
    let folder = folder();
    folder.write("pair.yaml", PAIR);
    assert_eq!(folder.wily(&["check", "--strict", "pair.yaml"]).status, 0);
    assert!(folder.wily(&["run", "pair.yaml"]).stderr.contains("is a script, not a scene"));
    folder.write("pair.yaml", PAIR.replace("ticks:", "tciks:"));
    assert!(folder.wily(&["test", "pair.yaml"]).stderr.contains("did you mean `ticks`?"));
}

#[test]
fn a_wrong_argument_and_a_wrong_key_are_both_shown() {
    let folder = folder();
    let wrong_key = PAIR.replace("bob, keys", "ann, keys");
    folder.write("key.yaml", &wrong_key);
    folder.write("both.yaml", wrong_key.replace("gait=run", "gait=walk"));
    let [key, both] = ["key.yaml", "both.yaml"].map(|name| folder.wily(&["test", name]));
    for run in [&key, &both] {
        let fault = ".yaml:7:46: error: after tick 1, `health` is 100 for ann, and not 10";
        assert!(run.status == 1 && run.stderr.contains(fault), "{run:?}");
    }
    assert!(both.stderr.contains("-0 bob start flee(gait=walk)\n+0 bob start flee(gait=run)\n"), "{both:?}");
}
