use crate::support::{assert_refused, lines, script};

const TWO: &str = "agents: { ann: {}, bob: {} }";

#[test]
fn an_agent_has_the_scripts_brain_unless_it_names_its_own() {
    assert_eq!(
        lines("{ do: a }", "agents: { ann: , bob: { brain: other } }"),
        "0 ann start a; 0 bob start b"
    );
}

#[test]
fn entities_count_on_from_the_agent_before() {
    let agents = "agents: { ann: {}, guest: { count: 2, entity: 7 }, bob: {} }";
    assert_eq!(
        lines("{ do: take, with: { item: self.entity } }", agents).replace(", size=1", ""),
        "0 ann start take(item=0); 0 guest_1 start take(item=7); 0 guest_2 start take(item=8); 0 bob start take(item=9)"
    );
}

#[test]
fn a_write_is_for_everybody_or_for_those_that_it_names() {
    let rest = "agents: { ann: { keys: { calm: true } }, guest: { count: 2 }, bob: {}, cy: {} }
set:
  - { tick: 1, agent: guest_2, keys: { calm: true } }
  - { tick: 2, agent: [guest, bob], keys: { calm: true } }
  - { tick: 3, keys: { calm: true } }
  - { tick: 3, agent: ann, keys: { calm: false } }";
    assert_eq!(
        lines("{ while: calm, do: a }", rest),
        "0 ann start a; 1 guest_2 start a; 2 guest_1 start a; 2 bob start a; 3 ann stop a; 3 cy start a"
    );
}

#[test]
fn each_agent_goes_through_the_replies_by_itself_and_its_own_come_first() {
    let rest = "agents: { ann: {}, bob: {}, cy: { host: { a: [{ after: 5, result: success }] } } }
host: { a: [{ after: 1, result: success }, { after: 9, result: success }] }";
    assert_eq!(
        lines("{ do: a }", rest),
        "0 ann start a; 0 bob start a; 0 cy start a; 1 ann start a; 1 bob start a; 5 cy start a"
    );
}

#[test]
fn an_agent_acknowledges_its_own_stops() {
    let rest = "agents: { ann: { stops: { climb: [after: 1] } }, bob: {} }
stops: { climb: [after: 3] }
set: [{ tick: 1, keys: { calm: true } }]";
    let lines = lines("{ priority: [{ if: calm, do: a }, do: climb] }", rest);
    assert!(lines.ends_with("2 ann start a; 4 bob start a"), "{lines}");
}

#[test]
fn a_group_shares_its_keys_with_whoever_is_in_it() {
    let rest = "group: red
agents: { ann: {}, bob: {}, cy: { group: blue }, di: { group: null } }
set: [{ tick: 1, agent: ann, keys: { alarm: true } }]
groups: [{ tick: 2, agent: cy, join: red }, { tick: 3, agent: bob, join: null }]";
    assert_eq!(
        lines("{ while: alarm, do: a }", rest),
        "1 ann start a; 1 bob start a; 2 cy start a; 3 bob stop a"
    );
}

#[test]
fn damage_reaches_its_victim_alone() {
    let rest = format!("{TWO}\nsenses: skin\ndamage: [{{ tick: 2, source: 0, victim: bob, amount: 1 }}]");
    assert_eq!(lines("{ if: hurt_by is set, do: a }", &rest), "2 bob start a");
}

#[test]
fn a_list_has_fields_of_every_type() {
    let rest = "host: { take: [{ after: 1, result: success }] }
set: [{ tick: 0, keys: { jobs: [{ entity: 5, size: 3, item: 9, to: [1, 2, 3], gait: run }] } }]";
    assert_eq!(
        lines("{ run: work }", rest),
        "0 start take(item=9, size=3); 1 start go(to=[1, 2, 3], pace=0.1, gait=run)"
    );
}

#[test]
fn entries_after_the_last_tick_are_warned_of() {
    let rest = "groups: [{ tick: 6, join: red }]\nclaims: [{ tick: 6, holder: 9, claim: 1 }]";
    let script = script("{ do: a }", rest);
    assert_eq!(script.warnings().iter().map(|it| it.line().unwrap()).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn mistakes_about_agents_are_located_and_named() {
    assert_refused(&[
        ("agents: {}", "{", "at least one entry"),
        ("agents: [ann]", "[", "expected a mapping"),
        ("agents: { ann: { brian: main } }", "brian", "did you mean `brain`?"),
        ("agents: { ann: { brain: mian } }", "mian", "did you mean `main`?"),
        ("agents: { old tom: {} }", "old", "letters, digits"),
        ("agents: { a_2: {}, a: { count: 2 } }", "a:", "two agents are named `a_2`"),
        ("agents: { ann: {}, bob: { entity: 0 } }", "0", "`bob` would be entity 0, which is another agent's"),
        ("agents: { ann: { count: 0 } }", "0", "from 1 to 10000"),
        ("agents: { ann: { count: 10000 }, bob: {} }", "bob", "than the limit of 10000"),
        ("agents: { ann: { keys: { clam: true } } }", "clam", "did you mean `calm`?"),
        ("set: [{ tick: 0, agent: agnet, keys: {} }]", "agnet", "did you mean `agent`?"),
        ("set: [{ tick: 0, agent: [], keys: {} }]", "[]", "expected text"),
        ("groups: [{ tick: 0 }]", "{", "the field `join` is missing"),
    ]);
}

#[test]
fn damage_needs_a_victim_among_several_agents() {
    for (victim, words) in
        [("", "the field `victim` is missing"), ("victim: 5, ", "entity 5 is not an agent's")]
    {
        let rest = format!("{TWO}\nsenses: skin\ndamage: [{{ {victim}tick: 2, source: 0, amount: 1 }}]");
        let error = crate::support::read("{ do: a }", &rest).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
