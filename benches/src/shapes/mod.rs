//! A tree and a set that are unlike the guard and the chooser, to show whether a gain in speed is general.
//!
//! One agent in ten gets a write in each frame. An action takes 4 to 35 frames, and one in sixteen fails.
//! The checksums are those of an independent interpreter of the asset format.

mod bonsai;
mod floor;
mod rules;

use std::rc::Rc;
use std::time::Duration;

use ai_core::{CommandKind, Outcome, Ticket};
use anyhow::Result;

use crate::crowd::{Asset, Crowd};
use crate::harness::{BYTES_PER_AGENT, HeapMark, Length, Runner, Sample, Target, Workload, timed};
use crate::hash::{Checksum, hash};
use crate::timers::Timers;
use crate::writes::{AGENTS, Frame, Writes, Written};

const KEYS: usize = 6;
/// A whole number of microseconds.
const FRAME_SECONDS: f64 = 1.0 / 64.0;
/// The first actions of each asset run beside the others, so an agent has a second timer for them.
const SIDE_ACTIONS: u32 = 2;
const TIMERS: usize = 2 * AGENTS;

pub const SOLDIER: Asset<KEYS> = Asset {
    brain: "soldier",
    text: include_str!("../../assets/soldier.yaml"),
    keys: ["health", "ammo", "range", "threat", "morale", "noise"],
};

pub fn soldier(length: Length) -> Result<Workload> {
    let expected = match length {
        Length::Full => Checksum { count: 199_828, sum: 0xe702_8e73_4046_0145 },
        Length::Short => Checksum { count: 46_062, sum: 0x4c3c_52b4_3b89_09a0 },
    };
    let writes = Rc::new(writes_of(length));
    let runner = |name, run: fn(&Writes<KEYS>, Checksum) -> Result<Sample>| {
        let writes = Rc::clone(&writes);
        Runner::new(name, move || run(&writes, expected))
    };
    Ok(Workload {
        runners: vec![
            runner("wily", |writes, expected| run(SOLDIER, writes, expected)),
            runner("floor", run_peer::<floor::Floor>),
            runner("bonsai", run_peer::<bonsai::Bonsai<true>>),
            runner("bonsai-swapped", run_peer::<bonsai::Bonsai<false>>),
        ],
        targets: vec![Target::within("wily", 5.0, "floor"), Target::faster("wily", 10.0, "bonsai")],
    })
}

pub fn villager(length: Length) -> Result<Workload> {
    let asset = Asset {
        brain: "villager",
        text: include_str!("../../assets/villager.yaml"),
        keys: ["hunger", "energy", "coins", "danger", "company", "hour"],
    };
    let expected = match length {
        Length::Full => Checksum { count: 246_991, sum: 0x2c7f_2daf_d7e7_c1b8 },
        Length::Short => Checksum { count: 55_598, sum: 0x67d7_67e1_ee25_9f0c },
    };
    let writes = writes_of(length);
    Ok(Workload {
        runners: vec![Runner::new("wily", move || run(asset, &writes, expected))],
        targets: Vec::new(),
    })
}

fn writes_of(length: Length) -> Writes<KEYS> {
    let frames = if length == Length::Full { 320 } else { 64 };
    Writes::new(300, frames, Written::OneIn(10), |_, hash| (hash % 100) as f32)
}

/// The game's side, the same for every runner. The timer of an action that was stopped runs on.
struct Host {
    frame: u32,
    timers: Timers,
    /// By timer, whether its action will succeed.
    successes: Vec<bool>,
    starts: Checksum,
}

impl Host {
    fn new() -> Self {
        Self {
            frame: 0,
            timers: Timers::new(TIMERS),
            successes: vec![false; TIMERS],
            starts: Checksum::default(),
        }
    }

    fn now(&self) -> u16 {
        self.frame as u16
    }

    /// Returns the action's timer.
    #[inline]
    fn start(&mut self, agent: u32, action: u32) -> usize {
        let (timer, luck) = (2 * agent + u32::from(action < SIDE_ACTIONS), hash(agent, action, self.frame));
        self.successes[timer as usize] = luck >> 28 != 0;
        self.timers.set(timer, self.frame + 4 + luck % 32);
        self.starts.mark(self.frame, agent, action);
        timer as usize
    }

    /// Whose a timer is, whether it is of a side action, and whether that succeeds.
    #[inline]
    fn report_of(&self, timer: u32) -> (u32, bool, bool) {
        (timer / 2, timer % 2 == 1, self.successes[timer as usize])
    }

    /// Times `play_frame`, which is given each frame's writes and the timers that are due, and checks the starts.
    fn play(
        &mut self,
        writes: &Writes<KEYS>,
        expected: Checksum,
        mut play_frame: impl FnMut(&Frame<KEYS>, &[u32], &mut Self) -> Result<()>,
    ) -> Result<Sample> {
        let (mut room, mut time) = (vec![0; TIMERS + 1], Duration::ZERO);
        timed(&mut time, || {
            (0..).zip(&writes.frames).try_for_each(|(frame, writes)| {
                self.frame = frame;
                play_frame(writes, self.timers.find_due(frame, &mut room), self)
            })
        })?;
        self.starts.verify(expected)?;
        Ok(Sample::new(time, writes.agent_frames()))
    }
}

fn run(asset: Asset<KEYS>, writes: &Writes<KEYS>, expected: Checksum) -> Result<Sample> {
    let (mut host, mut crowd) = (Host::new(), Crowd::load(asset)?);
    let mut tickets: Vec<Option<Ticket>> = vec![None; TIMERS];
    let heap = HeapMark::now();
    crowd.spawn(&writes.initial)?;
    let sample = host.play(writes, expected, |writes, due, host| {
        crowd.write(writes)?;
        for &timer in due {
            let outcome = if host.successes[timer as usize] { Outcome::Success } else { Outcome::Failure };
            if let Some(ticket) = tickets[timer as usize] {
                crowd.world.finish(ticket, outcome);
            }
        }
        for command in crowd.step(FRAME_SECONDS)? {
            if command.kind() == CommandKind::Start {
                let timer = host.start(command.agent().index() as u32, command.action().index() as u32);
                tickets[timer] = Some(command.ticket());
            }
        }
        Ok(())
    })?;
    Ok(sample.with(BYTES_PER_AGENT, heap.bytes_for_each(AGENTS)))
}

/// Something other than Wily that runs the soldier's tree for every agent.
trait Soldiers {
    fn spawn(keys: &Frame<KEYS>) -> Self;

    fn play_frame(&mut self, writes: &Frame<KEYS>, due: &[u32], host: &mut Host);
}

fn run_peer<S: Soldiers>(writes: &Writes<KEYS>, expected: Checksum) -> Result<Sample> {
    let (mut host, heap) = (Host::new(), HeapMark::now());
    let mut soldiers = S::spawn(&writes.initial);
    let sample = host.play(writes, expected, |writes, due, host| {
        soldiers.play_frame(writes, due, host);
        Ok(())
    })?;
    Ok(sample.with(BYTES_PER_AGENT, heap.bytes_for_each(AGENTS)))
}
