//! Gathers the sections of several files.

use std::collections::HashMap;

use super::expression::{RESERVED_WORDS, is_identifier};
use crate::asset::FORMAT_VERSION;
use crate::document::{Diagnostic, Entry, Item, Reader, Source, quoted};
use crate::value::limits::{MAX_DECLARATIONS, MAX_NAME_LENGTH};

const TOP_FIELDS: &[&str] = &[
    "wily",
    "$schema",
    "allow",
    "keys",
    "beliefs",
    "actions",
    "cooldowns",
    "slots",
    "trees",
    "utility",
    "goap",
    "teams",
    "senses",
    "rules",
];

/// The entries of each section, from all files in order. No name is there twice in one namespace, but for a brain's under
/// `rules`.
pub(super) struct Sections {
    /// The whole of each.
    pub files: Vec<Item>,
    pub keys: Vec<Entry>,
    pub beliefs: Vec<Entry>,
    pub actions: Vec<Entry>,
    pub cooldowns: Vec<Entry>,
    pub slots: Vec<Entry>,
    pub trees: Vec<Entry>,
    pub utility: Vec<Entry>,
    pub goap: Vec<Entry>,
    pub teams: Vec<Entry>,
    pub senses: Vec<Entry>,
    pub rules: Vec<Entry>,
}

impl Sections {
    /// `None` if a file could not be read at all: whatever it declares would be reported as unknown.
    pub(super) fn read(reader: &mut Reader, sources: &[Source]) -> Option<Self> {
        if sources.is_empty() {
            reader.note(Diagnostic::about(&Source::new("library", ""), "there is no asset to load"));
        }
        let files: Vec<Item> = sources.iter().filter_map(|source| file(reader, source)).collect();
        if files.len() < sources.len() {
            return None;
        }
        let [keys, beliefs] = namespace(reader, &files, ["keys", "beliefs"])?;
        let [actions] = namespace(reader, &files, ["actions"])?;
        let [cooldowns] = namespace(reader, &files, ["cooldowns"])?;
        let [slots] = namespace(reader, &files, ["slots"])?;
        let [trees, utility, goap] = namespace(reader, &files, ["trees", "utility", "goap"])?;
        let [teams] = namespace(reader, &files, ["teams"])?;
        let [senses] = namespace(reader, &files, ["senses"])?;
        let rules = files.iter().filter_map(|file| file.get("rules"));
        let rules = rules.flat_map(|item| reader.entries(item)).cloned().collect();
        Some(Self {
            files,
            keys,
            beliefs,
            actions,
            cooldowns,
            slots,
            trees,
            utility,
            goap,
            teams,
            senses,
            rules,
        })
    }
}

fn file(reader: &mut Reader, source: &Source) -> Option<Item> {
    let root = reader.parse(source)?;
    if root.as_mapping().is_none() {
        reader.expected(&root, &format!("an asset, which starts with `wily: {FORMAT_VERSION}`"));
        return None;
    }
    match root.get("wily").map(|version| (version, version.as_number())) {
        Some((_, Some(number))) if number == f64::from(FORMAT_VERSION) => {}
        Some((version, Some(number))) if number > f64::from(FORMAT_VERSION) => {
            let message =
                format!("this asset is of a newer format; this Wily reads `wily: {FORMAT_VERSION}`");
            return reader.refuse(version, message);
        }
        Some((version, _)) => reader.expected(version, &format!("the format's version, {FORMAT_VERSION}")),
        // That is reported as an unknown field.
        None if root.as_mapping()?.iter().any(|entry| entry.name().eq_ignore_ascii_case("wily")) => {}
        None => reader.error(&root, format!("the format's version is missing; add `wily: {FORMAT_VERSION}`")),
    }
    reader.fields(&root, TOP_FIELDS);
    Some(root)
}

/// The entries of some sections whose names must all differ. `None` if there are too many.
fn namespace<const N: usize>(
    reader: &mut Reader,
    files: &[Item],
    sections: [&str; N],
) -> Option<[Vec<Entry>; N]> {
    let mut gathered = [const { Vec::new() }; N];
    let mut first_seen = HashMap::new();
    for (section, entries) in sections.into_iter().zip(&mut gathered) {
        let items = files.iter().filter_map(|file| file.get(section));
        for entry in items.flat_map(|item| reader.entries(item)).collect::<Vec<_>>() {
            if let Some(&(other, first)) = first_seen.get(entry.name()) {
                let (name, file) = (quoted(entry.name()), Item::source(first).name());
                reader.error(&entry.key, format!("{name} is already declared, under `{other}` in {file}"));
            } else if entries.len() == MAX_DECLARATIONS {
                let message = format!("`{section}` has more names than the limit of {MAX_DECLARATIONS}");
                return reader.refuse(&entry.key, message);
            } else {
                check_identifier(reader, &entry.key);
                first_seen.insert(entry.name(), (section, &entry.key));
                entries.push(entry.clone());
            }
        }
    }
    Some(gathered)
}

pub(super) fn check_identifier(reader: &mut Reader, item: &Item) {
    let name = item.as_name().unwrap_or_default();
    if name.chars().count() > MAX_NAME_LENGTH {
        reader.error(item, format!("this name is longer than the limit of {MAX_NAME_LENGTH} characters"));
    } else if !is_identifier(name) {
        let message =
            format!("{} is not a name: use letters, digits and `_`, and no digit first", quoted(name));
        reader.error(item, message);
    }
}

/// For a name that expressions will read.
pub(super) fn check_unreserved(reader: &mut Reader, item: &Item) {
    if let Some(word) = item.as_text().filter(|word| RESERVED_WORDS.contains(word)) {
        reader.error(item, format!("`{word}` has a meaning in expressions, so it cannot be a name"));
    }
}
