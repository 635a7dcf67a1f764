//! Runs a log again without the game: to check it, to try other assets, or to look at one tick.

mod ages;
mod causes;
mod comparison;
mod counting;
mod divergence;
mod error;
mod growing;
mod keyframes;
mod other_version;
mod playback;
mod recollection;
mod rival;
mod tape;
mod waypoints;

use std::io::{Read, Seek};

use ai_core::{BEHAVIOUR_VERSION, Library, Source, World};
use ai_diagnosis::{ChunkKind, IndexedLog, Moment};
pub use counting::Omission;
pub use divergence::Divergence;
pub use error::ReplayError;
pub use recollection::{Hindsight, other_behaviour, recorded_status};
pub use waypoints::Waypoints;

use self::comparison::{DAMAGED, compare_from};
use self::keyframes::assets_of;
use self::playback::Playback;
use self::recollection::Recollection;
use self::tape::Tape;

/// What came of replaying a whole log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// How many steps were replayed. Those between damage and the next keyframe are not.
    pub ticks: u64,
    /// The first difference, or where the log [cannot tell](Divergence::cannot_tell); or `None` if the replay is
    /// identical.
    pub divergence: Option<Divergence>,
    /// The log's behaviour version, if it is not this build's. State hashes were then not compared, and
    /// [`Replay::verify`] took its plans from the log. A divergence that it finds is a rule that has changed.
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
    /// The last that a seek met.
    drift: Option<Drift>,
    /// Where the last [`Self::recall`] that could not be replayed ended.
    recollection: Option<Recollection>,
    keeps_ages: bool,
    kept_starts: Option<ages::KeptStarts>,
}

/// A stretch that this build does not repeat, from some tick to the next keyframe.
struct Drift {
    /// The keyframe before it.
    keyframe: usize,
    from: u64,
    divergence: Box<Divergence>,
    is_of_other_version: bool,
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
        let keyframes = keyframes_from(&log, 0).collect();
        let (library, playback, waypoints, drift, recollection, keeps_ages, kept_starts) = Default::default();
        Ok(Self {
            log,
            keyframes,
            library,
            playback,
            waypoints,
            drift,
            recollection,
            keeps_ages,
            kept_starts,
        })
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
        let playback = self.playback.as_ref().filter(|it| !it.is_over && !it.is_past_beat);
        playback.map(|playback| self.waypoints.add(playback))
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
        let keyframe = self.keyframes_before(tick).last().copied();
        if let Some(drift) = self.drift.as_ref().filter(|it| Some(it.keyframe) == keyframe && it.from <= tick)
        {
            self.playback = None;
            return Err(ReplayError::Diverged(drift.divergence.clone()));
        }
        self.playback.take_if(|playback| playback.is_past_beat && playback.clock.now().tick == tick);
        let mut playback = self.playback_before(tick)?;
        playback.keep_runs(self.keeps_ages);
        loop {
            match playback.play(&mut self.log, |beat, clock| beat.belongs_to(tick, clock), |_, _| {}) {
                Ok(true) => {}
                Ok(false) => break,
                Err(ReplayError::Diverged(divergence)) => {
                    self.drift = Some(Drift {
                        keyframe: playback.keyframe,
                        from: tick.min(playback.clock.steps),
                        divergence: divergence.clone(),
                        is_of_other_version: playback.other_version().is_some(),
                    });
                    return Err(ReplayError::Diverged(divergence));
                }
                Err(error) => return Err(error),
            }
        }
        if playback.clock.steps.checked_sub(1) != Some(tick) {
            return Err(ReplayError::Lost { tick });
        }
        Ok(&self.playback.insert(playback).world)
    }

    /// As [`seek`](Self::seek). But where a log of another behaviour version meets a rule that has changed, it gives
    /// what was recorded.
    #[doc(hidden)]
    pub fn recall(&mut self, tick: u64) -> Result<Hindsight<'_>, ReplayError> {
        let (keyframe, parted_at) = match (self.seek(tick).err(), &self.drift) {
            (None, _) => {
                let world = self.world().ok_or(ReplayError::Lost { tick })?;
                return Ok(Hindsight { world, recollection: None });
            }
            (Some(ReplayError::Diverged(divergence)), Some(drift)) if drift.is_of_other_version => {
                (drift.keyframe, divergence.at.tick)
            }
            (Some(error), _) => return Err(error),
        };
        let kept =
            self.recollection.take().filter(|it| it.keyframe == keyframe && it.clock.now().tick <= tick);
        let mut recollection = match kept {
            Some(recollection) => recollection,
            None => {
                let playback = Playback::open(&mut self.log, keyframe, &mut self.library)?;
                Recollection::new(playback.ok_or(ReplayError::Lost { tick })?, parted_at)
            }
        };
        recollection.advance(&mut self.log, tick)?;
        let recollection = &*self.recollection.insert(recollection);
        Ok(Hindsight { world: &recollection.world, recollection: Some(recollection) })
    }

    /// The world as the last seek left it, if that succeeded.
    pub fn world(&self) -> Option<&World> {
        self.playback.as_ref().map(|playback| &playback.world)
    }

    /// Plays the whole log and checks every decision. After damage it goes on from the next keyframe.
    ///
    /// `progress` is told each tick that has been played.
    pub fn verify(&mut self, mut progress: impl FnMut(u64)) -> Result<Verdict, ReplayError> {
        self.verify_watching(|now, _| progress(now.tick))
    }

    /// As [`verify`](Self::verify). `after_tick` is shown the world after each step and its settles, as a
    /// [`RuleWatch`](ai_core::RuleWatch) needs it.
    pub fn verify_watching(
        &mut self,
        mut after_tick: impl FnMut(Moment, &World),
    ) -> Result<Verdict, ReplayError> {
        let mut verdict = Verdict { ticks: 0, divergence: None, other_version: None };
        let mut played_to = Some(0);
        for &keyframe in &self.keyframes {
            if played_to.is_none_or(|chunk| keyframe <= chunk) {
                continue;
            }
            let Some(playback) = Playback::open(&mut self.log, keyframe, &mut self.library)? else {
                continue;
            };
            let mut playback = playback.with_recorded_plans();
            let first = playback.clock.steps;
            verdict.divergence = loop {
                match playback.play(&mut self.log, |_, _| true, |_, _| {}) {
                    Ok(true) if playback.has_ended_tick(&mut self.log)? => {
                        after_tick(playback.clock.now(), &playback.world)
                    }
                    Ok(true) => {}
                    Ok(false) => break None,
                    Err(ReplayError::Diverged(divergence)) => break Some(*divergence),
                    Err(error) => return Err(error),
                }
            };
            verdict.ticks += playback.clock.steps - first;
            verdict.other_version = playback.other_version();
            played_to = playback.tape.broken_at().filter(|_| verdict.divergence.is_none());
        }
        verdict.unless_empty()
    }

    /// As [`verify`](Self::verify), with a world under other assets beside the recorded one. It gets the same
    /// inputs, and the first of its commands that differs in kind, action or arguments is the divergence.
    ///
    /// So is the first place where it needs something that the log does not have, such as the answer to a query that
    /// was never made, or what was lost to damage. Then [`Divergence::cannot_tell`] says what.
    pub fn compare(
        &mut self,
        assets: &[Source],
        mut progress: impl FnMut(u64),
    ) -> Result<Verdict, ReplayError> {
        self.compare_watching(assets, |now, _| progress(now.tick))
    }

    /// As [`compare`](Self::compare). `after_tick` is shown the world under those assets after each step and its settles,
    /// for as long as it agrees with the recorded one.
    pub fn compare_watching(
        &mut self,
        assets: &[Source],
        after_tick: impl FnMut(Moment, &World),
    ) -> Result<Verdict, ReplayError> {
        let library = self.load_with_recorded_ids(assets)?;
        let opening = self.log.span().first;
        for &keyframe in &self.keyframes {
            let Some(playback) = Playback::open(&mut self.log, keyframe, &mut self.library)? else {
                continue;
            };
            if playback.clock.now() != opening {
                let divergence = Some(*Divergence::unknown(opening, DAMAGED.into()));
                return Ok(Verdict { ticks: 0, divergence, other_version: playback.other_version() });
            }
            return compare_from(playback, &mut self.log, library, after_tick)?.unless_empty();
        }
        Err(ReplayError::NoData)
    }

    /// A reload only adds names, so the last ids serve for the whole log.
    fn load_with_recorded_ids(&mut self, assets: &[Source]) -> Result<Library, ReplayError> {
        for &keyframe in self.keyframes.iter().rev() {
            if let Some(recorded) = assets_of(&mut self.log, keyframe)? {
                let recorded = Library::load_with_handles(&recorded.sources, &recorded.handles)
                    .map_err(ReplayError::RecordedAssets)?;
                return Library::load_with_handles(assets, &recorded.handles()).map_err(ReplayError::Assets);
            }
        }
        Err(ReplayError::NoData)
    }

    /// A keyframe of that very tick may hold writes for the next, so only the log's first will do.
    fn keyframes_before(&self, tick: u64) -> &[usize] {
        let earlier = self.keyframes.partition_point(|&index| self.log.chunks()[index].span.last.tick < tick);
        &self.keyframes[..earlier.max(1).min(self.keyframes.len())]
    }

    fn playback_before(&mut self, tick: u64) -> Result<Playback, ReplayError> {
        let mut current = self.playback.take().filter(|playback| playback.clock.now().tick <= tick);
        let waypoint = self.waypoints.at_or_before(tick);
        current.take_if(|playback| waypoint.as_ref().is_some_and(|it| it.clock.steps > playback.clock.steps));
        for place in (0..self.keyframes_before(tick).len()).rev() {
            let keyframe = self.keyframes[place];
            // With no hash to check it by, another version's world may have drifted from the keyframes that it passed.
            let serves = |began_at: usize, tape: &Tape, version: u32| {
                began_at >= keyframe || (tape.position() >= keyframe && version == BEHAVIOUR_VERSION)
            };
            if let Some(playback) = current.take_if(|it| serves(it.keyframe, &it.tape, it.behaviour_version))
            {
                return Ok(playback);
            } else if let Some(waypoint) =
                waypoint.as_ref().filter(|it| serves(it.keyframe, &it.tape, it.behaviour_version))
            {
                return waypoint.resume();
            } else if let Some(playback) = Playback::open(&mut self.log, keyframe, &mut self.library)? {
                return Ok(playback.with_recorded_plans());
            }
        }
        Err(ReplayError::Lost { tick })
    }
}

fn keyframes_from<R: Read + Seek>(log: &IndexedLog<R>, first: usize) -> impl Iterator<Item = usize> {
    (first..log.chunks().len()).filter(|&index| log.chunks()[index].kind == ChunkKind::Keyframe)
}

impl Verdict {
    fn unless_empty(self) -> Result<Self, ReplayError> {
        if self.ticks == 0 && self.divergence.is_none() { Err(ReplayError::NoData) } else { Ok(self) }
    }
}
