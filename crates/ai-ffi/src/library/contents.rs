//! What a library declares.

use std::mem::MaybeUninit;

use ai_core::{ActionInfo, KeyInfo, KeyScope, Library, ValueType};

use super::{WilyLibrary, not_in_library};
use crate::boundary::{Arena, Result, WilyBool, WilyStatus, WilyText, enter, fetch};
use crate::ids::{WilyAction, WilyBrain, WilyKey};
use crate::value::{WilyValue, WilyValueType, type_number};

/// One of WILY_SCOPE_*.
pub type WilyKeyScope = u32;

/// Each agent has its own.
pub const WILY_SCOPE_AGENT: WilyKeyScope = 0;
/// The members of a group share one.
pub const WILY_SCOPE_GROUP: WilyKeyScope = 1;
/// Every agent shares one.
pub const WILY_SCOPE_WORLD: WilyKeyScope = 2;

/// A parameter of an action or a question, or a field of a list. An action's or a list's that a reload has removed
/// keeps its place, with an empty name; such a parameter's argument is unset.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyFieldInfo {
    /// As declared.
    name: WilyText,
    /// An enum's values, by number. One that a reload has removed has an empty name.
    values: *const WilyText,
    value_count: usize,
    /// As declared.
    r#type: WilyValueType,
    padding: u32,
}

/// A question's parameters, in the order of its arguments.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyParameters {
    items: *const WilyFieldInfo,
    count: usize,
}

/// A key's declaration.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyKeyInfo {
    key: WilyKey,
    name: WilyText,
    /// Its value before anything writes it.
    default_value: WilyValue,
    /// An enum's values, by number. One that a reload has removed has an empty name.
    values: *const WilyText,
    value_count: usize,
    /// A list's fields, in the order of a candidate's.
    fields: *const WilyFieldInfo,
    field_count: usize,
    r#type: WilyValueType,
    scope: WilyKeyScope,
    /// Whether the world asks the host for it.
    is_asked: WilyBool,
    padding: u32,
}

/// An action's declaration.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyActionInfo {
    action: WilyAction,
    name: WilyText,
    /// In the order of a command's arguments.
    parameters: *const WilyFieldInfo,
    parameter_count: usize,
    /// Whether its Stops must be acknowledged.
    stops_slowly: WilyBool,
    padding: u32,
}

/// A brain's declaration.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyBrainInfo {
    brain: WilyBrain,
    name: WilyText,
    /// The names of a GOAP domain's goals.
    goals: *const WilyText,
    goal_count: usize,
}

/// A library's declarations, each kind in the order written.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyLibraryContents {
    keys: *const WilyKeyInfo,
    key_count: usize,
    actions: *const WilyActionInfo,
    action_count: usize,
    brains: *const WilyBrainInfo,
    brain_count: usize,
}

/// The declarations, laid out for C once.
pub(super) struct Catalogue {
    keys: Vec<WilyKeyInfo>,
    /// Of each of those keys.
    parameters: Vec<WilyParameters>,
    actions: Vec<WilyActionInfo>,
    brains: Vec<WilyBrainInfo>,
    _arena: Arena,
}

impl Catalogue {
    pub(super) fn of(library: &Library) -> Self {
        let arena = Arena::default();
        let domains: std::collections::BTreeMap<_, _> =
            library.domains().map(|(name, goals)| (name, arena.texts(goals))).collect();
        let brains = library.brains().map(|(brain, name)| {
            let (goals, goal_count) = domains.get(name).copied().unwrap_or_default();
            WilyBrainInfo { brain: brain.into(), name: arena.text(name), goals, goal_count }
        });
        Self {
            keys: library.keys().map(|key| describe_key(key, &arena)).collect(),
            parameters: library.keys().map(|key| describe_parameters(key, &arena)).collect(),
            actions: library.actions().map(|action| describe_action(action, &arena)).collect(),
            brains: brains.collect(),
            _arena: arena,
        }
    }

    fn place_of(&self, key: WilyKey) -> Result<usize> {
        key.get()?;
        self.keys.iter().position(|info| info.key == key).ok_or_else(|| not_in_library(key.0))
    }
}

fn describe_field((name, kind): (&str, ValueType), values: &[String], arena: &Arena) -> WilyFieldInfo {
    let (values, value_count) = arena.texts(values);
    WilyFieldInfo { name: arena.text(name), values, value_count, r#type: type_number(kind), padding: 0 }
}

fn describe_key(key: KeyInfo, arena: &Arena) -> WilyKeyInfo {
    let (values, value_count) = arena.texts(key.values());
    let describe = |(place, field)| describe_field(field, key.field_values(place), arena);
    let (fields, field_count) = arena.array(key.fields().enumerate().map(describe));
    WilyKeyInfo {
        key: key.id().into(),
        name: arena.text(key.name()),
        default_value: key.default_value().into(),
        values,
        value_count,
        fields,
        field_count,
        r#type: type_number(key.kind()),
        scope: match key.scope() {
            KeyScope::Agent => WILY_SCOPE_AGENT,
            KeyScope::Group => WILY_SCOPE_GROUP,
            _ => WILY_SCOPE_WORLD,
        },
        is_asked: key.is_asked().into(),
        padding: 0,
    }
}

fn describe_parameters(key: KeyInfo, arena: &Arena) -> WilyParameters {
    let describe = |(place, parameter)| describe_field(parameter, key.parameter_values(place), arena);
    let (items, count) = arena.array(key.parameters().enumerate().map(describe));
    WilyParameters { items, count }
}

fn describe_action(action: ActionInfo, arena: &Arena) -> WilyActionInfo {
    let describe = |(place, parameter)| describe_field(parameter, action.parameter_values(place), arena);
    let (parameters, parameter_count) = arena.array(action.parameters().enumerate().map(describe));
    WilyActionInfo {
        action: action.id().into(),
        name: arena.text(action.name()),
        parameters,
        parameter_count,
        stops_slowly: action.stops_slowly().into(),
        padding: 0,
    }
}

/// Every key, action and brain. Valid until the library is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_get_contents(
    library: Option<&WilyLibrary>,
    out_contents: Option<&mut MaybeUninit<WilyLibraryContents>>,
) -> WilyStatus {
    fetch(out_contents, || {
        let Catalogue { keys, actions, brains, .. } = &enter(library)?.catalogue;
        Ok(WilyLibraryContents {
            keys: keys.as_ptr(),
            key_count: keys.len(),
            actions: actions.as_ptr(),
            action_count: actions.len(),
            brains: brains.as_ptr(),
            brain_count: brains.len(),
        })
    })
}

/// One key's declaration. Valid until the library is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_get_key(
    library: Option<&WilyLibrary>,
    key: WilyKey,
    out_info: Option<&mut MaybeUninit<WilyKeyInfo>>,
) -> WilyStatus {
    fetch(out_info, || {
        let catalogue = &enter(library)?.catalogue;
        Ok(catalogue.keys[catalogue.place_of(key)?])
    })
}

/// The parameters of a question, which is an asked key that has some. Any other key has none.
/// Valid until the library is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_get_parameters(
    library: Option<&WilyLibrary>,
    key: WilyKey,
    out_parameters: Option<&mut MaybeUninit<WilyParameters>>,
) -> WilyStatus {
    fetch(out_parameters, || {
        let catalogue = &enter(library)?.catalogue;
        Ok(catalogue.parameters[catalogue.place_of(key)?])
    })
}

/// One action's declaration. Valid until the library is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_library_get_action(
    library: Option<&WilyLibrary>,
    action: WilyAction,
    out_info: Option<&mut MaybeUninit<WilyActionInfo>>,
) -> WilyStatus {
    fetch(out_info, || {
        action.get()?;
        let found = enter(library)?.catalogue.actions.iter().find(|info| info.action == action).copied();
        found.ok_or_else(|| not_in_library(action.0))
    })
}
