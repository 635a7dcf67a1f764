//! What every export needs in order to be called from C: errors, the guard, pointers, text and memory.

mod allocator;
mod arena;
mod error;
mod float_mode;
mod guard;
mod pointers;
mod scalars;
mod settings;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use allocator::WilyAllocator;
pub(crate) use arena::Arena;
pub(crate) use error::*;
pub(crate) use guard::{Owner, Poison, create, destroy, enter, fetch, guard, owner, report};
pub(crate) use pointers::{Buffer, WilyBytes, array, required};
pub(crate) use scalars::{WilyBool, choose};
pub(crate) use settings::{Growable, fill, growable, optional_settings, settings, size_of_field};
pub(crate) use text::WilyText;
