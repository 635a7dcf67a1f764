//! Plays a whole log with tracing on, to count the runs of its nodes.

use std::fmt;
use std::io::{Read, Seek};
use std::ops::ControlFlow;

use ai_core::World;
use ai_core::internal::Input;
use ai_diagnosis::IndexedLog;

use super::playback::{Playback, moves_untraced};
use super::recollection::behaviour_text;
use super::{Replay, ReplayError};
use crate::recorder::translate::Clock;
use crate::stats::{NodeCounter, Stats};

/// Some ticks of a log that could not be counted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Omission {
    /// The first and the last.
    pub ticks: [u64; 2],
    /// The log's behaviour version, if the cause is a rule that has changed since. Otherwise it is damage.
    pub other_version: Option<u32>,
}

impl fmt::Display for Omission {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ticks {} to {} are not counted: the log is ", self.ticks[0], self.ticks[1])?;
        match self.other_version.map(behaviour_text) {
            Some(behaviour) => {
                write!(formatter, "from {behaviour}, and a rule that has changed comes into play")
            }
            None => formatter.write_str("damaged or cut short"),
        }
    }
}

impl<R: Read + Seek> Replay<R> {
    /// Counts all that can be replayed. `progress` is told each tick, and may end the count there.
    #[doc(hidden)]
    pub fn count_nodes(
        &mut self,
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<(Stats, Vec<Omission>), ReplayError> {
        let (mut counter, mut omissions) = (None::<NodeCounter>, Vec::new());
        // How far the count has come, and why it got no farther.
        let (mut reached, mut other_version) = (None::<Clock>, None);
        let span = self.log.span();
        for &keyframe in &self.keyframes {
            let at = self.log.chunks()[keyframe].span.last.tick;
            if reached.is_some_and(|reached| at < reached.now().tick) {
                continue;
            }
            let Some(playback) = Playback::open(&mut self.log, keyframe, &mut self.library)? else {
                continue;
            };
            let mut playback = playback.with_recorded_plans();
            let next = reached.map(|it| it.steps).or((at > span.first.tick).then_some(span.first.tick));
            let lost = next.filter(|next| *next < playback.clock.steps);
            omissions.extend(lost.map(|first| Omission { ticks: [first, at], other_version }));
            let counter = counter.get_or_insert_with(|| NodeCounter::start(&mut playback.world));
            if let Some(reached) = reached {
                counter.rejoin(&mut playback.world, playback.clock.micros.saturating_sub(reached.micros));
            }
            other_version = loop {
                reached = Some(playback.clock);
                match play_counting(&mut playback, &mut self.log, counter) {
                    Ok(true) if progress(playback.clock.now().tick).is_continue() => {}
                    Ok(_) => break None,
                    Err(ReplayError::Diverged(_)) if playback.other_version().is_some() => {
                        break playback.other_version();
                    }
                    Err(error) => return Err(error),
                }
            };
            if other_version.is_none() && playback.tape.broken_at().is_none() {
                break;
            }
        }
        let (Some(counter), Some(reached)) = (counter, reached.filter(|it| it.steps > span.first.tick))
        else {
            return Err(ReplayError::NoData);
        };
        let lost = [reached.steps, span.last.tick];
        omissions.extend((lost[0] <= lost[1]).then_some(Omission { ticks: lost, other_version }));
        Ok((counter.finish(), omissions))
    }
}

/// Plays one beat.
fn play_counting<R: Read + Seek>(
    playback: &mut Playback,
    log: &mut IndexedLog<R>,
    counter: &mut NodeCounter,
) -> Result<bool, ReplayError> {
    let mut has_moved = false;
    let mut watch = |world: &mut World, input: Option<&Input>| {
        if has_moved {
            counter.rejoin(world, 0);
        }
        has_moved = input.is_some_and(moves_untraced);
        // An agent's time counts from before a step, so those that have just come or gone must be known by then.
        if has_moved || matches!(input, None | Some(Input::Step { .. })) {
            counter.update(world);
        }
    };
    let has_played = playback.play(log, |_, _| true, |world, input| watch(world, Some(input)))?;
    watch(&mut playback.world, None);
    Ok(has_played)
}
