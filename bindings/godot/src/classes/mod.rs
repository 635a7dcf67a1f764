//! The classes that scripts see. A call that is refused pushes an error with the cause, and changes nothing.

mod asset;
mod claims;
mod debugger;
mod keys;
mod library;
mod member;
mod runtime;
mod tracker;

use anyhow::Result;
use godot::global::push_error;
use godot::prelude::*;

/// The call's value, or else an empty one after an error that begins with `subject`.
fn attempt<T: Default>(subject: &str, call: impl FnOnce() -> Result<T>) -> T {
    call().unwrap_or_else(|error| {
        push_error(&[format!("{subject}: {error:#}").to_variant()]);
        T::default()
    })
}

fn succeeds(subject: &str, call: impl FnOnce() -> Result<()>) -> bool {
    attempt(subject, || call().map(|()| true))
}
