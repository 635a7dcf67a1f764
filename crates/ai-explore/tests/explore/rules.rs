use ai_explore::RuleStanding::{Broken, Proved, Unbroken};

use crate::{explored, script, standings};

const GUARD: &str = "
keys: { health: { type: float, default: 100 }, can_see: bool }
actions: { die: {}, flee: {}, attack: {}, patrol: {} }
";

fn guard(first: &str, rules: &str) -> ai_explore::Report {
    let rest = "{ while: can_see, do: attack }, { do: patrol }";
    explored(&format!(
        "{GUARD}trees: {{ main: {{ priority: [{first}, {rest}] }} }}\nrules: {{ main: {{ {rules} }} }}"
    ))
}

const RESTS: &str = "rests: { never: doing(attack) and health <= 0 }";

#[test]
fn a_guard_whose_dying_can_fail_attacks_while_dead() {
    let report = guard("{ if: health <= 0, do: die }", RESTS);
    let expected = "brain: main\ndt: 0.1\nticks: 2\nset:\n  - { tick: 0, keys: { health: 0, can_see: true } }\nhost:\n  \
                    die: [{ after: 1, result: failure }]\n";
    assert_eq!(
        (standings(&report), script(&report), report.shortfall),
        (vec![Broken], expected.to_owned(), None)
    );
}

#[test]
fn one_who_stays_dead_is_proved_never_to() {
    let report =
        guard("{ if: health <= 0, sequence: [{ do: die, result: success }, { wait: forever }] }", RESTS);
    assert_eq!((standings(&report), report.findings.len(), report.shortfall), (vec![Proved], 0, None));
}

#[test]
fn gates_prove_rules_in_a_brain_that_cannot_be_tried_in_every_way() {
    let asset = |first: &str| {
        format!(
            "{GUARD}trees:
  main:
    priority:
      - {first}
      - while: can_see and since(can_see) < 60
        selector: [{{ do: flee, uninterruptible: true }}, {{ do: attack }}]
      - do: patrol
rules:
  main:
    {RESTS}
    looks: {{ never: doing(attack) and not can_see }}
    blind: {{ never: doing(flee) and not can_see }}"
        )
    };
    let stays_dead = "{ if: health <= 0, sequence: [{ do: die, result: success }, { wait: forever }] }";
    assert_eq!(standings(&explored(&asset(stays_dead))), [Proved, Proved, Broken]);
    assert_eq!(standings(&explored(&asset("{ if: health <= 0, do: die }"))), [Broken, Proved, Broken]);
}

#[test]
fn a_while_proves_nothing_of_an_action_that_runs_beside_an_uninterruptible_one() {
    let rule = "looks: { never: doing(patrol) and not can_see }";
    let report = explored(&format!(
        "{GUARD}trees: {{ main: {{ while: can_see, parallel: [{{ do: flee, uninterruptible: true }}, {{ do: patrol }}] }} }}
rules: {{ main: {{ {rule} }} }}"
    ));
    assert_eq!(standings(&report), [Broken]);
}

#[test]
fn it_finds_the_way_back_to_a_late_step_while_what_should_displace_it_fails() {
    let steps: Vec<String> = (0..16).map(|step| format!("step_{step}")).collect();
    let list = |each: &dyn Fn(&String) -> String| steps.iter().map(each).collect::<Vec<_>>().join(", ");
    let report = explored(&format!(
        "keys: {{ fear: float }}
actions: {{ flee: {{}}, {} }}
trees: {{ main: {{ priority: [{{ while: fear > 80, do: flee }}, {{ sequence: [{}] }}] }} }}
rules: {{ main: {{ stops: {{ when: fear > 80, then: not doing(step_15), within: 3 }} }} }}",
        list(&|step| format!("{step}: {{}}")),
        list(&|step| format!("{{ do: {step} }}")),
    ));
    assert_eq!(standings(&report), [Broken]);
}

#[test]
fn an_assumption_bounds_what_is_tried() {
    let report = guard("{ if: health <= 0, do: die }", &format!("{RESTS}, alive: {{ assume: health >= 1 }}"));
    assert_eq!(standings(&report), [Proved]);
    assert_eq!(report.unreached[0].path, "priority/do:die");
}

#[test]
fn a_deadline_is_broken_only_if_the_delay_can_last_that_long() {
    let rules = "short: { when: health < 25, then: doing(flee), within: 0.5 }, \
                 long: { when: health < 25, then: doing(flee), within: 2 }";
    let flinch = "{ if: health < 25, sequence: [{ wait: 1 }, { while: health < 25, repeat: forever, result: success, do: flee }] }";
    // A host that ends `flee` at once never has it running when the rule is tested.
    assert_eq!(standings(&guard(flinch, rules)), [Broken, Broken]);

    let rules = "short: { when: health < 25, then: not doing(attack), within: 0.5 }, \
                 long: { when: health < 25, then: not doing(attack), within: 2 }";
    let asset = format!(
        "{GUARD}trees: {{ main: {{ priority: [{{ while: health < 25, wait: forever }}, \
         {{ uninterruptible: true, timeout: 1, do: attack }}] }} }}\nrules: {{ main: {{ {rules} }} }}"
    );
    assert_eq!(standings(&explored(&asset)), [Broken, Proved]);
}

const CODE: [i32; 8] = [7, 3, 9, 1, 8, 2, 6, 4];

fn check_lock(keys: &str, tree: &str, more_rules: &str) {
    let report = explored(&format!(
        "keys: {{ dial: int{keys} }}\nactions: {{ open: {{}} }}\ntrees: {{ main: {tree} }}\n\
         rules: {{ main: {{ shut: {{ never: doing(open) }}{more_rules} }} }}"
    ));
    assert_eq!(standings(&report), [Broken]);
    let text = script(&report);
    let dialled =
        text.split("dial: ").skip(1).map(|rest| rest.split(' ').next().unwrap().parse::<i32>().unwrap());
    assert_eq!(Vec::from_iter(dialled), CODE, "{text}");
    assert!(report.findings[0].script.ticks <= 10, "{text}");
}

#[test]
fn eight_values_in_order_are_found_in_a_machine_that_a_wrong_one_resets() {
    let state = |(place, digit): (usize, &i32)| {
        let last = if place == 0 { 0 } else { CODE[place - 1] };
        format!(
            "s{place}: {{ wait: forever, go: [{{ if: dial == {digit}, to: s{} }}, {{ if: dial != {last}, to: s0 }}] }}",
            place + 1
        )
    };
    let states: Vec<String> = CODE.iter().enumerate().map(state).collect();
    check_lock("", &format!("{{ states: {{ {}, s8: {{ do: open }} }} }}", states.join(", ")), "");
}

#[test]
fn eight_values_in_order_are_found_in_a_sequence_with_deadlines() {
    let steps = CODE.map(|digit| format!("{{ until: dial == {digit}, timeout: 0.3 }}")).join(", ");
    check_lock("", &format!("{{ sequence: [{steps}, {{ do: open }}] }}"), "");
}

#[test]
fn eight_values_in_order_are_found_behind_a_counter_and_one_condition() {
    let right: Vec<String> =
        (0..).zip(CODE).map(|(place, digit)| format!("stage == {place} and dial == {digit}")).collect();
    let tree = format!(
        "{{ selector: [{{ if: stage == 8, do: open }}, {{ if: {}, set: {{ stage: stage + 1 }} }}, {{ set: {{ stage: 0 }} }}] }}",
        right.join(" or ")
    );
    check_lock(", stage: int", &tree, ", own: { host_never_writes: stage }");
    // A script in which the host leaves it alone is preferred even if nothing says so.
    check_lock(", stage: int", &tree, "");
}

#[test]
fn a_finding_says_when_its_host_writes_a_key_of_the_brains() {
    let asset = "keys: { angry: bool }\nactions: { roar: {} }\n\
                 trees: { main: { sequence: [{ set: { angry: true } }, { do: roar }] } }\n\
                 rules: { main: { loud: { never: doing(roar) and not angry }";
    assert_eq!(explored(&format!("{asset} }} }}")).findings[0].overwritten, ["angry"]);
    assert_eq!(
        standings(&explored(&format!("{asset}, own: {{ host_never_writes: [angry] }} }} }}"))),
        [Proved]
    );
}

#[test]
fn a_while_proves_a_rule_in_a_brain_that_cannot_be_enumerated() {
    let report = explored(
        "keys: { foe: vec3, hp: float }\nactions: { stab: {}, lunge: {}, idle: {} }
trees:
  main:
    priority:
      - { while: 'distance(self, foe) < 2', do: stab }
      - { while: 'distance(self, foe) < 5', sequence: [{ do: lunge, uninterruptible: true }] }
      - { if: 'hp * hp < 0', do: idle }
      - wait: 1
rules:
  main:
    reach: { never: 'doing(stab) and not (distance(self, foe) < 2)' }
    leap: { never: 'doing(lunge) and not (distance(self, foe) < 5)' }
    square: { never: doing(idle) }",
    );
    assert_eq!(standings(&report), [Proved, Broken, Unbroken]);
    assert!(report.shortfall.unwrap().contains("does more with `self`"));
    assert_eq!(
        (report.unreached[0].path.as_str(), report.unreached[0].is_proved),
        ("priority/do:idle", false)
    );
}

#[test]
fn lists_claims_questions_and_slow_stops_are_played_and_written_down() {
    let report = explored(
        "keys:
  seats: { type: list, scope: world, fields: { warmth: float, sort: { type: enum, values: [stool, throne] } } }
  is_free: { type: bool, ask: { params: { seat: entity } } }
slots: { caller: { scope: group } }
actions: { sit: { slow_stop: 50 }, wave: {} }
trees:
  main: { priority: [{ while: 'holder(self.entity, caller) is set', sequence: [{ check: count(seats) > 0 }, { do: wave }] }, { run: rest }] }
utility:
  rest:
    options:
      sit: { for_each: seat in seats, if: 'seat.warmth > 7 and seat.sort == throne and is_free(seat)', claim: seat }
rules: { main: { stands: { never: doing(sit) }, aloof: { never: doing(wave) } } }",
    );
    assert_eq!(standings(&report), [Broken, Broken]);
    let [sits, waves] = [0, 1].map(|place| report.findings[place].script.text(""));
    assert!(sits.contains("warmth: 8, sort: throne") && sits.contains("is_free: [{ after: "), "{sits}");
    assert!(waves.contains("seize: { slot: caller, on: 0, group: own }"), "{waves}");
}

#[test]
fn a_rule_of_a_brain_that_is_run_holds_only_inside_it() {
    let report = explored(
        "keys: { calm: bool }\nactions: { hit: {} }
trees:
  main: { priority: [{ while: not calm, run: fight }, { do: hit }] }
  fight: { do: hit }
rules: { fight: { heated: { never: doing(hit) and calm }, gentle: { never: doing(hit) } } }",
    );
    assert_eq!(standings(&report), [Proved, Broken]);
}

#[test]
fn the_same_seed_gives_the_same_report() {
    assert_eq!(
        guard("{ if: health <= 0, chance: 0.5, do: die }", RESTS),
        guard("{ if: health <= 0, chance: 0.5, do: die }", RESTS)
    );
}
