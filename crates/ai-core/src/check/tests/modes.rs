//! Mistakes in machines, `resume`, variants, and the expressions that came with them.

use super::{assert_one_error_each, load};
use crate::value::limits::{MAX_MACHINE_TRIGGERS, MAX_STATES};

fn assert_errors(main: impl Fn(&str) -> String, cases: &[(&str, &str, &str)]) {
    let others = "work: { params: { n: int }, wait: n }, day: { run: work, with: { n: 1 } }";
    let declared = "keys: { far: { type: bool, ask: {} } }";
    let case = |&(part, place, words)| {
        (format!("{declared}\ntrees: {{ {others}, main: {} }}", main(part)), place, words)
    };
    assert_one_error_each(&cases.iter().map(case).collect::<Vec<_>>());
}

#[test]
fn mistakes_in_a_node() {
    assert_errors(
        |node| format!("{{ {node} }}"),
        &[
            ("states: {}", "{}", "at least one state"),
            ("states: [do: eat]", "[do", "by name"),
            ("states: { feast: }", "feast", "unknown action"),
            ("states: { eat: }, key: coins", "coins", "is an enum"),
            ("states: { eat: }, key: stance", "eat: }", "no value `eat`"),
            ("states: { eat: , from_any: [] }", "from_any", "goes beside `states`"),
            ("states: { initial: eat, eat: }", "initial", "its first state"),
            ("do: eat, timeout: forever", "forever", "stands only after `wait`"),
            ("states: { eat: }, go: []", "go", "belongs only on a state"),
            ("selector: [do: eat], resume: 1", "resume", "`sequence` or `states`"),
            ("sequence: [do: eat], resume: forevr", "forevr", "`forever`?"),
            ("parallel: [do: eat], ends: both", "both", "`all`"),
            ("parallel: [{ do: eat, loop: true }], ends: all", "[{", "none can end it"),
            ("parallel: [{ do: eat, loop: true }]", "loop", "side branch"),
            ("random: [do: eat], no_repeat: 0", "0", "from 1"),
            ("do: eat, repeat: armed", "armed", "expected a number"),
            ("run: day, replace: { wrok: day }", "wrok", "`work`"),
            ("run: day, replace: { work: day }", "day }", "no parameter `n`"),
            ("run: main2, replace: {}", "main2", "unknown brain"),
        ],
    );
}

#[test]
fn a_substitute_must_take_what_the_original_does() {
    let trees = |params| {
        let original = "work: { params: { n: { type: float, default: 1 } }, do: eat }, day: { run: work }";
        format!(
            "trees: {{ {original}, craft: {{ params: {params}, do: eat }}, main: {{ run: day, replace: {{ work: craft }} }} }}"
        )
    };
    assert_one_error_each(&[
        (trees("{ n: { type: int, default: 1 } }"), "craft }", "its `n` is an int, and not a float"),
        (trees("{ n: float }"), "craft }", "`n` needs a default"),
    ]);
}

#[test]
fn mistakes_in_a_transition() {
    assert_errors(
        |transition| format!("{{ states: {{ eat: {{ let: {{ it: coins }}, go: [{transition}] }} }} }}"),
        &[
            ("{ if: hurt, to: eta }", "eta", "`eat`"),
            ("{ to: eat }", "{ to", "does not say when"),
            ("{ if: hurt }", "{ if", "either `to: STATE` or"),
            ("{ if: hurt, to: eat, finish: success }", "{ if", "either `to: STATE` or"),
            ("{ on: done, to: eat }", "done", "`end`"),
            ("{ when: hurt, to: eat }", "when", "unknown field"),
            ("{ if: it > 1, to: eat }", "it >", "given by a `let`"),
            ("eat", "eat]", "a transition, such as"),
        ],
    );
}

#[test]
fn mistakes_in_an_expression() {
    assert_errors(
        |condition| format!("{{ check: '{condition}' }}"),
        &[
            ("if(armed, hurt)", "if(", "a condition and two values"),
            ("if(coins, hurt, armed)", "coins", "expected a bool"),
            ("if(armed, hurt, 1)", "1)", "expected a bool"),
            ("since(hurt) > 1", "hurt", "takes a key"),
            ("since(self) > 1", "self", "takes a key"),
            ("since(far) > 1", "far)", "asked key"),
            ("since(beds) > 1", "beds", "is a list"),
            ("since(coins + 1) > 1", "since", "the name of one key"),
            ("angle(home, self) > 1", "angle", "three positions"),
            ("toward(home, 1, 1) is set", "1, 1", "expected a vec3"),
            ("armed % 2 == 0", "armed", "expected a number"),
            ("stance > bored", "bored", "unknown enum value"),
        ],
    );
    let fact = "goap: { plan: { goals: { up: { want: [stance > stance] } }, actions: { eat: } } }";
    assert_one_error_each(&[
        (
            "keys: { angle: float }\nbeliefs: { b: 'angle(home, home, home) > 1' }",
            "angle(",
            "hides the function",
        ),
        ("senses: { s: { sight: { radius: since(hit) } } }", "since", "cannot read `since`"),
        ("slots: { s: { capacity: since(hit) } }", "since", "it reads `since`"),
        (fact, "stance", "against one of its values"),
    ]);
}

#[test]
fn a_machine_has_limits() {
    let listed =
        |count, each: fn(usize) -> String, between| Vec::from_iter((0..count).map(each)).join(between);
    let states = |count| {
        format!(
            "trees: {{ main: {{ states: {{ {} }} }} }}",
            listed(count, |n| format!("s{n}: {{ wait: 1 }}"), ", ")
        )
    };
    let triggers = |count| {
        let (keys, any) =
            (listed(count, |n| format!("t{n}: trigger"), ", "), listed(count, |n| format!("t{n}"), " or "));
        format!(
            "keys: {{ {keys} }}\ntrees: {{ main: {{ states: {{ eat: {{ go: [{{ if: {any}, to: eat }}] }} }} }} }}"
        )
    };
    load(&states(MAX_STATES));
    load(&triggers(MAX_MACHINE_TRIGGERS));
    assert_one_error_each(&[
        (states(MAX_STATES + 1), "", "limit of 256"),
        (triggers(MAX_MACHINE_TRIGGERS + 1), "", "limit of 64"),
    ]);
}
