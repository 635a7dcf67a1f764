//! JSON with the place of every value, which `serde_json` does not give. `#` and `//` start comments.

use std::ops::Range;

use super::assemble::{Assembler, CURLY_QUOTES, MARKDOWN_FENCE, Parsed, STRAIGHT_QUOTES, number};
use super::{Data, Diagnostic, Item, Source, quoted, wrong_case};

/// The text after any white space and comments. Files that are joined end to end keep their byte-order marks.
pub(super) fn skip_blanks(mut text: &str) -> &str {
    loop {
        text =
            text.trim_start_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
        if !(text.starts_with('#') || text.starts_with("//")) {
            return text;
        }
        text = &text[text.find(['\n', '\r']).unwrap_or(text.len())..];
    }
}

/// Parses the one value in a range of the source, which has had `earlier_values` before it.
pub(super) fn parse(
    source: &Source,
    range: Range<usize>,
    earlier_values: usize,
) -> Result<Parsed, Diagnostic> {
    let text = &source.text()[..range.end];
    let mut parser = Parser { source, text, at: range.start, tree: Assembler::new(source, earlier_values) };
    loop {
        let is_complete = parser.value()?;
        if is_complete && !parser.advance_to_next_value()? {
            return Ok(parser.tree.finish());
        }
    }
}

struct Parser<'a> {
    source: &'a Source,
    text: &'a str,
    at: usize,
    tree: Assembler<'a>,
}

impl Parser<'_> {
    /// Reads a value, after its name if it has one. False if it opened a collection that has items.
    fn value(&mut self) -> Result<bool, Diagnostic> {
        if self.tree.expects_key() {
            if self.peek() != Some(b'"') {
                return Err(self.expected("a name in double quotes"));
            }
            self.string()?;
            if !self.take(b':') {
                return Err(self.expected("`:`"));
            }
        }
        match self.peek() {
            Some(bracket @ (b'{' | b'[')) => {
                self.tree.open(self.at, bracket == b'{')?;
                self.at += 1;
                return Ok(matches!(self.peek(), Some(b'}' | b']')));
            }
            Some(b'"') => self.string()?,
            _ => self.word()?,
        }
        Ok(true)
    }

    /// Closes what ends here and passes a comma. False at the end of the document.
    fn advance_to_next_value(&mut self) -> Result<bool, Diagnostic> {
        while let Some(is_mapping) = self.tree.in_mapping() {
            if self.take(b',') {
                return Ok(true);
            }
            let (bracket, wanted) = if is_mapping { (b'}', "`,` or `}`") } else { (b']', "`,` or `]`") };
            if !self.take(bracket) {
                return Err(self.expected(wanted));
            }
            self.tree.last_end = self.at;
            self.tree.close()?;
        }
        if self.peek().is_some() { Err(self.expected("nothing more")) } else { Ok(false) }
    }

    fn string(&mut self) -> Result<(), Diagnostic> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let mut end = start + 1;
        while let Some(&byte) = bytes.get(end).filter(|&&byte| byte != b'"') {
            end += if byte == b'\\' { 2 } else { 1 };
        }
        let span = start..end + 1;
        let text = self.text.get(span.clone()).and_then(|raw| serde_json::from_str::<String>(raw).ok());
        let Some(text) = text else { return Err(self.bad_string(start, end.min(bytes.len()))) };
        self.scalar(span, Data::Text(text.into()))
    }

    fn bad_string(&self, start: usize, end: usize) -> Diagnostic {
        let line = self.text.get(start..end).unwrap_or_default().lines().next().unwrap_or_default();
        let (at, message) = if let Some(tab) = line.find('\t') {
            (tab, "JSON text cannot hold a tab; use a space")
        } else if let Some(quote) = line.find(CURLY_QUOTES) {
            (quote, STRAIGHT_QUOTES)
        } else {
            (0, "invalid JSON: this text is not closed on its line, or has a bad escape")
        };
        Diagnostic::at(self.source, start + at..start + at + 1, message)
    }

    fn word(&mut self) -> Result<(), Diagnostic> {
        let rest = &self.text[self.at..];
        let length =
            rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let data = match &rest[..length] {
            "null" => Data::Null,
            "true" => Data::Bool(true),
            "false" => Data::Bool(false),
            word => number(word).ok_or_else(|| self.bad_word(word))?,
        };
        self.scalar(self.at..self.at + length, data)
    }

    fn bad_word(&self, word: &str) -> Diagnostic {
        let message = match ["null", "true", "false"].into_iter().find(|it| it.eq_ignore_ascii_case(word)) {
            Some(right) => wrong_case(word, right),
            None if word.is_empty() => return self.expected("a value"),
            None => format!("invalid JSON: {} is neither a finite number nor in double quotes", quoted(word)),
        };
        Diagnostic::at(self.source, self.at..self.at + word.len(), message)
    }

    fn scalar(&mut self, span: Range<usize>, data: Data) -> Result<(), Diagnostic> {
        self.at = span.end;
        self.tree.add(Item::new(self.source, span, data))
    }

    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        if bytes.get(self.at).is_some_and(|&byte| !byte.is_ascii_graphic() || byte == b'#' || byte == b'/') {
            self.at = self.text.len() - skip_blanks(&self.text[self.at..]).len();
        }
        bytes.get(self.at).copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn expected(&self, wanted: &str) -> Diagnostic {
        let (before, rest) = self.text.split_at(self.at);
        let is_digit = |character: char| character.is_ascii_digit();
        // A text that a curly quote should have closed runs on to the next straight one.
        let last_text = before.strip_suffix('"').and_then(|it| it.rsplit('"').next()).unwrap_or_default();
        if let Some(quote) = last_text.find(CURLY_QUOTES) {
            let at = before.len() - 1 - last_text.len() + quote;
            return Diagnostic::at(self.source, at..at + 1, STRAIGHT_QUOTES);
        }
        let message = if rest.starts_with(CURLY_QUOTES) {
            STRAIGHT_QUOTES.to_owned()
        } else if rest.starts_with(is_digit)
            && before.strip_suffix(',').is_some_and(|it| it.ends_with(is_digit))
        {
            super::DECIMAL_COMMA.to_owned()
        } else if rest.starts_with(['}', ']']) && before.trim_end().ends_with(',') {
            "invalid JSON: no comma may come before this bracket".to_owned()
        } else if rest.starts_with("/*") {
            "`/*` does not start a comment; write `//` or `#` on each line".to_owned()
        } else if rest.starts_with("```") {
            MARKDOWN_FENCE.to_owned()
        } else if rest.is_empty() {
            format!("invalid JSON: expected {wanted}, but the text ends")
        } else {
            format!("invalid JSON: expected {wanted}")
        };
        Diagnostic::at(self.source, self.at..self.at + 1, message)
    }
}
