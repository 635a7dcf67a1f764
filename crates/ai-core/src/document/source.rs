use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Diagnostic, Item, LoadError, Reader};
use crate::value::limits::MAX_FILE_BYTES;

/// The text of a file, with the name that its errors carry. Cheap to clone.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: String,
    text: String,
    /// The same document, where it stands inside another file.
    embedded: Option<Item>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// YAML or JSON text. A byte-order mark is dropped.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Self(Arc::new(Contents { name: name.into(), text, embedded: None, line_starts: OnceLock::new() }))
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte-order mark.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Result<Self, LoadError> {
        let name = name.into();
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Self::new(name, "").too_large().into());
        }
        let Some(encoding) = yaml_encoding(bytes) else {
            return Err(
                Diagnostic::about(&Self::new(name, ""), "the file is UTF-32; save it as UTF-8").into()
            );
        };
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text = String::with_capacity(room.unwrap_or_default());
        let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
        text.shrink_to_fit();
        let source = Self::new(name, text);
        if result == DecoderResult::InputEmpty {
            return Ok(source);
        }
        let end = source.text().len();
        let message = "the text from here on is neither UTF-8 nor UTF-16; save the file as UTF-8";
        Err(Diagnostic::at(&source, end..end, message).into())
    }

    /// Reads and decodes a file. Its name is the path as given.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        match File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            Ok(_) => Self::from_bytes(name, &bytes),
            Err(error) => {
                Err(Diagnostic::about(&Self::new(name, ""), format!("cannot read the file: {error}")).into())
            }
        }
    }

    /// A document that is written inside another, such as an asset inside a script.
    ///
    /// Its errors point into the outer file. Its [`text`](Self::text) is JSON that loads by itself.
    #[doc(hidden)]
    pub fn from_item(item: &Item) -> Self {
        Self(Arc::new(Contents {
            name: item.source().name().to_owned(),
            text: item.to_json(),
            embedded: Some(item.clone()),
            line_starts: OnceLock::new(),
        }))
    }

    /// Whether it is meant as an asset, and is not one of the scenes and scripts that may lie in the same folder.
    /// A file that is neither counts as one, so that loading it reports its mistake.
    pub fn is_asset(&self) -> bool {
        // This spares most assets a second parse.
        if self.text().lines().any(|line| line.starts_with("wily:")) {
            return true;
        }
        let document = Reader::new().parse(self);
        let fields = document.as_ref().and_then(Item::as_mapping).unwrap_or_default();
        let has = |name: &str| fields.iter().any(|field| field.name().eq_ignore_ascii_case(name));
        has("wily") || !["assets", "agents", "brain", "ticks"].into_iter().any(has)
    }

    /// The name that errors carry.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub(super) fn embedded(&self) -> Option<&Item> {
        self.0.embedded.as_ref()
    }

    /// Tells apart two sources that are alive at once.
    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn too_large(&self) -> Diagnostic {
        Diagnostic::about(self, format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
    }

    /// The line that holds a byte: its number from 1, the offset of its start, and its text.
    pub(super) fn line_at(&self, offset: usize) -> (usize, usize, &str) {
        let text = self.text();
        let starts = self.0.line_starts.get_or_init(|| {
            let bytes = text.as_bytes();
            let ends_line = |&at: &usize| match bytes[at] {
                b'\r' => bytes.get(at + 1) != Some(&b'\n'),
                byte => byte == b'\n',
            };
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
        });
        let number = starts.partition_point(|&start| start <= offset);
        let (start, end) = (starts[number - 1], starts.get(number).copied().unwrap_or(text.len()));
        (number, start, text[start..end].trim_end_matches(['\r', '\n']))
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.text() == other.text()
    }
}

impl Eq for Source {}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Source({:?}, {} bytes)", self.name(), self.text().len())
    }
}

/// The table in section 5.2 of YAML 1.2. `None` is UTF-32.
fn yaml_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, _, ..] | [0xff, 0xfe, 0, 0, ..] | [_, 0, 0, 0, ..] => None,
        [0xfe, 0xff, ..] | [0, _, ..] => Some(UTF_16BE),
        [0xff, 0xfe, ..] | [_, 0, ..] => Some(UTF_16LE),
        _ => Some(UTF_8),
    }
}
