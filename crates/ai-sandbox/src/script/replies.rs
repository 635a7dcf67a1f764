//! A script's `host`, `stops` and `answers`: what the host says when it is told or asked something.

use std::collections::BTreeMap;

use ai_core::internal::document::{Entry, Fields, Item, Reader};
use ai_core::{ActionId, KeyId, KeyInfo, Library, Outcome, Value, ValueType};

use super::values::{self, Pattern};
use crate::assets;

/// The fields of a script, or of one of its agents, that are read here.
pub(super) const FIELDS: &[&str] = &["host", "stops", "answers"];

pub(super) const OUTCOMES: [(&str, Outcome); 2] =
    [("success", Outcome::Success), ("failure", Outcome::Failure)];

#[derive(Clone, Debug, Default)]
pub(super) struct Replies {
    results: BTreeMap<ActionId, InTurn<Outcome>>,
    acknowledgements: BTreeMap<ActionId, InTurn<()>>,
    answers: BTreeMap<KeyId, Vec<Case>>,
}

/// `None` stands for `never`.
type InTurn<Content> = Vec<Option<Reply<Content>>>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Reply<Content> {
    /// In ticks.
    pub after: u64,
    pub content: Content,
}

/// The answers that have the same `with`.
#[derive(Clone, Debug)]
struct Case {
    with: Pattern,
    replies: InTurn<Answer>,
}

#[derive(Clone, Copy, Debug)]
enum Answer {
    Literal(Value),
    Argument(usize),
}

impl Replies {
    pub fn read(reader: &mut Reader, library: &Library, fields: Fields) -> Self {
        Self {
            results: section(reader, fields, "host", |reader, entry| {
                let replies = replies(reader, &entry.value, &["after", "result"], |reader, fields| {
                    reader
                        .required(fields, "result")
                        .and_then(|item| reader.choice(item, "result", &OUTCOMES))
                });
                Some((library.read_action(reader, &entry.key)?, replies))
            }),
            acknowledgements: section(reader, fields, "stops", |reader, entry| {
                let action = assets::slow_action(reader, library, entry)?;
                Some((action, replies(reader, &entry.value, &["after"], |_, _| Some(()))))
            }),
            answers: section(reader, fields, "answers", |reader, entry| {
                let key = assets::key(reader, library, entry)?;
                if !key.is_asked() {
                    let message =
                        "this key has no `ask`, so the host is never asked for it; write it under `set`";
                    reader.error(&entry.key, message);
                }
                Some((key.id(), cases(reader, key, &entry.value)))
            }),
        }
    }
}

fn section<About: Ord, Content>(
    reader: &mut Reader,
    fields: Fields,
    name: &str,
    read: impl Fn(&mut Reader, &Entry) -> Option<(About, Content)>,
) -> BTreeMap<About, Content> {
    let entries = fields.get(name).map_or(&[][..], |item| reader.entries(item));
    entries.iter().filter_map(|entry| read(reader, entry)).collect()
}

pub(super) fn delay(reader: &mut Reader, after: &Item) -> Option<u64> {
    reader.integer(after, 0..=u64::from(u32::MAX))
}

fn replies<Content>(
    reader: &mut Reader,
    list: &Item,
    known: &[&str],
    content: impl Fn(&mut Reader, Fields) -> Option<Content>,
) -> InTurn<Content> {
    let items = reader.list(list);
    let reply = |item| {
        if is_never(item) {
            return None;
        }
        let fields = reader.fields(item, known);
        let after = reader.required(fields, "after").and_then(|item| delay(reader, item));
        Some(Reply { content: content(reader, fields)?, after: after? })
    };
    items.iter().map(reply).collect()
}

fn is_never(item: &Item) -> bool {
    item.as_text() == Some("never")
}

/// In the order in which they are tried: as written, but with the case that fits any arguments last.
fn cases(reader: &mut Reader, key: KeyInfo, list: &Item) -> Vec<Case> {
    let (mut cases, mut places) = (Vec::new(), BTreeMap::new());
    for item in reader.list(list) {
        let (with, reply) = if is_never(item) { (Pattern::new(), None) } else { case(reader, key, item) };
        let place = *places.entry(format!("{with:?}")).or_insert(cases.len());
        if place == cases.len() {
            cases.push(Case { with, replies: Vec::new() });
        }
        cases[place].replies.push(reply);
    }
    cases.sort_by_key(|case| case.with.is_empty());
    cases
}

fn case(reader: &mut Reader, key: KeyInfo, item: &Item) -> (Pattern, Option<Reply<Answer>>) {
    let fields = reader.fields(item, &["after", "value", "with"]);
    let after = fields.get("after").and_then(|item| delay(reader, item)).unwrap_or(0);
    let with = fields.get("with").map(|item| pattern(reader, key, item)).unwrap_or_default();
    let content = reader.required(fields, "value").and_then(|item| answer(reader, key, item));
    (with, content.map(|content| Reply { after, content }))
}

fn pattern(reader: &mut Reader, key: KeyInfo, with: &Item) -> Pattern {
    let names: Vec<&str> = key.parameters().map(|(name, _)| name).collect();
    if names.is_empty() {
        reader.error(with, format!("`{}` has no `params`, so its queries have no arguments", key.name()));
        return Pattern::new();
    }
    let given = reader.fields(with, &names);
    let argument = |(place, (name, kind))| {
        let item = given.get(name)?;
        if item.is_null() {
            reader.error(item, "a question with an unset argument is never asked");
        }
        Some((place, reader.value(item, kind, key.parameter_values(place))?))
    };
    key.parameters().enumerate().filter_map(argument).collect()
}

fn answer(reader: &mut Reader, key: KeyInfo, value: &Item) -> Option<Answer> {
    let is_meant =
        |(name, kind)| value.as_text() == Some(name) && kind == key.kind() && kind != ValueType::Enum;
    match key.parameters().position(is_meant) {
        Some(place) => Some(Answer::Argument(place)),
        None => reader.value(value, key.kind(), key.values()).map(Answer::Literal),
    }
}

/// Hands out one agent's replies in turn, round and round.
#[derive(Debug)]
pub(super) struct Rota<'a> {
    /// The agent's own, and then the script's.
    sources: [&'a Replies; 2],
    turns: BTreeMap<Subject, usize>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Start(ActionId),
    Stop(ActionId),
    /// With the place of its case.
    Query(KeyId, usize),
}

impl<'a> Rota<'a> {
    pub fn new(own: &'a Replies, shared: &'a Replies) -> Self {
        Self { sources: [own, shared], turns: BTreeMap::new() }
    }

    pub fn result(&mut self, action: ActionId) -> Option<Reply<Outcome>> {
        let replies = self.sources.iter().find_map(|source| source.results.get(&action))?;
        self.next(Subject::Start(action), replies)
    }

    pub fn acknowledgement(&mut self, action: ActionId) -> Option<Reply<()>> {
        let replies = self.sources.iter().find_map(|source| source.acknowledgements.get(&action))?;
        self.next(Subject::Stop(action), replies)
    }

    pub fn answer(&mut self, key: KeyId, arguments: &[Value]) -> Option<Reply<Value>> {
        let cases = self.sources.iter().find_map(|source| source.answers.get(&key))?;
        let case = cases.iter().position(|case| values::fits(&case.with, arguments))?;
        let Reply { after, content } = self.next(Subject::Query(key, case), &cases[case].replies)?;
        let content = match content {
            Answer::Literal(value) => value,
            Answer::Argument(place) => *arguments.get(place)?,
        };
        Some(Reply { after, content })
    }

    fn next<Content: Copy>(&mut self, subject: Subject, replies: &InTurn<Content>) -> Option<Reply<Content>> {
        let turn = self.turns.entry(subject).or_default();
        let reply = *replies.get(*turn)?;
        *turn = (*turn + 1) % replies.len();
        reply
    }
}
