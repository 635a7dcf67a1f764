//! A guard workload a frame at a time, for workloads that do something between frames.

use ai_core::World;
use anyhow::Result;

use super::wily::Wily;
use super::{Guards, Host, KEYS, busy_checksum, calm_checksum, frame_count, value_of};
use crate::harness::Length;
use crate::hash::Checksum;
use crate::timers::Timers;
use crate::writes::{AGENTS, Writes, Written};

/// The workload's writes. A game that outlasts them goes round again.
pub struct Script<const SHORTEST: u32, const SPREAD: u32> {
    writes: Writes<KEYS>,
    expected: Checksum,
}

pub type CalmScript = Script<30, 91>;
pub type BusyScript = Script<1, 4>;

impl CalmScript {
    pub fn new(length: Length) -> Self {
        let writes = Writes::new(100, frame_count(length), Written::OneIn(100), value_of);
        Self { writes, expected: calm_checksum(length) }
    }
}

impl BusyScript {
    pub fn new(length: Length) -> Self {
        let writes = Writes::new(100, frame_count(length), Written::Everyone, value_of);
        Self { writes, expected: busy_checksum(length) }
    }
}

impl<const SHORTEST: u32, const SPREAD: u32> Script<SHORTEST, SPREAD> {
    pub fn frames(&self) -> usize {
        self.writes.frames.len()
    }
}

pub struct Game<'a, const SHORTEST: u32, const SPREAD: u32> {
    script: &'a Script<SHORTEST, SPREAD>,
    guards: Wily,
    host: Host<SHORTEST, SPREAD>,
    room: Vec<u32>,
}

impl<'a, const SHORTEST: u32, const SPREAD: u32> Game<'a, SHORTEST, SPREAD> {
    pub fn new(script: &'a Script<SHORTEST, SPREAD>) -> Result<Self> {
        let mut guards = Wily::load()?;
        guards.spawn(&script.writes.initial)?;
        let host = Host { frame: 0, timers: Timers::new(AGENTS), starts: Checksum::default() };
        Ok(Self { script, guards, host, room: vec![0; AGENTS + 1] })
    }

    pub fn world(&mut self) -> &mut World {
        &mut self.guards.crowd.world
    }

    /// Fails at the script's last frame if the starts so far are not the workload's.
    pub fn play_frame(&mut self) -> Result<()> {
        let writes = &self.script.writes.frames[self.host.frame as usize % self.script.frames()];
        self.guards.play_frame(writes, &mut self.host, &mut self.room)?;
        self.host.frame += 1;
        if self.host.frame as usize == self.script.frames() {
            self.host.starts.verify(self.script.expected)?;
        }
        Ok(())
    }
}
