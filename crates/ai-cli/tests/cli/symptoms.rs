//! `hung`, `undelivered` and `unanswered`, from a game to its findings.

use ai_debug::Recorder;
use ai_diagnosis::DiagnosisSettings;
use ai_sandbox::script::{Script, ScriptedHost};
use serde_json::{Value, json};

use crate::support::Folder;

/// The symptom, nodes and query of each finding in the script's log. A live diagnosis must find the same.
fn found(script: &str) -> Vec<Value> {
    let folder = Folder::new();
    let path = folder.write("game.yaml", format!("brain: main\ndt: 0.5\nticks: 200\n{script}"));
    assert_eq!(folder.wily(&["test", "game.yaml", "--record", "game.wlog"]).status, 0);
    assert_eq!(folder.wily(&["replay", "game.wlog"]).status, 0);
    let lines = folder.wily(&["diagnose", "game.wlog", "--json"]).objects();

    let script = Script::from_file(path).unwrap();
    let (mut world, mut recorder) = (script.new_world().unwrap(), Recorder::default());
    recorder.start_live_diagnosis(&mut world, DiagnosisSettings::default());
    let mut host = ScriptedHost::new(&script, &mut world).unwrap();
    while !host.is_finished() {
        host.tick(&mut world).unwrap();
        recorder.update(&mut world).unwrap();
    }
    let live = recorder
        .live()
        .unwrap()
        .findings()
        .into_iter()
        .map(|it| json!([it.symptom.name(), it.count, it.nodes]));
    assert!(live.eq(lines.iter().map(|it| json!([it["symptom"], it["count"], it["nodes"]]))), "{lines:?}");
    lines.iter().map(|it| json!([it["symptom"], it["nodes"], it["query"]])).collect()
}

#[test]
fn an_action_that_stops_ending_is_hung() {
    let results = "{ after: 1, result: success }, ".repeat(20);
    let asset = "assets: { wily: 1, actions: { walk: {} }, trees: { main: { sequence: [{ name: home, do: walk }] } } }";
    assert_eq!(
        found(&format!("{asset}\nhost: {{ walk: [{results}never] }}")),
        [json!(["hung", ["home"], null])]
    );
    assert_eq!(
        found(&format!("{asset}\nhost: {{ walk: [{results}{{ after: 100, result: success }}] }}")),
        [""; 0]
    );
}

#[test]
fn an_until_that_stops_being_met_is_hung() {
    let asset = "assets: { wily: 1, keys: { go: trigger }, trees: { main: { sequence: [{ until: go }, { wait: 0.1 }] } } }";
    let firings: Vec<String> =
        (1..=20).map(|nth| format!("{{ tick: {}, keys: {{ go: true }} }}", 3 * nth)).collect();
    assert_eq!(
        found(&format!("{asset}\nset: [{}]", firings.join(", "))),
        [json!(["hung", ["sequence/until"], null])]
    );
}

#[test]
fn a_step_whose_effect_never_comes_is_undelivered() {
    let script = "assets:
  wily: 1
  keys: { axe: bool, wood: bool }
  actions: { fetch: {}, chop: {}, rest: {} }
  trees: { main: { priority: [{ run: work }, { do: rest }] } }
  goap: { work: { goals: { stocked: { want: [wood] } }, actions: { fetch: { gives: [axe] }, chop: { needs: [axe], gives: [wood] } } } }
host: { fetch: [{ after: 8, result: success }], chop: [{ after: 8, result: success }] }";
    assert_eq!(found(script), [json!(["undelivered", ["priority/run:work/fetch"], null])]);
    assert_eq!(found(&script.replace("gives: [axe]", "gives: [axe], apply: true")), [""; 0]);
}

#[test]
fn a_last_step_that_leaves_its_goal_unmet_is_not_said_to_have_delivered() {
    let script = "brain: work
dt: 0.5
ticks: 20
assets:
  wily: 1
  keys: { wood: bool }
  actions: { chop: {} }
  goap: { work: { goals: { stocked: { want: [wood] } }, actions: { chop: { gives: [wood] } } } }
host: { chop: [{ after: 2, result: success }] }";
    let deliveries = |script: &str| {
        let folder = Folder::new();
        folder.write("game.yaml", script);
        assert_eq!(folder.wily(&["test", "game.yaml", "--record", "game.wlog"]).status, 0);
        folder.wily(&["export", "game.wlog"]).objects().iter().filter(|it| it["event"] == "delivered").count()
    };
    assert_eq!(deliveries(script), 0);
    assert_eq!(deliveries(&script.replace("gives: [wood]", "gives: [wood], apply: true")), 1);
}

#[test]
fn keys_questions_and_lines_of_sight_that_get_no_answer_are_unanswered() {
    let script = "assets:
  wily: 1
  keys: { clear: { type: bool, ask: {} }, safe: { type: bool, ask: { params: { at: int } } } }
  actions: { go: {}, hide: {}, rest: {} }
  trees: { main: { priority: [{ if: clear, do: go }, { if: safe(1), do: hide }, { do: rest }] } }
";
    assert_eq!(
        found(&format!("{script}answers: {{ safe: [{{ value: false }}] }}")),
        [json!(["unanswered", [], "clear"])]
    );
    let expected = json!(["unanswered", ["priority/do:hide"], "safe"]);
    assert_eq!(found(&format!("{script}answers: {{ clear: [{{ value: false }}] }}")), [expected]);

    let script = "assets: { wily: 1, actions: { rest: {} }, trees: { main: { do: rest } }, senses: { eyes: { sight: { radius: 9 } } } }
senses: eyes
entities: [{ tick: 0, entity: 7, position: [3, 0, 0] }]
";
    assert_eq!(found(script), [""; 0]);
    assert_eq!(
        found(&format!("{script}sight: {{ after: 1000 }}")),
        [json!(["unanswered", [], "line of sight"])]
    );
}

#[test]
fn a_crowd_that_is_stuck_in_one_place_reads_as_one_thing() {
    let folder = Folder::new();
    let asset = "assets: { wily: 1, actions: { open: {} }, trees: { thief: { do: open } } }";
    folder.write("game.yaml", format!("{asset}\nagents: {{ thief: {{ brain: thief, count: 200 }} }}\nactions: {{ open: [{{ wait: 1 }}, {{ fail: 1 }}] }}"));
    folder.wily(&["run", "game.yaml", "--record", "game.wlog"]);
    let run = folder.wily(&["diagnose", "game.wlog"]);
    assert!(run.stdout.contains("stuck_failing  thief       200     200     1  do:open\n"), "{run:?}");
    let lines = |flags: &[&str]| {
        folder.wily(&[&["diagnose", "game.wlog"], flags].concat()).stdout.matches("in a row").count()
    };
    assert_eq!([lines(&[]), lines(&["--all"])], [1, 200]);
}
