//! Builds `libwily`, which `cargo test` does not, and C programs against it.

use std::env::{self, consts};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The shared library, built into the tests' own target directory.
pub static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let messages = output_of(
        Command::new(env!("CARGO"))
            .current_dir(ROOT)
            .args(["build", "-p", "ai-ffi", "--message-format=json-render-diagnostics"])
            .args(flags("WILY_TEST_CARGO_FLAGS")),
    );
    let artifacts = messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let files = artifacts.filter_map(|artifact| artifact["filenames"].as_array().cloned()).flatten();
    let name = format!("{}wily{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    files.filter_map(|file| file.as_str().map(PathBuf::from)).find(|file| file.ends_with(&name)).unwrap()
});

fn flags(variable: &str) -> Vec<String> {
    env::var(variable).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}

/// An empty folder for one test's files.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("c").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// What a command prints, provided that it succeeds.
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let (printed, errors) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?}: {}\n{printed}{errors}", output.status);
    printed.into_owned()
}

/// A file of `programs/`, compiled as C99 with warnings as errors. It runs in a folder of its own.
pub struct Program {
    pub folder: PathBuf,
}

impl Program {
    pub fn named(name: &str) -> Self {
        Self::compile(name, scratch(name), &[LIBRARY.as_os_str()])
    }

    /// It can include the files of `folder`.
    pub fn compile(name: &str, folder: PathBuf, options: &[&OsStr]) -> Self {
        output_of(
            Command::new(env::var_os("CC").unwrap_or("cc".into()))
                .current_dir(&folder)
                .args([
                    "-std=c99",
                    "-D_XOPEN_SOURCE=700",
                    "-pedantic",
                    "-Wall",
                    "-Wextra",
                    "-Werror",
                    "-g",
                    "-pthread",
                ])
                .args(flags("WILY_TEST_CFLAGS"))
                .arg(format!("-DASSET=\"{ROOT}/tests/c/keep.yaml\""))
                .arg(format!("-DINN=\"{ROOT}/tests/c/inn.yaml\""))
                .args([
                    "-I.",
                    "-o",
                    "program",
                    &format!("-I{ROOT}/include"),
                    &format!("{ROOT}/tests/c/programs/{name}.c"),
                ])
                .args(options)
                .args(["-lm", "-ldl"]),
        );
        Self { folder }
    }

    /// What it prints, provided that it succeeds.
    pub fn run(&self, arguments: &[&str]) -> String {
        output_of(Command::new(self.folder.join("program")).current_dir(&self.folder).args(arguments))
    }
}
