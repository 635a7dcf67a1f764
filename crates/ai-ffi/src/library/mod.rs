//! Loading libraries, and looking names up in them.

pub(crate) mod contents;
pub(crate) mod diagnostics;

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ai_core::{Library, LoadError, Source};

use self::contents::Catalogue;
use self::diagnostics::WilyDiagnostics;
use crate::boundary::{
    Buffer, Error, Poison, Result, WILY_ERROR_INVALID_ID, WilyBool, WilyStatus, WilyText, array, create,
    destroy, enter, fetch, guard, owner, required,
};
use crate::ids::{WilyAction, WilyBrain, WilyKey, WilySenses, WilyTeam, wrong_kind};
use crate::value::WilyValue;

/// Keys, actions and brains, checked and compiled. It never changes, so any number of threads can share it.
/// Whatever is made from it keeps what it needs, and may outlive it.
pub struct WilyLibrary {
    pub(crate) core: Library,
    catalogue: Catalogue,
    poison: Poison,
}
owner!(WilyLibrary, "the library");

impl WilyLibrary {
    pub(crate) fn new(core: Library) -> Self {
        Self { catalogue: Catalogue::of(&core), core, poison: Poison::default() }
    }
}

/// One asset file, in memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilySource {
    /// What its errors call it.
    name: WilyText,
    /// YAML or JSON, as read from a file: UTF-8 or UTF-16, with or without a byte-order mark.
    text: WilyText,
}

/// Whether a file is meant as an asset, and is not one of the scenes and scripts that may lie in the same folder.
/// A file that is neither, or cannot be decoded, counts as an asset, so that loading it reports its mistake.
#[unsafe(no_mangle)]
pub extern "C" fn wily_source_is_asset(
    source: Option<&WilySource>,
    out_is_asset: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    fetch(out_is_asset, || {
        let source = required(source, "`source`")?;
        let (name, text) = (source.name.get("a source's name")?, source.text.bytes("a source's text")?);
        Ok(Source::from_bytes(name, text).map_or(true, |source| source.is_asset()).into())
    })
}

/// Loads several assets as one library. Assets with mistakes give WILY_ERROR_INVALID_ASSET.
///
/// `optional_diagnostics` receives every error, or on success every warning, and the host destroys it.
/// It receives null if the arguments themselves were refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_library_load(
    sources: *const WilySource,
    count: usize,
    out_library: Option<&mut MaybeUninit<*mut WilyLibrary>>,
    optional_diagnostics: Option<&mut MaybeUninit<*mut WilyDiagnostics>>,
) -> WilyStatus {
    load(out_library, optional_diagnostics, || {
        // SAFETY: the header requires an array of that length.
        let sources = unsafe { array(sources, count, "`sources`") }?.iter();
        let texts = sources
            .map(|source| Ok((source.name.get("a source's name")?, source.text.bytes("a source's text")?)));
        let texts: Vec<_> = texts.collect::<Result<_>>()?;
        let sources: std::result::Result<Vec<_>, _> =
            texts.into_iter().map(|(name, text)| Source::from_bytes(name, text)).collect();
        Ok(sources.and_then(|sources| Library::load(&sources)))
    })
}

/// As wily_library_load, reading the files. Paths are UTF-8 on every system.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_library_load_files(
    paths: *const WilyText,
    count: usize,
    out_library: Option<&mut MaybeUninit<*mut WilyLibrary>>,
    optional_diagnostics: Option<&mut MaybeUninit<*mut WilyDiagnostics>>,
) -> WilyStatus {
    load(out_library, optional_diagnostics, || {
        // SAFETY: the header requires an array of that length.
        let paths = unsafe { array(paths, count, "`paths`") }?;
        Ok(Library::from_files(WilyText::get_all(paths, "a path")?))
    })
}

fn load(
    out_library: Option<&mut MaybeUninit<*mut WilyLibrary>>,
    diagnostics: Option<&mut MaybeUninit<*mut WilyDiagnostics>>,
    body: impl FnOnce() -> Result<std::result::Result<Library, LoadError>>,
) -> WilyStatus {
    let diagnostics = diagnostics.map(|out| out.write(std::ptr::null_mut()));
    create(out_library, || {
        let loaded = body()?;
        if let Some(out) = diagnostics {
            let found = loaded.as_ref().map_or_else(LoadError::diagnostics, Library::warnings);
            *out = Box::into_raw(Box::new(WilyDiagnostics::new(found)));
        }
        Ok(WilyLibrary::new(loaded?))
    })
}

/// Frees a library and its views.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_destroy(library: Option<Box<WilyLibrary>>) {
    destroy(library);
}

/// The key of that name. Like each look-up, it suggests the nearest spelling when it fails.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_find_key(
    library: Option<&WilyLibrary>,
    name: WilyText,
    out_key: Option<&mut MaybeUninit<WilyKey>>,
) -> WilyStatus {
    fetch(out_key, || Ok(enter(library)?.core.key_id(name.get("`name`")?)?.into()))
}

/// The action of that name.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_find_action(
    library: Option<&WilyLibrary>,
    name: WilyText,
    out_action: Option<&mut MaybeUninit<WilyAction>>,
) -> WilyStatus {
    fetch(out_action, || Ok(enter(library)?.core.action(name.get("`name`")?)?.into()))
}

/// The tree, utility set or GOAP domain of that name.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_find_brain(
    library: Option<&WilyLibrary>,
    name: WilyText,
    out_brain: Option<&mut MaybeUninit<WilyBrain>>,
) -> WilyStatus {
    fetch(out_brain, || Ok(enter(library)?.core.brain(name.get("`name`")?)?.into()))
}

/// The team of that name.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_find_team(
    library: Option<&WilyLibrary>,
    name: WilyText,
    out_team: Option<&mut MaybeUninit<WilyTeam>>,
) -> WilyStatus {
    fetch(out_team, || Ok(enter(library)?.core.team(name.get("`name`")?)?.into()))
}

/// The sense profile of that name.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_find_senses(
    library: Option<&WilyLibrary>,
    name: WilyText,
    out_senses: Option<&mut MaybeUninit<WilySenses>>,
) -> WilyStatus {
    fetch(out_senses, || Ok(enter(library)?.core.senses(name.get("`name`")?)?.into()))
}

/// The value of that name, among those of an enum key. Like an id, it keeps its meaning through a reload.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_find_enum_value(
    library: Option<&WilyLibrary>,
    key: WilyKey,
    name: WilyText,
    out_value: Option<&mut MaybeUninit<WilyValue>>,
) -> WilyStatus {
    fetch(out_value, || {
        let library = enter(library)?;
        let key = library.core.key_info(key.get()?).ok_or_else(|| not_in_library(key.0))?;
        Ok(library.core.enum_value(key.id(), name.get("`name`")?)?.into())
    })
}

/// Copies out the name of a key, an action, a brain, a team or a sense profile. An action that a reload has
/// removed keeps its name, for the Stops that name it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_library_copy_name(
    library: Option<&WilyLibrary>,
    id: u64,
    buffer: *mut c_char,
    capacity: usize,
    out_length: Option<&mut MaybeUninit<usize>>,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires a buffer of that capacity.
        let buffer = unsafe { Buffer::new(buffer, capacity, out_length) }?;
        buffer.fill_text(|| name_of(&enter(library)?.core, id).map(str::to_owned))
    })
}

fn name_of(library: &Library, id: u64) -> Result<&str> {
    let name = (WilyKey(id).decode().map(|key| library.key_info(key).map_or("", |key| key.name())))
        .or_else(|| WilyAction(id).decode().map(|action| library.action_name(action)))
        .or_else(|| WilyBrain(id).decode().map(|brain| library.brain_name(brain)))
        .or_else(|| WilyTeam(id).decode().map(|team| library.team_name(team)))
        .or_else(|| WilySenses(id).decode().map(|senses| library.senses_name(senses)))
        .ok_or_else(|| wrong_kind(id, "an id from a library"))?;
    if name.is_empty() { Err(not_in_library(id)) } else { Ok(name) }
}

fn not_in_library(id: u64) -> Error {
    Error::new(
        WILY_ERROR_INVALID_ID,
        format_args!("the library has no id {id:#x}; a reload may have removed it"),
    )
}
