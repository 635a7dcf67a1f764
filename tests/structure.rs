//! Holds `ai-core` to the structure that docs/architecture.md describes, and each kind of node to what it needs.

use std::collections::BTreeSet;
use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

use ai_core::Library;
use ai_core::asset::Node;
use wily_tests::{Dice, RandomAsset};

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Each file's path under `src`, and its code without the comments. Tests are left out.
fn sources() -> Vec<(String, String)> {
    let root = repository("crates/ai-core/src");
    let (mut files, mut unread) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = unread.pop() {
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        }
        if path.is_dir() {
            unread.extend(read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = read_to_string(&path).unwrap();
        let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        files.push((name, code.join("\n")));
    }
    files
}

/// The words that follow `prefix`, wherever that stands.
fn words_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix)
        .skip(1)
        .filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric() && it != '_').next())
}

/// As the checker lists them for a node that has none.
fn keywords() -> Vec<String> {
    let error = Library::from_yaml("{ wily: 1, trees: { main: { timeout: 1 } } }").unwrap_err();
    let (_, listed) = error.diagnostics()[0].message().split_once("give it one of ").unwrap();
    listed.split(", ").map(str::to_owned).collect()
}

#[test]
fn imports_run_down_the_table_of_folders() {
    let page = read_to_string(repository("docs/architecture.md")).unwrap();
    let (_, table) = page.split_once("| Folder | Job |").unwrap();
    let rows = table.lines().skip(2).take_while(|row| row.starts_with('|'));
    let order: Vec<&str> =
        rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    let rank = |folder: &str| order.iter().position(|listed| *listed == folder);
    for (file, code) in sources().iter().filter(|(file, _)| !["lib.rs", "internal.rs"].contains(&&**file)) {
        let own = rank(file.split(['/', '.']).next().unwrap());
        assert!(own.is_some(), "the folder of {file} is not in the table");
        for used in words_after(code, "crate::").filter(|used| *used != "limits") {
            // The crate's root counts as the top.
            assert!(rank(used).or(Some(0)) >= own, "{file} imports `{used}`, which is not below it");
        }
    }
}

#[test]
fn outside_the_kinds_folders_at_most_eight_files_name_a_kind() {
    let names_a_kind = |code: &str| {
        let mut variants =
            ["OpKind::", "NodeKind::", "KindData::"].into_iter().flat_map(|it| words_after(code, it));
        let is_variant =
            |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        // Every file that lists kinds by their words has `parallel` among them.
        variants.any(is_variant)
            || [".set_at(", ".domain_at(", "parallel\"", "fn parallel("].iter().any(|it| code.contains(it))
    };
    let outside = sources().into_iter().filter(|(file, code)| !file.contains("kinds/") && names_a_kind(code));
    let files: Vec<String> = outside.map(|(file, _)| file).collect();
    assert!(files.len() <= 8, "these name a kind, where they could read its shape: {files:#?}");
}

#[test]
fn the_builders_and_the_checker_know_the_same_fields() {
    let refusal = serde_json::from_str::<Node>(r#"{ "?": 0 }"#).unwrap_err().to_string();
    let built: BTreeSet<&str> = refusal.split('`').skip(3).step_by(2).collect();
    for keyword in keywords() {
        assert!(built.contains(&*keyword), "`{keyword}` needs a field and a constructor in asset/node.rs");
    }
    for field in built {
        let loaded = Library::from_yaml(&format!("{{ wily: 1, trees: {{ main: {{ {field}: ~ }} }} }}"));
        let errors = loaded.err().map(|error| error.to_string()).unwrap_or_default();
        assert!(!errors.contains("unknown field"), "the checker does not read `{field}`");
    }
}

/// That puts it through the tests of waking, saves, reloads, replay and determinism.
#[test]
fn the_random_assets_draw_every_kind() {
    let drawn: String =
        (0..50).map(|seed| RandomAsset::new(&mut Dice::new(seed)).source().text().to_owned()).collect();
    for keyword in keywords() {
        assert!(
            drawn.contains(&format!("\"{keyword}\":")),
            "tests/src/asset/nodes.rs never draws `{keyword}`"
        );
    }
}

#[test]
fn every_kind_is_in_the_manual_and_in_the_sample_that_tries_the_schema() {
    let read = |path| read_to_string(repository(path)).unwrap();
    let (assets, steps) = (read("docs/assets.md"), read("docs/steps.md"));
    let sample = read(".ci/every-field.yaml");
    let (nodes, _) = assets.split_once("## Utility sets").unwrap();
    let (_, rest) = steps.split_once("## Readiness").unwrap();
    let (readiness, _) = rest.split_once("\n#").unwrap();
    let places = [
        ("the nodes of docs/assets.md", nodes, "`", ""),
        ("\"Readiness\" in docs/steps.md", readiness, "`", "`"),
        (".ci/every-field.yaml", &sample, "", ":"),
    ];
    let mut missing = Vec::new();
    for keyword in keywords() {
        let lacking = places
            .iter()
            .filter(|(_, text, before, after)| !text.contains(&format!("{before}{keyword}{after}")));
        missing.extend(lacking.map(|(place, ..)| format!("add `{keyword}` to {place}")));
    }
    assert!(missing.is_empty(), "{missing:#?}");
}
