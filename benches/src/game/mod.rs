//! A whole game: the sandbox's squads and colonies, from a plain host, at 60 Hz.
//!
//! [`Game`] also gives other workloads a world in mid-game.

mod assets;
mod body;
mod colony;
mod host;
mod inbox;
mod level;
mod person;
mod yard;

#[cfg(feature = "debug")]
use ai_debug::{Recorder, RecorderSettings};
use anyhow::Result;
use assets::Lists;
pub use host::Game;

#[cfg(feature = "debug")]
use crate::harness::WORST_OVER_MEDIAN;
use crate::harness::{FrameTimes, Length, Runner, Sample, Stopwatch, Target, WALL_NS, Workload};
use crate::hash::Agreement;

/// The first second, in which everybody has a first think, is reported apart.
pub const OPENING: usize = 60;

pub fn small(length: Length) -> Result<Workload> {
    let size =
        if length == Length::Full { Size::new(2000, 3600, length) } else { Size::new(500, 1200, length) };
    let mut workload = size.plain_and_recorded();
    let world_lists = Size { lists: Lists::OfTheWorld, starts: Agreement::default(), ..size };
    workload.runners.push(world_lists.runner("world-lists", |size, times| size.play(times, 1)));
    Ok(workload)
}

pub fn large(length: Length) -> Result<Workload> {
    let size =
        if length == Length::Full { Size::new(20_000, 1200, length) } else { Size::new(1000, 1200, length) };
    let mut workload = size.plain_and_recorded();
    workload.runners.push(size.runner("two-workers", |size, times| size.play(times, 2)));
    workload.targets.push(Target::faster("two-workers", 1.6, "wily").by(WALL_NS));
    Ok(workload)
}

#[derive(Clone)]
struct Size {
    agents: usize,
    frames: u32,
    #[cfg_attr(not(feature = "debug"), expect(dead_code))]
    length: Length,
    lists: Lists,
    starts: Agreement,
}

impl Size {
    fn new(agents: usize, frames: u32, length: Length) -> Self {
        Self { agents, frames, length, lists: Lists::OfEachGroup, starts: Agreement::default() }
    }

    fn plain_and_recorded(&self) -> Workload {
        Workload {
            runners: vec![
                self.runner("wily", |size, times| size.play(times, 1)),
                #[cfg(feature = "debug")]
                self.runner("record", Self::record),
            ],
            targets: vec![
                #[cfg(feature = "debug")]
                Target::at_most("record", 5.0, WORST_OVER_MEDIAN),
            ],
        }
    }

    fn runner(&self, name: &'static str, run: fn(&Self, &mut FrameTimes) -> Result<Sample>) -> Runner {
        let (size, mut times) = (self.clone(), FrameTimes::default());
        let rounds = if self.agents > 2000 || self.lists == Lists::OfTheWorld { 2 } else { 3 };
        Runner::new(name, move || run(&size, &mut times)).with_most_rounds(rounds)
    }

    fn play(&self, times: &mut FrameTimes, workers: usize) -> Result<Sample> {
        let mut game = Game::with_lists(self.agents, self.lists)?;
        if workers > 1 {
            game.world.set_workers(Some(std::sync::Arc::new(ai_core::ThreadPool::new(workers)?)));
        }
        let frames = (0..self.frames)
            .map(|_| game.play_frame().map(|frame| if workers > 1 { frame.by_the_wall() } else { frame }));
        let frames = frames.collect::<Result<_>>()?;
        self.sample(&game, times, frames)
    }

    /// Starting the log counts towards the first frame. Closing it is not timed.
    #[cfg(feature = "debug")]
    fn record(&self, times: &mut FrameTimes) -> Result<Sample> {
        let (mut game, file) = (Game::with_lists(self.agents, self.lists)?, tempfile::NamedTempFile::new()?);
        let (mut recorder, writer) = (Recorder::new(RecorderSettings::default()), file.reopen()?);
        let (mut frames, mut start) = (Vec::new(), Stopwatch::default());
        start.time(|| recorder.start(&mut game.world, writer))?;
        for _ in 0..self.frames {
            let mut frame = game.play_frame()?;
            frame.time(|| recorder.update(&mut game.world))?;
            frames.push(frame);
        }
        frames[0].cpu += start.cpu;
        recorder.stop(&mut game.world)?;
        let sample = self.sample(&game, times, frames)?;
        crate::log_file::with_log(sample, file.path(), self.frames, OPENING, self.length)
    }

    fn sample(&self, game: &Game, times: &mut FrameTimes, frames: Vec<Stopwatch>) -> Result<Sample> {
        let tally = game.verified_tally()?;
        self.starts.verify(tally.commands)?;
        times.add_round(frames)?;
        let a_frame = |count: u64| count as f64 / f64::from(self.frames);
        Ok(times
            .sample(OPENING, self.agents)
            .with("thinks_a_frame", a_frame(tally.thinks))
            .with("commands_a_frame", a_frame(tally.commands.count))
            .with("queries_a_frame", a_frame(tally.queries))
            .with("checksum", (tally.commands.sum % 1_000_000) as f64))
    }
}
