//! The sandbox's village: all three planners nested, with senses, lists and shared keys.
//!
//! The whole tick is timed, so the figure includes the stand-in game's own movement and walls.

use std::time::Duration;

use ai_sandbox::{Sandbox, Scene};
use anyhow::{Result, ensure};

use crate::harness::{Length, Runner, Sample, Workload, timed};

pub fn workload(length: Length) -> Result<Workload> {
    let ticks = if length == Length::Full { 2000 } else { 100 };
    let (_, expected) = run(ticks)?;
    let runner = Runner::new("wily", move || {
        let (sample, hash) = run(ticks)?;
        ensure!(hash == expected, "two runs ended in different states");
        Ok(sample)
    });
    Ok(Workload { runners: vec![runner], targets: Vec::new() })
}

fn run(ticks: usize) -> Result<(Sample, u64)> {
    let (mut sandbox, mut time) = (Sandbox::new(Scene::load("village")?)?, Duration::ZERO);
    timed(&mut time, || (0..ticks).try_for_each(|_| sandbox.tick()))?;
    Ok((Sample::new(time, ticks * sandbox.world().agent_count()), sandbox.world().state_hash()))
}
