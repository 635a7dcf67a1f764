use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Folder, Run};

const ASSET: &str = "
wily: 1
keys: { hunger: { type: float, default: 50 }, coins: int, has_food: bool, closed: bool, market: vec3 }
beliefs:
  at_market: distance(self, market) < 3
actions: { eat: {}, buy_food: {}, work: {}, go_to_market: {} }
goap:
  get_fed:
    goals:
      fed: { want: [hunger < 20] }
    actions:
      eat: { needs: [has_food], gives: [hunger = 0, not has_food] }
      buy_food: { if: not closed, needs: [at_market, coins >= 2], gives: [has_food, coins -= 2] }
      work: { gives: [coins += 1], cost: 3 }
      go_to_market: { gives: [at_market], cost: '1 + distance(self, market) / 10' }
";

const PROBLEM: &str = r#"{"set": {"coins": 3, "at_market": true}, "want": ["hunger < 20"], "note": 1}"#;

fn plan(arguments: &[&str]) -> Run {
    plan_batch("", arguments)
}

fn plan_batch(problems: &str, arguments: &[&str]) -> Run {
    let folder = Folder::new();
    folder.write("a.yaml", ASSET);
    folder.write("p.jsonl", problems);
    folder.wily(&[&["plan", "a.yaml"], arguments].concat())
}

#[test]
fn the_only_goal_of_the_only_domain_needs_no_naming() {
    let run = plan(&["--set", "coins=2", "--set", "self=[0, 0, 0]", "--set", "market = [25,0,0]"]);
    assert_eq!(run.stdout, "3 steps, cost 5.5\n  1. go_to_market (3.5)\n  2. buy_food (1)\n  3. eat (1)\n");
    assert_eq!(run.status, 0);
}

#[test]
fn no_plan_is_exit_1_with_the_root_cause() {
    let run = plan(&["--domain", "get_fed", "--goal", "fed", "--set", "closed=true"]);
    assert_eq!(
        run.stdout,
        "unreachable: there is no plan\n  `hunger < 20` is unmet (the value is 50)\n    \
         eat needs `has_food`, whose provider buy_food is not available: `if: not closed` is false\n"
    );
    assert_eq!(run.status, 1);

    let run = plan(&["--want", "coins > 900", "--budget", "100", "--json"]);
    assert_eq!((run.status, &run.objects()[0]["failure"]), (1, &json!("budget")));
}

#[test]
fn bad_arguments_are_exit_2_with_their_cause() {
    for (arguments, cause) in [
        (&["--goal", "feed"][..], "did you mean `fed`?"),
        (&["--domain", "get_fad"], "did you mean `get_fed`?"),
        (&["--want", "hungre < 3"], "did you mean `hunger`?"),
        (&["--set", "coin=1"], "did you mean `coins`?"),
        (&["--set", "coins=1.5"], "whole number"),
        (&["--set", "coins"], "KEY=VALUE"),
        (&["--goal", "fed", "--want", "has_food"], "cannot be used with"),
        (&["--batch", "absent.jsonl"], "cannot read"),
    ] {
        let run = plan(arguments);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_batch_has_one_answer_for_each_problem_however_it_was_saved() {
    let problems =
        format!("\u{feff}{PROBLEM}\r\n\r\n{{\"want\": [\"closed\"]}}\r\n{{\"set\": {{\"hunger\": 1}}}}");
    let run = plan_batch(&problems, &["--batch", "p.jsonl", "--goal", "fed", "--json"]);
    assert_eq!(run.status, 0);
    assert!(run.stdout.starts_with(r#"{"plan":["buy_food","eat"],"cost":2,"#), "{run:?}");
    let [_, none, met] = &run.objects()[..] else { panic!("{run:?}") };
    assert_eq!((&none["plan"], &none["failure"]), (&Value::Null, &json!("unreachable")));
    assert_eq!((&met["plan"], &met["cost"]), (&json!([]), &json!(0)));
}

#[test]
fn a_batch_with_bad_lines_locates_them_all_and_answers_nothing() {
    let problems = format!(
        "{PROBLEM}\n{{\"want\": [\"has_fod\"]}}\n\n{{\"want\": \n[1]\n{{}}\n{{\"want\": \"closed\"}}"
    );
    let run = plan_batch(&problems, &["--batch", "p.jsonl", "--json"]);
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    for place in ["p.jsonl:2:12:", "p.jsonl:4:", "p.jsonl:5:1:", "p.jsonl:6:1:", "p.jsonl:7:10:"] {
        assert!(run.stderr.contains(place), "{place}: {run:?}");
    }
}

/// The corpus's keys are `bool`s and `int`s that start at zero.
type State = BTreeMap<String, i64>;

/// A fact or an effect as its key, its operator and its number.
fn clauses(list: &Value) -> impl Iterator<Item = (&str, &str, i64)> {
    list.as_array().into_iter().flatten().map(|text| {
        match text.as_str().unwrap().split(' ').collect::<Vec<_>>()[..] {
            [key] => (key, "=", 1),
            ["not", key] => (key, "=", 0),
            [key, operator, number] => (key, operator, number.parse().unwrap()),
            _ => panic!("cannot read {text}"),
        }
    })
}

fn all_hold(facts: &Value, state: &State) -> bool {
    clauses(facts).all(|(key, operator, number)| match state.get(key).unwrap_or(&0).cmp(&number) {
        std::cmp::Ordering::Less => matches!(operator, "<" | "<=" | "!="),
        std::cmp::Ordering::Equal => matches!(operator, "=" | "==" | "<=" | ">="),
        std::cmp::Ordering::Greater => matches!(operator, ">" | ">=" | "!="),
    })
}

/// The cost of the steps, if they can be taken and reach the goal.
fn simulate(actions: &Value, problem: &Value, steps: &[Value]) -> Option<f64> {
    let number = |value: &Value| value.as_i64().unwrap_or_else(|| value.as_bool().unwrap().into());
    let mut state: State =
        problem["set"].as_object()?.iter().map(|(key, value)| (key.clone(), number(value))).collect();
    let mut cost = 0.0;
    for action in steps.iter().map(|step| &actions[step.as_str().unwrap()]) {
        cost += action["cost"].as_f64().filter(|_| all_hold(&action["needs"], &state))?;
        for (key, operator, number) in clauses(&action["gives"]) {
            let value = state.entry(key.to_owned()).or_default();
            *value = match operator {
                "+=" => *value + number,
                "-=" => *value - number,
                _ => number,
            };
        }
    }
    all_hold(&problem["want"], &state).then_some(cost)
}

#[test]
fn every_problem_of_the_corpus_gets_a_valid_plan_at_its_known_cost_or_is_unreachable() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/goap");
    let files = fs::read_dir(corpus).unwrap().map(|entry| entry.unwrap().path());
    let mut answered = 0;
    for asset in files.filter(|path| path.extension().is_some_and(|extension| extension == "json")) {
        let batch = asset.with_extension("jsonl");
        let run = Folder::new().wily(&[
            "plan",
            asset.to_str().unwrap(),
            "--batch",
            batch.to_str().unwrap(),
            "--json",
        ]);
        let (problems, answers) = (fs::read_to_string(batch).unwrap(), run.objects());
        assert_eq!((run.status, answers.len()), (0, problems.lines().count()), "{}", run.stderr);

        let asset: Value = serde_json::from_slice(&fs::read(asset).unwrap()).unwrap();
        let actions = &asset["goap"].as_object().unwrap().values().next().unwrap()["actions"];
        for (line, answer) in problems.lines().zip(answers) {
            let problem: Value = serde_json::from_str(line).unwrap();
            let known = problem["cost"].as_f64();
            assert_eq!(answer["cost"].as_f64(), known, "{line}: {answer}");
            match answer["plan"].as_array() {
                Some(steps) => assert_eq!(simulate(actions, &problem, steps), known, "{line}: {answer}"),
                None => assert_eq!(answer["failure"], "unreachable", "{line}"),
            }
            answered += 1;
        }
    }
    assert!(answered > 1200);
}
