//! Logs of behaviour 1 that meet a corrected rule.

use std::path::PathBuf;

use ai_debug::Replay;
use serde_json::{Value, json};

use crate::folder::{path, wily};

/// A thief is hit at tick 5, during an uninterruptible climb that ends at tick 8, and goes on climbing where he should
/// flinch. A goat comes at tick 10, and dithers. The second keyframe follows tick 24.
fn log() -> PathBuf {
    path("corrected/behaviour-1-lost-trigger.wlog")
}

fn why(agent: &str, tick: u64) -> Value {
    wily(0, "why", &log(), &["--agent", agent, "--tick", &tick.to_string()]).remove(0)
}

fn key<'a>(answer: &'a Value, name: &str) -> Option<&'a Value> {
    answer["rows"].as_array().unwrap().iter().find(|row| row["kind"] == "key" && row["name"] == name)
}

#[test]
fn replay_says_that_the_log_is_from_an_earlier_behaviour_and_names_the_tick() {
    let verdict = wily(1, "replay", &log(), &[]).remove(0);
    let fields = ["identical", "tick", "agent", "behaviour_version"].map(|field| &verdict[field]);
    assert_eq!(json!(fields), json!([false, 8, "thief", 1]));

    let output =
        std::process::Command::new(env!("CARGO_BIN_EXE_wily")).arg("replay").arg(log()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("from an earlier behaviour") && text.contains("at tick 8."), "{text}");
}

#[test]
fn why_shows_the_recorded_action_and_the_host_s_keys_until_the_next_keyframe() {
    for tick in [7, 8, 16, 24, 25, 59] {
        let (answer, is_recorded) = (why("thief", tick), (8..=24).contains(&tick));
        assert_eq!(
            (&answer["action"], answer["recorded_only"].is_string()),
            (&json!("climb"), is_recorded),
            "{tick}"
        );
        let health = key(&answer, "health").unwrap();
        assert_eq!(health["value"], (100 - tick).to_string());
        assert_eq!(health["detail"] == "recorded", is_recorded);
        assert_eq!(key(&answer, "hour").unwrap()["value"], (tick / 10).to_string());
        let climbs = key(&answer, "climbs").map(|row| row["value"].clone());
        assert_eq!(climbs, (!is_recorded).then(|| (tick / 8).to_string().into()));
    }
    for (tick, action, afraid) in [(12, "flee", "true"), (13, "graze", "false")] {
        let answer = why("goat", tick);
        assert_eq!([&answer["action"], &key(&answer, "afraid").unwrap()["value"]], [action, afraid]);
    }
}

#[test]
fn its_records_and_findings_are_what_was_recorded() {
    let starts = wily(0, "export", &log(), &[]);
    let starts = starts.iter().filter(|record| record["event"] == "started" && record["agent"] == "thief");
    assert_eq!(Vec::from_iter(starts.map(|record| &record["action"])), ["climb"; 8]);
    let finding = wily(1, "diagnose", &log(), &[]).remove(0);
    assert_eq!(json!([finding["agent"], finding["count"], finding["first_tick"]]), json!(["goat", 11, 13]));
}

#[test]
fn other_assets_are_compared_only_as_far_as_the_log_can_tell() {
    let mut replay = Replay::open(std::fs::File::open(log()).unwrap()).unwrap();
    let asset = replay.seek(0).unwrap().library().sources()[0].text().to_owned();
    let mut doubt = |old, new| {
        let edited = ai_core::Source::new("edited.yaml", asset.replace(old, new));
        let divergence = replay.compare(&[edited], |_| {}).unwrap().divergence.unwrap();
        (divergence.at.tick, divergence.cannot_tell.unwrap())
    };
    let (tick, reason) = doubt("wily: 1", "wily: 1 # The same");
    assert!(tick == 8 && reason.contains("earlier behaviour"), "{tick}: {reason}");
    // The game wrote 100 before tick 0, which changed nothing.
    let (tick, reason) = doubt("default: 100", "default: 10");
    assert!(tick == 0 && reason.contains("`health`") && reason.contains("format 1"), "{tick}: {reason}");
}

/// Four beds each fail after a second. The run tried 1, 2 and then 1 again, and its records name none.
#[test]
fn a_rule_that_changes_only_the_candidate_is_found_too() {
    let log = path("corrected/behaviour-1-failed-candidates.wlog");
    assert_eq!(wily(1, "replay", &log, &[])[0]["tick"], 20);
    for (tick, is_recorded) in [("19", false), ("20", true)] {
        let answer = wily(0, "why", &log, &["--agent", "agent", "--tick", tick]).remove(0);
        assert_eq!((&answer["action"], answer["recorded_only"].is_string()), (&json!("sleep"), is_recorded));
    }
}
