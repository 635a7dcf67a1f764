//! Recording a world to a log.

use std::mem::MaybeUninit;

use crate::boundary::{WilyBool, WilyBytes, WilyStatus, WilyText, enter, fetch, fill, growable, guard};
use crate::world::WilyWorld;

/// How a log is laid out, and how much of it is kept.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyRecorderSettings {
    /// Set by wily_recorder_settings_init.
    size: usize,
    /// How much is logged between two keyframes. Zero, the default, follows the world's size.
    keyframe_bytes: u64,
    /// Chunks are compressed while a tick logs no more than this on average.
    compress_bytes_per_tick: u64,
    /// The file of wily_recorder_start never grows beyond this: the oldest part of the log gives way to the latest,
    /// and a kill at any moment leaves a log. It must hold four keyframes. Zero, the default, is no cap.
    max_file_bytes: u64,
}
growable!(WilyRecorderSettings after compress_bytes_per_tick);

impl Default for WilyRecorderSettings {
    fn default() -> Self {
        Self { size: size_of::<Self>(), keyframe_bytes: 0, compress_bytes_per_tick: 0, max_file_bytes: 0 }
    }
}

/// Fills in the defaults. Pass `sizeof(WilyRecorderSettings)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_recorder_settings_init(
    out_settings: *mut WilyRecorderSettings,
    size: usize,
) -> WilyStatus {
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_settings, size, || debug_only! { Ok(full::defaults()) }) }
}

/// Begins a log with the world as it is now, at `path`, which is UTF-8 on every system. It takes the place of an
/// earlier log, which stays whole for whoever has it open. A file that is not a log, or that another world or
/// process is recording to, gives WILY_ERROR_REFUSED and is untouched.
/// From now on, call wily_debugger_update once a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_recorder_start(
    world: Option<&mut WilyWorld>,
    path: WilyText,
    optional_settings: *const WilyRecorderSettings,
) -> WilyStatus {
    guard(|| {
        debug_only! {
            let (world, path) = (&mut *enter(world)?, path.get("`path`")?);
            // SAFETY: the header requires a struct of the size that is given.
            let given = unsafe { crate::boundary::optional_settings(optional_settings, full::defaults()) }?;
            full::prepare(world, given)?;
            let (recorder, file) = (&mut world.tools.debugger.recorder, full::create_file(path)?);
            Ok(match given.map_or(0, |given| given.max_file_bytes) {
                0 => recorder.start(&mut world.core, file),
                cap => recorder.start_capped(&mut world.core, file, cap),
            }?)
        }
    })
}

/// Begins keeping the latest `ring_bytes` of log in memory. From now on, call wily_debugger_update once a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_recorder_start_ring(
    world: Option<&mut WilyWorld>,
    ring_bytes: usize,
    optional_settings: *const WilyRecorderSettings,
) -> WilyStatus {
    guard(|| {
        debug_only! {
            let world = &mut *enter(world)?;
            // SAFETY: the header requires a struct of the size that is given.
            let given = unsafe { crate::boundary::optional_settings(optional_settings, full::defaults()) }?;
            full::prepare(world, given)?;
            Ok(world.tools.debugger.recorder.start_ring(&mut world.core, ring_bytes)?)
        }
    })
}

/// The ring, up to this moment, as a whole log for the host to store or send. The ring goes on. If an error
/// has ended it, as when the world outgrows it, this gives what it had until the next stop or start.
/// Valid until the next wily_recorder_dump on this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_recorder_dump(
    world: Option<&mut WilyWorld>,
    out_log: Option<&mut MaybeUninit<WilyBytes>>,
) -> WilyStatus {
    fetch(out_log, || {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            tools.dump.clear();
            tools.debugger.recorder.dump(core, &mut tools.dump)?;
            Ok(WilyBytes::of(&tools.dump))
        }
    })
}

/// Closes the log or discards the ring, as destroying the world does. Without a recording it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn wily_recorder_stop(world: Option<&mut WilyWorld>) -> WilyStatus {
    guard(|| {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            Ok(tools.debugger.recorder.stop(core)?)
        }
    })
}

/// Whether a file or a ring is being recorded.
#[unsafe(no_mangle)]
pub extern "C" fn wily_recorder_is_recording(
    world: Option<&WilyWorld>,
    out_recording: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    fetch(out_recording, || debug_only! { Ok(enter(world)?.tools.debugger.recorder.is_recording().into()) })
}

#[cfg(feature = "debug")]
mod full {
    use ai_debug::{LogFile, RecordError, RecorderSettings};

    use super::WilyRecorderSettings;
    use crate::boundary::{Error, Result, WILY_ERROR_REFUSED};
    use crate::debug::tools::cannot;
    use crate::world::WilyWorld;

    pub(super) fn defaults() -> WilyRecorderSettings {
        let RecorderSettings { keyframe_bytes, compress_bytes_per_tick, .. } = RecorderSettings::default();
        WilyRecorderSettings {
            keyframe_bytes: keyframe_bytes.unwrap_or(0),
            compress_bytes_per_tick,
            ..Default::default()
        }
    }

    pub(super) fn create_file(path: &str) -> Result<LogFile> {
        LogFile::create(path).map_err(|error| match error {
            RecordError::Io(cause) => cannot(format_args!("create {path}"))(cause),
            refusal => Error::new(WILY_ERROR_REFUSED, format_args!("cannot record to {path}: {refusal}")),
        })
    }

    /// Comes before a file is created, so that a refused call leaves none behind.
    pub(super) fn prepare(world: &mut WilyWorld, given: Option<WilyRecorderSettings>) -> Result {
        let mut wanted = RecorderSettings::default();
        if let Some(given) = given {
            wanted.keyframe_bytes = Some(given.keyframe_bytes).filter(|&bytes| bytes != 0);
            wanted.compress_bytes_per_tick = given.compress_bytes_per_tick;
        }
        let recorder = &mut world.tools.debugger.recorder;
        if recorder.is_recording() {
            return Err(RecordError::AlreadyRecording.into());
        }
        recorder.set_settings(wanted);
        Ok(())
    }
}
