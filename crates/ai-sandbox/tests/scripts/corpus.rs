//! `trees.jsonl` holds scripts over random trees, generated for this project. Their expected starts are
//! the ones that BehaviorTree.CPP 4.10 gave.

use ai_core::Source;
use ai_sandbox::script::Script;

#[test]
fn random_trees_start_the_actions_that_another_library_starts() {
    let lines: Vec<&str> = include_str!("trees.jsonl").lines().collect();
    assert_eq!(lines.len(), 200);
    for (number, line) in (1..).zip(lines) {
        let script = Script::read(&Source::new("trees.jsonl", line), ".").unwrap();
        let issued: Vec<String> = script.play().unwrap().iter().map(ToString::to_string).collect();
        assert_eq!(Some(&issued[..]), script.expected(), "line {number}");
    }
}
