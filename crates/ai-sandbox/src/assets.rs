//! The assets that a script or a scene names, and the names that it takes from them.

use std::path::Path;

use ai_core::internal::document::{Entry, Item, Reader};
use ai_core::limits::MAX_EXPANDED_BYTES;
use ai_core::{ActionId, KeyInfo, Library, LoadError, Source};

const MAX_ASSETS: usize = 1024;

/// Loads an `assets` field: a path, an asset, or a list of either. `open` is given each path.
pub(crate) fn library(
    reader: &mut Reader,
    assets: &Item,
    open: &mut dyn FnMut(&str) -> Result<Source, LoadError>,
) -> Option<Library> {
    let items = assets.as_list().filter(|items| !items.is_empty()).unwrap_or(std::slice::from_ref(assets));
    if let Some(extra) = items.get(MAX_ASSETS) {
        reader.error(extra, format!("more assets than the limit of {MAX_ASSETS}"));
        return None;
    }
    let (mut sources, mut bytes) = (Vec::new(), 0);
    for item in items {
        let source = match (item.as_text(), item.as_mapping()) {
            (Some(path), _) => open(path).map_err(|error| note_unopened(reader, item, error)).ok(),
            (_, Some(_)) => Some(Source::from_item(item)),
            _ => {
                reader.expected(item, "the path of an asset, or an asset");
                None
            }
        };
        bytes += source.as_ref().map_or(0, |source| source.text().len());
        if bytes > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES >> 20;
            reader.error(item, format!("together the assets are larger than the limit of {limit} MiB"));
            return None;
        }
        sources.extend(source);
    }
    if sources.len() < items.len() {
        return None;
    }
    Library::load(&sources).map_err(|error| reader.include(error)).ok()
}

/// An error with no place in the asset is put at its path.
fn note_unopened(reader: &mut Reader, path: &Item, error: LoadError) {
    match error.diagnostics() {
        [only] if only.line().is_none() => match namesake(Path::new(only.file())) {
            Some((written, right)) => reader.wrong_case(path, written, &right),
            None => reader.error(path, format!("{}: {}", only.file(), only.message())),
        },
        _ => reader.include(error),
    }
}

/// The part of a missing path that is there in another letter case, which Windows and macOS would have accepted.
fn namesake(path: &Path) -> Option<(&str, String)> {
    let missing = path.ancestors().take_while(|part| part.file_name().is_some() && !part.exists()).last()?;
    let written = missing.file_name()?.to_str()?;
    let beside = Path::new(".").join(missing.parent()?).read_dir().ok()?;
    let mut names = beside.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    Some((written, names.find(|name| name != written && name.to_lowercase() == written.to_lowercase())?))
}

/// An action that declares a `slow_stop`.
pub(crate) fn slow_action(reader: &mut Reader, library: &Library, entry: &Entry) -> Option<ActionId> {
    let action = library.read_action(reader, &entry.key)?;
    if !library.action_info(action)?.stops_slowly() {
        reader.error(&entry.key, "this action has no `slow_stop`, so its Stops are not acknowledged");
    }
    Some(action)
}

pub(crate) fn key<'a>(reader: &mut Reader, library: &'a Library, entry: &Entry) -> Option<KeyInfo<'a>> {
    library.key_info(library.read_key(reader, &entry.key)?)
}

/// A key that holds a value, as a question does not.
pub(crate) fn stored_key<'a>(
    reader: &mut Reader,
    library: &'a Library,
    entry: &Entry,
) -> Option<KeyInfo<'a>> {
    let key = key(reader, library, entry)?;
    if key.parameters().len() > 0 {
        reader.error(&entry.key, "this is a question, which holds no value; answer it under `answers`");
        return None;
    }
    Some(key)
}
