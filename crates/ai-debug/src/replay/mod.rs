//! Runs a log again without the game: to check it, to try other assets, or to look at one tick.

mod divergence;
mod playback;
mod rival;
mod tape;
mod waypoints;

use std::io::{Read, Seek};

use ai_core::{BEHAVIOUR_VERSION, Library, LoadError, Source, World, WorldError};
use ai_diagnosis::{ChunkKind, IndexedLog, LogError};
pub use divergence::Divergence;
pub use waypoints::Waypoints;

use self::playback::{Playback, assets_of};
use self::rival::Rival;
use self::tape::Beat;
use crate::recorder::translate::Clock;

/// Why a log, or one tick of it, cannot be replayed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The log cannot be read.
    #[error(transparent)]
    Log(#[from] LogError),
    /// It has no whole keyframe, or no whole step after one.
    #[error("no data: the log holds nothing that can be replayed")]
    NoData,
    /// A chunk passes its checksum, and yet is not what this build writes.
    #[error("the chunk at byte {offset} cannot be understood: it is forged, or a newer build wrote it")]
    #[non_exhaustive]
    Unreadable {
        /// Where it lies in the file.
        offset: u64,
    },
    /// The assets in the log do not load.
    #[error("the recorded assets do not load")]
    RecordedAssets(#[source] LoadError),
    /// The assets given to [`Replay::compare`] do not load.
    #[error(transparent)]
    Assets(LoadError),
    /// A keyframe does not open.
    #[error("a keyframe cannot be restored")]
    Keyframe(#[source] WorldError),
    /// The log does not cover the tick.
    #[error("there is no tick {tick} in the log, which runs from tick {first} to {last}")]
    #[non_exhaustive]
    NoSuchTick {
        /// The one asked for.
        tick: u64,
        /// The log's first.
        first: u64,
        /// Its last.
        last: u64,
    },
    /// What leads up to the tick was damaged or cut off.
    #[error(
        "tick {tick} cannot be reached: the log is damaged or cut short between it and the keyframe before"
    )]
    #[non_exhaustive]
    Lost {
        /// The one asked for.
        tick: u64,
    },
    /// On the way to the tick this build decided otherwise, so its world would not be the recorded one.
    #[error("this build does not repeat the recorded run: {0}")]
    Diverged(Box<Divergence>),
}

/// What came of replaying a whole log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// How many steps were replayed. Those between damage and the next keyframe are not.
    pub ticks: u64,
    /// The first difference, or `None` if the replay is identical.
    pub divergence: Option<Divergence>,
    /// The log's behaviour version, if it is not this build's. Plans were then taken from the log, and
    /// state hashes were not compared.
    pub other_version: Option<u32>,
}

/// A log that can be run again. Whatever it plays, it checks against the log's decisions and state hashes.
///
/// ```no_run
/// let mut replay = ai_debug::Replay::open(std::fs::File::open("nightly.wlog")?)?;
/// let world = replay.seek(11_640)?;
/// for agent in world.agents() {
///     println!("{:?}", ai_debug::capture(world, agent)?.agent.action);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Replay<R> {
    log: IndexedLog<R>,
    /// Indices of chunks.
    keyframes: Vec<usize>,
    /// The last one loaded, which the next keyframe is likely to share.
    library: Option<Library>,
    /// Where the last seek ended.
    playback: Option<Playback>,
    waypoints: Waypoints,
}

impl<R> std::fmt::Debug for Replay<R> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Replay").field("log", &self.log).finish_non_exhaustive()
    }
}

impl<R: Read + Seek> Replay<R> {
    /// Finds the log's keyframes, and plays nothing yet.
    pub fn open(source: R) -> Result<Self, ReplayError> {
        let log = IndexedLog::open(source)?;
        let keyframes = (0..log.chunks().len())
            .filter(|&index| log.chunks()[index].kind == ChunkKind::Keyframe)
            .collect();
        Ok(Self { log, keyframes, library: None, playback: None, waypoints: Waypoints::default() })
    }

    /// Shares waypoints with other replays of the same log.
    #[must_use]
    #[doc(hidden)]
    pub fn with_waypoints(self, waypoints: Waypoints) -> Self {
        Self { waypoints, ..self }
    }

    /// Saves the world as the last seek left it, for later seeks to begin at. Returns the size of that save, or
    /// `None` if that seek failed.
    #[doc(hidden)]
    pub fn leave_waypoint(&self) -> Option<usize> {
        self.playback.as_ref().map(|playback| self.waypoints.add(playback))
    }

    /// The log itself: its span, damage, names, rosters, records and lanes. Using it disturbs no seek.
    pub fn log(&mut self) -> &mut IndexedLog<R> {
        &mut self.log
    }

    /// The world after a tick's step and its settles, before the writes for the next.
    ///
    /// It plays from the keyframe before that tick, or from a waypoint or the last seek if that is nearer.
    pub fn seek(&mut self, tick: u64) -> Result<&World, ReplayError> {
        let (first, last) = (self.log.span().first.tick, self.log.span().last.tick);
        if !(first..=last).contains(&tick) {
            return Err(ReplayError::NoSuchTick { tick, first, last });
        }
        let mut playback = self.playback_before(tick)?;
        let belongs =
            |beat, clock: Clock| beat == Beat::Settle || (beat == Beat::Step && clock.steps <= tick);
        while playback.play(&mut self.log, belongs, |_| {})? {}
        if playback.clock.steps.checked_sub(1) != Some(tick) {
            return Err(ReplayError::Lost { tick });
        }
        Ok(&self.playback.insert(playback).world)
    }

    /// The world as the last seek left it, if that succeeded.
    pub fn world(&self) -> Option<&World> {
        self.playback.as_ref().map(|playback| &playback.world)
    }

    /// Plays the whole log and checks every decision. After damage it goes on from the next keyframe.
    ///
    /// `progress` is told each tick that has been played.
    pub fn verify(&mut self, progress: impl FnMut(u64)) -> Result<Verdict, ReplayError> {
        self.play_all(None, progress)
    }

    /// As [`verify`](Self::verify), with a world under other assets beside the recorded one. It gets the same
    /// inputs, and the first of its commands that differs in kind, action or arguments is the divergence.
    pub fn compare(&mut self, assets: &[Source], progress: impl FnMut(u64)) -> Result<Verdict, ReplayError> {
        // A reload only adds names, so the last ids serve for the whole log.
        for &keyframe in self.keyframes.iter().rev() {
            if let Some(recorded) = assets_of(&mut self.log, keyframe)? {
                let library =
                    Library::load_with_handles(assets, &recorded.handles).map_err(ReplayError::Assets)?;
                return self.play_all(Some(library), progress);
            }
        }
        Err(ReplayError::NoData)
    }

    fn playback_before(&mut self, tick: u64) -> Result<Playback, ReplayError> {
        // A keyframe of that very tick may hold writes for the next, so only the log's first will do.
        let earlier =
            self.keyframes.partition_point(|&index| self.log.chunks()[index].span.last.tick < tick).max(1);
        let mut current = self.playback.take().filter(|playback| playback.clock.now().tick <= tick);
        let waypoint = self.waypoints.at_or_before(tick);
        current.take_if(|playback| waypoint.as_ref().is_some_and(|it| it.clock.steps > playback.clock.steps));
        for &keyframe in self.keyframes.iter().take(earlier).rev() {
            let is_nearer = |playback: &mut Playback| playback.tape.position() >= keyframe;
            if let Some(playback) = current.take_if(is_nearer) {
                return Ok(playback);
            } else if let Some(waypoint) = waypoint.as_ref().filter(|it| it.tape.position() >= keyframe) {
                return waypoint.resume();
            } else if let Some(playback) = Playback::open(&mut self.log, keyframe, &mut self.library)? {
                return Ok(playback);
            }
        }
        Err(ReplayError::Lost { tick })
    }

    fn play_all(
        &mut self,
        other: Option<Library>,
        mut progress: impl FnMut(u64),
    ) -> Result<Verdict, ReplayError> {
        let mut verdict = Verdict { ticks: 0, divergence: None, other_version: None };
        let mut played_to = Some(0);
        for &keyframe in &self.keyframes {
            if played_to.is_none_or(|chunk| keyframe <= chunk) {
                continue;
            }
            let Some(mut playback) = Playback::open(&mut self.log, keyframe, &mut self.library)? else {
                continue;
            };
            let first = playback.clock.steps;
            let result = play_through(&mut playback, &mut self.log, other.clone(), &mut progress);
            verdict.ticks += playback.clock.steps - first;
            verdict.other_version =
                Some(playback.behaviour_version).filter(|&version| version != BEHAVIOUR_VERSION);
            match result {
                Err(ReplayError::Diverged(divergence)) => {
                    return Ok(Verdict { divergence: Some(*divergence), ..verdict });
                }
                result => result?,
            }
            played_to = playback.tape.broken_at();
        }
        if verdict.ticks == 0 { Err(ReplayError::NoData) } else { Ok(verdict) }
    }
}

fn play_through<R: Read + Seek>(
    playback: &mut Playback,
    log: &mut IndexedLog<R>,
    other: Option<Library>,
    mut progress: impl FnMut(u64),
) -> Result<(), ReplayError> {
    let mut rival = other.map(|library| Rival::beside(playback, library)).transpose()?;
    while playback.play(log, |_, _| true, |input| rival.iter_mut().for_each(|rival| rival.apply(input)))? {
        rival.iter_mut().try_for_each(|rival| rival.compare(playback))?;
        progress(playback.clock.now().tick);
    }
    Ok(())
}
