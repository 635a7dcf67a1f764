//! A thousand agents choose among a thousand things, from one host in C, on today's library and on Wily 1.0's.

use std::ffi::CStr;

use anyhow::Result;

use crate::c::{Host, HostSource};
use crate::harness::{FrameTimes, Length, RELEASE, Sample, Target, WORST_US, Workload};

const AGENTS: usize = 1000;
const HOST: HostSource = HostSource {
    file: "candidates/host.c",
    asset: "shopper.yaml",
    numbers: &[("AGENTS", AGENTS), ("THINGS", 1000)],
};
/// Long enough for a set to decide again many times.
const FRAMES: u32 = 120;
const ALL_CHOSEN_BY: &str = "all_chosen_by_frame";

pub fn by_utility(_: Length) -> Result<Workload> {
    Ok(workload(c"by_score"))
}

pub fn by_goap(_: Length) -> Result<Workload> {
    Ok(workload(c"by_plan"))
}

fn workload(brain: &'static CStr) -> Workload {
    Workload {
        runners: vec![HOST.runner("wily", run(brain)), HOST.runner_on_release(RELEASE, run(brain))],
        targets: vec![
            Target::faster("wily", 25.0, RELEASE).by(WORST_US),
            Target::at_most("wily", 60.0, ALL_CHOSEN_BY),
        ],
    }
}

/// Every frame counts, the first too.
fn run(brain: &'static CStr) -> impl FnMut(&Host) -> Result<Sample> {
    let mut times = FrameTimes::default();
    move |host| {
        let played = host.play(brain, FRAMES, None)?;
        times.add_round(played.frames)?;
        Ok(times.sample(0, AGENTS).with(ALL_CHOSEN_BY, played.all_begun_by.into()))
    }
}
