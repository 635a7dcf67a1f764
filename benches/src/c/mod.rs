//! Hosts that are written in C, each compiled against a `libwily` and loaded into this process.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use libloading::{Library, library_filename};

use crate::harness::{Runner, Sample, Stopwatch};
use crate::hash::Checksum;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Clone, Copy)]
pub struct HostSource {
    /// Under `src`.
    pub file: &'static str,
    /// Under `assets`. The host has its path as the macro `ASSET`.
    pub asset: &'static str,
    /// Its other macros.
    pub numbers: &'static [(&'static str, usize)],
}

impl HostSource {
    /// A runner on the workspace's release build of `libwily`. It builds nothing unless it is run.
    pub fn runner(self, name: &'static str, run: impl FnMut(&Host) -> Result<Sample> + 'static) -> Runner {
        let (mut run, headers) = (built_once(run), Path::new(CRATE).join("../include"));
        Runner::new(name, move || run(&|| self.build(name, &build_wily()?, &headers)))
    }

    /// The same on the last release's, which has its header beside it.
    pub fn runner_on_release(
        self,
        name: &'static str,
        run: impl FnMut(&Host) -> Result<Sample> + 'static,
    ) -> Runner {
        let mut run = built_once(run);
        Runner::on_release(name, move |wily| {
            let folder = wily.parent().filter(|folder| folder.join("wily.h").exists());
            run(&|| self.build(name, wily, folder.context("no wily.h is beside the library")?))
        })
    }

    /// The file is kept beside this program, where a profiler can find it.
    fn build(self, runner: &str, wily: &Path, headers: &Path) -> Result<Host> {
        let name = library_filename(format!("{}-{runner}", self.asset));
        let host = std::env::current_exe()?.with_file_name(name);
        output_of(
            Command::new(std::env::var_os("CC").unwrap_or("cc".into()))
                .current_dir(CRATE)
                .args(["-std=c99", "-O2", "-g", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-I"])
                .args([headers, &Path::new("src").join(self.file)])
                .args(self.numbers.iter().map(|(name, number)| format!("-D{name}={number}")))
                .arg(format!("-DASSET=\"{CRATE}/assets/{}\"", self.asset))
                .args([wily, Path::new("-lm"), Path::new("-o"), &host]),
        )?;
        // SAFETY: neither library runs anything when it is loaded, and the symbols are only compared.
        unsafe {
            let (host, wily) = (Library::new(&host)?, Library::new(wily)?);
            let step =
                |library: &Library| library.get::<*const c_void>(b"wily_world_step").map(|found| *found);
            ensure!(step(&host)? == step(&wily)?, "the host has been bound to another libwily");
            Ok(Host { library: host })
        }
    }
}

/// Makes `run` take a way to build its host, which is used the first time.
fn built_once(
    mut run: impl FnMut(&Host) -> Result<Sample>,
) -> impl FnMut(&dyn Fn() -> Result<Host>) -> Result<Sample> {
    let mut built = None;
    move |build| match &mut built {
        Some(host) => run(host),
        empty => run(empty.insert(build()?)),
    }
}

fn build_wily() -> Result<PathBuf> {
    // The whole workspace, so that what `cargo build --release` has made is used as it is.
    let cargo = ["build", "--release", "--workspace", "--lib", "--message-format=json-render-diagnostics"];
    let messages =
        output_of(Command::new(env!("CARGO")).current_dir(Path::new(CRATE).join("..")).args(cargo))?;
    let wily = messages.split('"').map(Path::new).find(|file| file.ends_with(library_filename("wily")));
    Ok(wily.context("cargo built no libwily")?.to_owned())
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub struct Host {
    pub library: Library,
}

/// As in `host.h`.
#[repr(C)]
struct Run {
    brain: *const c_char,
    log: *const c_char,
    frames: *mut [u64; 2],
    frame_count: u32,
    all_begun_by: u32,
    starts: Checksum,
}

/// What came of [`Host::play`].
pub struct Played {
    pub frames: Vec<Stopwatch>,
    /// The frame by which every agent had begun an action, counting from 1.
    pub all_begun_by: u32,
    pub starts: Checksum,
}

impl Host {
    /// For a host that exports `play`.
    pub fn play(&self, brain: &CStr, frame_count: u32, log: Option<&Path>) -> Result<Played> {
        let log = log.map(|path| CString::new(path.as_os_str().as_bytes())).transpose()?;
        let mut frames = vec![[0; 2]; frame_count as usize];
        let mut run = Run {
            brain: brain.as_ptr(),
            log: log.as_ref().map_or(ptr::null(), |log| log.as_ptr()),
            frames: frames.as_mut_ptr(),
            frame_count,
            all_begun_by: 0,
            starts: Checksum::default(),
        };
        // SAFETY: the types are those of `host.h`, and what `run` points to outlives the call.
        unsafe {
            checked(self.library.get::<unsafe extern "C" fn(&mut Run) -> *const c_char>(b"play")?(&mut run))
        }?;
        ensure!(run.all_begun_by > 0, "some agents never began an action");
        let watch = |[cpu, wall]: [u64; 2]| Stopwatch {
            cpu: Duration::from_nanos(cpu),
            wall: Duration::from_nanos(wall),
        };
        Ok(Played {
            frames: frames.into_iter().map(watch).collect(),
            all_begun_by: run.all_begun_by,
            starts: run.starts,
        })
    }
}

/// # Safety
/// `error` is null or terminated.
pub unsafe fn checked(error: *const c_char) -> Result<()> {
    if !error.is_null() {
        // SAFETY: the caller's promise.
        bail!("{}", unsafe { CStr::from_ptr(error) }.to_string_lossy());
    }
    Ok(())
}
