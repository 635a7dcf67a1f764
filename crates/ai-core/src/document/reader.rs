use std::collections::HashSet;
use std::ops::Range;

use super::assemble::{Parsed, too_many_values};
use super::{
    Data, Diagnostic, Entry, Fields, Item, LoadError, Severity, Source, Span, json, nearest_spelling, quoted,
    wrong_case,
};
use crate::value::limits::{MAX_DIAGNOSTICS, MAX_FILE_BYTES};

/// Candidates compared with misspelt words in one load, after which no more spellings are offered.
const SPELLING_BUDGET: usize = 200_000;

/// With no near spelling, up to this many valid words are listed instead.
const LISTED_CANDIDATES: usize = 12;

/// Parses documents and reads their values, collecting every error on the way.
///
/// A method that meets a fault notes it and returns `None`, or something empty, so that reading can go on.
/// The same message at the same place is kept once.
#[derive(Debug, Default)]
pub struct Reader {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// The identities of the sources, in the order met.
    sources: Vec<usize>,
    noted: HashSet<(usize, Option<usize>, String)>,
    spellings_compared: usize,
    /// Kept only for a caller that puts a list here.
    pub(crate) uses: Option<Vec<NameUse>>,
}

/// A name where it is used, whether or not it is declared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameUse {
    /// The name alone, without quotes.
    pub span: Span,
    /// Its text, with any escapes undone.
    pub name: String,
    /// What it names, such as `action` or `enum value`. Beliefs count as keys, whose names they share.
    pub what: &'static str,
    /// The action or brain of a parameter under `with`, or the variable of a field.
    pub owner: Option<String>,
}

impl Reader {
    /// A reader with no errors.
    pub fn new() -> Self {
        Self::default()
    }

    /// The document in a source: JSON, or YAML with the `yaml` feature. An empty file is an error.
    pub fn parse(&mut self, source: &Source) -> Option<Item> {
        if let Some(item) = source.embedded() {
            return Some(item.clone());
        }
        self.sources.push(source.identity());
        let root = self.accept(parse_any(source))?.filter(|root| !root.is_null());
        if root.is_none() {
            self.note(empty_file(source));
        }
        root
    }

    /// The documents of a JSON Lines file. Blank lines and comments are passed over. An empty file is an error.
    pub fn parse_lines(&mut self, source: &Source) -> Vec<Item> {
        let (text, mut documents, mut values) = (source.text(), Vec::new(), 0);
        let mut rest = json::skip_blanks(text);
        if text.len() > MAX_FILE_BYTES || rest.is_empty() {
            self.note(if text.len() > MAX_FILE_BYTES { source.too_large() } else { empty_file(source) });
            return documents;
        }
        let first = text.len() - rest.len();
        while !rest.is_empty() && self.errors.len() < MAX_DIAGNOSTICS {
            let (start, line) = (text.len() - rest.len(), rest.split(['\n', '\r']).next().unwrap_or(rest));
            rest = json::skip_blanks(&rest[line.len()..]);
            let parsed = json::parse(source, start..start + line.trim_end().len(), values);
            match &parsed {
                Ok(parsed) => values = parsed.values,
                Err(_) if start == first && json::parse(source, 0..text.len(), 0).is_ok() => {
                    let message =
                        "this is one JSON value on many lines; write each document on a line of its own";
                    self.note(Diagnostic::at(source, start..start + 1, message));
                    break;
                }
                // Every later line would be refused in the same words.
                Err(error) if error.message == too_many_values() => rest = "",
                Err(_) => {}
            }
            documents.extend(self.accept(parsed).flatten());
        }
        documents
    }

    fn accept(&mut self, parsed: Result<Parsed, Diagnostic>) -> Option<Option<Item>> {
        let parsed = parsed.map_err(|error| self.note(error)).ok()?;
        parsed.faults.into_iter().for_each(|fault| self.note(fault));
        Some(parsed.root)
    }

    /// Notes an error at an item.
    pub fn error(&mut self, at: &Item, message: impl AsRef<str>) {
        self.note(Diagnostic::at(at.source(), at.span(), message));
    }

    /// Notes an error at an item, from which nothing can then be read.
    pub(crate) fn refuse<T>(&mut self, at: &Item, message: impl AsRef<str>) -> Option<T> {
        self.error(at, message);
        None
    }

    /// Notes a warning at an item. Its `name` is the same for every mistake of its kind.
    pub fn warn(&mut self, at: &Item, name: &'static str, message: impl AsRef<str>) {
        let error = Diagnostic::at(at.source(), at.span(), message);
        self.note(Diagnostic { severity: Severity::Warning, name: Some(name), ..error });
    }

    /// Notes "expected `wanted`, found …" at an item.
    pub fn expected(&mut self, at: &Item, wanted: &str) {
        self.error(at, format!("expected {wanted}, found {}", at.describe()));
    }

    /// Notes that `written` would be right if it had the letter case of `right`.
    pub fn wrong_case(&mut self, at: &Item, written: &str, right: &str) {
        self.error(at, wrong_case(written, right));
    }

    /// Notes that the text of `at` names no `what`, with the nearest of the names that would do.
    pub fn unknown<'a>(&mut self, at: &Item, what: &str, candidates: impl IntoIterator<Item = &'a str>) {
        let word = at.as_name().unwrap_or_default();
        let mut error = Diagnostic::at(at.source(), at.span(), format!("unknown {what} {}", quoted(word)));
        if !self.is_news(&error) {
            return;
        }
        if self.spellings_compared < SPELLING_BUDGET {
            let candidates: Vec<&str> = candidates.into_iter().collect();
            self.spellings_compared += candidates.len();
            error.suggestion = nearest_spelling(word, candidates.iter().copied()).map(str::to_owned);
            if error.suggestion.as_ref().is_some_and(|near| near.to_lowercase() == word.to_lowercase()) {
                error.message += " (letter case matters)";
            } else if error.suggestion.is_none() && (1..=LISTED_CANDIDATES).contains(&candidates.len()) {
                let listed: Vec<String> = candidates.into_iter().map(quoted).collect();
                error.message += &format!(" (known: {})", listed.join(", "));
            }
        }
        self.errors.push(error);
    }

    /// Notes that the bytes `name` of the item's text name something. With `None`, all of it does.
    pub(crate) fn note_use(
        &mut self,
        item: &Item,
        name: Option<Range<usize>>,
        what: &'static str,
        owner: Option<&str>,
    ) {
        if let Some((uses, text)) = self.uses.as_mut().zip(item.as_text()) {
            let word = item.part(name.unwrap_or(0..text.len()));
            let (span, name) = (word.whole(), word.as_text().unwrap_or_default().to_owned());
            uses.push(NameUse { span, name, what, owner: owner.map(str::to_owned) });
        }
    }

    /// Notes the errors of another load, such as that of a file which this one names.
    pub fn include(&mut self, error: LoadError) {
        error.diagnostics.into_iter().for_each(|diagnostic| self.note(diagnostic));
    }

    pub(crate) fn note(&mut self, diagnostic: Diagnostic) {
        if self.is_news(&diagnostic) {
            match diagnostic.severity {
                Severity::Error => self.errors.push(diagnostic),
                Severity::Warning => self.warnings.push(diagnostic),
            }
        }
    }

    fn is_news(&mut self, diagnostic: &Diagnostic) -> bool {
        let kept = if diagnostic.severity == Severity::Error { &self.errors } else { &self.warnings };
        let start = diagnostic.span.as_ref().map(|span| span.start);
        kept.len() < MAX_DIAGNOSTICS
            && self.noted.insert((diagnostic.source.identity(), start, diagnostic.message.clone()))
    }

    /// Whether any error has been noted.
    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// The warnings, or the errors if there are any, in the order of their files and lines.
    pub fn finish(self) -> Result<Vec<Diagnostic>, LoadError> {
        let failed = self.has_errors();
        let mut diagnostics = if failed { self.errors } else { self.warnings };
        let mut sources = self.sources;
        sources.extend(diagnostics.iter().map(|diagnostic| diagnostic.source.identity()));
        diagnostics.sort_by_cached_key(|diagnostic| {
            let file = sources.iter().position(|&source| source == diagnostic.source.identity());
            (file, diagnostic.span.as_ref().map(|span| span.start))
        });
        if failed { Err(LoadError { diagnostics }) } else { Ok(diagnostics) }
    }

    /// What was read, unless there were errors. `None` stands for a value that a noted error kept from
    /// being made.
    pub fn finish_with<T>(self, value: Option<T>) -> Result<T, LoadError> {
        self.finish()?;
        value.ok_or_else(|| Diagnostic::about(&Source::new("input", ""), "there is nothing to read").into())
    }

    /// The entries of a mapping whose names are the author's own. `null` has none.
    pub fn entries<'a>(&mut self, item: &'a Item) -> &'a [Entry] {
        if !matches!(item.data(), Data::Mapping(_) | Data::Null) {
            self.expected(item, "a mapping");
        }
        item.as_mapping().unwrap_or_default()
    }

    /// The first `limit` entries. Any more are an error that begins with `excess`, such as "a list has more fields".
    pub(crate) fn entries_up_to<'a>(&mut self, item: &'a Item, limit: usize, excess: &str) -> &'a [Entry] {
        let entries = self.entries(item);
        if let Some(extra) = entries.get(limit) {
            self.error(&extra.key, format!("{excess} than the limit of {limit}"));
        }
        entries.get(..limit).unwrap_or(entries)
    }

    /// The items of a list. `null` has none.
    pub fn list<'a>(&mut self, item: &'a Item) -> &'a [Item] {
        if !matches!(item.data(), Data::List(_) | Data::Null) {
            self.expected(item, "a list");
        }
        item.as_list().unwrap_or_default()
    }

    /// A mapping whose names must be among `known`. `null` is one with no fields.
    pub fn fields<'a>(&mut self, item: &'a Item, known: &[&str]) -> Fields<'a> {
        self.fields_of(item, known, "a mapping")
    }

    /// As [`Self::fields`]. `what` is expected of an item that is no mapping.
    pub(crate) fn fields_of<'a>(&mut self, item: &'a Item, known: &[&str], what: &str) -> Fields<'a> {
        let mut is_faulty = !matches!(item.data(), Data::Mapping(_) | Data::Null);
        if is_faulty {
            self.expected(item, what);
        }
        let entries = item.as_mapping().unwrap_or_default();
        for entry in entries.iter().filter(|entry| !known.contains(&entry.name())) {
            self.unknown(&entry.key, "field", known.iter().copied());
            is_faulty = true;
        }
        Fields { item, is_faulty }
    }

    /// A field that must be there. Beside an unknown field, which is probably this one misspelt, its
    /// absence is not reported as well.
    pub fn required<'a>(&mut self, fields: Fields<'a>, name: &str) -> Option<&'a Item> {
        let value = fields.get(name);
        if value.is_none() && !fields.is_faulty {
            self.error(fields.item, format!("the field `{name}` is missing"));
        }
        value
    }
}

fn empty_file(source: &Source) -> Diagnostic {
    Diagnostic::at(source, 0..0, "the file is empty")
}

/// JSON is also YAML, but it has a parser of its own, which is quicker and needs no feature.
fn parse_any(source: &Source) -> Result<Parsed, Diagnostic> {
    let text = source.text();
    if text.len() > MAX_FILE_BYTES {
        return Err(source.too_large());
    }
    let content = json::skip_blanks(text);
    if content.is_empty() {
        return Ok(Parsed::default());
    }
    let json_error = match content.starts_with(['{', '[']).then(|| json::parse(source, 0..text.len(), 0)) {
        Some(Ok(parsed)) => return Ok(parsed),
        failed => failed.and_then(Result::err),
    };
    #[cfg(feature = "yaml")]
    return super::yaml::parse(source).map_err(|yaml_error| {
        json_error.filter(|_| source.name().to_lowercase().ends_with(".json")).unwrap_or(yaml_error)
    });
    #[cfg(not(feature = "yaml"))]
    Err(json_error.unwrap_or_else(|| {
        Diagnostic::at(source, 0..0, "this is not JSON, and reading YAML needs the `yaml` feature of ai-core")
    }))
}
