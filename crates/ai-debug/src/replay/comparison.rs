//! Plays a log with a rival beside it, to the first difference or to where the log cannot tell.

use std::io::{Read, Seek};

use ai_core::{Library, World};
use ai_diagnosis::{IndexedLog, Moment};

use super::playback::Playback;
use super::recollection::behaviour_text;
use super::rival::Rival;
use super::{Divergence, ReplayError, Verdict};

/// An earlier log leaves out the writes that changed nothing.
const FIRST_FORMAT_WITH_ALL_WRITES: u32 = 2;

pub(super) const DAMAGED: &str =
    "the log is damaged there, and what these assets would have done in the gap is unknown";

/// Both worlds make their own plans, so that a difference between them is never one between two planners.
pub(super) fn compare_from<R: Read + Seek>(
    mut playback: Playback,
    log: &mut IndexedLog<R>,
    library: Library,
    mut after_tick: impl FnMut(Moment, &World),
) -> Result<Verdict, ReplayError> {
    let (first, other_version) = (playback.clock.steps, playback.other_version());
    let mut rival = Rival::beside(&mut playback, library, log.format() >= FIRST_FORMAT_WITH_ALL_WRITES)?;
    let divergence = loop {
        match playback.play(log, |_, _| true, |recorded, input| rival.follow(recorded, input)) {
            Ok(true) => match rival.compare(&mut playback.world, playback.clock.now()) {
                Ok(()) if playback.has_ended_tick(log)? => after_tick(playback.clock.now(), rival.world()),
                Ok(()) => {}
                Err(divergence) => break Some(divergence),
            },
            Ok(false) => {
                break playback
                    .tape
                    .broken_at()
                    .map(|_| Divergence::unknown(playback.clock.now(), DAMAGED.into()));
            }
            Err(ReplayError::Diverged(own)) => {
                let cause = match other_version {
                    Some(version) => format!("the log is from {}", behaviour_text(version)),
                    None => "this build does not repeat the recorded run".to_owned(),
                };
                let reason = format!("{cause}, and even under the recorded assets {own}");
                break Some(Box::new(Divergence {
                    agent: own.agent,
                    ..*Divergence::unknown(own.at, reason)
                }));
            }
            Err(error) => return Err(error),
        }
    };
    Ok(Verdict { ticks: playback.clock.steps - first, divergence: divergence.map(|it| *it), other_version })
}
