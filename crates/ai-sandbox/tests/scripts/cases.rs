//! The scripts in `cases`, each of which holds one rule of the manual.

use std::path::Path;

use ai_core::Source;
use ai_sandbox::script::Script;

fn script(name: &str) -> Script {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/scripts/cases/{name}.test.yaml"));
    Script::read(&Source::from_file(path).unwrap(), ".").unwrap()
}

#[test]
fn each_case_gives_the_commands_that_it_expects() {
    for name in [
        "asked-timeout",
        "axe-on-the-way",
        "candidate-leaves-list",
        "event-during-uninterruptible",
        "forget-a-target",
        "greet-each-once",
        "need-lost-while-running",
        "noise-through-a-wall",
        "one-friend",
        "overflow-never-wakes",
        "parallel-waits-for-all",
        "pin-is-pulled-once",
        "price-in-a-key",
        "repeated-step-never-delivers",
        "second-side-branch",
        "sight-range-from-a-key",
        "thirty-hertz",
    ] {
        let script = script(name);
        let verdict = script.test().unwrap();
        assert!(script.expected().is_some() && verdict.has_passed(), "{name}: {verdict:?}");
    }
}

#[test]
fn every_candidate_is_tried_before_one_that_has_failed_is_tried_again() {
    let issued = script("failed-candidates-in-turn").play().unwrap();
    let beds: Vec<u64> =
        issued.iter().filter_map(|command| Some(command.arguments.first()?.as_entity()?.0)).collect();
    assert_eq!(beds[..5], [1, 2, 3, 4, 1]);
}
