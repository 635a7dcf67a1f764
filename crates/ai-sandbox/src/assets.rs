//! The assets that a script or a scene names, and the names that it takes from them.

use ai_core::internal::document::{Entry, Item, Reader};
use ai_core::{ActionId, BrainId, KeyInfo, Library, LoadError, Source};

/// Loads an `assets` field: a path, an asset, or a list of either. `open` is given each path.
pub(crate) fn library(
    reader: &mut Reader,
    assets: &Item,
    open: &mut dyn FnMut(&str) -> Result<Source, LoadError>,
) -> Option<Library> {
    let items = assets.as_list().filter(|items| !items.is_empty()).unwrap_or(std::slice::from_ref(assets));
    let source = |item: &Item| match (item.as_text(), item.as_mapping()) {
        (Some(path), _) => open(path).map_err(|error| reader.include(error)).ok(),
        (_, Some(_)) => Some(Source::from_item(item)),
        _ => {
            reader.expected(item, "the path of an asset, or an asset");
            None
        }
    };
    let sources: Vec<Source> = items.iter().filter_map(source).collect();
    if sources.len() < items.len() {
        return None;
    }
    Library::load(&sources).map_err(|error| reader.include(error)).ok()
}

pub(crate) fn brain(reader: &mut Reader, library: &Library, name: &Item) -> Option<BrainId> {
    let brain = library.brain(reader.text(name)?);
    brain.map_err(|_| reader.unknown(name, "brain", library.brains().map(|(_, name)| name))).ok()
}

pub(crate) fn action(reader: &mut Reader, library: &Library, entry: &Entry) -> Option<ActionId> {
    let action = library.action(entry.name());
    action
        .map_err(|_| reader.unknown(&entry.key, "action", library.actions().map(|action| action.name())))
        .ok()
}

/// An action that declares a `slow_stop`.
pub(crate) fn slow_action(reader: &mut Reader, library: &Library, entry: &Entry) -> Option<ActionId> {
    let action = action(reader, library, entry)?;
    if !library.action_info(action)?.stops_slowly() {
        reader.error(&entry.key, "this action has no `slow_stop`, so its Stops are not acknowledged");
    }
    Some(action)
}

pub(crate) fn key<'a>(reader: &mut Reader, library: &'a Library, entry: &Entry) -> Option<KeyInfo<'a>> {
    let key = library.key_id(entry.name());
    library.key_info(
        key.map_err(|_| reader.unknown(&entry.key, "key", library.keys().map(|key| key.name()))).ok()?,
    )
}
