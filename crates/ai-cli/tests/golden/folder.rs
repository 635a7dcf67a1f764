use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../compatibility/golden").join(name)
}

/// The files of one kind, of which there must be some.
pub fn files(folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let all = fs::read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        all.filter(|file| extensions.iter().any(|wanted| file.extension().unwrap() == *wanted)).collect();
    assert!(!files.is_empty(), "there are no golden {folder}");
    files
}

/// The file of this build's versions. `WILY_BLESS` writes it if it is missing, and never writes over one.
pub fn newest(name: &str, make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let file = path(name);
    if std::env::var_os("WILY_BLESS").is_some() && !file.exists() {
        let bytes = make();
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        File::create_new(&file).unwrap().write_all(&bytes).unwrap();
    }
    fs::read(&file).unwrap_or_else(|_| panic!("this version has no golden {name}; add it with WILY_BLESS=1"))
}

/// What `wily COMMAND FILE ARGUMENTS --json` prints. It must exit with that status.
#[track_caller]
pub fn wily(status: i32, command: &str, file: &Path, arguments: &[&str]) -> Vec<serde_json::Value> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_wily"));
    let output = program.arg(command).arg(file).args(arguments).arg("--json").output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{file:?}: {stdout}{stderr}");
    stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}
