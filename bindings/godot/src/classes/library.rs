use ai_core::{KeyInfo, KeyScope, Library, Source, ValueType};
use anyhow::{Context, Result};
use godot::prelude::*;

use super::asset::WilyAsset;
use crate::host::{Declared, Entities, Space};

/// Assets that have been checked together, and the names in them.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct WilyLibrary {
    loaded: Option<Library>,
    /// Each has its file, line and column. With any, the library is empty.
    #[var(no_set)]
    errors: PackedStringArray,
}

#[godot_api]
impl WilyLibrary {
    /// Scenes and scripts of the `wily` program are passed over, so a whole folder may be given.
    #[func]
    fn from_assets(assets: Array<Option<Gd<WilyAsset>>>) -> Gd<Self> {
        let sources: Result<Vec<_>, _> =
            assets.iter_shared().flatten().map(|it| it.bind().source()).collect();
        let loaded = sources.and_then(|mut sources| {
            sources.retain(Source::is_asset);
            Library::load(&sources)
        });
        let errors = loaded.as_ref().err().map(|error| texts(error.diagnostics())).unwrap_or_default();
        Gd::from_object(Self { loaded: loaded.ok(), errors })
    }

    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        texts(self.loaded.iter().flat_map(Library::warnings))
    }

    #[func]
    fn get_brains(&self) -> PackedStringArray {
        texts(self.loaded.iter().flat_map(Library::brains).map(|(_, name)| name))
    }

    #[func]
    fn get_teams(&self) -> PackedStringArray {
        texts(self.loaded.iter().flat_map(Library::teams).map(|(_, name)| name))
    }

    #[func]
    fn get_senses(&self) -> PackedStringArray {
        texts(self.loaded.iter().flat_map(Library::sense_profiles).map(|(_, name)| name))
    }

    #[func]
    fn get_actions(&self) -> PackedStringArray {
        texts(self.loaded.iter().flat_map(Library::actions).map(|action| action.name()))
    }

    /// The keys that can be given a starting value, of the world's scope or else of an agent's. Each has a `name`,
    /// a `type`, its `default` and an enum's `values`.
    #[func]
    fn get_settable_keys(&self, of_world: bool, is_2d: bool) -> Array<VarDictionary> {
        let space = if is_2d { Space::Flat } else { Space::Solid };
        let describe = |key: KeyInfo<'_>| {
            let kind = match key.kind() {
                ValueType::Bool => VariantType::BOOL,
                ValueType::Int => VariantType::INT,
                ValueType::Float => VariantType::FLOAT,
                ValueType::Enum => VariantType::STRING,
                ValueType::Entity => VariantType::NODE_PATH,
                ValueType::Vec3 => space.to_variant([0.0; 3]).get_type(),
                _ => return None,
            };
            Some(vdict! {
                "name" => key.name(),
                "type" => kind.ord(),
                "default" => &Declared::key(key).to_variant(key.default_value(), space, &Entities::default()),
                "values" => &texts(key.values()),
            })
        };
        let scope = if of_world { KeyScope::World } else { KeyScope::Agent };
        let keys = self.loaded.iter().flat_map(Library::keys);
        keys.filter(|key| key.scope() == scope && !key.is_asked()).filter_map(describe).collect()
    }

    pub fn library(&self) -> Result<Library> {
        self.loaded.clone().context("the assets have errors")
    }

    /// Its errors, a line each, if it has any.
    pub fn fault(&self) -> Option<String> {
        let errors = Vec::from_iter(self.errors.as_slice().iter().map(GString::to_string));
        self.loaded.is_none().then(|| errors.join("\n"))
    }
}

pub fn texts(items: impl IntoIterator<Item = impl ToString>) -> PackedStringArray {
    items.into_iter().map(|item| GString::from(&item.to_string())).collect()
}
