//! `wily run`, `wily demo` and `wily new`.

use std::fs;

use serde_json::json;

use crate::support::{Folder, Run};

#[track_caller]
fn succeed(folder: &Folder, arguments: &[&str]) -> Run {
    let run = folder.wily(arguments);
    assert_eq!(run.status, 0, "{run:?}");
    run
}

fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(text.contains(old));
    folder.write(name, text.replace(old, new));
}

/// The arguments of each command that the advice suggests. On Windows a path is in quotes.
fn suggested(advice: &str) -> Vec<Vec<&str>> {
    let lines = advice.lines().filter_map(|line| line.strip_prefix("  wily "));
    lines.map(|line| line.split(' ').map(|word| word.trim_matches('"')).collect()).collect()
}

#[test]
fn demo_names_the_miller_and_no_other_and_its_log_says_the_same() {
    let folder = Folder::new();
    let demo = succeed(&folder, &["demo"]).stdout;
    assert!(demo.contains("1 finding:") && demo.contains("flapping: miller"), "{demo}");
    for command in ["why", "view", "report"] {
        let reads_the_log = |words: &Vec<&str>| words[0] == command && folder.path().join(words[1]).is_file();
        assert!(suggested(&demo).iter().any(reads_the_log), "{demo}");
    }
    let findings = folder.wily(&["diagnose", "wily-demo/village.wlog", "--json"]).objects();
    let found: Vec<_> = findings.iter().map(|finding| [&finding["symptom"], &finding["agent"]]).collect();
    assert_eq!(found, [["flapping", "miller"]]);
}

#[test]
fn demo_says_why_it_cannot_write_its_log() {
    let folder = Folder::new();
    folder.write("taken", "mine");
    let run = folder.wily(&["demo", "--out", "taken"]);
    assert!(run.status == 2 && run.stderr.contains("cannot create the folder taken"), "{run:?}");
}

#[test]
fn the_village_has_no_finding_once_the_miller_is_cured_as_his_asset_says() {
    let folder = Folder::new();
    succeed(&folder, &["new", "copy", "--from", "village"]);
    edit(&folder, "copy/miller.yaml", "        with:", "        hold: true\n        with:");
    let summary = &succeed(&folder, &["run", "copy/scene.yaml", "--record", "v.wlog", "--json"]).objects()[0];
    assert!(summary["actions"]["grind_flour"]["succeeded"].as_u64() > Some(0));
    assert!(succeed(&folder, &["diagnose", "v.wlog"]).stdout.contains("No findings"));
}

#[test]
fn the_cactus_has_no_finding_in_an_hour() {
    let folder = Folder::new();
    let run = succeed(&folder, &["run", "cactus", "--duration", "3600", "--record", "c.wlog"]);
    assert!(run.stdout.starts_with("Played 1 agent for 3600 s (36000 ticks)."), "{run:?}");
    assert!(succeed(&folder, &["diagnose", "c.wlog"]).stdout.contains("No findings"));
}

#[test]
fn run_prints_a_trace_and_a_summary_as_json() {
    let lines = succeed(&Folder::new(), &["run", "cactus", "--duration", "6", "--trace", "--json"]).objects();
    assert_eq!(lines.len(), 4);
    assert_eq!(
        lines[1],
        json!({"tick": 50, "time": 5.1, "agent": "cactus", "event": "succeeded", "action": "relax"})
    );
    assert_eq!([&lines[3]["ticks"], &lines[3]["agents"]], [60, 1]);
    assert_eq!(
        lines[3]["actions"]["relax"],
        json!({"started": 1, "succeeded": 1, "failed": 0, "stopped": 0})
    );
}

#[test]
fn run_traces_only_the_agents_named() {
    let lines =
        succeed(&Folder::new(), &["run", "village", "--duration", "1", "--agent", "miller", "--json"])
            .objects();
    assert_eq!((lines.len(), &lines[0]["agent"]), (2, &json!("miller")));
}

#[test]
fn run_repeats_itself_unless_the_seed_differs() {
    let trace = |seed| succeed(&Folder::new(), &["run", "cactus", "--trace", "--seed", seed]).stdout;
    assert_eq!(trace("1"), trace("1"));
    assert_ne!(trace("1"), trace("2"));
}

#[test]
fn run_refuses_bad_input_and_leaves_an_old_log_alone() {
    let folder = Folder::new();
    let log = folder.write("old.wlog", "precious");
    succeed(&folder, &["new", "game"]);
    edit(&folder, "game/scene.yaml", "brain: guard", "brain: gaurd");
    let cases: [(&[&str], &str); 4] = [
        (&["game/scene.yaml"], "scene.yaml:15:12: error: unknown brain `gaurd`; did you mean `guard`?"),
        (&["gone.yaml"], "gone.yaml: error: cannot read the file"),
        (&["cactus", "--agent", "cactis"], "no agent named `cactis`; did you mean `cactus`?"),
        (&["cactus", "--duration", "NaN"], "expected a time above zero"),
    ];
    for (arguments, message) in cases {
        let run = folder.wily(&[&["run", "--record", "old.wlog"], arguments].concat());
        assert!(run.status == 2 && run.stderr.contains(message) && run.stdout.is_empty(), "{run:?}");
    }
    assert_eq!(fs::read_to_string(log).unwrap(), "precious");
}

#[test]
fn the_commands_that_new_suggests_all_pass() {
    let folder = Folder::new();
    let advice = succeed(&folder, &["new", "games/first"]).stdout;
    let commands = suggested(&advice);
    assert_eq!(commands.iter().map(|command| command[0]).collect::<Vec<_>>(), ["check", "test", "run"]);
    for command in commands {
        assert!(!succeed(&folder, &command).stderr.contains("warning:"));
    }
    let summary = &succeed(&folder, &["run", "games/first/scene.yaml", "--json"]).objects()[0];
    assert!(summary["actions"].as_object().unwrap().values().all(|tally| tally["succeeded"] != 0));
}

#[test]
fn a_copy_of_each_game_is_clean_and_plays_as_the_embedded_one() {
    for game in ["squad", "colony", "boss"] {
        let folder = Folder::new();
        let advice = succeed(&folder, &["new", "copy", "--from", game]).stdout;
        let check = suggested(&advice).into_iter().find(|words| words[0] == "check").unwrap();
        succeed(&folder, &[check, vec!["--strict"]].concat());
        let embedded = succeed(&folder, &["run", game, "--duration", "20", "--trace"]);
        let copy = succeed(&folder, &["run", "copy/scene.yaml", "--duration", "20", "--trace"]);
        assert_eq!((copy.stdout, copy.stderr), (embedded.stdout, String::new()));
    }
}

#[test]
fn new_writes_nothing_if_any_of_its_files_is_there() {
    let folder = Folder::new();
    let mine = folder.write("game/guard.test.yaml", "mine");
    let run = folder.wily(&["new", "game"]);
    assert!(run.status == 2 && run.stderr.contains("guard.test.yaml already exists"), "{run:?}");
    assert_eq!(fs::read_to_string(mine).unwrap(), "mine");
    assert_eq!(fs::read_dir(folder.path().join("game")).unwrap().count(), 1);
}
