//! Whether a step's cost follows the agents that it wakes, and not those that exist.
//!
//! Each frame, 100 guards picked from the whole crowd are wounded or healed. A step is too short for the
//! thread's CPU clock, so each is timed by the wall clock, and the figure is the median.

use std::time::{Duration, Instant};

use ai_core::{AgentId, Commands, Library, World, WorldSettings};
use anyhow::{Result, ensure};

use crate::harness::{Length, Runner, Sample, Target, Workload};
use crate::hash::hash;

const WRITES: u32 = 100;

pub fn workload(length: Length) -> Result<Workload> {
    let (frames, many) = if length == Length::Full { (2000, 1_000_000) } else { (20, 100_000) };
    Ok(Workload {
        runners: vec![
            Runner::new("million", move || run(many, frames)),
            Runner::new("ten-thousand", move || run(10_000, frames)),
        ],
        targets: vec![Target::within("million", 3.0, "ten-thousand")],
    })
}

fn run(count: u32, frames: u32) -> Result<Sample> {
    let library = Library::from_yaml(include_str!("../../assets/guard.yaml"))?;
    let (guard, health) = (library.brain("guard")?, library.key::<f32>("health")?);
    let (mut world, mut commands) = (World::new(library, WorldSettings::default())?, Commands::new());
    world.reserve(count as usize)?;
    let spawning = Instant::now();
    let agents: Vec<AgentId> =
        (0..count).map(|entity| world.spawn(guard, u64::from(entity))).collect::<Result<_, _>>()?;
    let spawning = spawning.elapsed();
    world.set_many(health, agents.iter().map(|agent| (*agent, 100.0)))?;
    // So many first thinks take several steps.
    while world.steps() == 0 || world.stats().agents_waiting > 0 {
        world.step(0.0)?;
        world.take_commands(&mut commands);
    }

    let (mut is_hurt, mut costs, mut write_costs) = (vec![false; agents.len()], Vec::new(), Vec::new());
    for frame in 0..frames {
        let writing = Instant::now();
        for write in 0..WRITES {
            let agent = (write * (count / WRITES) + hash(write, 400, frame) % (count / WRITES)) as usize;
            is_hurt[agent] ^= true;
            world.set(agents[agent], health, if is_hurt[agent] { 10.0 } else { 100.0 })?;
        }
        let start = Instant::now();
        write_costs.push((start - writing).as_secs_f64());
        world.step(1.0 / 60.0)?;
        world.take_commands(&mut commands);
        costs.push(start.elapsed().as_secs_f64());
        let (woken, issued) = (world.stats().agents_woken, commands.len());
        ensure!(
            (woken, issued) == (WRITES.into(), 2 * WRITES as usize),
            "{woken} agents issued {issued} commands"
        );
    }
    let step = Duration::from_secs_f64(super::median(costs));
    Ok(Sample::new(step, WRITES as usize)
        .with("ns_per_write", super::median(write_costs) * 1e9 / f64::from(WRITES))
        .with("ns_per_spawn", spawning.as_secs_f64() * 1e9 / f64::from(count)))
}
