use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ai_debug::Debugger;
use ai_sandbox::{Sandbox, Scene};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::logs::start_recording;

const ANSWER_EVERY: Duration = Duration::from_millis(5);

/// A sandbox, with whatever follows its world from tick to tick.
pub struct Session {
    pub sandbox: Sandbox,
    pub debugger: Debugger,
    duration: Duration,
    progress: ProgressBar,
    began: Instant,
    is_interrupted: Arc<AtomicBool>,
}

impl Session {
    /// The seed and the duration are the scene's unless they are given.
    pub fn new(scene: Scene, seed: Option<u64>, duration: Option<Duration>) -> Result<Self> {
        let seed = seed.unwrap_or(scene.seed());
        Ok(Self {
            duration: duration.unwrap_or(Duration::try_from_secs_f64(scene.duration())?),
            sandbox: Sandbox::with_seed(scene, seed)?,
            debugger: Debugger::default(),
            progress: ProgressBar::hidden(),
            began: Instant::now(),
            is_interrupted: Arc::default(),
        })
    }

    pub fn record(&mut self, log: &Path, cap: Option<u64>) -> Result<()> {
        self.debugger.recorder = start_recording(self.sandbox.world_mut(), Some(log), cap)?;
        Ok(())
    }

    pub fn show_progress(&mut self) -> Result<()> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s")?;
        self.progress =
            ProgressBar::new(self.duration.as_secs()).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(())
    }

    /// Lets Ctrl+C end it as its duration would, with the log closed. A second one ends the program at once.
    pub fn end_on_interrupt(&self) -> Result<()> {
        flag::register_conditional_default(SIGINT, Arc::clone(&self.is_interrupted))?;
        flag::register(SIGINT, Arc::clone(&self.is_interrupted))?;
        Ok(())
    }

    pub fn is_over(&self) -> bool {
        let has_played_out = u128::from(self.sandbox.world().time_micros()) >= self.duration.as_micros();
        has_played_out || self.is_interrupted.load(Ordering::Relaxed)
    }

    pub fn tick(&mut self) -> Result<()> {
        let tick = self.sandbox.world().steps();
        self.sandbox.tick().with_context(|| format!("in tick {tick}"))?;
        self.update_debugger()?;
        self.progress.set_position(self.sandbox.world().time() as u64);
        Ok(())
    }

    pub fn update_debugger(&mut self) -> Result<()> {
        Ok(self.debugger.update(self.sandbox.world_mut())?)
    }

    /// Sleeps until the clock has caught up with the game, and answers debuggers meanwhile.
    pub fn keep_real_time(&mut self) -> Result<()> {
        let played = Duration::from_micros(self.sandbox.world().time_micros());
        while let Some(ahead) = played.checked_sub(self.began.elapsed()) {
            std::thread::sleep(ahead.min(ANSWER_EVERY));
            self.update_debugger()?;
        }
        Ok(())
    }

    /// Closes the log.
    pub fn finish(&mut self) -> Result<()> {
        self.progress.finish_and_clear();
        Ok(self.debugger.recorder.stop(self.sandbox.world_mut())?)
    }
}
