//! `wily explore`: its lines, its files and its status.

use std::fs;

use serde_json::json;

use crate::support::Folder;

const GUARD: &str = "wily: 1
keys: { health: { type: float, default: 100 }, fear: float }
actions: { die: {}, flee: {}, stay: {}, attack: {} }
trees:
  guard:
    priority:
      - { if: health <= 0, do: die }
      - { name: flee, if: health < 25 and health > 30, do: flee }
      - { if: fear > 0, states: { stay: { go: [{ if: fear > 40, to: flee }] }, flee: { go: [{ if: fear < 60, to: stay }] } } }
      - do: attack
rules: { guard: { rests_in_peace: { never: doing(attack) and health <= 0 } } }
";

#[test]
fn each_finding_is_a_line_and_each_script_fails_its_test() {
    let folder = Folder::new();
    folder.write("my assets/guard.yaml", GUARD);
    let run =
        folder.wily(&["explore", "my assets/guard.yaml", "--brain", "guard", "--out", "out/found", "--json"]);
    let lines = run.objects();
    let brief: Vec<_> = lines
        .iter()
        .map(|it| json!([it["found"], it["rule"], it["symptom"], it["node"], it["exhaustive"]]))
        .collect();
    let expected = [
        json!(["broken_rule", "rests_in_peace", null, null, null]),
        json!(["symptom", null, "flapping", null, null]),
        json!(["unreached", null, null, "flee", null]),
        json!([null, null, null, null, true]),
    ];
    assert_eq!((run.status, &brief[..]), (1, &expected[..]), "{run:?}");
    for (line, fault) in lines.iter().zip(["breaks the rule rests_in_peace", "flapping: agent"]) {
        let test = folder.wily(&["test", line["script"].as_str().unwrap()]);
        assert!(test.status == 1 && test.stderr.contains(fault), "{test:?}");
    }
}

#[test]
fn a_proof_comes_with_what_it_takes_for_granted() {
    let folder = Folder::new();
    folder.write(
        "guard.yaml",
        GUARD.replace("rests_in_peace:", "calm: { assume: fear <= 0 }, rests_in_peace:"),
    );
    let explore = ["explore", "guard.yaml", "--brain", "guard", "--budget", "50000"];
    let run = folder.wily(&explore);
    let premises =
        "Proofs are for a game that keeps calm true, never clears health or fear, and writes nothing between";
    assert!(run.stdout.contains(premises), "{run:?}");
    let last = folder.wily(&[&explore[..], &["--json"]].concat()).objects().pop().unwrap();
    assert_eq!([&last["assumed"], &last["never_cleared"]], [&json!(["calm"]), &json!(["health", "fear"])]);
}

#[test]
fn a_sound_brain_is_status_0_and_no_file() {
    let folder = Folder::new();
    folder.write("a.yaml", "wily: 1\nactions: { a: {} }\ntrees: { main: { do: a } }");
    let run = folder.wily(&["explore", "a.yaml", "--brain", "main"]);
    assert!(run.status == 0 && run.stdout.starts_with("exhaustive: "), "{run:?}");
    assert!(!folder.path().join("wily-explore").exists());
    let starved = folder.wily(&["explore", "a.yaml", "--brain", "main", "--budget", "1"]);
    assert!(starved.stdout.contains("not exhaustive"), "{starved:?}");
}

#[test]
fn it_writes_over_its_own_scripts_and_no_others() {
    let folder = Folder::new();
    let inline: String = GUARD.lines().map(|line| format!("  {line}\n")).collect();
    folder.write("scene.yaml", format!("assets:\n{inline}agents: {{ ann: {{ brain: guard }} }}"));
    let own = folder.write("out/rests_in_peace.test.yaml", "# Mine.");
    for _ in 0..2 {
        let lines =
            folder.wily(&["explore", "scene.yaml", "--brain", "guard", "--out", "out", "--json"]).objects();
        let script = lines[0]["script"].as_str().unwrap();
        assert!(script.ends_with("rests_in_peace_2.test.yaml"), "{script}");
        assert_eq!(folder.wily(&["test", script]).status, 1);
    }
    assert_eq!(fs::read_to_string(own).unwrap(), "# Mine.");
}

#[test]
fn what_it_cannot_explore_is_an_error_that_says_why() {
    let folder = Folder::new();
    folder.write(
        "a.yaml",
        "wily: 1\ntrees: { visit: { params: { pause: float }, wait: pause }, main: { wait: 1 } }",
    );
    folder.write("guard.yaml", GUARD);
    for (arguments, cause) in [
        (&["a.yaml", "--brain", "man"][..], "`main`"),
        (&["a.yaml", "--brain", "visit"], "pause"),
        (&["a.yaml", "--brain", "main", "--dt", "100"], "from 0.001 to 60"),
        (&["guard.yaml", "--brain", "guard", "--out", "a.yaml"], "cannot write"),
    ] {
        let run = folder.wily(&[&["explore"], arguments].concat());
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}
