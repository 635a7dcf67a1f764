//! At each limit an asset loads, and one step past it is refused.

use super::sources;
use crate::check::check;
use crate::document::{LoadError, Source};
use crate::library::Library;
use crate::value::limits::*;

fn attempt(snippet: &str) -> Result<(), LoadError> {
    Library::load(&sources(snippet)).map(drop)
}

/// JSON, which a debug build parses much faster.
fn attempt_json(sections: &str) -> Result<(), LoadError> {
    check(&[Source::new("a.json", format!(r#"{{"wily": 1, {sections}}}"#))], None).map(drop)
}

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_refused(result: Result<(), LoadError>, limit: usize) {
    let text = result.unwrap_err().to_string();
    assert!(text.contains("limit") && text.contains(&format!(" {limit}")), "{text}");
    assert!(text.chars().count() < MAX_ERROR_TEXT);
}

#[track_caller]
fn assert_limit(limit: usize, attempt: impl Fn(usize) -> Result<(), LoadError>) {
    attempt(limit).unwrap();
    assert_refused(attempt(limit + 1), limit);
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

fn nested(depth: usize, before: &str, inner: &str, after: &str) -> String {
    format!("{}{inner}{}", before.repeat(depth), after.repeat(depth))
}

#[test]
fn the_deepest_brains_load_on_a_small_stack_with_the_deepest_expression_inside() {
    on_a_small_stack(|| {
        let leaf = format!("{{ wait: '{}' }}", nested(MAX_EXPRESSION_DEPTH - 1, "abs(", "health", ")"));
        assert_limit(MAX_NODE_DEPTH, |depth| {
            attempt(&format!("trees: {{ t: {} }}", nested(depth - 1, "{ sequence: [", &leaf, "] }")))
        });
        assert_limit(MAX_NODE_DEPTH, |depth| {
            let runs = joined(depth - 1, |index| format!("t{index}: {{ run: t{} }}", index + 1));
            attempt(&format!("trees: {{ {runs}, t{}: {leaf} }}", depth - 1))
        });
        for (section, children) in [("utility", "options"), ("goap", "actions")] {
            let last = MAX_NODE_DEPTH / 2 - 1;
            let brain = |index| {
                let child = if index == last { leaf.clone() } else { format!("{{ run: b{} }}", index + 1) };
                format!("b{index}: {{ {children}: {{ o: {child} }} }}")
            };
            attempt(&format!("{section}: {{ {} }}", joined(last + 1, brain))).unwrap();
        }
    });
}

#[test]
fn documents_nested_too_deeply_are_refused_on_a_small_stack() {
    on_a_small_stack(|| {
        for depth in [MAX_DOCUMENT_DEPTH, 100_000] {
            let lists = nested(depth, "[", "", "]");
            assert_refused(attempt_json(&format!(r#""keys": {lists}"#)), MAX_DOCUMENT_DEPTH);
            assert_refused(attempt(&format!("keys: {lists}")), MAX_DOCUMENT_DEPTH);
            assert_refused(attempt(&format!("keys:\n{}1", "- ".repeat(depth))), MAX_DOCUMENT_DEPTH);
        }
        let aliases = joined(1000, |index| format!("&a{} [*a{index}]", index + 1));
        assert_refused(attempt(&format!("keys: [&a0 1, {aliases}]")), MAX_DOCUMENT_DEPTH);
    });
}

#[test]
fn expression_depth_is_counted_through_beliefs_and_parameters_on_a_small_stack() {
    on_a_small_stack(|| {
        let belief = |text: String| attempt(&format!("beliefs: {{ b: '{text}' }}"));
        assert_limit(MAX_EXPRESSION_DEPTH, |depth| belief(nested(depth - 1, "not ", "armed", "")));
        assert_limit(MAX_EXPRESSION_DEPTH, |depth| belief(nested(depth - 1, "(", "armed", ")")));
        assert_limit(MAX_EXPRESSION_DEPTH, |depth| belief(nested(depth - 2, "1 + ", "1 > 0", "")));
        assert_refused(belief(nested(2000, "(", "armed", ")")), MAX_EXPRESSION_DEPTH);

        let chain = |length| {
            let links = joined(length - 1, |index| format!("b{index}: b{}", index + 1));
            attempt(&format!("beliefs: {{ {links}, b{}: armed }}", length - 1))
        };
        assert_limit(MAX_EXPRESSION_DEPTH, chain);
        assert_refused(chain(5000), MAX_EXPRESSION_DEPTH);

        let half = nested(MAX_EXPRESSION_DEPTH / 2, "abs(", "n", ")");
        let passed_on = format!(
            "trees: {{ a: {{ params: {{ n: int }}, run: b, with: {{ n: {half} }} }}, b: {{ params: {{ n: int }}, wait: {half} }} }}"
        );
        assert_refused(attempt(&passed_on), MAX_EXPRESSION_DEPTH);
    });
}

#[test]
fn expressions_that_double_at_each_step_are_refused() {
    assert_limit(MAX_EXPRESSION_TERMS, |terms| {
        attempt(&format!("beliefs: {{ b: {}armed }}", "armed or ".repeat(terms - 2)))
    });
    let doubling = joined(20, |index| format!("b{}: b{index} and b{index}", index + 1));
    assert_refused(attempt(&format!("beliefs: {{ b0: armed, {doubling} }}")), MAX_EXPRESSION_TERMS);
    let doubling = joined(30, |index| {
        format!("t{index}: {{ params: {{ n: int }}, run: t{}, with: {{ n: n + n }} }}", index + 1)
    });
    assert_refused(
        attempt(&format!("trees: {{ {doubling}, t30: {{ params: {{ n: int }}, wait: n }} }}")),
        MAX_EXPRESSION_TERMS,
    );
}

#[test]
fn nodes_are_counted_after_inlining() {
    let wide =
        |nodes: usize| format!(r#"{{"parallel": [{}]}}"#, joined(nodes - 1, |_| r#"{"log": 1}"#.to_owned()));
    assert_limit(MAX_BRAIN_NODES, |nodes| {
        attempt_json(&format!(r#""trees": {{"a": {{"run": "b"}}, "b": {}}}"#, wide(nodes - 1)))
    });
    let doubling = joined(30, |index| format!("t{index}: {{ parallel: [run: t{0}, run: t{0}] }}", index + 1));
    assert_refused(attempt(&format!("trees: {{ {doubling}, t30: {{ log: 1 }} }}")), MAX_LIBRARY_NODES);
}

#[test]
fn text_is_counted_after_inlining_and_after_aliases() {
    let runs = joined(100, |_| r#"{"run": "b"}"#.to_owned());
    let trees =
        format!(r#""trees": {{"a": {{"sequence": [{runs}]}}, "b": {{"log": "{}"}}}}"#, "x".repeat(1 << 19));
    assert_refused(attempt_json(&trees), MAX_EXPANDED_BYTES >> 20);

    let large = format!("beliefs: {{ b: {}armed }}", "armed or ".repeat(1000));
    for field in ["actions: { eat: { needs: [LIST] } }", "actions: { eat: {} }, replan_on: [LIST]"] {
        let domain = field.replace("LIST", &joined(5000, |_| "b".to_owned()));
        assert_refused(attempt(&format!("{large}\ngoap: {{ g: {{ {domain} }} }}")), MAX_EXPANDED_BYTES >> 20);
    }

    let bomb = joined(40, |index| format!("&a{} [*a{index}, *a{index}]", index + 1));
    assert_refused(attempt(&format!("keys: [&a0 x, {bomb}]")), MAX_FILE_BYTES >> 20);
}

#[test]
fn large_files_are_refused() {
    let spaces = " ".repeat(MAX_FILE_BYTES + 1);
    assert_refused(Source::from_bytes("a", spaces.as_bytes()).map(drop), MAX_FILE_BYTES >> 20);
    assert_refused(attempt_json(&spaces), MAX_FILE_BYTES >> 20);
    assert_refused(
        attempt_json(&format!(r#""keys": [{}1]"#, "1,".repeat(MAX_DOCUMENT_VALUES))),
        MAX_DOCUMENT_VALUES,
    );
}

#[test]
fn declarations_are_counted() {
    assert_limit(MAX_DECLARATIONS, |count| {
        attempt_json(&format!(r#""keys": {{{}}}"#, joined(count, |it| format!(r#""k{it}": "int""#))))
    });
    assert_limit(MAX_NAME_LENGTH, |length| attempt(&format!("keys: {{ {}: int }}", "é".repeat(length))));
    assert_limit(MAX_ASKED_KEYS, |count| {
        attempt(&format!(
            "keys: {{ {} }}",
            joined(count, |index| format!("k{index}: {{ type: bool, ask: {{}} }}"))
        ))
    });
    let named = |count, suffix: &str| joined(count, |index| format!("n{index}{suffix}"));
    assert_limit(MAX_ENUM_VALUES, |count| {
        attempt(&format!("keys: {{ k: {{ type: enum, values: [{}] }} }}", named(count, "")))
    });
    assert_limit(MAX_PARAMETERS, |count| {
        attempt(&format!("actions: {{ a: {{ {} }} }}", named(count, ": int")))
    });
    assert_limit(MAX_LIST_FIELDS, |count| {
        attempt(&format!("keys: {{ k: {{ type: list, fields: {{ {} }} }} }}", named(count, ": bool")))
    });
}

#[test]
fn claims_lets_questions_and_points_are_counted() {
    let in_option =
        |fields: String| attempt(&format!("utility: {{ u: {{ options: {{ eat: {{ {fields} }} }} }} }}"));
    assert_limit(MAX_CLAIM_PARTS, |count| {
        in_option(format!("claim: [{}]", joined(count, |_| "target".into())))
    });
    assert_limit(MAX_LET_NAMES, |count| {
        in_option(format!("let: {{ {} }}", joined(count, |it| format!("n{it}: 1"))))
    });
    assert_limit(MAX_POINTS, |count| in_option(format!("for_each: 'spot in disc(home, 1, {count})'")));
    assert_limit(MAX_QUESTION_PARAMETERS, |count| {
        let parameters = joined(count, |index| format!("n{index}: int"));
        attempt(&format!("keys: {{ k: {{ type: bool, ask: {{ params: {{ {parameters} }} }} }} }}"))
    });
    assert_limit(MAX_QUESTION_VARIABLES, |count| {
        let sets = joined(count, |it| {
            let option =
                format!("for_each: bed in beds, run: s{}, with: {{ sum: sum + bed.comfort }}", it + 1);
            format!(
                "s{it}: {{ params: {{ sum: {{ type: float, default: 0 }} }}, options: {{ o: {{ {option} }} }} }}"
            )
        });
        attempt(&format!(
            "keys: {{ fits: {{ type: bool, ask: {{ params: {{ n: float }} }} }} }}\nutility: {{ {sets} }}
trees: {{ s{count}: {{ params: {{ sum: float }}, check: fits(sum) }} }}"
        ))
    });
}

#[test]
fn a_flood_of_errors_on_one_long_line_gives_a_short_text() {
    let trees = joined(5000, |index| format!(r#""t{index}": {{"do": "\u001b{}"}}"#, "x".repeat(100)));
    let error = attempt_json(&format!(r#""trees": {{{trees}}}"#)).unwrap_err();
    let text = error.to_string();
    assert_eq!(error.diagnostics().len(), MAX_DIAGNOSTICS);
    assert!(text.len() < MAX_ERROR_TEXT && text.ends_with(" more"));
    assert!(text.lines().all(|line| line.chars().count() < 200 && !line.contains('\u{1b}')), "{text}");
}

#[test]
fn a_domain_is_limited_to_what_the_planner_can_tabulate() {
    let domain = |goals: String, actions: String| {
        let sections = format!(r#""goals": {{ {goals} }}, "actions": {{ {actions} }}"#);
        attempt_json(&format!(r#""keys": {{ "n": "int" }}, "goap": {{ "d": {{ {sections} }} }}"#))
    };
    let goals = |count| joined(count, |index| format!(r#""g{index}": {{ "want": ["n > 0"] }}"#));
    let actions =
        |count| joined(count, |index| format!(r#""a{index}": {{ "wait": 1, "gives": ["n = 1"] }}"#));
    assert_limit(MAX_DOMAIN_GOALS, |count| domain(goals(count), actions(1)));
    assert_limit(MAX_DOMAIN_ACTIONS, |count| domain(goals(1), actions(count)));
    assert_limit(MAX_DOMAIN_FACTS, |count| {
        let want = joined(count, |index| format!(r#""n > {index}""#));
        domain(format!(r#""g": {{ "want": [{want}] }}"#), actions(1))
    });
}

#[test]
fn a_sense_profile_is_limited() {
    let profile = |fields: String| attempt(&format!("senses: {{ s: {{ {fields} }} }}"));
    assert_limit(MAX_TEAMS, |count| {
        attempt(&format!("teams: {{ {} }}", joined(count, |it| format!("t{it}: {{}}"))))
    });
    assert_limit(MAX_SPHERES, |count| {
        profile(format!("proximity: {{ {} }}", joined(count, |it| format!("p{it}: {{ radius: 1 }}"))))
    });
    assert_limit(MAX_BINDINGS, |count| {
        let keys = joined(count, |it| format!("k{it}: entity"));
        let bindings = joined(count, |it| format!("b{it}: {{ target: k{it} }}"));
        attempt(&format!("keys: {{ {keys} }}\nsenses: {{ s: {{ damage: {{}}, bind: {{ {bindings} }} }} }}"))
    });
    assert_limit(MAX_FAR_BANDS, |count| {
        let bands = joined(count, |it| format!("{{ beyond: {0}, every: {0} }}", it + 1));
        profile(format!("damage: {{}}, far: [{bands}]"))
    });
    profile(format!("sight: {{ radius: 1e9 }}, capacity: {MAX_PERCEIVED}")).unwrap();
    assert_refused(profile("sight: { radius: 1.1e9 }".to_owned()), MAX_SENSE_RADIUS as usize);
    let error = profile(format!("damage: {{}}, capacity: {}", MAX_PERCEIVED + 1)).unwrap_err();
    assert!(error.to_string().contains(&format!("from 1 to {MAX_PERCEIVED}")));
}
