//! The rows of `resume`, `no_repeat`, `ends`, `replace`, `forever`, and the fields that take expressions.

use ai_core::{Outcome, Value};
use ai_debug::RowKind;

use crate::support::Stage;

fn stage(sections: &str) -> Stage {
    let keys = "{ x: bool, n: int, f: { type: float, default: 5 }, top: { type: float, default: 20 }, \
                asked: { type: float, ask: {} }, worth: { type: float, ask: { params: { of: int } } } }";
    let actions = "{ a: {}, b: {}, c: {} }";
    Stage::new(&format!("{{ wily: 1, keys: {keys}, actions: {actions}, {sections} }}"), "main")
}

fn tree(node: &str) -> Stage {
    stage(&format!("trees: {{ main: {{ {node} }} }}"))
}

fn set(fields: &str) -> Stage {
    stage(&format!("utility: {{ main: {{ every: 0, {fields} }} }}"))
}

fn interrupted(resume: &str) -> Stage {
    let throw =
        format!("name: throw, let: {{ was: f }}, resume: {resume}, sequence: [{{ do: a }}, {{ do: b }}]");
    let mut stage = tree(&format!("priority: [{{ while: x, do: c }}, {{ {throw} }}]"));
    stage.step();
    stage.finish(Outcome::Success).step();
    assert_eq!(stage.lines(RowKind::Resume), [""; 0]);
    stage.set("x", true).step();
    stage
}

#[test]
fn a_kept_place_has_a_row_for_as_long_as_it_serves() {
    let mut stage = interrupted("0.5");
    assert_eq!(stage.lines(RowKind::Resume), ["throw: resumes at b, 0.5 s left (was = 5)"]);
    stage.step();
    stage.step();
    assert_eq!(stage.row(RowKind::Resume, "throw").number, Some(0.0));
    stage.step();
    assert_eq!(stage.lines(RowKind::Resume), [""; 0]);
}

#[test]
fn forever_is_never_a_number() {
    let place = interrupted("forever").row(RowKind::Resume, "throw");
    assert_eq!((&*place.value, place.number), ("resumes at b, forever", None));

    let mut stage = tree("priority: [{ cooldown: forever, do: a }, { wait: forever }]");
    stage.step();
    stage.finish(Outcome::Success).step();
    assert_eq!(stage.obstacle("a"), "it runs only once: its cooldown lasts forever");
    let wait = stage.row(RowKind::Node, "wait forever");
    assert_eq!((&*wait.value, wait.number), ("forever", None));
}

#[test]
fn an_option_that_no_repeat_leaves_out_has_no_score_to_win_by() {
    let mut stage = set("no_repeat: 2, options: { a: { weight: 3 }, b: { weight: 2 }, c: {} }");
    stage.step();
    assert_eq!(stage.finish(Outcome::Success).step(), ["0 start b"]);
    assert_eq!(
        stage.lines(RowKind::Option),
        [">   b: 2 (2.3 with commitment)", "c: 1", "a: left out (it would score 3 but for `no_repeat`)"]
    );
    assert_eq!(stage.row(RowKind::Option, "a").number, None);
    assert_eq!(
        stage.obstacle("a"),
        "it was one of the last 2 to start, so `no_repeat` leaves it out while another can run"
    );
}

#[test]
fn no_repeat_leaves_out_nothing_when_no_other_option_can_run() {
    let mut stage = set("no_repeat: 2, options: { a: { weight: 3 }, b: { consider: { f: { input: f } } } }");
    stage.step();
    stage.finish(Outcome::Success).step();
    assert_eq!(stage.set("f", 0.0).row(RowKind::Option, "a").number, Some(3.0));
    assert_eq!(stage.step(), ["0 stop b", "0 start a"]);
}

#[test]
fn a_random_child_that_no_repeat_leaves_out_says_so() {
    let mut stage = tree("no_repeat: 2, random: [{ do: a }, { do: b }, { do: c }]");
    let first = stage.step()[0].replace("0 start ", "");
    stage.finish(Outcome::Success).step();
    assert!(stage.obstacle(&first).contains("`no_repeat` leaves it out"));
    assert_eq!(stage.lines(RowKind::Obstacle).iter().filter(|it| it.contains("the draw fell on")).count(), 1);
}

#[test]
fn a_weight_is_shown_when_it_loses_and_when_it_is_unset() {
    let mut stage = set("options: { a: { weight: 10 }, b: { weight: f }, c: { weight: f / n } }");
    stage.step();
    assert_eq!(stage.obstacle("b"), "it scores 5 against 11.5 for a; its weight `f` (f = 5) is 5");
    assert_eq!(stage.obstacle("c"), "its weight `f / n` (f = 5, n = 0) is unset");
    assert_eq!(
        stage.lines(RowKind::Option)[1..],
        ["b: 5 (weight `f` is 5)", "c: vetoed (weight `f / n` is unset)"]
    );
}

#[test]
fn a_weight_that_lacks_an_answer_is_not_called_unset_or_given_a_bound() {
    let mut stage = set("options: { a: {}, b: { weight: asked } }");
    stage.step();
    assert_eq!(stage.obstacle("b"), "`asked` (asked = unset) awaits the host's answer");
    let mut stage = set("options: { a: {}, b: { weight: worth(1) } }");
    stage.step();
    assert_eq!(stage.row(RowKind::Option, "b").value, "unknown");
    assert_eq!(stage.obstacle("b"), "it awaits the host's answer to `worth(1)`");
}

#[test]
fn a_range_of_expressions_shows_the_real_input_and_ends() {
    let mut stage = set("options: { a: {}, b: { consider: { full: { input: f, range: [n, top] } } } }");
    stage.step();
    let row = stage.row(RowKind::Consideration, "b.full");
    assert_eq!((row.input, row.x, row.range), (Some(5.0), Some(0.25), Some([0.0, 20.0])));
    assert_eq!(row.detail, "`f` is 5; its range `[n, top]` is from 0 to 20");
    let library = stage.world.library();
    let outline = library.outline(library.brain("main").unwrap()).unwrap();
    assert_eq!(outline.nodes[2].curves[0].range_expressions, Some(["n", "top"].map(String::from)));

    for (top, text) in [(Value::Float(0.0), "0"), (Value::Unset, "unset")] {
        assert_eq!(
            stage.set("top", top).obstacle("b"),
            format!(
                "vetoed by full, where `f` (f = 5) has no place in the range `[n, top]` (n = 0, top = {text})"
            )
        );
    }
}

#[test]
fn a_since_before_any_change_is_no_number_in_a_consideration_or_a_let() {
    let option = "let: { ago: since(x) }, consider: { stale: { input: since(x), range: [0, 9] } }";
    let mut stage = set(&format!("options: {{ a: {{ {option} }} }}"));
    stage.step();
    let row = stage.row(RowKind::Consideration, "a.stale");
    assert_eq!((&*row.detail, row.input, row.x), ("`since(x)` is never", None, Some(1.0)));
    let row = stage.row(RowKind::Let, "ago");
    assert_eq!((&*row.value, row.number), ("never", None));
}

#[test]
fn a_count_of_zero_explains_a_loop_that_does_nothing() {
    let mut stage = tree("priority: [{ retry: n, do: a }, { do: b }]");
    stage.step();
    assert_eq!(stage.obstacle("a"), "its retry `n` (n = 0) allows no pass");
    for node in ["repeat: n, do: a", "priority: [{ repeat: n, do: a }, { do: b }]"] {
        let mut stage = tree(node);
        assert_eq!(stage.step(), [""; 0]);
        assert_eq!(stage.obstacle("a"), "its repeat `n` (n = 0) allows no pass");
        stage.set("n", 3).step();
        stage.set("n", 9).finish(Outcome::Success).step();
        assert_eq!(stage.row(RowKind::Node, "a").detail, "pass 2 of 3");
    }
}

#[test]
fn a_parallel_says_which_branches_it_waits_for() {
    let mut stage = tree("ends: all, parallel: [{ do: a }, { do: b }, { do: c, loop: true }]");
    stage.step();
    assert_eq!(stage.row(RowKind::Node, "main").detail, "waits for all of: a, b");
    stage.finish(Outcome::Success).step();
    assert_eq!(stage.row(RowKind::Node, "main").detail, "waits for all of: b");
    assert_eq!(stage.obstacle("a"), "it has succeeded, and the parallel waits for the others");

    let mut stage = tree("ends: any, parallel: [{ do: a }, { do: b, uninterruptible: true }]");
    stage.step();
    assert_eq!(stage.row(RowKind::Node, "main").detail, "waits for any of: a, b");
    stage.finish(Outcome::Failure).step();
    assert_eq!(stage.row(RowKind::Node, "main").detail, "ends in failure, but cannot interrupt: b");
}

#[test]
fn a_parallel_that_is_not_ready_blames_the_right_branch() {
    let mut stage = stage(
        "goap: { done: { goals: { calm: { want: [not x] } }, actions: { a: { gives: [not x] } } } }, \
         trees: { main: { priority: [{ name: both, ends: all, parallel: [{ run: done }, { wait: 0 }] }, \
         { name: each, ends: all, parallel: [{ do: a }, { if: x, do: b }] }, { do: c }] } }",
    );
    assert_eq!(stage.step(), ["0 start c"]);
    assert_eq!(stage.obstacle("both"), "at done, what it wants is already true");
    assert_eq!(stage.obstacle("each"), "at b, its if `x` (x = false) is false");
}

#[test]
fn a_variant_says_what_it_runs_in_place_of_what() {
    let mut stage = stage(
        "trees: { main: { run: colonist, replace: { work: craft } }, colonist: { sequence: [{ run: work }] }, \
         work: { do: a }, craft: { do: b } }",
    );
    stage.step();
    assert_eq!(stage.row(RowKind::Node, "colonist").detail, "replaces work with craft");
    assert_eq!(stage.row(RowKind::Node, "craft").detail, "runs craft in place of work");
}
