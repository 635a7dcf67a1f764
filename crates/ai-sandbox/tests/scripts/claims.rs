use crate::support::{assert_refused, faults, lines};

fn wanting(claim: &str) -> String {
    format!("{{ priority: [{{ claim: {claim}, do: a }}, do: b] }}")
}

#[test]
fn what_the_host_claims_is_not_free_until_it_is_released() {
    for (in_asset, in_script) in [
        ("hurt_by", "7"),
        ("{ slot: turn }", "{ slot: turn, group: red }"),
        ("{ slot: turn, on: hurt_by }", "{ slot: turn, on: 7, group: red }"),
        ("{ slot: cover, at: self }", "{ slot: cover, at: [1, 0, 0] }"),
    ] {
        let rest = format!(
            "group: red\nset: [{{ tick: 0, keys: {{ hurt_by: 7, self: [0, 0, 0] }} }}]
claims: [{{ tick: 0, holder: 9, claim: {in_script} }}, {{ tick: 3, holder: 9, release: {in_script} }}]"
        );
        assert_eq!(lines(&wanting(in_asset), &rest), "0 start b; 3 stop b; 3 start a", "{in_script}");
    }
}

#[test]
fn seizing_evicts_the_latest_holder() {
    let rest = "agents: { ann: {}, bob: {} }\nclaims: [{ tick: 2, holder: 9, seize: { slot: diner } }]";
    let lines = lines("{ claim: { slot: diner }, do: a }", rest);
    assert_eq!(lines, "0 ann start a; 0 bob start a; 2 bob stop a");
}

#[test]
fn a_claim_for_an_agents_entity_is_in_its_group_and_free_to_it_alone() {
    let rest =
        "group: red\nagents: { ann: {}, bob: {} }\nclaims: [{ tick: 0, holder: bob, claim: { slot: turn } }]";
    assert_eq!(lines("{ claim: { slot: turn }, do: a }", rest), "0 bob start a");
}

#[test]
fn a_call_that_ends_otherwise_than_its_result_is_a_fault() {
    let rest = "agents: { ann: {}, bob: {} }
claims:
  - { tick: 1, holder: 9, claim: { slot: diner }, result: failure }
  - { tick: 2, holder: 9, claim: { slot: diner } }
  - { tick: 3, holder: 9, release: 4 }
  - { tick: 4, holder: 9, claim: 4, result: failure }";
    assert_eq!(
        faults(&wanting("{ slot: diner }"), rest),
        [
            "4:27 in tick 2 this fails: no place is free, because of entity 0 and entity 1",
            "5:27 in tick 3 this fails: the host holds no such claim for entity 9",
            "6:27 in tick 4 this succeeds, and its `result` is `failure`",
        ]
    );
}

#[test]
fn mistakes_in_claims_are_located_and_named() {
    assert_refused(&[
        ("claims: [{ tick: 0, holder: 9 }]", "{", "exactly one of `claim`, `seize` and `release`"),
        ("claims: [{ tick: 0, holder: 9, claim: 1, release: 1 }]", "{", "exactly one of"),
        ("claims: [{ tick: 0, holder: 9, sieze: 1 }]", "sieze", "did you mean `seize`?"),
        ("claims: [{ tick: 0, claim: 1 }]", "{", "the field `holder` is missing"),
        ("claims: [{ tick: 0, holder: 9, claim: diner }]", "diner", "`{ slot: NAME }`"),
        ("claims: [{ tick: 0, holder: 9, claim: { slot: dinner } }]", "{", "did you mean `diner`?"),
        ("claims: [{ tick: 0, holder: 9, claim: { slot: cover } }]", "{", "has a radius"),
        ("claims: [{ tick: 0, holder: 9, claim: { slot: diner, at: [0, 0, 0] } }]", "{", "has no radius"),
        ("claims: [{ tick: 0, holder: 9, claim: { slot: turn } }]", "{", "belongs to each group"),
        ("claims: [{ tick: 0, holder: 9, claim: { slot: turn, group: red } }]", "red", "unknown group `red`"),
    ]);
}
