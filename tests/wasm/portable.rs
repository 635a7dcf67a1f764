//! Checks that need no files, threads or output, so that they can run as bare WebAssembly. There, a failure is a trap whose
//! stack names the check.

#[path = "../../crates/ai-core/tests/town/digest.rs"]
mod digest;
#[path = "../../crates/ai-core/tests/town/host.rs"]
mod host;

use std::io::Cursor;

use ai_core::{Library, Losses, World};
use ai_debug::Replay;

use crate::digest::{DIGEST, digest};

macro_rules! golden {
    ($path:literal) => {
        include_bytes!(concat!("../../compatibility/golden/", $path)).as_slice()
    };
}

fn the_town_has_its_digest() {
    assert_eq!([digest(true, None), digest(false, None)], [DIGEST; 2]);
}

fn logs_of_a_64_bit_build_replay_as_identical() {
    for log in [
        golden!("logs/format-1-behaviour-1.wlog"),
        golden!("logs/format-2-behaviour-2.wlog"),
        golden!("squads/format-2-behaviour-2.wlog"),
    ] {
        let verdict = Replay::open(Cursor::new(log)).unwrap().verify(|_| {}).unwrap();
        assert!(verdict.divergence.is_none() && verdict.ticks > 0);
    }
}

fn saves_of_a_64_bit_build_open_whole_and_are_written_alike() {
    let library = Library::from_json(str::from_utf8(golden!("assets/keep.json")).unwrap()).unwrap();
    let [_, newest] = [golden!("saves/format-1.save"), golden!("saves/format-2.save")].map(|save| {
        let (world, restored) = World::from_save(library.clone(), save).unwrap();
        assert_eq!(restored.losses, Losses::default());
        world
    });
    assert!(newest.save() == golden!("saves/format-2.save"));
}

fn main() {
    the_town_has_its_digest();
    logs_of_a_64_bit_build_replay_as_identical();
    saves_of_a_64_bit_build_open_whole_and_are_written_alike();
}
