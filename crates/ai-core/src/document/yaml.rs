//! YAML 1.2, in which `no` and `on` are plain words.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError};

use super::assemble::{
    Assembler, CURLY_QUOTES, MARKDOWN_FENCE, Parsed, STRAIGHT_QUOTES, number_or_text, too_deep,
};
use super::{Data, Diagnostic, Item, Source};

pub(super) fn parse(source: &Source) -> Result<Parsed, Diagnostic> {
    let mut tree = Assembler::new(source, 0);
    let mut anchors: HashMap<usize, Item> = HashMap::new();
    let mut open_anchors = Vec::new();
    let mut documents = 0;
    for event in Parser::new_from_str(source.text()) {
        let (event, place) = event.map_err(|error| syntax_error(source, &error))?;
        let span = offset(source, &place.start)..offset(source, &place.end);
        if event.tag().is_some() {
            let start = place.tag_start().map_or(span.start, |marker| offset(source, &marker));
            let message = "`!` starts a YAML tag, which has no meaning here; to negate, write `not`";
            return Err(Diagnostic::at(source, start..start + 1, message));
        }
        let is_end = matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. });
        if (is_end || event.is_node()) && !span.is_empty() {
            tree.last_end = span.end;
        }
        match event {
            Event::DocumentStart { .. } => documents += 1,
            Event::Scalar { ref value, .. } if documents > 1 && (value.is_empty() || span.is_empty()) => {}
            _ if documents > 1 && event.is_node() => {
                return Err(Diagnostic::at(source, span, "a second YAML document; a file holds only one"));
            }
            Event::Scalar { value, style, anchor_id, .. } => {
                let item = match style {
                    ScalarStyle::Plain { .. } => plain(source, &mut tree, &value, span),
                    _ => Item::new(source, span, Data::Text(value.as_ref().into())),
                };
                if anchor_id != 0 {
                    anchors.insert(anchor_id, item.clone());
                }
                tree.add(item)?;
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                tree.open(span.start, matches!(event, Event::MappingStart { .. }))?;
                open_anchors.push(anchor_id);
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                if let (Some(item), Some(anchor @ 1..)) = (tree.close()?, open_anchors.pop()) {
                    anchors.insert(anchor, item);
                }
            }
            Event::Alias { anchor_id, .. } => {
                let Some(item) = anchors.get(&anchor_id) else {
                    return Err(Diagnostic::at(source, span, "this alias is inside the value that it names"));
                };
                tree.make_room(item.height(), span)?;
                tree.add(item.clone())?;
            }
            _ => {}
        }
    }
    Ok(tree.finish())
}

fn plain(source: &Source, tree: &mut Assembler, mut text: &str, span: Range<usize>) -> Item {
    if text.starts_with(CURLY_QUOTES) {
        tree.fault(span.clone(), STRAIGHT_QUOTES);
        text = text.trim_matches(CURLY_QUOTES);
    }
    let data = match text {
        _ if tree.expects_key() => Data::Text(text.into()),
        "" | "~" | "null" | "Null" | "NULL" => Data::Null,
        "true" | "True" | "TRUE" => Data::Bool(true),
        "false" | "False" | "FALSE" => Data::Bool(false),
        _ => number_or_text(text),
    };
    let is_absent = matches!(data, Data::Null) && source.text().get(span.clone()) != Some(text);
    Item::new(source, if is_absent || text.is_empty() { span.start..span.start } else { span }, data)
}

fn offset(source: &Source, marker: &Marker) -> usize {
    marker.byte_offset().unwrap_or_else(|| {
        source.text().char_indices().nth(marker.index()).map_or(source.text().len(), |(at, _)| at)
    })
}

fn syntax_error(source: &Source, error: &ScanError) -> Diagnostic {
    let at = offset(source, error.marker());
    let (_, line_start, line) = source.line_at(at);
    // A plain value is blamed for a tab on the line that could have continued it.
    let after = &source.text()[line_start + line.len()..];
    let next_tab = indenting_tab(after).filter(|_| error.kind().to_string().contains("tab"));
    let (at, message) = if let Some(tab) = indenting_tab(line).or(next_tab.map(|tab| line.len() + tab)) {
        (line_start + tab, "a tab cannot indent YAML; use spaces".to_owned())
    } else if let Some(quote) = line.find(CURLY_QUOTES).filter(|_| !line.contains(['"', '#'])) {
        (line_start + quote, STRAIGHT_QUOTES.to_owned())
    } else if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
        (at, too_deep())
    } else if let Some((at, cause)) = earlier_cause(source, line_start, line) {
        (at, cause.to_owned())
    } else if let Some(colon) = lone_colon(source, line_start, line) {
        (colon, "a colon must be the plain `:`, with a space after it".to_owned())
    } else if matches!(error.kind(), ErrorKind::MappingValueNotAllowed) {
        let advice = "check the indentation here and the colon in the line above, or quote the value";
        (at, format!("invalid YAML: a colon cannot stand here; {advice}"))
    } else {
        (at, format!("invalid YAML: {}", error.kind()))
    };
    Diagnostic::at(source, at..at + 1, message)
}

/// Where a tab is in the white space that the text starts with.
fn indenting_tab(text: &str) -> Option<usize> {
    text[..text.len() - text.trim_start().len()].find('\t')
}

/// Mistakes that YAML takes for plain text, so that it may stumble only on the next line that is not blank.
fn earlier_cause(source: &Source, line_start: usize, line: &str) -> Option<(usize, &'static str)> {
    let (start, lines) = with_line_before(source, line_start, line)?;
    let causes = [
        (":\u{a0}", "a no-break space follows this colon; use an ordinary space"),
        ("```", MARKDOWN_FENCE),
        ("// ", "`//` does not start a comment; write `#`"),
    ];
    causes.into_iter().find_map(|(sign, cause)| Some((start + lines.find(sign)?, cause)))
}

/// The colon of a line such as `do:flee`, on that line or the one before.
fn lone_colon(source: &Source, line_start: usize, line: &str) -> Option<usize> {
    let (mut start, lines) = with_line_before(source, line_start, line)?;
    for line in lines.split_inclusive('\n') {
        let field = line.trim_start_matches([' ', '-']);
        let rest = field.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        let is_unspaced = rest
            .strip_prefix(':')
            .is_some_and(|value| value.starts_with(|first: char| !first.is_whitespace()));
        if rest.len() < field.len() && (is_unspaced || rest.starts_with('：')) {
            return Some(start + line.len() - rest.len());
        }
        start += line.len();
    }
    None
}

/// The text from the last line before this one that is not blank, and where that begins.
fn with_line_before<'a>(source: &'a Source, line_start: usize, line: &str) -> Option<(usize, &'a str)> {
    let (_, start, _) = source.line_at(source.text()[..line_start].trim_end().len());
    Some((start, source.text().get(start..line_start + line.len())?))
}
