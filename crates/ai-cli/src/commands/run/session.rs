use std::path::Path;
use std::time::{Duration, Instant};

use ai_debug::Recorder;
use ai_sandbox::{Sandbox, Scene};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::logs::start_recording;

/// A sandbox, with whatever follows its world from tick to tick.
pub struct Session {
    pub sandbox: Sandbox,
    recorder: Recorder,
    duration: Duration,
    progress: ProgressBar,
    began: Instant,
}

impl Session {
    /// The seed and the duration are the scene's unless they are given.
    pub fn new(scene: Scene, seed: Option<u64>, duration: Option<Duration>) -> Result<Self> {
        let seed = seed.unwrap_or(scene.seed());
        Ok(Self {
            duration: duration.unwrap_or(Duration::try_from_secs_f64(scene.duration())?),
            sandbox: Sandbox::with_seed(scene, seed)?,
            recorder: Recorder::default(),
            progress: ProgressBar::hidden(),
            began: Instant::now(),
        })
    }

    pub fn record(&mut self, log: &Path) -> Result<()> {
        self.recorder = start_recording(self.sandbox.world_mut(), Some(log))?;
        Ok(())
    }

    pub fn show_progress(&mut self) -> Result<()> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s")?;
        self.progress =
            ProgressBar::new(self.duration.as_secs()).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(())
    }

    pub fn is_over(&self) -> bool {
        u128::from(self.sandbox.world().time_micros()) >= self.duration.as_micros()
    }

    pub fn tick(&mut self) -> Result<()> {
        let tick = self.sandbox.world().steps();
        self.sandbox.tick().with_context(|| format!("in tick {tick}"))?;
        self.recorder.update(self.sandbox.world_mut())?;
        self.progress.set_position(self.sandbox.world().time() as u64);
        Ok(())
    }

    /// Sleeps until the clock has caught up with the game.
    pub fn keep_real_time(&self) {
        let played = Duration::from_micros(self.sandbox.world().time_micros());
        std::thread::sleep(played.saturating_sub(self.began.elapsed()));
    }

    /// Closes the log.
    pub fn finish(&mut self) -> Result<()> {
        self.progress.finish_and_clear();
        Ok(self.recorder.stop(self.sandbox.world_mut())?)
    }
}
