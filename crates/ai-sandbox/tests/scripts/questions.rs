use crate::support::{assert_refused, lines};

/// Asks about doors 1 to 3 in turn. It does `a` for each that is open, and `b` for each that is not.
fn doors(answers: &str) -> String {
    let door = |number| format!("selector: [{{ if: 'open({number}, true)', do: a }}, do: b]");
    let tree = format!("{{ sequence: [{}, {}, {}, wait: 100] }}", door(1), door(2), door(3));
    let host = "host: { a: [{ after: 0, result: success }], b: [{ after: 0, result: success }] }";
    lines(&tree, &format!("{host}\nanswers: {{ open: [{answers}] }}")).replace(" start", "")
}

#[test]
fn answers_are_used_in_turn_and_may_be_late() {
    assert_eq!(doors("{ value: true }, { after: 2, value: false }"), "0 a; 2 b; 2 a");
}

#[test]
fn an_answer_with_arguments_serves_those_alone_wherever_it_stands() {
    assert_eq!(doors("{ value: false }, { with: { door: 2 }, after: 1, value: true }"), "0 b; 1 a; 1 b");
    assert_eq!(doors("{ with: { door: 1, gently: false }, value: true }, { value: false }"), "0 b; 0 b; 0 b");
}

#[test]
fn the_first_arguments_that_fit_serve_and_have_their_own_turns() {
    let answers = "{ with: { door: 1 }, value: false }, \
                   { with: { gently: true }, value: true }, { with: { gently: true }, value: false }";
    assert_eq!(doors(answers), "0 b; 0 a; 0 b");
}

#[test]
fn a_question_that_nothing_fits_is_not_answered() {
    assert_eq!(doors("{ with: { door: 1 }, value: true }"), "0 a");
}

#[test]
fn an_answer_may_be_an_argument_and_an_agent_may_have_its_own() {
    let rest = "answers: { snap: [value: near] }\nagents: { ann: {}, bob: { answers: { snap: [value: [0, 0, 0]] } } }";
    assert_eq!(
        lines("{ do: go, with: { to: 'snap([1, 2, 3])' } }", rest).replace(", pace=0.1, gait=walk", ""),
        "0 ann start go(to=[1, 2, 3]); 0 bob start go(to=[0, 0, 0])"
    );
}

#[test]
fn mistakes_in_answers_are_located_and_named() {
    assert_refused(&[
        ("answers: { open: [{ with: { dor: 1 }, value: true }] }", "dor", "did you mean `door`?"),
        ("answers: { open: [{ with: { door: x }, value: true }] }", "x", "a whole number"),
        ("answers: { open: [{ with: { door: null }, value: true }] }", "null", "never asked"),
        ("answers: { open: [{ value: door }] }", "door", "`true` or `false`"),
        ("answers: { open: [{ after: 1 }] }", "{", "the field `value` is missing"),
        ("answers: { clear: [{ value: true, with: { door: 1 } }] }", "{", "`clear` has no `params`"),
        ("set: [{ tick: 0, keys: { open: true } }]", "open", "answer it under `answers`"),
    ]);
}
