use std::fmt::{self, Write};
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::Source;
use crate::value::limits::{MAX_DIAGNOSTICS, MAX_ERROR_TEXT};

/// Characters of a long line that are quoted before the fault, and in all.
const QUOTED_BEFORE: usize = 70;
const QUOTED_WIDTH: usize = 120;
const LONGEST_MESSAGE: usize = 600;
const LONGEST_WORD: usize = 80;

/// Whether a [`Diagnostic`] stops a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The file cannot be used.
    Error,
    /// It loads, but probably does not do what its author meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// One error or warning. It displays as a compiler's does, with the source line beneath.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(super) severity: Severity,
    pub(super) name: Option<&'static str>,
    pub(super) source: Source,
    /// In bytes. `None` when it is about the whole file.
    pub(super) span: Option<Range<usize>>,
    pub(super) message: String,
    pub(super) suggestion: Option<String>,
}

impl Diagnostic {
    /// An error about a whole file.
    pub(crate) fn about(source: &Source, message: impl AsRef<str>) -> Self {
        let message = clipped(message.as_ref(), LONGEST_MESSAGE);
        Self {
            severity: Severity::Error,
            name: None,
            source: source.clone(),
            span: None,
            message,
            suggestion: None,
        }
    }

    pub(super) fn at(source: &Source, span: Range<usize>, message: impl AsRef<str>) -> Self {
        let boundary = |offset: usize| {
            let text = source.text();
            (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
        };
        Self { span: Some(boundary(span.start)..boundary(span.end)), ..Self::about(source, message) }
    }

    /// Error or warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A warning's name, such as `shadowed`, by which an asset can `allow` it. An error has none.
    pub fn name(&self) -> Option<&str> {
        self.name
    }

    /// The name of the source.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// From 1. `None` if it is about the whole file, such as one that cannot be read.
    pub fn line(&self) -> Option<usize> {
        Some(self.source.line_at(self.span.as_ref()?.start).0)
    }

    /// From 1, in characters.
    pub fn column(&self) -> Option<usize> {
        Some(self.line_parts()?.0.chars().count() + 1)
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The nearest valid spelling of an unknown word.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }

    /// The line as written; of a long one, the part around the fault.
    pub fn source_line(&self) -> Option<String> {
        self.excerpt().map(|(before, after)| before + &after)
    }

    /// The line, split where the fault starts.
    fn line_parts(&self) -> Option<(&str, &str)> {
        let offset = self.span.as_ref()?.start;
        let (_, start, line) = self.source.line_at(offset);
        line.split_at_checked((offset - start).min(line.len()))
    }

    fn excerpt(&self) -> Option<(String, String)> {
        let (before, after) = self.line_parts()?;
        let before = match before.char_indices().nth_back(QUOTED_BEFORE) {
            Some((cut, _)) => format!("…{}", clipped(&before[cut..], QUOTED_WIDTH)),
            None => clipped(before, QUOTED_WIDTH),
        };
        let after = clipped(after, QUOTED_WIDTH - before.chars().count());
        Some((before, after))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&clipped(self.file(), LONGEST_MESSAGE))?;
        if let (Some(line), Some(column)) = (self.line(), self.column()) {
            write!(formatter, ":{line}:{column}")?;
        }
        write!(formatter, ": {}: {}", self.severity, self.message)?;
        if let Some(suggestion) = &self.suggestion {
            write!(formatter, "; did you mean {}?", quoted(suggestion))?;
        }
        if let Some(name) = self.name {
            write!(formatter, " [{name}]")?;
        }
        let (Some(line), Some((before, after)), Some(span)) = (self.line(), self.excerpt(), &self.span)
        else {
            return Ok(());
        };
        let marked = after.get(..span.len()).unwrap_or(&after).width().max(1);
        let indent = " ".repeat(before.width());
        write!(formatter, "\n{line:>5} | {before}{after}\n{:>5} | {indent}{}", "", "^".repeat(marked))
    }
}

/// Everything that is wrong with some files. Its text is never longer than [`MAX_ERROR_TEXT`].
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError {
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl LoadError {
    /// The errors, in the order of their files and lines: at least one, and at most [`MAX_DIAGNOSTICS`].
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for LoadError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The margin leaves room for the last line, and for a caller's own few words.
        let mut room = MAX_ERROR_TEXT - 1000;
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            if index > 0 {
                formatter.write_char('\n')?;
            }
            let text = diagnostic.to_string();
            let Some(left) = room.checked_sub(text.len() + 1) else {
                let at_least = if self.diagnostics.len() < MAX_DIAGNOSTICS { "" } else { "at least " };
                return write!(formatter, "… and {at_least}{} more", self.diagnostics.len() - index);
            };
            room = left;
            formatter.write_str(&text)?;
        }
        Ok(())
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` print something readable.
impl fmt::Debug for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for LoadError {}

/// A user's word as messages show it.
pub(crate) fn quoted(word: &str) -> String {
    format!("`{}`", clipped(word, LONGEST_WORD))
}

/// Control characters are replaced, so that a file cannot drive the terminal.
fn clipped(text: &str, length: usize) -> String {
    let mut characters = text.chars().map(|character| match character {
        '\t' | '\n' | '\r' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    });
    let mut kept: String = characters.by_ref().take(length).collect();
    if characters.next().is_some() {
        kept.push('…');
    }
    kept
}
