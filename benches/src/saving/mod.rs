//! Saves, hashes and restores a world of soldiers in mid-action, and does the same by a checkpoint.

pub mod rollback;

use std::rc::Rc;
use std::time::Duration;

use ai_core::{Checkpoint, World};
use anyhow::{Result, ensure};

use crate::crowd::Crowd;
use crate::harness::{BYTES_PER_AGENT, Length, Runner, Sample, Workload, timed};
use crate::shapes::SOLDIER;
use crate::writes::{AGENTS, Writes, Written};

pub fn workload(_: Length) -> Result<Workload> {
    let writes = Writes::new(300, 64, Written::OneIn(10), |_, hash| (hash % 100) as f32);
    let mut crowd = Crowd::load(SOLDIER)?;
    crowd.spawn(&writes.initial)?;
    for frame in &writes.frames {
        crowd.write(frame)?;
        crowd.step(1.0 / 64.0)?;
    }
    let world = Rc::new(crowd.world);
    let runner = |name, run: fn(&World, &mut Duration) -> Result<Vec<u8>>| {
        let world = Rc::clone(&world);
        Runner::new(name, move || {
            let mut time = Duration::ZERO;
            let bytes = run(&world, &mut time)?.len();
            Ok(Sample::new(time, AGENTS).with(BYTES_PER_AGENT, bytes as f64 / AGENTS as f64))
        })
    };
    let runners = vec![
        runner("save", save),
        runner("hash", hash),
        runner("restore", restore),
        runner("take", take),
        runner("rewind", rewind),
    ];
    Ok(Workload { runners, targets: Vec::new() })
}

fn save(world: &World, time: &mut Duration) -> Result<Vec<u8>> {
    Ok(timed(time, || world.save()))
}

fn hash(world: &World, time: &mut Duration) -> Result<Vec<u8>> {
    let hash = timed(time, || world.state_hash());
    ensure!(hash == world.state_hash(), "the hash changed by being taken");
    Ok(world.save())
}

fn restore(world: &World, time: &mut Duration) -> Result<Vec<u8>> {
    let save = world.save();
    let (copy, _) = timed(time, || World::from_save(world.library().clone(), &save))?;
    ensure!(copy.state_hash() == world.state_hash(), "the restored world differs");
    Ok(save)
}

fn take(world: &World, time: &mut Duration) -> Result<Vec<u8>> {
    let (mut copy, mut checkpoint) = copy_of(world)?;
    timed(time, || copy.checkpoint(&mut checkpoint));
    ensure!(checkpoint.state_hash() == Some(world.state_hash()), "the checkpoint differs");
    Ok(world.save())
}

fn rewind(world: &World, time: &mut Duration) -> Result<Vec<u8>> {
    let (mut copy, checkpoint) = copy_of(world)?;
    timed(time, || copy.rewind(&checkpoint))?;
    ensure!(copy.state_hash() == world.state_hash(), "the rewound world differs");
    Ok(world.save())
}

/// With a checkpoint of it, which has its buffers.
fn copy_of(world: &World) -> Result<(World, Checkpoint)> {
    let ((mut copy, _), mut checkpoint) =
        (World::from_save(world.library().clone(), &world.save())?, Checkpoint::new());
    copy.checkpoint(&mut checkpoint);
    Ok((copy, checkpoint))
}
