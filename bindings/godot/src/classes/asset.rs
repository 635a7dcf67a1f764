use ai_core::internal::document::Reader;
use ai_core::{LoadError, Source};
use godot::prelude::*;

/// One of Wily's YAML files. List it in a `WilyWorld`'s assets.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct WilyAsset {
    /// The file that it was imported from, which its errors name.
    #[var(usage_flags = [STORAGE])]
    #[export]
    pub path: GString,
    /// That file, as it was saved.
    #[var(usage_flags = [STORAGE])]
    #[export]
    pub bytes: PackedByteArray,
}

#[godot_api]
impl WilyAsset {
    /// What keeps it from being read as YAML, by line. Its other mistakes depend on the assets that it is loaded with.
    #[func]
    fn get_syntax_errors(&self) -> PackedStringArray {
        let parsed = self.source().and_then(|source| {
            let mut reader = Reader::new();
            reader.parse(&source);
            reader.finish()
        });
        parsed.err().map_or_else(PackedStringArray::new, |error| super::library::texts(error.diagnostics()))
    }

    pub fn source(&self) -> Result<Source, LoadError> {
        Source::from_bytes(self.path.to_string(), self.bytes.as_slice())
    }
}
