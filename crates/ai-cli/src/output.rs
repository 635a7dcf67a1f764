//! Everything that the program prints: results on standard output, and the rest on standard error.
//!
//! Styles may be written freely. They are stripped where the stream is no terminal or `NO_COLOR` is set.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use ai_core::{Diagnostic, LoadError};
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();

/// `text` in a style.
pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// "1 error", "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text as one word of a command that the user may copy into a shell.
pub fn shell_word(text: impl Display) -> String {
    let text = text.to_string();
    let is_plain = |character: char| character.is_alphanumeric() || "_-./:".contains(character);
    match (text.chars().all(is_plain), cfg!(windows)) {
        (true, _) => text,
        (false, true) => format!("\"{text}\""),
        (false, false) => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

pub struct Output {
    is_json: bool,
    has_colour: bool,
    is_terminal: bool,
    /// `None` once the reader has gone, as `head` does. The command still ends with its own status.
    results: Option<BufWriter<Stdout>>,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        let stdout = io::stdout();
        // Wrapping the stream is what switches a Windows console to escape sequences.
        let has_colour = AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi;
        Self { is_json, has_colour, is_terminal: stdout.is_terminal(), results: Some(BufWriter::new(stdout)) }
    }

    /// Whether `--json` was given.
    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// Whether the reader of the results has gone.
    pub fn is_closed(&self) -> bool {
        self.results.is_none()
    }

    /// A line of results for people.
    pub fn line(&mut self, text: impl Display) -> Result<()> {
        let text = text.to_string();
        match self.has_colour {
            true => self.write_line(text),
            false => self.write_line(anstream::adapter::strip_str(&text)),
        }
    }

    /// A line of results for programs.
    pub fn json(&mut self, object: &impl Serialize) -> Result<()> {
        self.write_line(serde_json::to_string(object)?)
    }

    /// Results are buffered unless they go to a terminal, so call this before waiting for anything.
    pub fn flush(&mut self) -> Result<()> {
        self.write(Write::flush)
    }

    /// A line on standard error, after the results so far.
    pub fn note(&mut self, text: impl Display) {
        // A failure to flush comes up again at the end, and there is nowhere to report one of standard error.
        let _ = self.flush();
        let _ = writeln!(anstream::stderr(), "{text}");
    }

    pub fn warning(&mut self, text: impl Display) {
        self.note(format_args!("{}: {text}", styled(DOUBTFUL, "warning")));
    }

    /// An error with its causes. Errors in files are shown with their source lines.
    pub fn error(&mut self, error: &anyhow::Error) {
        let Some(located) = error.downcast_ref::<LoadError>() else {
            return self.note(format_args!("{}: {error:#}", styled(BAD, "error")));
        };
        self.note(highlighted(&located.to_string()));
    }

    /// A warning or an error in a file, with its source line.
    pub fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.note(highlighted(&diagnostic.to_string()));
    }

    fn write_line(&mut self, text: impl Display) -> Result<()> {
        self.write(|results| writeln!(results, "{text}"))?;
        if self.is_terminal { self.flush() } else { Ok(()) }
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) -> Result<()> {
        match self.results.as_mut().map_or(Ok(()), write) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.results = None;
                Ok(())
            }
            result => result.context("cannot write to standard output"),
        }
    }
}

/// Colours the severity in the first line of each diagnostic.
fn highlighted(diagnostics: &str) -> String {
    let highlight = |line: &str| {
        let severities = [(": error: ", BAD), (": warning: ", DOUBTFUL)];
        let first =
            severities.into_iter().filter_map(|(word, style)| Some((line.find(word)?, word, style))).min();
        match first.filter(|_| !line.starts_with(' ')) {
            Some((_, word, style)) => line.replacen(word, &format!(":{}", styled(style, &word[1..])), 1),
            None => line.to_owned(),
        }
    };
    diagnostics.lines().map(highlight).collect::<Vec<_>>().join("\n")
}
