//! The whole overlay over a small crowd and over a large one, both within its range.

use std::time::Duration;

use ai_core::{Library, World, WorldSettings};
use ai_debug::{DebugCategories, Debugger};
use anyhow::{Result, ensure};

use crate::harness::{Length, Runner, Sample, Target, Workload, timed};
use crate::hash::hash;

const CAPTURED: &str = "agents_captured";

pub fn workload(length: Length) -> Result<Workload> {
    let frames = if length == Length::Full { 100 } else { 2 };
    let runners = vec![
        Runner::new("wily-100", move || run(100, frames)),
        Runner::new("wily-100k", move || run(100_000, frames)),
    ];
    Ok(Workload { runners, targets: vec![Target::at_most("wily-100k", 16.0, CAPTURED).required()] })
}

fn run(agents: u32, frames: usize) -> Result<Sample> {
    let library = Library::from_yaml(include_str!("../assets/guard.yaml"))?;
    let (brain, mut world) = (library.brain("guard")?, World::new(library, WorldSettings::default())?);
    for agent in 0..agents {
        let metres = |axis| (hash(agent, axis, 0) % 5000) as f32 / 100.0 - 25.0;
        world.set_pose(u64::from(agent), [metres(0), 0.0, metres(1)], [1.0, 0.0, 0.0])?;
        world.spawn(brain, u64::from(agent))?;
    }
    world.step(1.0 / 60.0)?;
    let mut debugger = Debugger::default();
    debugger.view.style.categories = DebugCategories::all();

    let mut time = Duration::ZERO;
    let captured: usize = timed(&mut time, || (0..frames).map(|_| debugger.draw(&world).agents.len()).sum());
    ensure!(captured > 0, "nobody was drawn");
    Ok(Sample::new(time, frames).with(CAPTURED, captured as f64 / frames as f64))
}
