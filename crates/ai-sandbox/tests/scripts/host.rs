use ai_core::{EntityId, LoadError, Source, Value};
use ai_sandbox::script::{Issued, Script};

const ASSET: &str = "
  wily: 1
  keys:
    danger: bool
    hit: trigger
    alarm: { type: bool, scope: group }
    night: { type: bool, scope: world }
    clear: { type: bool, ask: { max_age: 100, timeout: 100 } }
    beds: { type: list, fields: { comfort: float, taken: bool } }
  actions: { a: {}, b: {}, climb: { slow_stop: 5 }, sleep: { bed: entity } }
  utility:
    bedtime:
      options:
        sleep: { for_each: bed in beds, if: not bed.taken, consider: { soft: { input: bed.comfort } }, with: { bed: bed } }";

fn read(tree: &str, rest: &str) -> Result<Script, LoadError> {
    let text = format!("{rest}\nbrain: main\ndt: 1\nticks: 8\nassets: {ASSET}\n  trees:\n    main: {tree}");
    Script::read(&Source::new("script.yaml", text), ".")
}

fn play(tree: &str, rest: &str) -> Vec<Issued> {
    read(tree, rest).unwrap().play().unwrap()
}

fn lines(tree: &str, rest: &str) -> String {
    play(tree, rest).iter().map(Issued::to_string).collect::<Vec<_>>().join(", ")
}

#[test]
fn replies_are_used_in_turn_and_then_again() {
    let host = "host: { a: [{ after: 1, result: success }, { after: 3, result: failure }] }";
    assert_eq!(lines("{ do: a }", host), "0 start a, 1 start a, 4 start a, 5 start a");
}

#[test]
fn immediate_replies_settle_in_the_same_tick_and_an_unlisted_action_never_ends() {
    let host = "host: { a: [{ after: 0, result: success }] }";
    assert_eq!(lines("{ sequence: [do: a, do: a, do: b] }", host), "0 start a, 0 start a, 0 start b");
}

#[test]
fn keys_of_every_scope_triggers_and_the_position_can_be_set() {
    let cases = [
        ("alarm", "alarm: true"),
        ("night", "night: true"),
        ("hit", "hit: true"),
        ("danger is not set", "danger: null"),
        ("'distance(self, [0, 0, 0]) == 5'", "self: [3, 4, 0]"),
    ];
    for (condition, keys) in cases {
        let tree = format!("{{ sequence: [until: {condition}, do: a] }}");
        assert_eq!(lines(&tree, &format!("set: [{{ tick: 2, keys: {{ {keys} }} }}]")), "2 start a", "{keys}");
    }
}

#[test]
fn the_position_can_be_cleared_and_can_be_set_where_nothing_reads_it() {
    let set = "set: [{ tick: 0, keys: { self: [1, 2, 3] } }, { tick: 3, keys: { self: null } }]";
    assert_eq!(lines("{ while: self is set, do: a }", set), "0 start a, 3 stop a");
    assert_eq!(lines("{ do: a }", set), "0 start a");
}

#[test]
fn a_list_gives_its_candidates_their_fields() {
    let beds = "[{ entity: 7, comfort: 0.2 }, { entity: 8, comfort: 0.9, taken: true }, { entity: 9, comfort: 0.5 }]";
    let issued = play("{ run: bedtime }", &format!("set: [{{ tick: 0, keys: {{ beds: {beds} }} }}]"));
    assert_eq!(issued[0].arguments, [Value::Entity(EntityId(9))]);
}

#[test]
fn an_asked_key_is_answered_after_its_delay() {
    for after in [0, 3] {
        let answers = format!("answers: {{ clear: [{{ after: {after}, value: true }}] }}");
        assert_eq!(lines("{ if: clear, do: a }", &answers), format!("{after} start a"));
    }
}

#[test]
fn a_slow_stop_ends_when_it_is_acknowledged_and_not_when_its_result_was_due() {
    let tree = "{ priority: [{ if: danger, do: a }, do: climb] }";
    let script =
        "set: [{ tick: 1, keys: { danger: true } }]\nhost: { climb: [{ after: 2, result: success }] }";
    assert_eq!(lines(tree, script), "0 start climb, 1 stop climb, 6 start a");
    let acknowledged = format!("{script}\nstops: {{ climb: [{{ after: 2 }}] }}");
    assert_eq!(lines(tree, &acknowledged), "0 start climb, 1 stop climb, 3 start a");
}

#[test]
fn the_seed_decides_the_draws() {
    let seeded = |seed| lines("{ sequence: [wait: [0, 7], do: a] }", &format!("seed: {seed}"));
    assert_eq!(seeded(1), seeded(1));
    assert!((2..10).any(|seed| seeded(seed) != seeded(1)));
}

#[test]
fn mistakes_in_a_script_are_located_and_named() {
    let cases = [
        ("hots: {}", "1:1: error: unknown field `hots`; did you mean `host`?"),
        ("host: { clim: [] }", "1:9: error: unknown action `clim`; did you mean `climb`?"),
        ("host: { a: [{ after: -1, result: success }] }", "1:22: error: expected a whole number"),
        ("host: { a: [{ after: 1, result: Success }] }", "did you mean `success`?"),
        ("host: { a: [{ after: 1 }] }", "the field `result` is missing"),
        ("stops: { a: [] }", "no `slow_stop`"),
        ("answers: { danger: [] }", "no `ask`"),
        ("set: [{ tick: 1, keys: { dangre: true } }]", "did you mean `danger`?"),
        ("set: [{ tick: 1, keys: { danger: 1 } }]", "expected `true` or `false`"),
        ("set: [{ tick: 1, keys: { beds: [entity: 1, entity: 1] } }]", "in the list twice"),
        ("expect: [start a]", "expected a tick"),
    ];
    for (rest, words) in cases {
        let error = read("{ do: a }", rest).unwrap_err();
        assert!(error.diagnostics().len() == 1 && error.to_string().contains(words), "{words}: {error}");
    }
}

#[test]
fn errors_of_an_inline_asset_come_with_the_scripts_own() {
    let error = read("{ do: c }", "seed: x").unwrap_err();
    let lines: Vec<_> = error.diagnostics().iter().map(|it| (it.file(), it.line().unwrap())).collect();
    assert_eq!(lines, [("script.yaml", 1), ("script.yaml", 8 + ASSET.lines().count() - 2)]);
}
