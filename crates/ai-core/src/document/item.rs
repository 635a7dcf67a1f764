use std::ops::Range;
use std::sync::Arc;

use serde_json::Value as Json;

use super::assemble::{RADIXES, is_not_finite, number};
use super::{Source, quoted};

/// Some of a source's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// The file.
    pub source: Source,
    /// The place in its text.
    pub bytes: Range<usize>,
}

/// A byte of a source that is alive. Those of one source are in the order of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    source: usize,
    byte: u32,
}

/// One value of a document, and its place in the source. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Item {
    source: Source,
    /// What an error points at. Of a list or a mapping that is only its first token.
    span: Range<u32>,
    /// Where the whole of it ends.
    end: u32,
    /// Roughly the bytes that it takes to write, with aliases expanded.
    size: u32,
    /// The levels of lists and mappings in it.
    height: u16,
    data: Data,
}

/// What an [`Item`] holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Data {
    /// `null`, `~`, or nothing at all.
    Null,
    /// `true` or `false`. The words `yes`, `no`, `on` and `off` are text.
    Bool(bool),
    /// A number written with no point or exponent, such as `16`, `0x10` or `0o20`.
    Integer(i128),
    /// Any other finite number.
    Float(f64),
    /// Any other scalar.
    Text(Arc<str>),
    /// A sequence.
    List(Arc<[Item]>),
    /// A mapping, in the order written. No two names are the same.
    Mapping(Arc<[Entry]>),
}

/// One `name: value` of a mapping.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The name as text, whatever it looks like. An error about the name points here.
    pub key: Item,
    /// What follows the colon.
    pub value: Item,
}

impl Entry {
    /// The text of the key.
    pub fn name(&self) -> &str {
        self.key.as_text().unwrap_or_default()
    }
}

/// A mapping whose field names have been checked. [`Reader::fields`](super::Reader::fields) makes one.
#[derive(Clone, Copy, Debug)]
pub struct Fields<'a> {
    pub(super) item: &'a Item,
    /// Its faults have been reported, and a missing field is probably one of them.
    pub(super) is_faulty: bool,
}

impl<'a> Fields<'a> {
    /// The mapping itself.
    pub fn item(&self) -> &'a Item {
        self.item
    }

    /// The value of a field, if it is there.
    pub fn get(&self, name: &str) -> Option<&'a Item> {
        self.item.get(name)
    }

    /// Whether something was wrong with the names.
    pub(crate) fn is_faulty(&self) -> bool {
        self.is_faulty
    }
}

impl Item {
    pub(super) fn new(source: &Source, span: Range<usize>, data: Data) -> Self {
        let (mut size, mut height) = (2u32, 0);
        let mut hold = |inner: &Self| {
            size = size.saturating_add(inner.size);
            height = height.max(inner.height + 1);
        };
        match &data {
            Data::List(items) => items.iter().for_each(hold),
            Data::Mapping(entries) => {
                entries.iter().flat_map(|entry| [&entry.key, &entry.value]).for_each(&mut hold);
            }
            Data::Text(text) => size = (text.len() as u32).saturating_add(1),
            _ => {}
        }
        let span = span.start as u32..span.end as u32;
        Self { source: source.clone(), end: span.end, span, size, height, data }
    }

    pub(super) fn ending_at(self, end: usize) -> Self {
        Self { end: self.end.max(end as u32), ..self }
    }

    /// All of it, from its first character to its last.
    pub fn whole(&self) -> Span {
        Span { source: self.source.clone(), bytes: self.span.start as usize..self.end as usize }
    }

    /// Where it begins.
    pub(crate) fn position(&self) -> Position {
        Position { source: self.source.identity(), byte: self.span.start }
    }

    /// Just past the whole of it.
    pub(crate) fn end(&self) -> Position {
        Position { byte: self.end, ..self.position() }
    }

    /// A whole source as one piece of text, for an expression that comes from no file.
    pub(crate) fn from_text(source: &Source) -> Self {
        Self::new(source, 0..source.text().len(), Data::Text(source.text().into()))
    }

    /// What it holds.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// The file that it is written in.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Whether it is `null` or left empty.
    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// Its text, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    /// Its text, where a name is wanted. `0x10` and `0o20` may be names too.
    pub fn as_name(&self) -> Option<&str> {
        self.as_text().or_else(|| self.radix_spelling())
    }

    fn radix_spelling(&self) -> Option<&str> {
        let written =
            self.source.text().get(self.span()).filter(|_| matches!(self.data, Data::Integer(_)))?;
        RADIXES.iter().any(|(prefix, _)| written.starts_with(prefix)).then_some(written)
    }

    /// Its value, if it is a number.
    pub fn as_number(&self) -> Option<f64> {
        match self.data {
            Data::Integer(number) => Some(number as f64),
            Data::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Its items, if it is a list.
    pub fn as_list(&self) -> Option<&[Item]> {
        if let Data::List(items) = &self.data { Some(items) } else { None }
    }

    /// Its entries, if it is a mapping.
    pub fn as_mapping(&self) -> Option<&[Entry]> {
        if let Data::Mapping(entries) = &self.data { Some(entries) } else { None }
    }

    /// The entry of that name, if this is a mapping that has one.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.as_mapping()?.iter().find(|entry| entry.name() == name)
    }

    /// The value under that name, if this is a mapping that has one.
    pub fn get(&self, name: &str) -> Option<&Item> {
        self.entry(name).map(|entry| &entry.value)
    }

    /// The same value as JSON text. A number such as `0x10`, which may be a name, keeps that spelling: a
    /// [`Reader`](super::Reader) takes it in JSON too.
    pub fn to_json(&self) -> String {
        let mut json = String::new();
        self.write_json(&mut json);
        json
    }

    fn write_json(&self, json: &mut String) {
        match &self.data {
            Data::List(items) => {
                json.push('[');
                for (place, item) in items.iter().enumerate() {
                    json.extend((place > 0).then_some(','));
                    item.write_json(json);
                }
                json.push(']');
            }
            Data::Mapping(entries) => {
                json.push('{');
                for (place, Entry { key, value }) in entries.iter().enumerate() {
                    json.extend((place > 0).then_some(','));
                    key.write_json(json);
                    json.push(':');
                    value.write_json(json);
                }
                json.push('}');
            }
            Data::Integer(number) => json.push_str(self.radix_spelling().unwrap_or(&number.to_string())),
            Data::Float(number) => json.push_str(&Json::from(*number).to_string()),
            Data::Text(text) => json.push_str(&Json::from(&**text).to_string()),
            Data::Bool(truth) => json.push_str(&truth.to_string()),
            Data::Null => json.push_str("null"),
        }
    }

    /// Some bytes of this item's text, as an item for an error to point at. Where escapes or folded lines
    /// hide their place in the file, it has the place of the whole.
    pub fn part(&self, range: Range<usize>) -> Self {
        let text = self.as_text().unwrap_or_default();
        let written = self.source.text().get(self.span()).unwrap_or_default();
        let quote = usize::from(written != text && written.starts_with(['"', '\'']));
        let start = self.span().start + quote;
        let is_verbatim = written.get(quote..quote + range.end).is_some_and(|raw| text.starts_with(raw));
        let span = if is_verbatim { start + range.start..start + range.end } else { self.span() };
        Self::new(&self.source, span, Data::Text(text.get(range).unwrap_or_default().into()))
    }

    pub(crate) fn size(&self) -> usize {
        self.size as usize
    }

    #[cfg(feature = "yaml")]
    pub(super) fn height(&self) -> usize {
        self.height.into()
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }

    /// What it is, to follow "found" in a message.
    pub(crate) fn describe(&self) -> String {
        match &self.data {
            Data::Null => "nothing".to_owned(),
            Data::Text(text) if number(text).is_some() || ["true", "false"].contains(&&**text) => {
                format!("{} in quotes, which makes it text", quoted(text))
            }
            Data::Text(text) if is_not_finite(text) => format!("{}, which is not finite", quoted(text)),
            Data::Text(text) => quoted(text),
            Data::List(_) => "a list".to_owned(),
            Data::Mapping(_) => "a mapping".to_owned(),
            Data::Bool(_) | Data::Integer(_) | Data::Float(_) => quoted(&self.to_json()),
        }
    }
}
