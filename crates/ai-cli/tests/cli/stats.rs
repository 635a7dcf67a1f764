//! `wily stats`

use std::fs;

use serde_json::{Value, json};

use crate::support::Folder;

const SCENE: &str = "
assets:
  wily: 1
  keys: { hurt: bool }
  actions: { flee: {}, work: {}, eat: {}, nap: {} }
  trees:
    worker:
      priority:
        - { if: hurt, sequence: [{ do: flee }, { wait: 1 }] }
        - name: day
          sequence:
            - do: work
            - { name: lunch, selector: [{ chance: 0.5, do: eat }, { do: nap, timeout: 1 }, { finish: success }] }
duration: 300
agents: { ann: { brain: worker, count: 4 } }
actions: { flee: { wait: 1 }, work: { wait: [2, 4] }, eat: { wait: 2 }, nap: { wait: 5 } }
";

/// Plays the scene, with those replacements in its text, into NAME.wlog.
fn record(folder: &Folder, name: &str, seed: u32, edits: &[(&str, &str)]) {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    folder.write("scene.yaml", edits.iter().fold(SCENE.to_owned(), edit));
    let run =
        folder.wily(&["run", "scene.yaml", "--seed", &seed.to_string(), "--record", &format!("{name}.wlog")]);
    assert_eq!(run.status, 0, "{run:?}");
}

/// The exit status and the lines of an edited scene's run, against another seed of the scene as it is.
fn against(edits: &[(&str, &str)]) -> (i32, Vec<Value>, String) {
    let folder = Folder::new();
    record(&folder, "good", 1, &[]);
    record(&folder, "run", 2, edits);
    let run = folder.wily(&["stats", "run.wlog", "--against", "good.wlog", "--json"]);
    (run.status, run.objects(), run.stderr)
}

fn paths<'a>(lines: &'a [Value], kind: &str) -> Vec<&'a str> {
    lines.iter().filter(|line| line["type"] == kind).map(|line| line["path"].as_str().unwrap()).collect()
}

fn node<'a>(lines: &'a [Value], path: &str) -> &'a Value {
    lines.iter().find(|line| line["path"] == path).unwrap_or_else(|| panic!("no {path} in {lines:?}"))
}

#[test]
fn the_counts_of_actions_are_those_of_the_records_and_logs_add_up() {
    let folder = Folder::new();
    record(&folder, "run", 1, &[]);
    let records = folder.wily(&["export", "run.wlog"]).objects();
    let count = |action: &str, event: &str| {
        records.iter().filter(|it| it["action"] == action && it["event"] == event).count()
    };
    let lines = folder.wily(&["stats", "run.wlog", "--json"]).objects();
    let (work, nap) = (node(&lines, "day/do:work"), node(&lines, "day/lunch/do:nap"));
    assert_eq!([&work["runs"], &work["succeeded"]], [count("work", "started"), count("work", "succeeded")]);
    assert_eq!(work["unfinished"], count("work", "started") - count("work", "succeeded"));
    assert_eq!(
        (&nap["stopped"], &nap["mean_seconds"]),
        (&json!({ "timeout": count("nap", "stopped") }), &json!(1.0))
    );
    assert_eq!(node(&lines, "day/lunch/finish")["runs"], count("nap", "stopped"));

    let twice = folder.wily(&["stats", "run.wlog", "run.wlog", "--json"]).objects();
    let doubled = node(&twice, "day/do:work");
    assert_eq!(
        (&doubled["runs"], &doubled["time_share"]),
        (&json!(2 * count("work", "started")), &work["time_share"])
    );
}

#[test]
fn a_branch_that_never_ran_is_named_once() {
    let folder = Folder::new();
    record(&folder, "run", 1, &[]);
    let run = folder.wily(&["stats", "run.wlog"]);
    assert!(run.stdout.starts_with("worker: 4 agents, 1200 agent-seconds\n"), "{run:?}");
    assert!(run.stdout.ends_with("\nnever ran: priority/sequence, with 2 nodes inside it\n"), "{run:?}");
    assert_eq!((run.status, &*run.stderr), (0, ""));
}

#[test]
fn another_seed_length_or_crowd_is_no_change() {
    assert_eq!(against(&[]), (0, Vec::new(), String::new()));
    assert_eq!(against(&[("count: 4", "count: 30")]).0, 0);
    let (status, _, warning) = against(&[("duration: 300", "duration: 20")]);
    assert!(status == 0 && warning.contains("only the first 20 s of each"), "{warning}");
}

#[test]
fn an_action_that_hangs_speaks_for_all_that_follows() {
    let (status, lines, _) = against(&[("eat: { wait: 2 }", "eat: { wait: forever }")]);
    assert_eq!((status, paths(&lines, "change")[0]), (1, "day/lunch/do:eat"), "{lines:?}");
    assert_eq!(lines[0]["differences"][0]["measure"], "longest");
    assert!(lines[0]["followers"].as_array().unwrap().contains(&json!("day/lunch")), "{lines:?}");
}

#[test]
fn a_node_that_no_longer_runs_is_named_with_its_edit() {
    let (status, lines, _) = against(&[("chance: 0.5,", "if: hurt,")]);
    assert_eq!((status, paths(&lines, "change")[0], &lines[0]["runs"]), (1, "day/lunch/do:eat", &json!(0)));
    let fields = json!([{ "name": "chance", "text": null, "good": "0.5" }, { "name": "if", "text": "hurt", "good": null }]);
    assert_eq!(lines.last().unwrap()["fields"], fields);
}

/// The changes between two runs of the scene, which both have the first edits. Only one has the last.
fn changed_by(edits: &[(&str, &str)]) -> Vec<String> {
    let folder = Folder::new();
    record(&folder, "good", 1, &edits[..edits.len() - 1]);
    record(&folder, "run", 2, edits);
    let lines = folder.wily(&["stats", "run.wlog", "--against", "good.wlog", "--json"]).objects();
    paths(&lines, "change").into_iter().map(str::to_owned).collect()
}

#[test]
fn what_only_one_of_several_agents_ever_did_is_missed_when_it_stops() {
    let changed = changed_by(&[
        ("duration: 300", "duration: 1200\nevents: [{ every: 10, who: bob, do: { set: { hurt: true } } }]"),
        ("flee: { wait: 1 }", "flee: [{ wait: 1 }, { set: { hurt: false } }]"),
        ("count: 4 }", "count: 4 }, bob: { brain: worker }"),
        ("{ set: { hurt: true } }", "{ set: { hurt: false } }"),
    ]);
    assert_eq!(changed, ["priority/sequence"]);
}

#[test]
fn an_edit_that_spoils_a_crowd_s_one_episode_is_a_change() {
    let changed = changed_by(&[
        ("count: 4", "count: 40, keys: { hurt: true }"),
        ("flee: { wait: 1 }", "flee: [{ wait: 0.2 }, { set: { hurt: false } }, { wait: [3, 4] }]"),
        ("if: hurt", "while: hurt"),
    ]);
    assert_eq!(changed[0], "priority/sequence");
}

#[test]
fn a_new_leaf_that_hangs_at_once_is_named_and_not_its_parent() {
    let changed =
        changed_by(&[("count: 4", "count: 1"), ("- do: work", "- do: work\n            - until: hurt")]);
    assert_eq!(changed[0], "day/until");
}

#[test]
fn an_edited_key_is_an_edit_of_each_node_that_reads_it_if_only_through_a_belief() {
    let folder = Folder::new();
    let through_belief = [
        ("if: hurt", "if: weak"),
        ("  actions: { flee: {}", "  beliefs: { weak: hurt }\n  actions: { flee: {}"),
    ];
    record(&folder, "good", 1, &through_belief);
    record(
        &folder,
        "run",
        2,
        &[&through_belief[..], &[("hurt: bool", "hurt: { type: bool, scope: world }")]].concat(),
    );
    let lines = folder.wily(&["stats", "run.wlog", "--against", "good.wlog", "--json"]).objects();
    assert_eq!((paths(&lines, "edit"), lines.len()), (vec!["priority/sequence"], 1), "{lines:?}");
    assert_eq!([&lines[0]["fields"][0]["name"], &lines[0]["fields"][0]["good"]], ["key hurt", "\"bool\""]);
}

#[test]
fn a_goap_action_that_stops_giving_its_effects_is_undelivered() {
    let folder = Folder::new();
    let scene = "assets:
  wily: 1
  keys: { wood: bool }
  actions: { chop: {} }
  trees: { main: { finally: { wood: false }, timeout: 10, run: work } }
  goap: { work: { goals: { stocked: { want: [wood] } }, actions: { chop: { gives: [wood] } } } }
duration: 300
agents: { ann: { brain: main } }
actions: { chop: [{ wait: 2 }, { set: { wood: true } }] }";
    for (log, scene) in [("good.wlog", scene), ("run.wlog", &scene.replace(", { set: { wood: true } }", ""))]
    {
        folder.write("scene.yaml", scene);
        assert_eq!(folder.wily(&["run", "scene.yaml", "--record", log]).status, 0);
    }
    let chop = |log| folder.wily(&["stats", log, "--json"]).objects().pop().unwrap();
    assert_eq!(chop("good.wlog")["undelivered"], 0);
    assert_eq!(chop("run.wlog")["undelivered"], chop("run.wlog")["succeeded"]);
    let run = folder.wily(&["stats", "run.wlog", "--against", "good.wlog"]);
    assert!(run.stdout.contains("succeeds without its effects in "), "{run:?}");
}

#[test]
fn a_wrapping_or_a_new_name_is_no_change() {
    let (status, lines, _) =
        against(&[("- do: work", "- selector: [{ do: work }]"), ("name: lunch", "name: noon")]);
    assert_eq!((status, paths(&lines, "edit"), lines.len()), (0, vec!["day/selector"], 1), "{lines:?}");
}

#[test]
fn a_leaf_that_is_gone_is_a_change() {
    let (status, lines, _) = against(&[("- do: work", "- wait: [2, 4]")]);
    let mut changed = paths(&lines, "change");
    changed.sort_unstable();
    assert_eq!((status, changed), (1, vec!["day/do:work", "day/wait"]));
}

#[test]
fn logs_with_no_brain_in_common_are_not_said_to_agree() {
    let (status, _, error) = against(&[("worker", "idler")]);
    assert!(status == 2 && error.contains("nothing can be compared"), "{error}");
}

#[test]
fn what_damage_hides_is_said_to_be_left_out() {
    let folder = Folder::new();
    record(&folder, "run", 1, &[]);
    let mut log = fs::read(folder.path().join("run.wlog")).unwrap();
    let middle = log.len() / 2;
    log[middle..middle + 200].fill(0);
    folder.write("run.wlog", log);
    let run = folder.wily(&["stats", "run.wlog"]);
    assert!(run.status == 0 && run.stderr.contains("to 2999 are not counted: the log is damaged"), "{run:?}");
}

#[test]
fn a_report_has_the_nodes_and_the_changes() {
    let folder = Folder::new();
    record(&folder, "good", 1, &[]);
    record(&folder, "run", 2, &[("chance: 0.5,", "if: hurt,")]);
    let run = folder.wily(&["report", "run.wlog", "--against", "good.wlog", "-o", "page.html", "--json"]);
    assert!(run.status == 1 && run.objects()[0]["changes"].as_u64() > Some(0), "{run:?}");
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    for text in [
        "<code>day/lunch/do:eat</code>",
        "never ran; it ran",
        "gained <code>if: hurt",
        "of which 4 never ran",
    ] {
        assert!(page.contains(text), "no {text} in {page}");
    }
}
