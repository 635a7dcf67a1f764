//! Runs the program under caps on memory and processor time. Passing either kills it.

use std::process::Command;

use crate::support::{Folder, Run};

const KIBIBYTES: u32 = 512 << 10;
/// A debug build needs a tenth of this for the slowest case.
const SECONDS: u32 = 30;

pub fn run(folder: &Folder, arguments: &[&str]) -> Run {
    let caps = format!(r#"ulimit -v {KIBIBYTES} && ulimit -t {SECONDS} && exec "$@""#);
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &caps, "sh", env!("CARGO_BIN_EXE_wily")]).args(arguments);
    let output = command.current_dir(folder.path()).env_remove("CLICOLOR_FORCE").output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let status =
        output.status.code().unwrap_or_else(|| panic!("{arguments:?}: {}: {stderr:.500}", output.status));
    Run { status, stdout, stderr }
}

/// A refusal exits 2, names its cause, and is short in all and in each line.
#[track_caller]
pub fn assert_refused(folder: &Folder, arguments: &[&str], cause: &str) {
    let Run { status, stderr, .. } = run(folder, arguments);
    assert!(
        status == 2 && stderr.contains(cause),
        "{arguments:?} should say {cause:?}: {status}: {stderr:.1000}"
    );
    assert!(stderr.chars().count() <= ai_core::limits::MAX_ERROR_TEXT, "{arguments:?}: {}", stderr.len());
    assert!(stderr.lines().all(|line| line.chars().count() < 1000), "{arguments:?}: {stderr:.2000}");
}
