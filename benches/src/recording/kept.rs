//! The game's log when not all is kept: under a cap, and with rewinds in every frame.

use std::fs::File;
use std::time::Duration;

use ai_core::Checkpoint;
use ai_debug::{Recorder, Replay};
use anyhow::{Result, ensure};
use tempfile::NamedTempFile;

use super::FILE_MEGABYTES;
use crate::game::Game;
use crate::harness::{FrameTimes, Length, Runner, Sample, Target, WORST_OVER_MEDIAN, Workload, timed};

const OPENING: usize = 60;
const RING: usize = 8;
const DEPTH: usize = 3;
const CAP_BYTES_PER_AGENT: u64 = 4096;

pub fn workload(length: Length) -> Result<Workload> {
    let (agents, frames) = if length == Length::Full { (2000, 300) } else { (500, 20) };
    let mut times = FrameTimes::default();
    let runners = [
        Runner::new("straight", move || roll_back(agents, frames, 0)),
        Runner::new("rollback", move || roll_back(agents, frames, DEPTH)),
        Runner::new("capped", move || cap(agents, frames * 6, &mut times)),
    ];
    let targets = vec![
        Target::within("rollback", 1.1, "straight").by(FILE_MEGABYTES),
        Target::at_most("capped", 5.0, WORST_OVER_MEDIAN),
    ];
    Ok(Workload { runners: runners.map(|runner| runner.with_most_rounds(2)).into(), targets })
}

/// Each frame goes back `depth` frames and plays them again. Only the recorder's updates are timed.
fn roll_back(agents: usize, frames: usize, depth: usize) -> Result<Sample> {
    let (mut game, file, mut recorder) = (Game::new(agents)?, NamedTempFile::new()?, Recorder::default());
    let mut ring: [_; RING] = std::array::from_fn(|_| (Checkpoint::new(), game.host.clone()));
    let mut time = Duration::ZERO;
    recorder.start(&mut game.world, file.reopen()?)?;
    for frame in 0..frames {
        let from = frame.saturating_sub(depth);
        if from < frame {
            let (checkpoint, host) = &ring[from % RING];
            game.world.rewind(checkpoint)?;
            game.host.clone_from(host);
        }
        for tick in from..=frame {
            let (checkpoint, host) = &mut ring[tick % RING];
            game.world.checkpoint(checkpoint);
            host.clone_from(&game.host);
            game.play_frame()?;
        }
        timed(&mut time, || recorder.update(&mut game.world))?;
    }
    recorder.stop(&mut game.world)?;
    Ok(Sample::new(time, frames * agents).with(FILE_MEGABYTES, verified_megabytes(&file, &game)?))
}

fn cap(agents: usize, frames: usize, times: &mut FrameTimes) -> Result<Sample> {
    let (mut game, file, mut recorder) = (Game::new(agents)?, NamedTempFile::new()?, Recorder::default());
    recorder.start_capped(&mut game.world, file.reopen()?, agents as u64 * CAP_BYTES_PER_AGENT)?;
    let play = |_| {
        let mut frame = game.play_frame()?;
        frame.time(|| recorder.update(&mut game.world))?;
        Ok(frame)
    };
    times.add_round((0..frames).map(play).collect::<Result<_>>()?)?;
    recorder.stop(&mut game.world)?;
    Ok(times.sample(OPENING, agents).with(FILE_MEGABYTES, verified_megabytes(&file, &game)?))
}

/// Fails unless the log leads to the game as it is.
fn verified_megabytes(file: &NamedTempFile, game: &Game) -> Result<f64> {
    let mut replay = Replay::open(File::open(file)?)?;
    let replayed = replay.seek(game.world.steps() - 1)?.state_hash();
    ensure!(replayed == game.world.state_hash(), "the log does not lead to the game's last frame");
    Ok(file.as_file().metadata()?.len() as f64 / 1e6)
}
