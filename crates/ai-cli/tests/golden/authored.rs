//! The files that people write: assets, scripts, scenes and batches.

use std::collections::BTreeSet;
use std::fs;

use ai_core::Library;
use ai_core::asset::Asset;
use serde_json::Value;

use crate::folder::{files, path, wily};
use crate::game::Game;

#[test]
fn every_asset_loads_and_its_json_decides_as_its_yaml_does() {
    for yaml in files("assets", &["yaml"]) {
        let [yaml, json] =
            [yaml.with_extension("json"), yaml].map(|file| Library::from_files([file]).unwrap());
        let outlines =
            |library: &Library| library.brains().map(|(brain, _)| library.outline(brain)).collect::<Vec<_>>();
        assert_eq!(outlines(&yaml), outlines(&json));
    }
    let [yaml, json] = ["assets/keep.yaml", "assets/keep.json"].map(|name| Game::new(name).play(100));
    assert_eq!(yaml, json);
}

/// Visits each mapping's entries, and each list's items under the list's own name.
fn walk<'a>(name: &'a str, value: &'a Value, visit: &mut impl FnMut(&'a str, &'a Value)) {
    visit(name, value);
    match value {
        Value::Object(entries) => entries.iter().for_each(|(name, value)| walk(name, value, visit)),
        Value::Array(items) => items.iter().for_each(|item| walk(name, item, visit)),
        _ => {}
    }
}

#[test]
fn the_assets_use_every_word_of_the_schema() {
    let schema: Value = serde_json::from_str(&Asset::json_schema()).unwrap();
    let mut unused = BTreeSet::new();
    walk("", &schema, &mut |name, value| match (name, value) {
        ("properties", Value::Object(fields)) => unused.extend(fields.keys().map(String::as_str)),
        ("enum" | "const", Value::String(word)) => _ = unused.insert(word),
        _ => {}
    });
    assert!(unused.is_superset(&["gaussian", "invert", "lose_radius"].into()));
    for file in files("assets", &["json"]) {
        let asset: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        walk("", &asset, &mut |name, value| unused.retain(|word| *word != name && value != word));
    }
    assert!(unused.is_empty(), "add a golden asset that uses {unused:?}");
}

#[test]
fn every_script_gives_the_commands_that_it_expects() {
    for script in files("scripts", &["yaml"]) {
        assert!(fs::read_to_string(&script).unwrap().contains("\nexpect:"));
        assert!(!wily(0, "test", &script, &[]).is_empty());
    }
}

#[test]
fn the_scene_plays_to_its_end_with_every_kind_of_brain_at_work() {
    let summary = wily(0, "run", &path("scenes/yard.yaml"), &[]).pop().unwrap();
    assert_eq!([&summary["ticks"], &summary["agents"]], [300, 4]);
    for action in ["walk", "fight", "flinch", "flee", "climb", "sleep", "eat"] {
        assert!(summary["actions"][action]["started"].as_u64() > Some(0), "no {action}: {summary}");
    }
}

#[test]
fn the_scene_with_questions_plays_to_its_end_on_their_answers() {
    let summary = wily(0, "run", &path("scenes/cover.yaml"), &[]).pop().unwrap();
    assert_eq!([&summary["ticks"], &summary["agents"]], [300, 5]);
    for action in ["walk", "attack", "report"] {
        assert!(summary["actions"][action]["started"].as_u64() > Some(0), "no {action}: {summary}");
    }
}

#[test]
fn the_batch_gets_plans_as_cheap_as_each_line_says() {
    let batch = path("batches/chores.jsonl");
    let arguments = ["--domain", "chores", "--goal", "fed", "--batch", batch.to_str().unwrap()];
    let answers = wily(0, "plan", &path("assets/keep.yaml"), &arguments);
    let text = fs::read_to_string(&batch).unwrap();
    let problems = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let cheapest: Vec<_> = problems.map(|problem| problem.unwrap()["cheapest"].as_f64()).collect();
    assert_eq!(answers.iter().map(|answer| answer["cost"].as_f64()).collect::<Vec<_>>(), cheapest);
}
