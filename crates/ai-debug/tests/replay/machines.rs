//! State machines and parallels under other assets, and under diagnosis.

use ai_core::Outcome;
use ai_diagnosis::{Diagnosis, DiagnosisSettings, LogReader, Symptom};

use crate::support::{Game, Log};

const GUARD: &str = "
wily: 1
keys: { suspicion: float, hit: trigger }
actions: { patrol: {}, investigate: {}, stagger: {} }
trees:
  brain:
    priority:
      - { if: hit, timeout: 0.5, do: stagger }
      - resume: forever
        states:
          calm: { do: patrol, go: [{ if: suspicion > 20, to: wary }] }
          wary: { do: investigate, go: [{ if: suspicion < 5 and since(suspicion) >= 2, to: calm }] }
";

fn guard() -> Log {
    Game::new(GUARD).record(|tick, game| {
        game.set("suspicion", if (10..20).contains(&tick) { 30.0 } else { 0.0 });
        game.set("hit", tick == 22);
    })
}

fn symptoms(log: &Log) -> Vec<Symptom> {
    let mut reader = LogReader::new(&log.bytes[..]).unwrap();
    let findings = Diagnosis::analyse(&mut reader, DiagnosisSettings::default()).unwrap();
    findings.iter().map(|finding| finding.symptom).collect()
}

#[test]
fn an_edit_to_a_machine_differs_where_it_first_matters() {
    let log = guard();
    assert_eq!(log.edited(&[]), "identical");
    assert_eq!(log.edited(&[("> 20", "> 25")]), "identical");
    assert_eq!(log.edited(&[("> 20", "> 30")]), "differs at 10: nothing");
    assert_eq!(
        log.edited(&[(">= 2", ">= 1.5")]),
        "differs at 26: stop investigate (transition), start patrol"
    );
    assert!(log.edited(&[("resume: forever", "resume: 0.1")]).ends_with("start patrol"));
}

#[test]
fn a_log_that_begins_in_a_later_state_keeps_that_state_and_its_since_under_an_edit() {
    let mut game = Game::new(GUARD);
    for tick in 0..6 {
        game.set("suspicion", if tick < 3 { 30.0 } else { 0.0 });
        game.step();
    }
    let log = game.record(|_, _| {});
    assert_eq!(log.edited(&[("> 20", "> 25")]), "identical");
    assert!(log.edited(&[(">= 2", ">= 1.5")]).starts_with("differs at 9: stop investigate"));
}

#[test]
fn a_healthy_machine_has_no_symptom_and_two_states_that_flap_are_found() {
    assert_eq!(symptoms(&guard()), []);
    let fickle = Game::new(&GUARD.replace(" and since(suspicion) >= 2", ""));
    let log = fickle.record(|tick, game| game.set("suspicion", if tick % 2 == 0 { 30.0 } else { 0.0 }));
    assert_eq!(symptoms(&log), [Symptom::Flapping]);
}

#[test]
fn branches_that_their_parallel_stops_do_not_flap() {
    let race = "{ wily: 1, actions: { a: {}, b: {}, c: {} }, \
                trees: { brain: { ends: any, parallel: [{ do: a }, { do: b }, { do: c }] } } }";
    let log = Game::new(race).record(|_, game| {
        if let Some(running) = game.world.running_actions(game.agent).unwrap().first() {
            game.world.finish(running.ticket, Outcome::Success);
        }
    });
    assert_eq!(symptoms(&log), []);
}
