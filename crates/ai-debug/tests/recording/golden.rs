//! Committed logs, which every later build must diagnose and replay.
//!
//! There is one for each format and behaviour version. `WILY_BLESS=1` writes this build's.

use std::fs;
use std::path::{Path, PathBuf};

use ai_core::BEHAVIOUR_VERSION;
use ai_debug::capture;
use ai_diagnosis::FORMAT_VERSION;

use crate::game::*;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recording/golden")
}

/// Each chunk's kind, span and payload: all of a log but how well it happened to be compressed.
fn contents(log: &[u8]) -> Vec<impl PartialEq + use<>> {
    let mut replay = open(log);
    let chunks = replay.log().chunks().to_vec().into_iter().enumerate();
    chunks.map(|(index, chunk)| (chunk.kind, chunk.span, replay.log().payload(index).unwrap())).collect()
}

#[test]
fn every_golden_log_gives_its_finding_and_replays_and_this_build_writes_the_newest() {
    let newest = folder().join(format!("format-{FORMAT_VERSION}-behaviour-{BEHAVIOUR_VERSION}.wlog"));
    let fresh = record(60, 2000);
    if std::env::var_os("WILY_BLESS").is_some() {
        fs::write(&newest, &fresh).unwrap();
    }
    assert!(
        fs::read(newest).is_ok_and(|golden| contents(&golden) == contents(&fresh)),
        "this build logs the game otherwise: raise BEHAVIOUR_VERSION or FORMAT_VERSION, then run with WILY_BLESS=1"
    );
    for file in fs::read_dir(folder()).unwrap() {
        let log = fs::read(file.unwrap().path()).unwrap();
        assert_eq!((findings(&log), identical_ticks(&log)), (vec![FLAPPING.to_owned()], 60));
        let mut replay = open(&log);
        let world = replay.seek(38).unwrap();
        let cat = capture(world, world.agent_of(3u64).unwrap()).unwrap().agent;
        assert_eq!((cat.name.as_str(), cat.action.as_deref()), ("cat", Some("flee")));
    }
}
