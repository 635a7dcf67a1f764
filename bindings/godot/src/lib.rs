//! Wily's native half for Godot. It only converts: like the core it never calls a script, so nothing re-enters it.
//! The nodes that games use are in `addons/wily`, in GDScript, which alone can `await` their actions.

mod classes;
mod host;

/// Godot's entry point.
#[allow(unsafe_code)]
mod entry {
    use godot::init::{ExtensionLibrary, gdextension};

    struct Wily;

    // SAFETY: nothing here starts a thread or keeps an engine object in a static, so none outlives the engine.
    #[gdextension]
    unsafe impl ExtensionLibrary for Wily {}
}
