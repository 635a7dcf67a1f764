//! Records a world: to a stream, to a capped file, to a ring in memory, for live diagnosis, or for a viewer.

mod capped;
mod feed;
mod file;
mod keyframes;
mod live;
mod lull;
mod recording;
mod ring;
mod sink;
pub(crate) mod stored;
pub(crate) mod translate;

use std::fmt;
use std::io::{self, Seek, Write};
use std::sync::Arc;

use ai_core::World;
use ai_core::internal::{Journal, Released};
use ai_diagnosis::{DiagnosisSettings, Moment};
pub(crate) use feed::Feed;
pub use file::LogFile;
pub use live::LiveLog;
pub use translate::{agent_id, agent_ref};

use self::capped::CappedFile;
use self::recording::Recording;
use self::ring::Ring;
use self::sink::Destination;
use self::translate::Clock;

/// How a log is laid out. No setting changes what it says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecorderSettings {
    /// How much is logged between two keyframes, before compression, with 8 bytes more for each pose. Less makes
    /// seeking quicker, and recording slower and larger.
    ///
    /// The default, `None`, follows the world's size and is at least 256 KiB.
    pub keyframe_bytes: Option<u64>,
    /// Chunks are compressed while a tick logs no more than this on average, which bounds the time that
    /// compression takes from a frame. `u64::MAX` gives the smallest log. The default is 16 KiB.
    pub compress_bytes_per_tick: u64,
}

impl RecorderSettings {
    /// Sets [`Self::keyframe_bytes`].
    #[must_use]
    pub const fn with_keyframe_bytes(self, keyframe_bytes: Option<u64>) -> Self {
        Self { keyframe_bytes, ..self }
    }

    /// Sets [`Self::compress_bytes_per_tick`].
    #[must_use]
    pub const fn with_compress_bytes_per_tick(self, compress_bytes_per_tick: u64) -> Self {
        Self { compress_bytes_per_tick, ..self }
    }
}

impl Default for RecorderSettings {
    fn default() -> Self {
        Self { keyframe_bytes: None, compress_bytes_per_tick: 16 << 10 }
    }
}

/// Why a recording could not begin, or has ended. The world is never affected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The writer failed, as on a full disk. What it took before can still be read.
    #[error("cannot write the log")]
    Io(#[from] io::Error),
    /// One recording must be stopped before another starts, and so must another recorder of the same world.
    #[error("a recording is already under way")]
    AlreadyRecording,
    /// Only a ring can be dumped.
    #[error("no ring is being recorded")]
    NoRing,
    /// A ring must hold four keyframes.
    #[error("the ring is too small for this world, which needs at least {needed} bytes")]
    #[non_exhaustive]
    RingTooSmall {
        /// The least capacity that would do now.
        needed: u64,
    },
    /// A capped file must hold four keyframes. It is a log up to this moment, unless this refuses its start.
    #[error("the cap is too small for this world, which needs at least {needed} bytes")]
    #[non_exhaustive]
    CapTooSmall {
        /// The least cap that would do now.
        needed: u64,
    },
    /// A capped file has no room for what came since its last keyframe. It is as it was before this update.
    #[error("more was logged at once than the cap has room for: raise it, or update the recorder more often")]
    Overflowed,
    /// The world keeps 64 MiB, and 2 KiB for each agent, between two updates. The log has all that it kept.
    #[error("the world stopped keeping its journal, which holds 64 MiB: update the recorder once a frame")]
    NotUpdated,
    /// A world has one journal, so it can have only one recorder on. The log has all up to the last update.
    #[error("another recorder has started a live diagnosis of this world; use one recorder for both")]
    Displaced,
    /// A [`LogFile`] takes the place of a log, and of nothing else.
    #[error("the file exists and is not a Wily log, so it is not overwritten")]
    NotALog,
    /// Another [`LogFile`] has the path.
    #[error("another world or process is writing that log")]
    InUse,
}

/// Records one world. It is off, and costs nothing, until one of its `start` calls.
///
/// While anything is on, call [`update`](Self::update) once a frame: it takes the world's journal, which
/// grows until then, [up to a limit](RecordError::NotUpdated). Dropping it closes its log as of the last update.
///
/// ```no_run
/// # fn play(world: &mut ai_core::World) -> Result<(), Box<dyn std::error::Error>> {
/// let mut recorder = ai_debug::Recorder::default();
/// recorder.start(world, ai_debug::LogFile::create("nightly.wlog")?)?;
/// for _ in 0..600 {
///     world.step(1.0 / 60.0)?;
///     if let Err(error) = recorder.update(world) {
///         eprintln!("recording has stopped: {error}");
///     }
/// }
/// recorder.stop(world)?;
/// # Ok(()) }
/// ```
#[derive(Default)]
pub struct Recorder {
    settings: RecorderSettings,
    journal: Journal,
    /// The world keeps a journal for as long as this lasts.
    presence: Option<Arc<()>>,
    /// The host's, or the feed's, or both.
    recording: Option<Recording>,
    feed: Feed,
    /// A ring that an error has ended, and its last moment.
    ended_ring: Option<(Ring, Moment)>,
    live: Option<LiveLog>,
    /// Whether the live log is on only for a debugger's channel or overlay, and not by the host's own call.
    is_live_implied: bool,
    /// Why the recording ended, until a call can say so.
    failure: Option<RecordError>,
}

/// How much of the world's journal an update takes.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// What no rewind will undo.
    Settled,
    Present,
}

impl Recorder {
    /// A recorder that is off.
    pub fn new(settings: RecorderSettings) -> Self {
        let mut recorder = Self::default();
        recorder.set_settings(settings);
        recorder
    }

    /// For the recordings that begin from now on.
    #[doc(hidden)]
    pub fn set_settings(&mut self, settings: RecorderSettings) {
        self.settings = settings;
    }

    /// Begins a log with the world as it is now, be it new or long running.
    ///
    /// `writer` gets whole chunks and is flushed twice a game second, or every few updates while no game time
    /// passes, so it needs no buffer. For a path, use a [`LogFile`].
    pub fn start(
        &mut self,
        world: &mut World,
        writer: impl Write + Send + 'static,
    ) -> Result<(), RecordError> {
        self.begin(world, Destination::Stream(Box::new(writer)))
    }

    /// As [`start`](Self::start), but the file never grows beyond `cap` bytes: the oldest part of the log gives way
    /// to the latest. At every moment it is a log that begins at a keyframe, so a kill leaves one.
    ///
    /// The file must be empty, as a [`LogFile`] is, and the cap must have room for [four
    /// keyframes](RecordError::CapTooSmall).
    pub fn start_capped(
        &mut self,
        world: &mut World,
        file: impl Write + Seek + Send + 'static,
        cap: u64,
    ) -> Result<(), RecordError> {
        self.begin(world, Destination::Capped(CappedFile::new(Box::new(file), cap)))
    }

    /// Begins keeping the latest `capacity` bytes of log in memory, for [`dump`](Self::dump).
    pub fn start_ring(&mut self, world: &mut World, capacity: usize) -> Result<(), RecordError> {
        self.begin(world, Destination::Ring(Ring::new(capacity)))
    }

    /// Begins a new [`LiveLog`], with or without a recording.
    pub fn start_live_diagnosis(&mut self, world: &mut World, settings: DiagnosisSettings) {
        self.catch_up(world, Reach::Present);
        self.live = Some(LiveLog::new(world, self.clock(world), settings));
        self.is_live_implied = false;
        self.start_journal(world);
    }

    /// Takes in what has happened since the last call.
    ///
    /// What came after a checkpoint that the host still has is held back, for up to 120 updates, and left out if a
    /// rewind undoes it.
    ///
    /// An error ends the recording and is returned once. The world and any live log go on, and what a ring
    /// had can still be dumped.
    pub fn update(&mut self, world: &mut World) -> Result<(), RecordError> {
        self.update_to(world, Reach::Settled)
    }

    /// Writes the ring, up to this moment, as a whole log. The ring goes on, even if `writer` fails.
    ///
    /// A ring that an error has ended is written up to that error, until the next stop or start.
    pub fn dump(&mut self, world: &mut World, mut writer: impl Write) -> Result<(), RecordError> {
        if self.recording.as_mut().is_some_and(|recording| recording.ring().is_some()) {
            self.catch_up(world, Reach::Present);
            let written = self.recording.as_mut().map(|recording| recording.write_out(Some(world)));
            self.heed(world, written);
        }
        let ring = match &mut self.recording {
            Some(recording) if recording.has_destination() => {
                let now = recording.clock().now();
                recording.ring().map(|ring| (&*ring, now))
            }
            _ => self.ended_ring.as_ref().map(|(ring, last)| (ring, *last)),
        };
        let (ring, last) = ring.ok_or(RecordError::NoRing)?;
        Ok(ring.dump(last, &mut writer)?)
    }

    /// Closes the log and drops its writer, or discards the ring. Without a recording it does nothing.
    pub fn stop(&mut self, world: &mut World) -> Result<(), RecordError> {
        let updated =
            self.update_to(world, if self.is_recording() { Reach::Present } else { Reach::Settled });
        self.ended_ring = None;
        let Some(mut recording) = self.recording.take_if(|it| it.has_destination()) else { return updated };
        let closed = recording.close(Some(world));
        self.recording = Some(recording).filter(|it| closed.is_ok() && it.has_feed());
        if self.recording.is_none() {
            self.feed.close();
        }
        self.adjust_journal(world);
        closed
    }

    /// Discards the live log.
    pub fn stop_live_diagnosis(&mut self, world: &mut World) {
        if self.live.take().is_some() {
            self.end_feed();
            self.adjust_journal(world);
        }
    }

    /// Starts or stops the live log that a debugger's channel or overlay implies. One that the host started stays.
    pub(crate) fn imply_live_log(&mut self, world: &mut World, settings: Option<&DiagnosisSettings>) {
        match settings {
            Some(settings) if self.live.is_none() && self.other_reader(world).is_none() => {
                self.start_live_diagnosis(world, settings.clone());
                self.is_live_implied = true;
                self.adjust_journal(world);
            }
            None if self.is_live_implied => self.stop_live_diagnosis(world),
            _ => {}
        }
    }

    /// Discards the feed, and unless `keeps_live_log`, a live log that was only implied. The world finds out by its
    /// next step.
    pub(crate) fn drop_implied(&mut self, keeps_live_log: bool) {
        self.end_feed();
        self.live.take_if(|_| self.is_live_implied && !keeps_live_log);
        if !self.is_on() {
            (self.presence, self.journal) = (None, Journal::new());
        }
    }

    /// What clients fetch the log from. There is none unless the live log is on, whose clock it goes by.
    pub(crate) fn feed(&self) -> Option<&Feed> {
        self.live.as_ref().map(|_| &self.feed)
    }

    /// Before an update, begins or ends the feed as its clients come and go, and passes on what they want.
    pub(crate) fn serve_feed(&mut self, world: &World, is_connected: bool) {
        let Some(wants) = self.feed.poll(world.agent_count(), is_connected) else { return self.end_feed() };
        if self.recording.is_none() {
            self.recording = Recording::new(Destination::Nowhere, self.clock(world), self.settings).ok();
        }
        if let Some(recording) = &mut self.recording {
            recording.set_feed(Some(self.feed.clone()));
            recording.heed(wants);
        }
    }

    pub(crate) fn end_feed(&mut self) {
        if let Some(recording) = self.recording.as_mut().filter(|it| it.has_feed()) {
            recording.set_feed(None);
            recording.heed(Default::default());
            self.recording.take_if(|it| !it.has_destination());
            self.feed.close();
        }
    }

    /// Whether a stream, a capped file or a ring is being recorded.
    pub fn is_recording(&self) -> bool {
        self.recording.as_ref().is_some_and(Recording::has_destination)
    }

    /// The live log, if it is on, as of the last update.
    pub fn live(&self) -> Option<&LiveLog> {
        self.live.as_ref()
    }

    fn is_on(&self) -> bool {
        self.recording.is_some() || self.live.is_some()
    }

    /// If another recorder has the world's journal: whether only for a debugger's channel or overlay.
    fn other_reader(&self, world: &World) -> Option<bool> {
        world.other_journal_reader(self.presence.as_ref())
    }

    /// The log and the live log number their ticks alike.
    fn clock(&self, world: &World) -> Clock {
        let running =
            self.recording.as_ref().map(Recording::clock).or(self.live.as_ref().map(LiveLog::clock));
        running.unwrap_or(Clock::of(world))
    }

    fn begin(&mut self, world: &mut World, destination: Destination) -> Result<(), RecordError> {
        if self.is_recording() || self.other_reader(world) == Some(false) {
            return Err(RecordError::AlreadyRecording);
        }
        self.update_to(world, Reach::Present)?;
        let clock = self.clock(world);
        // A feed goes on from the new recording's first keyframe.
        let is_fed = self.recording.take().is_some_and(|mut fed| fed.write_out(Some(world)).is_ok());
        let begun =
            Recording::begin(destination, is_fed.then(|| self.feed.clone()), world, clock, self.settings);
        if !is_fed || begun.is_err() {
            self.feed.close();
        }
        self.recording = Some(begun?);
        self.ended_ring = None;
        self.start_journal(world);
        Ok(())
    }

    fn start_journal(&mut self, world: &mut World) {
        if self.presence.is_none() {
            // An earlier recorder may have left some behind.
            world.set_journaling(false);
        }
        world.set_journaling(true);
        self.adjust_journal(world);
    }

    /// Tells the world how much its journal is still needed.
    fn adjust_journal(&mut self, world: &mut World) {
        if self.is_on() {
            let is_casual = !self.is_recording() && self.is_live_implied;
            world.set_journal_reader(self.presence.get_or_insert_default(), is_casual);
        } else {
            if self.other_reader(world).is_none() {
                world.set_journaling(false);
            }
            (self.presence, self.journal) = (None, Journal::new());
        }
    }

    fn update_to(&mut self, world: &mut World, reach: Reach) -> Result<(), RecordError> {
        self.catch_up(world, reach);
        self.failure.take().map_or(Ok(()), Err)
    }

    fn catch_up(&mut self, world: &mut World, reach: Reach) {
        if !self.is_on() {
            return;
        }
        if self.other_reader(world).is_some() {
            return self.give_way();
        }
        let (is_whole, mut followed, mut is_level) = (world.is_journaling(), Ok(()), true);
        let mut follow = |released: Released<'_>| {
            if let (Released::Part(journal), Some(live)) = (released, &mut self.live) {
                live.follow(journal);
            }
            if let (Ok(()), Some(recording)) = (&followed, &mut self.recording) {
                followed = match released {
                    Released::Part(journal) => recording.follow(journal),
                    Released::Pin => recording.reach_copy(),
                };
            }
        };
        if world.holds_back_journal() {
            is_level = world.release_journal(reach == Reach::Present || !is_whole, follow);
        } else {
            world.take_journal(&mut self.journal);
            follow(Released::Part(&self.journal));
            // Handing the buffers back keeps one set in the cache, and not two.
            world.take_journal(&mut self.journal);
        }
        if !is_whole {
            return self.pass_gap(world, followed);
        }
        if let Some(live) = self.live.as_mut().filter(|_| is_level) {
            live.reach(world);
        }
        let ended = self.recording.as_mut().map(|it| followed.and_then(|()| it.end_update(world, is_level)));
        self.heed(world, ended);
    }

    /// An error ends the recording.
    fn heed(&mut self, world: &mut World, outcome: Option<Result<(), RecordError>>) {
        if let Some(Err(error)) = outcome {
            self.end_recording(error);
            self.adjust_journal(world);
        }
    }

    /// The journal ended before it was taken. A recording ends with it, and a live log goes on from here.
    fn pass_gap(&mut self, world: &mut World, followed: Result<(), RecordError>) {
        self.end_feed();
        if let Some(recording) = &mut self.recording {
            let written = followed.and_then(|()| recording.write_out(None));
            self.end_recording(written.err().unwrap_or(RecordError::NotUpdated));
        } else if !self.is_live_implied {
            self.failure = Some(RecordError::NotUpdated);
        }
        if let Some(live) = &mut self.live {
            live.skip_to(world);
        }
        (self.presence, self.journal) = (None, Journal::new());
        self.start_journal(world);
    }

    fn give_way(&mut self) {
        self.end_feed();
        if self.recording.is_some() || !self.is_live_implied {
            self.end_recording(RecordError::Displaced);
        }
        (self.live, self.presence, self.journal) = (None, None, Journal::new());
    }

    fn end_recording(&mut self, cause: RecordError) {
        let is_only_fed = self.recording.is_some() && !self.is_recording();
        self.end_feed();
        if !is_only_fed {
            self.ended_ring = self.recording.take().and_then(Recording::into_ring);
            self.failure = Some(cause);
        }
    }
}

/// Closes the log as of the last update. There is nobody to tell if that fails.
impl Drop for Recorder {
    fn drop(&mut self) {
        self.end_feed();
        let _ = self.recording.as_mut().map(|recording| recording.close(None));
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Recorder");
        fields.field("is_recording", &self.is_recording()).field("is_live", &self.live.is_some());
        fields.finish_non_exhaustive()
    }
}
