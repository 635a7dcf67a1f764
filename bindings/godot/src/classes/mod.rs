//! The classes that scripts see. A call that is refused pushes an error with the cause, and changes nothing.

mod asset;
mod claims;
mod debugger;
mod keys;
mod library;
mod member;
mod outline;
mod runtime;
mod scenery;
mod tracker;

use ai_core::GroupId;
use anyhow::{Context, Result};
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

/// A script's `int`, as a narrower one. Godot's own refusal would name neither the number nor its purpose.
fn whole<T: TryFrom<i64>>(purpose: &str, number: i64) -> Result<T> {
    T::try_from(number).ok().with_context(|| format!("{number} is out of range for {purpose}"))
}

/// Zero is none.
fn group_of(number: i64) -> Result<Option<GroupId>> {
    Ok((number != 0).then_some(GroupId(whole("a group", number)?)))
}
