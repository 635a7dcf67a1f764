//! From a script's document to a [`Script`].

use std::path::Path;

use ai_core::internal::document::{Entry, Fields, Item, Reader};
use ai_core::{ActionId, KeyId, Library, LoadError, Outcome, Source, Value};

use super::stage::{self, Stage};
use super::timetable::Timetable;
use super::{MAX_TICKS, Replies, Reply, Script};
use crate::assets::{self, key};

const FIELDS: &[&str] =
    &["assets", "brain", "seed", "dt", "ticks", "host", "stops", "answers", "set", "expect"];
const OUTCOMES: [(&str, Outcome); 2] = [("success", Outcome::Success), ("failure", Outcome::Failure)];

pub(super) fn script(source: &Source, folder: &Path) -> Result<Script, LoadError> {
    let mut reader = Reader::new();
    let script = reader.parse(source).and_then(|root| contents(&mut reader, &root, folder));
    let Some(script) = script else { return reader.finish_with(None) };
    Ok(Script { warnings: reader.finish()?, ..script })
}

fn contents(reader: &mut Reader, root: &Item, folder: &Path) -> Option<Script> {
    if root.get("wily").is_some() && root.get("assets").is_none() {
        reader.error(root, "this is an asset, not a script; a script names its asset under `assets`");
        return None;
    }
    let fields = reader.fields(root, &[FIELDS, stage::FIELDS].concat());
    let seed = fields.get("seed").and_then(|item| reader.integer(item, 0..=u64::MAX)).unwrap_or(0);
    let dt = reader.required(fields, "dt").and_then(|item| reader.non_negative(item));
    let ticks = reader.required(fields, "ticks").and_then(|item| reader.integer(item, 0..=MAX_TICKS));
    let brain = reader.required(fields, "brain");

    let assets = reader.required(fields, "assets")?;
    let library = assets::library(reader, assets, &mut |path| Source::from_file(folder.join(path)))?;
    let brain = brain.and_then(|item| library.read_brain(reader, item));
    let results = section(reader, fields, "host", |reader, entry| results(reader, &library, entry));
    let acknowledgements =
        section(reader, fields, "stops", |reader, entry| acknowledgements(reader, &library, entry));
    let answers = section(reader, fields, "answers", |reader, entry| answers(reader, &library, entry));
    let timetable = fields.get("set").map(|item| Timetable::read(reader, &library, item)).unwrap_or_default();
    let expected = fields.get("expect").map(|item| expected(reader, &library, item));
    let stage = Stage::read(reader, &library, fields);
    warn_of_late_entries(reader, fields, ticks?);
    Some(Script {
        warnings: Vec::new(),
        library,
        brain: brain?,
        seed,
        dt: dt?,
        ticks: ticks?,
        results,
        acknowledgements,
        answers,
        timetable,
        stage,
        expected,
    })
}

fn warn_of_late_entries(reader: &mut Reader, fields: Fields, ticks: u64) {
    let lists =
        ["set", "entities", "noises", "damage"].into_iter().filter_map(|name| fields.get(name)?.as_list());
    for tick in lists.flatten().filter_map(|entry| entry.get("tick")) {
        if tick.as_number().is_some_and(|tick| tick >= ticks as f64) {
            reader.warn(tick, format!("this is never reached: `ticks` is {ticks}, and they count from 0"));
        }
    }
}

fn section<About: Ord, Content>(
    reader: &mut Reader,
    fields: Fields,
    name: &str,
    read: impl Fn(&mut Reader, &Entry) -> Option<(About, Vec<Reply<Content>>)>,
) -> Replies<About, Content> {
    let entries = fields.get(name).map_or(&[][..], |item| reader.entries(item));
    entries.iter().filter_map(|entry| read(reader, entry)).collect()
}

fn results(reader: &mut Reader, library: &Library, entry: &Entry) -> Option<(ActionId, Vec<Reply<Outcome>>)> {
    let replies = replies(reader, &entry.value, &["after", "result"], |reader, fields| {
        reader.required(fields, "result").and_then(|item| reader.choice(item, "result", &OUTCOMES))
    });
    Some((library.read_action(reader, &entry.key)?, replies))
}

fn acknowledgements(
    reader: &mut Reader,
    library: &Library,
    entry: &Entry,
) -> Option<(ActionId, Vec<Reply<()>>)> {
    let action = assets::slow_action(reader, library, entry)?;
    Some((action, replies(reader, &entry.value, &["after"], |_, _| Some(()))))
}

fn answers(reader: &mut Reader, library: &Library, entry: &Entry) -> Option<(KeyId, Vec<Reply<Value>>)> {
    let key = key(reader, library, entry)?;
    if !key.is_asked() {
        reader.error(
            &entry.key,
            "this key has no `ask`, so the host is never asked for it; write it under `set`",
        );
    }
    let replies = replies(reader, &entry.value, &["after", "value"], |reader, fields| {
        reader.required(fields, "value").and_then(|item| reader.value(item, key.kind(), key.values()))
    });
    Some((key.id(), replies))
}

fn replies<Content>(
    reader: &mut Reader,
    list: &Item,
    known: &[&str],
    content: impl Fn(&mut Reader, Fields) -> Option<Content>,
) -> Vec<Reply<Content>> {
    let items = reader.list(list);
    let reply = |item| {
        let fields = reader.fields(item, known);
        let after =
            reader.required(fields, "after").and_then(|item| reader.integer(item, 0..=u64::from(u32::MAX)));
        Some(Reply { content: content(reader, fields)?, after: after? })
    };
    items.iter().filter_map(reply).collect()
}

fn expected(reader: &mut Reader, library: &Library, list: &Item) -> Vec<String> {
    let items = reader.list(list);
    items.iter().filter_map(|item| command(reader, library, item)).collect()
}

/// A line of `expect`, as an [`Issued`](super::Issued) would display it.
fn command(reader: &mut Reader, library: &Library, line: &Item) -> Option<String> {
    let text = line.as_text().unwrap_or_default().trim_end();
    let words: Vec<&str> = text.split_whitespace().take(4).collect();
    let (&[_, verb, action], Some(Ok(tick))) = (&words[..], words.first().map(|tick| tick.parse::<u64>()))
    else {
        reader.expected(line, "a tick, then `start`, `update` or `stop`, then an action");
        return None;
    };
    let before_action = text[..text.len() - action.len()].trim_end();
    let verbs = [("start", ()), ("update", ()), ("stop", ())];
    reader.choice(&line.part(before_action.len() - verb.len()..before_action.len()), "command", &verbs);
    library.read_action(reader, &line.part(text.len() - action.len()..text.len()));
    Some(format!("{tick} {verb} {action}"))
}
