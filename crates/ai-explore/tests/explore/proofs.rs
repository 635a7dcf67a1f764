//! What must not be called proved, since a game can break it.

use ai_explore::Report;
use ai_explore::RuleStanding::{Broken, Proved, Unbroken};

use crate::{explored, standings};

fn with_rules(declarations: &str, tree: &str, rules: &str) -> Report {
    explored(&format!(
        "{declarations}\nactions: {{ attack: {{}}, rest: {{}} }}\ntrees: {{ main: {tree} }}\nrules: {{ main: {{ {rules} }} }}"
    ))
}

fn eyes(sight: &str) -> String {
    format!(
        "keys: {{ enemy: entity, can_see: bool }}
senses: {{ eyes: {{ sight: {{ radius: 15, {sight} }}, bind: {{ threat: {{ target: enemy, visible: can_see }} }} }} }}"
    )
}

const LOOKS: &str = "looks: { never: doing(attack) and not can_see }";

#[test]
fn a_while_does_not_test_what_follows_a_term_that_waits_for_an_answer() {
    let keys = "keys: { alive: bool, near: bool, clear: { type: bool, ask: { max_age: 1 } } }";
    let rule = "rests: { never: doing(attack) and not alive }";
    let standing =
        |test: &str| standings(&with_rules(keys, &format!("{{ while: {test}, do: attack }}"), rule));
    assert_eq!(standing("(near or clear) and alive"), [Broken]);
    assert_eq!(standing("alive and (near or clear)"), [Proved]);
}

#[test]
fn a_sense_may_write_after_the_aborts_are_tested() {
    let (plain, forgetful) =
        ("{ while: can_see, do: attack }", "{ while: can_see, sequence: [forget: enemy, do: attack] }");
    assert_eq!(standings(&with_rules(&eyes("line_of_sight: false"), plain, LOOKS)), [Proved]);
    assert_eq!(standings(&with_rules(&eyes("line_of_sight: false"), forgetful, LOOKS)), [Unbroken]);
    let report = with_rules(&eyes("line_of_sight: true"), plain, LOOKS);
    assert_eq!(standings(&report), [Unbroken]);
    assert!(report.shortfall.unwrap().starts_with("a sense may write `can_see`"));
}

#[test]
fn the_senses_write_what_the_host_never_does() {
    let rules = "own: { host_never_writes: can_see }, meek: { never: doing(attack) }";
    assert_eq!(standings(&with_rules(&eyes(""), "{ while: can_see, do: attack }", rules)), [Broken]);
}

#[test]
fn another_agent_may_write_a_shared_key() {
    let rule = "wakes: { never: doing(rest) and alarm }";
    let standing = |scope: &str| {
        let keys = format!("keys: {{ alarm: {{ type: bool, scope: {scope} }} }}");
        standings(&with_rules(
            &keys,
            "{ while: not alarm, do: rest }, lookout: { set: { alarm: true } }",
            rule,
        ))
    };
    assert_eq!(["agent", "group", "world"].map(standing), [[Proved], [Unbroken], [Unbroken]]);

    let keys = "keys: { mode: { type: enum, values: [rest, attack], scope: world }, saw: bool }";
    let machine = "{ key: mode, states: { rest: { go: [{ if: saw, to: attack }] }, attack: {} } }";
    let report = with_rules(keys, machine, "agrees: { never: doing(rest) and mode == attack }");
    assert_eq!(standings(&report), [Unbroken]);
}

#[test]
fn another_agent_may_start_a_shared_cooldown() {
    let roar =
        "{ cooldown: { shared: roar }, sequence: [{ do: attack, result: success }, { wait: forever }] }";
    let verdict = |scope: &str| {
        let cooldowns = format!("cooldowns: {{ roar: {{ seconds: 10, from: start, scope: {scope} }} }}");
        let report = with_rules(
            &cooldowns,
            &format!("{{ selector: [{roar}, do: rest] }}"),
            "bold: { never: doing(rest) }",
        );
        (standings(&report)[0], report.unreached[0].is_proved)
    };
    assert_eq!(
        ["agent", "group", "world"].map(verdict),
        [(Proved, true), (Unbroken, false), (Unbroken, false)]
    );
}

#[test]
fn an_assumption_that_only_the_brain_can_keep_is_tested_as_a_rule() {
    let report = with_rules(
        "keys: { ammo: { type: int, default: 2 } }",
        "{ sequence: [do: attack, set: { ammo: 'max(ammo - 1, -1)' }] }",
        "own: { host_never_writes: ammo }, sane: { assume: ammo >= 0 }, stocked: { never: ammo < 0 }",
    );
    assert_eq!((standings(&report), report.premises.assumed.len()), (vec![Broken, Broken], 0));
}

#[test]
fn assumptions_that_contradict_each_other_prove_nothing() {
    let rules = "well: { assume: hp > 0 }, ill: { assume: hp < 0 }, meek: { never: doing(attack) }";
    assert_eq!(standings(&with_rules("keys: { hp: float }", "{ do: attack }", rules)), [Broken; 3]);
}

#[test]
fn a_report_says_what_its_proofs_take_for_granted() {
    let keys = "keys: { hp: float, foe: entity, hit: trigger }";
    let tree = "{ if: foe is set and hit, while: hp > 0, do: attack }";
    let premises = with_rules(keys, tree, "sane: { assume: hp < 100 }").premises;
    assert_eq!([premises.assumed, premises.never_cleared], [["sane"], ["hp"]]);
}
