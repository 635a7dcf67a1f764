//! A tree and a set that are unlike the guard and the chooser, to show whether a gain in speed is general.
//!
//! One agent in ten gets a write in each frame. An action takes 4 to 35 frames, and one in sixteen fails.
//! The checksums are those of an independent interpreter of the asset format.

use std::time::Duration;

use ai_core::{CommandKind, Outcome, Ticket};
use anyhow::Result;

use crate::crowd::{Asset, Crowd};
use crate::harness::{BYTES_PER_AGENT, HeapMark, Length, Runner, Sample, Workload, timed};
use crate::hash::{Checksum, hash};
use crate::timers::Timers;
use crate::writes::{AGENTS, Writes, Written};

const KEYS: usize = 6;
/// A whole number of microseconds.
const FRAME_SECONDS: f64 = 1.0 / 64.0;
/// The first actions of each asset run beside the others, so an agent has a second timer for them.
const SIDE_ACTIONS: u32 = 2;
const TIMERS: usize = 2 * AGENTS;

pub const SOLDIER: Asset<KEYS> = Asset {
    brain: "soldier",
    text: include_str!("../assets/soldier.yaml"),
    keys: ["health", "ammo", "range", "threat", "morale", "noise"],
};

pub fn soldier(length: Length) -> Result<Workload> {
    let expected = match length {
        Length::Full => Checksum { count: 199_828, sum: 0xe702_8e73_4046_0145 },
        Length::Short => Checksum { count: 46_062, sum: 0x4c3c_52b4_3b89_09a0 },
    };
    Ok(workload(SOLDIER, length, expected))
}

pub fn villager(length: Length) -> Result<Workload> {
    let asset = Asset {
        brain: "villager",
        text: include_str!("../assets/villager.yaml"),
        keys: ["hunger", "energy", "coins", "danger", "company", "hour"],
    };
    let expected = match length {
        Length::Full => Checksum { count: 246_991, sum: 0x2c7f_2daf_d7e7_c1b8 },
        Length::Short => Checksum { count: 55_598, sum: 0x67d7_67e1_ee25_9f0c },
    };
    Ok(workload(asset, length, expected))
}

fn workload(asset: Asset<KEYS>, length: Length, expected: Checksum) -> Workload {
    let frames = if length == Length::Full { 320 } else { 64 };
    let writes = Writes::new(300, frames, Written::OneIn(10), |_, hash| (hash % 100) as f32);
    Workload {
        runners: vec![Runner::new("wily", move || run(asset, &writes, expected))],
        targets: Vec::new(),
    }
}

fn run(asset: Asset<KEYS>, writes: &Writes<KEYS>, expected: Checksum) -> Result<Sample> {
    let (mut timers, mut room, mut starts) = (Timers::new(TIMERS), vec![0; TIMERS + 1], Checksum::default());
    let mut reports: Vec<Option<(Ticket, Outcome)>> = vec![None; TIMERS];
    let mut crowd = Crowd::load(asset)?;
    let heap = HeapMark::now();
    crowd.spawn(&writes.initial)?;

    let mut time = Duration::ZERO;
    timed(&mut time, || {
        for (frame, writes) in (0..).zip(&writes.frames) {
            crowd.write(writes)?;
            // The timer of an action that was stopped runs on: a stale ticket is harmless.
            for (ticket, outcome) in
                timers.find_due(frame, &mut room).iter().filter_map(|&timer| reports[timer as usize])
            {
                crowd.world.finish(ticket, outcome);
            }
            for command in crowd.step(FRAME_SECONDS)? {
                if command.kind() == CommandKind::Start {
                    let (agent, action) = (command.agent().index() as u32, command.action().index() as u32);
                    let (timer, luck) =
                        (2 * agent + u32::from(action < SIDE_ACTIONS), hash(agent, action, frame));
                    let outcome = if luck >> 28 == 0 { Outcome::Failure } else { Outcome::Success };
                    reports[timer as usize] = Some((command.ticket(), outcome));
                    timers.set(timer, frame + 4 + luck % 32);
                    starts.mark(frame, agent, action);
                }
            }
        }
        anyhow::Ok(())
    })?;
    let bytes = heap.bytes_for_each(AGENTS);
    starts.verify(expected)?;
    Ok(Sample::new(time, writes.agent_frames()).with(BYTES_PER_AGENT, bytes))
}
