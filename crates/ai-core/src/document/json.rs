//! JSON with the place of every value, which `serde_json` does not give.

use std::ops::Range;

use super::assemble::{Assembler, CURLY_QUOTES, Parsed, STRAIGHT_QUOTES, number};
use super::{Data, Diagnostic, Item, Source};

/// Parses the one value in a range of the source.
pub(super) fn parse(source: &Source, range: Range<usize>) -> Result<Parsed, Diagnostic> {
    let text = &source.text()[..range.end];
    let mut parser = Parser { source, text, at: range.start, tree: Assembler::new(source) };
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
        let Some(text) = text else {
            let message = "invalid JSON: this text is not closed on its line, or has a bad escape";
            return Err(Diagnostic::at(self.source, start..start + 1, message));
        };
        self.scalar(span, Data::Text(text.into()))
    }

    fn word(&mut self) -> Result<(), Diagnostic> {
        let rest = &self.text[self.at..];
        let length =
            rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let data = match &rest[..length] {
            "null" => Data::Null,
            "true" => Data::Bool(true),
            "false" => Data::Bool(false),
            word => number(word).ok_or_else(|| self.expected("a value"))?,
        };
        self.scalar(self.at..self.at + length, data)
    }

    fn scalar(&mut self, span: Range<usize>, data: Data) -> Result<(), Diagnostic> {
        self.at = span.end;
        self.tree.add(Item::new(self.source, span, data))
    }

    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        while bytes.get(self.at).is_some_and(u8::is_ascii_whitespace) {
            self.at += 1;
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
        let message = if rest.starts_with(CURLY_QUOTES) {
            STRAIGHT_QUOTES.to_owned()
        } else if rest.starts_with(is_digit)
            && before.strip_suffix(',').is_some_and(|it| it.ends_with(is_digit))
        {
            super::DECIMAL_COMMA.to_owned()
        } else if rest.is_empty() {
            format!("invalid JSON: expected {wanted}, but the text ends")
        } else {
            format!("invalid JSON: expected {wanted}")
        };
        Diagnostic::at(self.source, self.at..self.at + 1, message)
    }
}
