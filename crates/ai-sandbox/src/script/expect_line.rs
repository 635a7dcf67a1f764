//! Reads a line of `expect`: `TICK [AGENT] VERB ACTION[(NAME=VALUE, ...)]`.

use std::ops::Range;

use ai_core::internal::document::{Item, Reader};
use ai_core::{ActionInfo, Library, Source, Value, ValueType};

use super::agents::Agents;
use super::issued::head;
use super::values::Pattern;

pub(super) struct ExpectLine<'a> {
    pub tick: u64,
    /// The place of its agent.
    pub agent: usize,
    /// All but the arguments, as an [`Issued`](super::Issued) displays.
    pub head: String,
    pub action: ActionInfo<'a>,
    pub arguments: Pattern,
}

impl<'a> ExpectLine<'a> {
    pub fn read(reader: &mut Reader, library: &'a Library, agents: &Agents, line: &Item) -> Option<Self> {
        let text = line.as_text().unwrap_or_default().trim_end();
        let open = text.find('(').unwrap_or(text.len());
        let pieces = split(text, 0..open, char::is_whitespace).into_iter().filter(|word| !word.is_empty());
        let words: Vec<Range<usize>> = pieces.take(5).collect();
        let tick = words.first().and_then(|word| text[word.clone()].parse::<u64>().ok());
        let (tick, agent, verb, action) = match (tick, &words[..], agents.are_named) {
            (Some(tick), [_, verb, action], false) => (tick, None, verb, action),
            (Some(tick), [_, agent, verb, action], true) => (tick, Some(agent), verb, action),
            _ => {
                let agent = if agents.are_named { "an agent, then " } else { "" };
                let form = format!("a tick, then {agent}`start`, `update` or `stop`, then an action");
                reader.expected(line, &form);
                return None;
            }
        };
        let agent = agent.map_or(Some(0), |name| agents.one(reader, &line.part(name.clone())));
        let verbs = ["start", "update", "stop"].map(|verb| (verb, verb));
        let verb = reader.choice(&line.part(verb.clone()), "command", &verbs);
        let action = library.action_info(library.read_action(reader, &line.part(action.clone()))?)?;
        let arguments = arguments(reader, action, line, open..text.len())?;
        if verb == Some("stop") && !arguments.is_empty() {
            reader.error(&line.part(open..text.len()), "a `stop` has no arguments");
        }
        let name = agents.all.get(agent?).filter(|_| agents.are_named).map(|agent| agent.name.as_str());
        Some(Self { tick, agent: agent?, head: head(tick, name, verb?, action.name()), action, arguments })
    }
}

/// The trimmed pieces of `text[within]`, between the separators that are outside brackets.
fn split(text: &str, within: Range<usize>, is_separator: fn(char) -> bool) -> Vec<Range<usize>> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), within.start, 0usize);
    for (offset, letter) in text[within.clone()].char_indices() {
        match letter {
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 && is_separator(letter) => {
                pieces.push(trim(text, start..within.start + offset));
                start = within.start + offset + letter.len_utf8();
            }
            _ => {}
        }
    }
    pieces.push(trim(text, start..within.end));
    pieces
}

fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[start..range.end].trim_end().len()
}

/// `written` is empty, or begins with a `(`.
fn arguments(reader: &mut Reader, action: ActionInfo, line: &Item, written: Range<usize>) -> Option<Pattern> {
    let (text, mut pattern) = (line.as_text()?, Pattern::new());
    if written.is_empty() {
        return Some(pattern);
    }
    if !text[written.clone()].ends_with(')') {
        reader.error(&line.part(written), "a `)` must end the line, after the arguments");
        return None;
    }
    let pieces = split(text, written.start + 1..written.end - 1, |letter| letter == ',');
    for piece in pieces.into_iter().filter(|piece| !piece.is_empty()) {
        let sides = split(text, piece.clone(), |letter| letter == '=');
        let Some([name, value]) =
            <[_; 2]>::try_from(sides).ok().filter(|sides| !sides.iter().any(Range::is_empty))
        else {
            let message = format!("expected `PARAMETER=VALUE`, found `{}`", &text[piece.clone()]);
            reader.error(&line.part(piece), message);
            return None;
        };
        let (name, value) = (line.part(name), line.part(value));
        let mut parameters = action.parameters().enumerate();
        let Some((place, (_, kind))) = parameters.find(|(_, (known, _))| name.as_text() == Some(known))
        else {
            reader.unknown(&name, "parameter", action.parameters().map(|(known, _)| known));
            continue;
        };
        if pattern.iter().any(|&(given, _)| given == place) {
            reader.error(&name, "this parameter is given twice");
        }
        pattern.extend(
            literal(reader, &value, kind, action.parameter_values(place)).map(|value| (place, value)),
        );
    }
    pattern.sort_by_key(|&(place, _)| place);
    Some(pattern)
}

/// Reads some text as the value that it would be under `set`.
fn literal(reader: &mut Reader, at: &Item, kind: ValueType, enum_values: &[String]) -> Option<Value> {
    let text = at.as_text()?;
    if ["null", "~"].contains(&text) {
        reader.error(at, "an argument is never unset");
        return None;
    }
    let mut inner = Reader::new();
    let Some(item) = inner.parse(&Source::new("", text)) else {
        reader.expected(at, &format!("a value of type `{kind}`"));
        return None;
    };
    let value = inner.value(&item, kind, enum_values);
    let error = match inner.finish_with(value) {
        Ok(value) => return Some(value),
        Err(error) => error,
    };
    for fault in error.diagnostics() {
        let hint = fault.suggestion().map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        reader.error(at, format!("{}{hint}", fault.message()));
    }
    None
}
