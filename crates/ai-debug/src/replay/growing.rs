//! Replays a log that is still being written.

use std::io::{Read, Seek};

use ai_core::World;
use ai_core::internal::Input;

use super::{Hindsight, Replay, ReplayError, keyframes_from};

impl<R: Read + Seek> Replay<R> {
    /// Takes in what has been added to the log, and returns whether anything has.
    #[doc(hidden)]
    pub fn grow(&mut self) -> Result<bool, ReplayError> {
        let known = self.log.chunks().len();
        if !self.log.grow()? {
            return Ok(false);
        }
        self.keyframes.extend(keyframes_from(&self.log, known));
        // It has played a step whose records had yet to come.
        self.playback.take_if(|playback| playback.is_over);
        Ok(true)
    }

    /// As [`Self::recall`] of the last tick, and then with what the host has done since, as it may in a paused game.
    #[doc(hidden)]
    pub fn recall_present(&mut self) -> Result<Hindsight<'_>, ReplayError> {
        let last = self.log.span().last.tick;
        let has_drifted = self.drift.as_ref().is_some_and(|it| self.keyframes.last() == Some(&it.keyframe));
        if !has_drifted {
            let mut playback = self.playback_before(last)?;
            playback.keep_runs(self.keeps_ages);
            if playback.play_all(&mut self.log, |_, _| {}).is_ok() && playback.clock.now().tick == last {
                return Ok(Hindsight { world: &self.playback.insert(playback).world, recollection: None });
            }
        }
        self.recall(last)
    }

    /// Goes on from the last seek to the end, and skips nothing. `watch` sees each input before the world does.
    #[doc(hidden)]
    pub fn play_on(&mut self, mut watch: impl FnMut(&World, &Input)) -> Result<&World, ReplayError> {
        let mut playback =
            self.playback.take().ok_or(ReplayError::Lost { tick: self.log.span().last.tick })?;
        playback.play_all(&mut self.log, |world, input| watch(world, input))?;
        Ok(&self.playback.insert(playback).world)
    }
}
