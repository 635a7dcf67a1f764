//! Wily through its C ABI: the host of `c.c`, linked with the workspace's release build of `libwily`.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_void};
use std::ptr;
use std::time::Duration;

use anyhow::Result;
use libloading::Library;

use super::KEYS;
use crate::c::{HostSource, checked};
use crate::harness::{Sample, timed};
use crate::hash::Checksum;
use crate::timers::Timers;
use crate::writes::{AGENTS, Frame, Write, Writes};

/// guard-busy's: its actions take 1 to 4 frames.
pub(super) const BUSY_HOST: HostSource = HostSource {
    file: "guard/c.c",
    asset: "guard.yaml",
    numbers: &[("AGENTS", AGENTS), ("SHORTEST", 1), ("SPREAD", 4)],
};

#[repr(C)]
struct Column(*const Write, usize);

#[repr(C)]
struct Host {
    due: *mut u16,
    starts: Checksum,
    frame: u32,
}

type Spawn = unsafe extern "C" fn(&mut *mut c_void, &[Column; KEYS]) -> *const c_char;
type PlayFrame =
    unsafe extern "C" fn(*mut c_void, &[Column; KEYS], *const u32, usize, &mut Host) -> *const c_char;
type Destroy = unsafe extern "C" fn(*mut c_void);

fn columns(writes: &Frame<KEYS>) -> [Column; KEYS] {
    writes.each_ref().map(|writes| Column(writes.as_ptr(), writes.len()))
}

pub(super) fn run(library: &Library, writes: &Writes<KEYS>, expected: Checksum) -> Result<Sample> {
    let (mut timers, mut room) = (Timers::new(AGENTS), vec![0; AGENTS + 1]);
    let mut host = Host { due: ptr::null_mut(), starts: Checksum::default(), frame: 0 };
    let (mut guards, mut time) = (ptr::null_mut(), Duration::ZERO);
    // SAFETY: the types are those of `c.c`, no array is longer than `AGENTS`, and no index reaches it.
    unsafe {
        let (spawn, destroy) =
            (library.get::<Spawn>(b"guards_spawn")?, library.get::<Destroy>(b"guards_destroy")?);
        let play_frame = library.get::<PlayFrame>(b"guards_play_frame")?;
        checked(spawn(&mut guards, &columns(&writes.initial)))?;
        timed(&mut time, || {
            (0..).zip(&writes.frames).try_for_each(|(frame, writes)| {
                let due = timers.find_due(frame, &mut room);
                (host.frame, host.due) = (frame, timers.as_mut_ptr());
                checked(play_frame(guards, &columns(writes), due.as_ptr(), due.len(), &mut host))
            })
        })?;
        destroy(guards);
    }
    host.starts.verify(expected)?;
    Ok(Sample::new(time, writes.agent_frames()))
}
