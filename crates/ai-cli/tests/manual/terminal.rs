//! A reader who types a page's commands, in a folder that begins with only a copy of `examples`.

use std::fs;
use std::io::{self, BufRead, BufReader, PipeReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use tempfile::TempDir;

use crate::pages::{files, root};

/// Building is left to the steps of `.ci/run`, so a line that begins with one of these is passed over.
const BUILD_TOOLS: [&str; 8] =
    [".ci/", "build/", "cargo ", "cc ", "cmake ", "compatibility/", "fuzz/", "mcs "];

pub struct Terminal {
    home: TempDir,
    folder: PathBuf,
    /// Each with its output, which must stay open.
    servers: Vec<(Child, BufReader<PipeReader>)>,
    /// The port that the page listens on, and the free one that was taken instead.
    port: Option<(String, String)>,
}

impl Terminal {
    pub fn new() -> Self {
        let home = TempDir::new().unwrap();
        let terminal = Self { folder: home.path().to_owned(), home, servers: Vec::new(), port: None };
        for file in files("examples") {
            terminal.write(&file, fs::read(root().join(&file)).unwrap());
        }
        terminal
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Applies a diff whose first line is `# FILE`, and whose hunks are parted by blank lines.
    pub fn edit(&self, diff: &str) -> Result<(), String> {
        let (name, hunks) =
            diff.strip_prefix("# ").and_then(|it| it.split_once('\n')).ok_or("no `# FILE`")?;
        let text = fs::read_to_string(self.folder.join(name)).map_err(|error| format!("{name}: {error}"))?;
        let mut text = text.replace("\r\n", "\n");
        for hunk in hunks.split("\n\n") {
            let without = |sign| -> String {
                hunk.lines()
                    .filter(|line| !line.starts_with(sign))
                    .flat_map(|line| [&line[1..], "\n"])
                    .collect()
            };
            if text.matches(&without('+')).count() != 1 {
                return Err(format!("{name} has no one place for\n{hunk}"));
            }
            text = text.replace(&without('+'), &without('-'));
        }
        self.write(name, text);
        Ok(())
    }

    /// Types one line. If the page shows what it prints, that must match. It may fail only with an error that is shown.
    pub fn enter(&mut self, line: &str, shown: Option<&str>) -> Result<(), String> {
        let line = line.replace("cargo run --release -- ", "wily ");
        let is_setting =
            |word: &str| word.split_once('=').is_some_and(|(name, _)| name == name.to_uppercase());
        let program = line.split(' ').skip_while(|word| is_setting(word)).collect::<Vec<_>>().join(" ");
        if BUILD_TOOLS.iter().any(|tool| program.starts_with(tool)) {
            return Ok(());
        }
        if let Some(folder) = line.strip_prefix("cd ") {
            self.folder.push(folder);
            return Ok(());
        }
        if !line.starts_with("wily ") {
            return Err(format!("nothing runs `{line}`"));
        }
        let is_server = line.starts_with("wily view ") || line.contains("--listen");
        let (status, output) = if is_server { self.serve(&line) } else { self.run(&line) };
        let has_failed = status > 1 && !shown.is_some_and(|shown| shown.contains("error"));
        if has_failed || shown.is_some_and(|shown| !matches(shown, &output)) {
            return Err(format!("`{line}` exits with {status}, and prints\n{output}"));
        }
        Ok(())
    }

    /// The exit status, and both streams as a terminal would interleave them.
    pub fn run(&self, line: &str) -> (i32, String) {
        let (mut child, output) = self.spawn(line);
        let output = io::read_to_string(output).unwrap();
        (child.wait().unwrap().code().unwrap(), output)
    }

    /// Leaves it running, and returns its first line, which must be its address.
    fn serve(&mut self, line: &str) -> (i32, String) {
        let word_after =
            |text: &str, mark| Some(text.split_once(mark)?.1.split([' ', ',']).next()?.to_owned());
        let (listen, attach) = (word_after(line, "--listen "), word_after(line, "--attach "));
        let line = match (&listen, attach, &self.port) {
            (Some(port), ..) => line.replace(port, "0"),
            (_, Some(port), Some((shown, taken))) if port == *shown => line.replace(shown, taken),
            (_, Some(_), _) => return (2, "the page has started no game on that port".into()),
            (None, None, _) => line.to_owned(),
        };
        let ((child, mut output), mut first) = (self.spawn(&line), String::new());
        output.read_line(&mut first).unwrap();
        self.servers.push((child, output));
        if let Some((shown, taken)) = listen.zip(word_after(&first, "listening on 127.0.0.1:")) {
            let first = first.replacen(&taken, &shown, 1);
            self.port = Some((shown, taken));
            return (0, first);
        }
        (if first.starts_with("http://127.0.0.1:") { 0 } else { 2 }, first)
    }

    fn spawn(&self, line: &str) -> (Child, BufReader<PipeReader>) {
        let (reader, writer) = io::pipe().unwrap();
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("exec {line}")]).current_dir(&self.folder).env_clear();
        shell
            .env("PATH", Path::new(env!("CARGO_BIN_EXE_wily")).parent().unwrap())
            .env("HOME", self.home.path());
        (shell.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap(), BufReader::new(reader))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        for (server, _) in &mut self.servers {
            _ = server.kill().and_then(|()| server.wait());
        }
    }
}

/// In what a page shows, `…` stands for any text.
fn matches(shown: &str, output: &str) -> bool {
    let pieces: Vec<_> = shown.split('…').collect();
    let [first, middle @ .., last] = &pieces[..] else { return shown == output };
    let rest = output.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    rest.and_then(|rest| middle.iter().try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}
