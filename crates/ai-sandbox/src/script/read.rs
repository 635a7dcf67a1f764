//! From a script's document to a [`Script`].

use std::path::Path;

use ai_core::internal::document::{Fields, Item, Reader};
use ai_core::{EntityId, LoadError, Source};

use super::agents::{self, Agents};
use super::claims::Claims;
use super::expected_commands::ExpectedCommands;
use super::expected_keys::ExpectedKeys;
use super::replies::{self, Replies};
use super::stage::{self, Stage};
use super::timetable::Timetable;
use super::{MAX_TICKS, Script};
use crate::assets;

const FIELDS: &[&str] = &[
    "assets",
    "agents",
    "seed",
    "dt",
    "ticks",
    "set",
    "groups",
    "claims",
    "expect",
    "expect_keys",
    "healthy",
];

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
    let fields = reader.fields(root, &[FIELDS, agents::FIELDS, replies::FIELDS, stage::FIELDS].concat());
    let seed = fields.get("seed").and_then(|item| reader.integer(item, 0..=u64::MAX)).unwrap_or(0);
    let dt = reader.required(fields, "dt").and_then(|item| reader.non_negative(item));
    let ticks = reader.required(fields, "ticks").and_then(|item| reader.integer(item, 0..=MAX_TICKS));
    if fields.get("agents").is_none() {
        reader.required(fields, "brain");
    }

    let assets = reader.required(fields, "assets")?;
    let library = assets::library(reader, assets, &mut |path| Source::from_file(folder.join(path)))?;
    let mut agents = Agents::read(reader, &library, fields);
    let replies = Replies::read(reader, &library, fields);
    let timetable = Timetable::read(reader, &library, &mut agents, fields);
    let claims = fields.get("claims").map(|item| Claims::read(reader, &library, &agents, item));
    let commands = fields.get("expect").map(|item| ExpectedCommands::read(reader, &library, &agents, item));
    let keys = fields.get("expect_keys").map(|item| ExpectedKeys::read(reader, &library, &agents, item));
    let stage = Stage::read(reader, &library, &agents, fields);
    let must_be_healthy = fields.get("healthy").and_then(|item| reader.boolean(item)).unwrap_or(false);
    note_late_entries(reader, fields, ticks?);
    Some(Script {
        warnings: Vec::new(),
        library,
        agents,
        seed,
        dt: dt?,
        ticks: ticks?,
        replies,
        timetable,
        claims: claims.unwrap_or_default(),
        stage,
        must_be_healthy,
        expected_commands: commands,
        expected_keys: keys.unwrap_or_default(),
    })
}

/// An expectation that is never tested is an error, since the script would pass without it.
fn note_late_entries(reader: &mut Reader, fields: Fields, ticks: u64) {
    let message = format!("this is never reached: `ticks` is {ticks}, and they count from 0");
    let late = |section| {
        let entries = fields.get(section).and_then(Item::as_list).unwrap_or_default();
        let given = entries.iter().filter_map(|entry| entry.get("tick"));
        given.filter(|tick| tick.as_number().is_some_and(|tick| tick >= ticks as f64))
    };
    let calls = ["set", "groups", "claims", "entities", "noises", "damage"];
    calls.into_iter().flat_map(late).for_each(|tick| reader.warn(tick, "late_entry", &message));
    late("expect_keys").for_each(|tick| reader.error(tick, &message));
}

/// The entries of a section that is a list, if it is there.
pub(super) fn items<'a>(reader: &mut Reader, script: Fields<'a>, section: &str) -> &'a [Item] {
    script.get(section).map_or(&[], |list| reader.list(list))
}

pub(super) fn tick(reader: &mut Reader, entry: Fields) -> Option<u64> {
    reader.required(entry, "tick").and_then(|item| reader.integer(item, 0..=u64::MAX))
}

pub(super) fn entity(reader: &mut Reader, item: &Item) -> Option<EntityId> {
    reader.integer(item, 0..=u64::MAX).map(EntityId)
}
