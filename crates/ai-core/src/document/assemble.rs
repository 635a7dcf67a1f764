//! Builds a tree from a parser's events, without recursion, and notices what commas and quotes have broken.

use std::collections::HashSet;
use std::ops::Range;

use super::{Data, Diagnostic, Entry, Item, Source, quoted};
use crate::value::limits::{MAX_DIAGNOSTICS, MAX_DOCUMENT_DEPTH, MAX_DOCUMENT_VALUES, MAX_FILE_BYTES};

pub(super) const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];
pub(super) const STRAIGHT_QUOTES: &str = "curly quotes do not quote anything; use straight ones (\")";
pub(super) const MARKDOWN_FENCE: &str = "a Markdown fence is no part of the file; remove this line";

/// A tree, and the faults that did not stop the parser.
#[derive(Default)]
pub(super) struct Parsed {
    pub root: Option<Item>,
    pub faults: Vec<Diagnostic>,
    /// How many values the file has had so far.
    pub values: usize,
}

struct Open {
    start: usize,
    is_mapping: bool,
    /// A mapping's keys and values alternate.
    items: Vec<Item>,
    /// That of its items. Closing it reads them all, so too many aliases are refused before then.
    size: usize,
}

pub(super) struct Assembler<'a> {
    source: &'a Source,
    open: Vec<Open>,
    parsed: Parsed,
    /// Where the last value, alias or closing bracket ended.
    pub last_end: usize,
}

impl<'a> Assembler<'a> {
    pub(super) fn new(source: &'a Source, earlier_values: usize) -> Self {
        let parsed = Parsed { values: earlier_values, ..Parsed::default() };
        Self { source, open: Vec::new(), parsed, last_end: 0 }
    }

    pub(super) fn finish(self) -> Parsed {
        self.parsed
    }

    /// Whether the innermost open collection is a mapping; `None` outside any.
    pub(super) fn in_mapping(&self) -> Option<bool> {
        self.open.last().map(|open| open.is_mapping)
    }

    pub(super) fn expects_key(&self) -> bool {
        self.open.last().is_some_and(|open| open.is_mapping && open.items.len().is_multiple_of(2))
    }

    pub(super) fn fault(&mut self, span: Range<usize>, message: impl AsRef<str>) {
        if self.parsed.faults.len() < MAX_DIAGNOSTICS {
            self.parsed.faults.push(Diagnostic::at(self.source, span, message));
        }
    }

    pub(super) fn open(&mut self, start: usize, is_mapping: bool) -> Result<(), Diagnostic> {
        self.make_room(1, start..start + 1)?;
        self.open.push(Open { start, is_mapping, items: Vec::new(), size: 0 });
        Ok(())
    }

    /// Refuses a value that would reach too many levels down from here.
    pub(super) fn make_room(&self, levels: usize, span: Range<usize>) -> Result<(), Diagnostic> {
        if self.open.len() + levels <= MAX_DOCUMENT_DEPTH {
            return Ok(());
        }
        Err(Diagnostic::at(self.source, span, too_deep()))
    }

    pub(super) fn close(&mut self) -> Result<Option<Item>, Diagnostic> {
        let Some(open) = self.open.pop() else { return Ok(None) };
        // A block mapping has no bracket, so its first key stands for it.
        let first = open.items.first().map(Item::span).filter(|span| span.start == open.start);
        let span = first.unwrap_or(open.start..open.start + 1);
        let data = match open.is_mapping {
            true => Data::Mapping(self.entries(open.items).into()),
            false => Data::List(self.items(open.items).into()),
        };
        let item = Item::new(self.source, span, data).ending_at(self.last_end);
        self.add(item.clone())?;
        Ok(Some(item))
    }

    pub(super) fn add(&mut self, item: Item) -> Result<(), Diagnostic> {
        self.parsed.values += 1;
        let size = self.open.last().map_or(0, |open| open.size) + item.size();
        let refusal = if self.parsed.values > MAX_DOCUMENT_VALUES {
            too_many_values()
        } else if size > MAX_FILE_BYTES {
            format!(
                "with its aliases expanded, the file is larger than the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )
        } else if self.expects_key() && item.as_text().is_none() {
            format!("expected a name before the colon, found {}", item.describe())
        } else {
            match self.open.last_mut() {
                Some(open) => {
                    open.items.push(item);
                    open.size = size;
                }
                None => self.parsed.root = Some(item),
            }
            return Ok(());
        };
        Err(Diagnostic::at(self.source, item.span(), refusal))
    }

    fn entries(&mut self, items: Vec<Item>) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::with_capacity(items.len() / 2);
        let mut names = HashSet::new();
        let mut rejoined = 0;
        for pair in items.chunks_exact(2) {
            let (key, value) = (&pair[0], &pair[1]);
            let is_bare = value.is_null() && value.span().is_empty();
            if is_bare
                && rejoined < MOST_REJOINED
                && let Some(previous) = entries.last_mut()
                && let Some(whole) = self.rejoin(&previous.value, key)
            {
                previous.value = whole;
                rejoined += 1;
            } else if let Some((name, rest)) =
                key.as_text().and_then(|text| text.split_once(':')).filter(|_| is_bare)
            {
                self.fault(key.span(), "a colon needs an ordinary space after it");
                let value = Item::new(self.source, key.span(), number_or_text(rest.trim()));
                entries.push(Entry { key: key.part(0..name.len()), value });
            } else if names.insert(key.as_text()) {
                let value =
                    if is_bare { Item::new(self.source, key.span(), Data::Null) } else { value.clone() };
                entries.push(Entry { key: key.clone(), value });
            } else {
                let name = quoted(key.as_text().unwrap_or_default());
                self.fault(key.span(), format!("duplicate key {name}: it is written twice in this mapping"));
            }
        }
        entries
    }

    fn items(&mut self, written: Vec<Item>) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::with_capacity(written.len());
        let mut rejoined = 0;
        for item in written {
            // `[1,5]` is two numbers.
            if rejoined < MOST_REJOINED
                && let Some(previous) =
                    items.last_mut().filter(|previous| previous.as_text().is_some_and(is_expression))
                && let Some(whole) = self.rejoin(previous, &item)
            {
                *previous = whole;
                rejoined += 1;
            } else {
                items.push(item);
            }
        }
        items
    }

    /// Inside `{ }` or `[ ]`, YAML ends `distance(a, b)` and `1,5` at the comma, and takes the rest for more.
    /// Putting the value back together spares the author the errors that would follow from that.
    fn rejoin(&mut self, value: &Item, rest: &Item) -> Option<Item> {
        let (text, span) = (self.source.text(), value.span().start..rest.span().end);
        let (head, whole) = (text.get(value.span())?, text.get(span.clone())?);
        let between = text.get(value.span().end..rest.span().start)?;
        if between.trim() != "," || head.starts_with(['"', '\'']) {
            return None;
        }
        let is_digit = |character: char| character.is_ascii_digit();
        if head.starts_with(CURLY_QUOTES) && !head.ends_with(CURLY_QUOTES) {
            // The quotes have been reported.
            return Some(Item::new(self.source, span, Data::Text(whole.trim_matches(CURLY_QUOTES).into())));
        } else if head.matches('(').count() > head.matches(')').count() {
            let message = "inside `{ }` or `[ ]` a comma ends the value, which splits this expression; put it in quotes";
            self.fault(value.span(), message);
        } else if between == "," && head.ends_with(is_digit) && text.get(rest.span())?.starts_with(is_digit) {
            self.fault(span.clone(), super::DECIMAL_COMMA);
            let mended = format!("{}.{}", value.as_text().unwrap_or(head), text.get(rest.span())?);
            return Some(Item::new(self.source, span, number_or_text(&mended)));
        } else {
            return None;
        }
        Some(Item::new(self.source, span, Data::Text(whole.into())))
    }
}

/// Each rejoining copies the value, so their number in one collection is bounded.
const MOST_REJOINED: usize = 32;

/// The prefixes of the whole numbers that are not decimal.
pub(super) const RADIXES: [(&str, u32); 2] = [("0x", 16), ("0o", 8)];

/// A finite number of YAML 1.2's core schema, which has all of JSON's.
pub(super) fn number(text: &str) -> Option<Data> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        return None;
    }
    if let Some((digits, radix)) =
        RADIXES.iter().find_map(|&(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)))
    {
        return i128::from_str_radix(digits, radix)
            .ok()
            .filter(|_| !digits.starts_with(['+', '-']))
            .map(Data::Integer);
    }
    let float = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Data::Float);
    text.parse().ok().map(Data::Integer).or_else(float)
}

pub(super) fn number_or_text(text: &str) -> Data {
    number(text).unwrap_or_else(|| Data::Text(text.into()))
}

/// Whether YAML 1.2 reads it as an infinity or as "not a number". Those stay text, since no field takes them as numbers.
pub(crate) fn is_not_finite(text: &str) -> bool {
    matches!(text, ".nan" | ".NaN" | ".NAN")
        || matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF")
}

pub(super) fn too_many_values() -> String {
    format!("the file has more values than the limit of {MAX_DOCUMENT_VALUES}")
}

pub(super) fn too_deep() -> String {
    format!("the nesting is deeper than the limit of {MAX_DOCUMENT_DEPTH} levels")
}

fn is_expression(text: &str) -> bool {
    text.contains(['(', '<', '>', '='])
}
