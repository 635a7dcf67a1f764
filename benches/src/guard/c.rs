//! Wily through its C ABI: the host of `c.c`, linked with the workspace's release build of `libwily`.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::process::Command;
use std::ptr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use libloading::Library;

use super::KEYS;
use crate::harness::{Sample, timed};
use crate::hash::Checksum;
use crate::timers::Timers;
use crate::writes::{AGENTS, Frame, Write, Writes};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[repr(C)]
struct Column(*const Write, usize);

#[repr(C)]
struct Host {
    due: *mut u16,
    count: u64,
    sum: u64,
    frame: u32,
}

type Spawn = unsafe extern "C" fn(&mut *mut c_void, &[Column; KEYS]) -> *const c_char;
type PlayFrame =
    unsafe extern "C" fn(*mut c_void, &[Column; KEYS], *const u32, usize, &mut Host) -> *const c_char;
type Destroy = unsafe extern "C" fn(*mut c_void);

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Builds `libwily` and the host, whose actions take `shortest` frames and fewer than `spread` more.
pub(super) fn build(shortest: u32, spread: u32) -> Result<Library> {
    // The whole workspace, so that what `cargo build --release` has made is used as it is.
    let cargo = ["build", "--release", "--workspace", "--lib", "--message-format=json-render-diagnostics"];
    let messages =
        output_of(Command::new(env!("CARGO")).current_dir(Path::new(CRATE).join("..")).args(cargo))?;
    let name = libloading::library_filename("wily");
    let wily = messages
        .split('"')
        .map(Path::new)
        .find(|file| file.ends_with(&name))
        .context("cargo built no libwily")?;

    let host = wily.with_file_name(libloading::library_filename("bench_guards"));
    output_of(
        Command::new(std::env::var_os("CC").unwrap_or("cc".into()))
            .current_dir(CRATE)
            .args(["-std=c99", "-O2", "-shared", "-fPIC", "-I../include", "src/guard/c.c"])
            .args([
                format!("-DAGENTS={AGENTS}"),
                format!("-DSHORTEST={shortest}"),
                format!("-DSPREAD={spread}"),
            ])
            .arg(format!("-DASSET=\"{CRATE}/assets/guard.yaml\""))
            .args([wily, Path::new("-o"), &host]),
    )?;
    // SAFETY: neither library runs anything when it is loaded.
    Ok(unsafe { Library::new(&host) }?)
}

fn columns(writes: &Frame<KEYS>) -> [Column; KEYS] {
    writes.each_ref().map(|writes| Column(writes.as_ptr(), writes.len()))
}

/// # Safety
/// `error` is null or terminated.
unsafe fn checked(error: *const c_char) -> Result<()> {
    if !error.is_null() {
        // SAFETY: the caller's promise.
        bail!("{}", unsafe { CStr::from_ptr(error) }.to_string_lossy());
    }
    Ok(())
}

pub(super) fn run(library: &Library, writes: &Writes<KEYS>, expected: Checksum) -> Result<Sample> {
    let (mut timers, mut room) = (Timers::new(AGENTS), vec![0; AGENTS + 1]);
    let mut host = Host { due: ptr::null_mut(), count: 0, sum: 0, frame: 0 };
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
    Checksum { count: host.count, sum: host.sum }.verify(expected)?;
    Ok(Sample::new(time, writes.agent_frames()))
}
