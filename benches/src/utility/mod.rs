//! A utility set of twelve options with four considerations each, scored afresh for every agent and frame.

#[cfg(target_arch = "x86_64")]
mod floor;
mod formulas;
mod scalar;
mod wily;

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::crowd::Crowd;
use crate::harness::{BYTES_PER_AGENT, HeapMark, Length, Runner, Sample, Target, Workload, timed};
use crate::hash::{Checksum, unit};
use crate::writes::{AGENTS, Frame, Writes, Written};

const KEYS: usize = 8;
const FRAMES: u32 = 120;
/// Of the picks that `f64` gives.
const EXPECTED: Checksum = Checksum { count: 1_200_000, sum: 0x086f_65eb_d32d_2490 };
/// In `f32`, a near tie may go the other way.
const MOST_DIFFERING_PICKS: usize = 12;

/// Each agent's option.
type Picks = [u8; AGENTS];

/// Something that picks an option for every agent.
trait Choosers: Sized {
    /// Makes what does not count as the agents' memory.
    fn load() -> Result<Self>;

    fn spawn(&mut self, keys: &Frame<KEYS>) -> Result<()>;

    /// `picks` still holds the last frame's.
    fn play_frame(&mut self, writes: &Frame<KEYS>, picks: &mut Picks) -> Result<()>;
}

/// The writes, and the right picks in each frame.
struct Script {
    writes: Writes<KEYS>,
    picks: Vec<Picks>,
}

pub fn workload(_: Length) -> Result<Workload> {
    let script = Rc::new(Script::new()?);
    let runner = |name, run: fn(&Script) -> Result<Sample>| {
        let script = Rc::clone(&script);
        Runner::new(name, move || run(&script))
    };
    let runners = vec![
        runner("wily", run::<Crowd<KEYS>>),
        #[cfg(target_arch = "x86_64")]
        runner("floor", run::<floor::Floor>),
        runner("scalar", run::<scalar::Scalar>),
    ];
    let targets = vec![
        Target::faster("wily", 10.0, "scalar"),
        Target::within("wily", 2.0, "floor"),
        Target::faster("floor", 15.0, "scalar").required(),
    ];
    Ok(Workload { runners, targets })
}

impl Script {
    fn new() -> Result<Self> {
        let writes = Writes::new(200, FRAMES, Written::Everyone, |_, hash| unit(hash));
        let mut agents = vec![[0.0; KEYS]; AGENTS];
        scalar::write(&mut agents, &writes.initial);

        let (mut picks, mut checksum) = (Vec::new(), Checksum::default());
        for (frame, writes) in (0..).zip(&writes.frames) {
            scalar::write(&mut agents, writes);
            let now: Picks = std::array::from_fn(|agent| formulas::exact_pick(&agents[agent]));
            (0..).zip(now).for_each(|(agent, pick)| checksum.mark(frame, agent, pick.into()));
            picks.push(now);
        }
        checksum.verify(EXPECTED)?;
        Ok(Self { writes, picks })
    }
}

fn run<C: Choosers>(script: &Script) -> Result<Sample> {
    let mut choosers = C::load()?;
    let heap = HeapMark::now();
    choosers.spawn(&script.writes.initial)?;

    let (mut time, mut picks, mut differing) = (Duration::ZERO, [u8::MAX; AGENTS], 0);
    for (writes, expected) in script.writes.frames.iter().zip(&script.picks) {
        timed(&mut time, || choosers.play_frame(writes, &mut picks))?;
        differing += picks.iter().zip(expected).filter(|(pick, expected)| pick != expected).count();
    }
    let bytes = heap.bytes_for_each(AGENTS);
    ensure!(differing <= MOST_DIFFERING_PICKS, "{differing} picks differ from those of f64");
    let sample = Sample::new(time, script.writes.agent_frames());
    Ok(sample.with(BYTES_PER_AGENT, bytes).with("differing_picks", differing as f64))
}
