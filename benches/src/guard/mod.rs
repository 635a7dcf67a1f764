//! A guard's tree of 25 nodes: a priority over five sequences, whose actions take a random time.

mod bonsai;
#[cfg(unix)]
mod c;
mod floor;
#[cfg(feature = "debug")]
mod game;
mod wily;

use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
#[cfg(feature = "debug")]
pub use game::{BusyScript, CalmScript, Game, Script};

use crate::harness::{BYTES_PER_AGENT, HeapMark, Length, Runner, Sample, Target, Workload, timed};
use crate::hash::{Checksum, hash};
use crate::timers::Timers;
use crate::writes::{AGENTS, Frame, Writes, Written};

const HEALTH: usize = 0;
const HAS_TARGET: usize = 1;
const DISTANCE: usize = 2;
const HEARD_NOISE: usize = 3;
const KEYS: usize = 4;

/// The actions of flee, attack, chase, investigate and patrol.
const BRANCHES: [Range<u8>; 5] = [0..3, 3..6, 6..8, 8..11, 11..15];

const fn first_true_branch(is_hurt: bool, has_target: bool, is_near: bool, heard_noise: bool) -> usize {
    match () {
        () if is_hurt => 0,
        () if has_target && is_near => 1,
        () if has_target => 2,
        () if heard_noise => 3,
        () => 4,
    }
}

fn calm_checksum(length: Length) -> Checksum {
    match length {
        Length::Full => Checksum { count: 95_132, sum: 0xa7d5_094d_9d2b_6e0e },
        Length::Short => Checksum { count: 14_653, sum: 0x0df0_771b_e805_d724 },
    }
}

/// Few writes, and actions that take 30 to 120 frames.
pub fn calm(length: Length) -> Result<Workload> {
    let expected = calm_checksum(length);
    let targets =
        vec![Target::faster("wily", 25.0, "bonsai"), Target::at_most("wily", 160.0, BYTES_PER_AGENT)];
    Ok(Workload { runners: runners::<30, 91>(length, Written::OneIn(100), expected), targets })
}

fn busy_checksum(length: Length) -> Checksum {
    match length {
        Length::Full => Checksum { count: 3_125_258, sum: 0xa9cf_9be0_91e6_cbf3 },
        Length::Short => Checksum { count: 315_601, sum: 0x3410_1c60_7f72_4b17 },
    }
}

fn frame_count(length: Length) -> u32 {
    if length == Length::Full { 600 } else { 60 }
}

/// A write to every agent in every frame, and actions that take 1 to 4 frames.
pub fn busy(length: Length) -> Result<Workload> {
    let expected = busy_checksum(length);
    let targets = vec![
        Target::faster("wily", 12.0, "bonsai"),
        Target::within("wily", 3.5, "floor"),
        Target::within("c", 1.2, "wily"),
        Target::at_most("wily", 160.0, BYTES_PER_AGENT),
        Target::faster("floor", 40.0, "bonsai").required(),
    ];
    let mut runners = runners::<1, 4>(length, Written::Everyone, expected);
    #[cfg(unix)]
    runners.insert(1, busy_from_c(length));
    Ok(Workload { runners, targets })
}

#[cfg(unix)]
fn busy_from_c(length: Length) -> Runner {
    let writes =
        std::cell::LazyCell::new(move || Writes::new(100, frame_count(length), Written::Everyone, value_of));
    c::BUSY_HOST.runner("c", move |host| c::run(&host.library, &writes, busy_checksum(length)))
}

fn runners<const SHORTEST: u32, const SPREAD: u32>(
    length: Length,
    written: Written,
    expected: Checksum,
) -> Vec<Runner> {
    let writes = Rc::new(Writes::new(100, frame_count(length), written, value_of));
    let runner = |name, run: fn(&Writes<KEYS>, Checksum) -> Result<Sample>| {
        let writes = Rc::clone(&writes);
        Runner::new(name, move || run(&writes, expected))
    };
    vec![
        runner("wily", run::<wily::Wily, SHORTEST, SPREAD>),
        runner("floor", run::<floor::Floor, SHORTEST, SPREAD>),
        runner("bonsai", run::<bonsai::Bonsai, SHORTEST, SPREAD>),
    ]
}

fn value_of(key: usize, hash: u32) -> f32 {
    match key {
        HEALTH => (hash % 100) as f32,
        HAS_TARGET => (hash % 100 < 40).into(),
        DISTANCE => (hash % 10) as f32,
        _ => (hash % 100 < 30).into(),
    }
}

/// The game's side, the same for every runner. An action takes `SHORTEST` frames, and fewer than `SPREAD` more.
struct Host<const SHORTEST: u32, const SPREAD: u32> {
    frame: u32,
    timers: Timers,
    starts: Checksum,
}

impl<const SHORTEST: u32, const SPREAD: u32> Host<SHORTEST, SPREAD> {
    #[inline]
    fn start(&mut self, agent: u32, action: u32) {
        self.timers.set(agent, self.frame + SHORTEST + hash(agent, action, self.frame) % SPREAD);
        self.starts.mark(self.frame, agent, action);
    }
}

/// Something that runs the tree for every agent.
trait Guards: Sized {
    /// Makes what does not count as the agents' memory.
    fn load() -> Result<Self>;

    fn spawn(&mut self, keys: &Frame<KEYS>) -> Result<()>;

    /// `room` is for a list of agents.
    fn play_frame<const SHORTEST: u32, const SPREAD: u32>(
        &mut self,
        writes: &Frame<KEYS>,
        host: &mut Host<SHORTEST, SPREAD>,
        room: &mut [u32],
    ) -> Result<()>;
}

fn run<G: Guards, const SHORTEST: u32, const SPREAD: u32>(
    writes: &Writes<KEYS>,
    expected: Checksum,
) -> Result<Sample> {
    let mut host =
        Host::<SHORTEST, SPREAD> { frame: 0, timers: Timers::new(AGENTS), starts: Checksum::default() };
    let mut room = vec![0; AGENTS + 1];
    let mut guards = G::load()?;
    let heap = HeapMark::now();
    guards.spawn(&writes.initial)?;

    let mut time = Duration::ZERO;
    timed(&mut time, || {
        (0..).zip(&writes.frames).try_for_each(|(frame, writes)| {
            host.frame = frame;
            guards.play_frame(writes, &mut host, &mut room)
        })
    })?;
    let bytes = heap.bytes_for_each(AGENTS);
    host.starts.verify(expected)?;
    Ok(Sample::new(time, writes.agent_frames()).with(BYTES_PER_AGENT, bytes))
}
