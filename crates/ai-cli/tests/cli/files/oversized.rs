//! Past a limit comes a short refusal, and below it a result, within the caps.

use ai_core::limits::*;

use super::capped::{self, assert_refused};
use super::samples::{ALL, ASSET, BATCH, JSON_ASSET, SCENE, SCRIPT, Sample, folder};

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn refuse(sample: Sample, text: impl AsRef<[u8]>, cause: &str) {
    let folder = folder();
    folder.write(sample.name, text);
    assert_refused(&folder, &sample.arguments(sample.name), cause);
}

/// The sections are tried as an asset, and as one that a script and a scene hold.
#[track_caller]
fn refuse_asset(sections: &str, cause: &str) {
    let asset = format!("{{ wily: 1, {sections} }}");
    refuse(ASSET, &asset, cause);
    refuse(SCRIPT, format!("assets: {asset}\nbrain: t0\ndt: 1\nticks: 1"), cause);
    refuse(SCENE, format!("assets: {asset}\nagents: {{ one: {{ brain: t0 }} }}"), cause);
}

/// A JSON asset, which a debug build parses much faster, with that many each of keys and trees.
fn crowded_asset(count: usize) -> String {
    let keys = joined(count, |index| format!(r#""key_{index}": "bool""#));
    let trees = joined(count, |index| format!(r#""tree_{index}": {{"until": "key_{}"}}"#, count - 1));
    format!(r#"{{"wily": 1, "keys": {{{keys}}}, "trees": {{{trees}}}}}"#)
}

#[test]
fn a_huge_or_endless_file() {
    let folder = folder();
    std::fs::File::create(folder.path().join("huge")).unwrap().set_len(1 << 30).unwrap();
    for path in ["huge", "/dev/zero"] {
        for sample in ALL {
            assert_refused(&folder, &sample.arguments(path), "larger than the limit of 16 MiB");
        }
    }
    for sample in [SCRIPT, SCENE] {
        refuse(sample, sample.with("Shared Things/The Library.YAML", "/dev/zero"), "limit of 16 MiB");
    }
}

#[test]
fn one_large_asset_named_many_times() {
    let folder = folder();
    folder.write("large", " ".repeat(1 << 20));
    for (count, cause) in [(1024, "together the assets are larger"), (1025, "limit of 1024")] {
        folder.write("file", format!("assets: [{}]", joined(count, |_| "large".to_owned())));
        assert_refused(&folder, &SCRIPT.arguments("file"), cause);
        assert_refused(&folder, &SCENE.arguments("file"), cause);
    }
}

#[test]
fn one_huge_line() {
    let word = "x".repeat(1 << 18);
    refuse(ASSET, ASSET.with("do: бежать", &format!("do: {word}")), "unknown action `xxx");
    refuse(SCRIPT, SCRIPT.with("start бежать", &format!("start {word}")), "unknown action `xxx");
    refuse(SCRIPT, SCRIPT.with("Shared Things", &word), "xxx…");
    refuse(
        SCENE,
        SCENE.with("  守衛:\n", &format!("  ? {word}\n  :\n    count: 100000\n")),
        "1 to 256 characters",
    );
    let word = "x".repeat(MAX_FILE_BYTES - 1000);
    refuse(JSON_ASSET, JSON_ASSET.with("bool", &word), "unknown type `xxx");
}

#[test]
fn too_many_values_on_one_line_or_on_many() {
    let cause = format!("limit of {MAX_DOCUMENT_VALUES}");
    refuse(JSON_ASSET, format!("[{}1]", "1,".repeat(MAX_FILE_BYTES / 2 - 2)), &cause);
    refuse(BATCH, format!("{{\"want\": [\"no\"], \"x\": [{}1]}}\n", "1,".repeat(10_000)).repeat(800), &cause);
}

#[test]
fn deep_nesting() {
    let cause = format!("limit of {MAX_DOCUMENT_DEPTH} levels");
    for sample in ALL {
        refuse(sample, "[".repeat(1 << 20), &cause);
    }
    let depth = MAX_NODE_DEPTH;
    let tree = format!("{}{{ wait: 1 }}{}", "{ sequence: [".repeat(depth), "] }".repeat(depth));
    refuse_asset(&format!("trees: {{ t0: {tree} }}"), &format!("limit of {MAX_NODE_DEPTH} nodes"));
    let expression = format!("{}1{}", "(".repeat(2000), ")".repeat(2000));
    refuse_asset(
        &format!("trees: {{ t0: {{ wait: {expression} }} }}"),
        &format!("limit of {MAX_EXPRESSION_DEPTH}"),
    );
}

#[test]
fn alias_bombs() {
    let doubling = joined(60, |index| format!("&a{} [*a{index}, *a{index}]", index + 1));
    refuse_asset(&format!("keys: [&a0 x, {doubling}]"), "with its aliases expanded");
    let wide = format!("keys: [&a {}, {}]", "x".repeat(1 << 18), joined(100_000, |_| "*a".to_owned()));
    refuse(ASSET, format!("wily: 1\n{wide}"), "with its aliases expanded");
}

#[test]
fn runs_that_double_at_each_level() {
    let doubling = joined(30, |index| format!("t{index}: {{ sequence: [run: t{0}, run: t{0}] }}", index + 1));
    let asset = format!("wily: 1\ntrees: {{ {doubling}, t30: {{ log: 1 }} }}");
    refuse(ASSET, asset, &format!("more nodes than the limit of {MAX_BRAIN_NODES}"));
}

#[test]
fn too_many_keys() {
    let keys = joined(MAX_DECLARATIONS + 1, |index| format!(r#""k{index}": "int""#));
    refuse(
        JSON_ASSET,
        format!(r#"{{"wily": 1, "keys": {{{keys}}}}}"#),
        &format!("limit of {MAX_DECLARATIONS}"),
    );
}

#[test]
fn too_many_agents_walls_or_ticks() {
    let cause = "more agents, actors and props than the limit of 100000";
    refuse(SCENE, SCENE.with("    at:", "    count: 4000000000\n    at:"), cause);
    let one_more = SCENE.with("    at:", "    count: 100000\n    at:") + "actors: { extra: {} }";
    refuse(SCENE, one_more, cause);
    let wall = joined(258, |index| format!("[{index}, 0]"));
    refuse(SCENE, format!("{}walls: [[{wall}]]", SCENE.text), "limit of 256");
    refuse(SCRIPT, SCRIPT.with("ticks: 3", "ticks: 10000001"), "from 0 to 10000000");
}

/// Each wrong name is near every known one, so that offering spellings for all would take many minutes.
#[test]
fn thousands_of_errors() {
    let folder = folder();
    folder.write("crowd.json", crowded_asset(4000));
    let wrong = joined(4000, |index| format!(r#""kye_{index}": true"#));
    let agents = joined(4000, |index| format!(r#""a{index}": {{"brain": "tere_{index}"}}"#));
    let script = r#""assets": "crowd.json", "brain": "tree_0", "dt": 1, "ticks": 1"#;
    for (sample, text) in [
        (JSON_ASSET, crowded_asset(4000).replace(r#": "key_"#, r#": "kye_"#)),
        (SCRIPT, format!(r#"{{{script}, "set": [{{"tick": 0, "keys": {{{wrong}}}}}]}}"#)),
        (SCENE, format!(r#"{{"assets": "crowd.json", "agents": {{{agents}}}}}"#)),
        (BATCH, format!(r#"{{"want": ["no"], "set": {{{wrong}}}}}"#)),
        (BATCH, "?\n".repeat(MAX_FILE_BYTES / 16)),
    ] {
        folder.write("file", text);
        assert_refused(&folder, &sample.arguments("file"), "… and at least");
    }
}

#[test]
fn a_choice_among_thousands_is_not_listed_in_full() {
    let domains = joined(3000, |index| format!(r#""domain_{index}": {{"actions": {{"a": {{"wait": 1}}}}}}"#));
    refuse(JSON_ASSET, format!(r#"{{"wily": 1, "goap": {{{domains}}}}}"#), "and 2980 more");
}

/// A table of keys for each brain would take 1.6 GB.
#[test]
fn many_brains_over_many_keys_fit() {
    let folder = folder();
    folder.write("crowd.json", crowded_asset(20_000));
    let script =
        "assets: crowd.json\nbrain: waiter\ndt: 1\nticks: 3\nset: [{ tick: 1, keys: { key_19999: true } }]";
    let waiter =
        "{ wily: 1, actions: { go: {} }, trees: { waiter: { sequence: [until: key_19999, do: go] } } }";
    folder.write("script", script.replace("crowd.json", &format!("[crowd.json, {waiter}]")));
    let run = capped::run(&folder, &["test", "script"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "1 start go\n"), "{}", run.stderr);
}
