use ai_diagnosis::Symptom::{self, Flapping, Idle, Thrashing};
use ai_explore::Fault;

use crate::{explored, script};

fn symptoms(asset: &str) -> Vec<Symptom> {
    let symptom = |fault| if let Fault::Symptom { symptom, .. } = fault { Some(symptom) } else { None };
    explored(asset).findings.into_iter().filter_map(|finding| symptom(finding.fault)).collect()
}

#[test]
fn two_states_that_hand_over_to_each_other_flap_between_two_levels() {
    let asset = "keys: { fear: float }\nactions: { stay: {}, flee: {} }
trees: { main: { states: { stay: { go: [{ if: fear > 40, to: flee }] }, flee: { go: [{ if: fear < 60, to: stay }] } } } }";
    // Whichever state it is in is stopped and started again.
    assert_eq!(symptoms(asset), [Flapping, Flapping]);
    assert!(script(&explored(asset)).contains("healthy: true\nset:\n  - { tick: 0, keys: { fear: 50 } }\n"));
    assert_eq!(symptoms(&asset.replace("fear < 60", "fear < 30")), []);
}

#[test]
fn a_gap_between_two_gates_is_idle() {
    let asset = "keys: { hp: int }\nactions: { a: {}, b: {} }\ntrees: { main: { priority: [{ if: hp < 5, do: a }, { if: hp > 5, do: b }] } }";
    assert_eq!(symptoms(asset), [Idle]);
    assert_eq!(symptoms(&asset.replace("hp > 5", "hp >= 5")), []);
}

#[test]
fn a_loop_of_writes_thrashes() {
    let writes = ["{ set: { on: not on } }"; 9].join(", ");
    assert!(
        symptoms(&format!("keys: {{ on: bool }}\ntrees: {{ main: {{ sequence: [{writes}] }} }}"))
            .contains(&Thrashing)
    );
}

#[test]
fn what_follows_from_the_hosts_failures_or_its_silence_is_no_symptom() {
    assert_eq!(symptoms("actions: { a: {} }\ntrees: { main: { priority: [{ do: a }] } }"), []);
    let domain = "keys: { axe: bool, wood: bool }\nactions: { fetch: {}, chop: {} }
goap: { main: { goals: { stocked: { want: [wood] } }, actions: { fetch: { gives: [axe] }, chop: { needs: [axe], gives: [wood] } } } }";
    assert_eq!(symptoms(domain), []);
}
