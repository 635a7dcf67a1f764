//! Hashes a game in mid-play, takes a checkpoint and rewinds, in every frame. Wily 1.0 saves and restores instead.

use std::ffi::c_char;
use std::time::Duration;

use ai_core::Checkpoint;
use anyhow::{Result, ensure};

use crate::c::{Host, HostSource, checked};
use crate::game::Game;
use crate::harness::{Length, RELEASE, Runner, Sample, Target, Workload, timed};

const AGENTS: usize = 2000;
const HOST: HostSource = HostSource {
    file: "saving/host.c",
    asset: "skirmish.yaml",
    numbers: &[("AGENTS", AGENTS), ("CHECKPOINTS", 1)],
};
const HOST_OF_RELEASE: HostSource = HostSource { numbers: &[("AGENTS", AGENTS), ("CHECKPOINTS", 0)], ..HOST };

const FIGURES: [&str; 4] = ["frame_ns", "hash_ns", "take_ns", "rewind_ns"];

/// The time of each of the [`FIGURES`].
type Costs = [Duration; 4];

#[derive(Clone, Copy)]
struct Frames {
    first: u32,
    count: u32,
}

pub fn workload(length: Length) -> Result<Workload> {
    let is_full = length == Length::Full;
    let frames = if is_full { Frames { first: 600, count: 40 } } else { Frames { first: 60, count: 3 } };
    let (small, large) = if is_full { (AGENTS, 10 * AGENTS) } else { (500, 1000) };
    let runners = vec![
        HOST.runner("skirmish", move |host| in_c(host, frames)),
        HOST_OF_RELEASE.runner_on_release(RELEASE, move |host| in_c(host, frames)),
        Runner::new("game", move || in_rust(small, frames)),
        Runner::new("large-game", move || in_rust(large, frames)).with_most_rounds(1),
    ];
    let targets = FIGURES[1..].iter().map(|figure| Target::faster("skirmish", 10.0, RELEASE).by(figure));
    Ok(Workload { runners, targets: targets.collect() })
}

fn sample(costs: Costs, agents: usize, frames: Frames) -> Sample {
    let units = agents * frames.count as usize;
    let figures = FIGURES.into_iter().zip(costs.map(|cost| cost.as_secs_f64() * 1e9 / units as f64));
    figures.fold(Sample::new(costs[1..].iter().sum(), units), |sample, (name, ns)| sample.with(name, ns))
}

#[allow(unsafe_code)]
fn in_c(host: &Host, frames: Frames) -> Result<Sample> {
    type Measure = unsafe extern "C" fn(u32, u32, &mut [[u64; 2]; 4]) -> *const c_char;
    let mut watches = [[0; 2]; 4];
    // SAFETY: the types are those of `host.c`, which returns null or a terminated text.
    unsafe { checked(host.library.get::<Measure>(b"measure")?(frames.first, frames.count, &mut watches)) }?;
    Ok(sample(watches.map(|[cpu, _]| Duration::from_nanos(cpu)), AGENTS, frames))
}

fn in_rust(agents: usize, frames: Frames) -> Result<Sample> {
    let (mut game, mut checkpoint, mut costs) = (Game::new(agents)?, Checkpoint::new(), Costs::default());
    (0..frames.first).try_for_each(|_| game.play_frame().map(drop))?;
    game.world.checkpoint(&mut checkpoint);
    let [frame, hash, take, rewind] = &mut costs;
    for _ in 0..frames.count {
        let host = game.host.clone();
        timed(take, || game.world.checkpoint(&mut checkpoint));
        *frame += game.play_frame()?.cpu;
        let first = timed(hash, || game.world.state_hash());
        timed(rewind, || game.world.rewind(&checkpoint))?;
        game.host = host;
        game.play_frame()?;
        ensure!(game.world.state_hash() == first, "a frame that was played again came out differently");
    }
    Ok(sample(costs, agents, frames))
}
