//! Reads all that a call returns, so that the sanitizer checks it and later calls can use its ids.

use std::collections::BTreeMap;
use std::hint::black_box;

use crate::wily::{WilyBytes, WilyText};

/// What calls have returned. Nothing is forgotten, so some of it is stale.
#[derive(Default)]
pub struct Seen {
    /// By the name of their type.
    pub ids: BTreeMap<&'static str, Vec<u64>>,
    /// Saves, logs and replies.
    pub blobs: Vec<Vec<u8>>,
}

pub trait Read {
    /// `kind` is its type in C.
    ///
    /// # Safety
    /// It came from Wily, and the header says that its views are still valid.
    unsafe fn read(&self, _seen: &mut Seen, _kind: &'static str) {
        black_box(self);
    }
}

/// # Safety
/// As for [`Read::read`].
pub unsafe fn read_all<T: Read + Copy>(items: *mut T, count: usize, seen: &mut Seen, kind: &'static str) {
    // SAFETY: the caller's promise.
    (0..count).for_each(|place| unsafe { items.add(place).read().read(seen, kind) });
}

impl Read for u8 {}
impl Read for u16 {}
impl Read for u32 {}
impl Read for i32 {}
impl Read for usize {}
impl Read for f32 {}
impl Read for f64 {}

impl Read for u64 {
    unsafe fn read(&self, seen: &mut Seen, kind: &'static str) {
        if kind.starts_with("Wily") && *self != 0 {
            let ids = seen.ids.entry(kind).or_default();
            if !ids.contains(self) {
                ids.push(*self);
            }
        }
    }
}

impl Read for WilyText {
    unsafe fn read(&self, _: &mut Seen, _: &'static str) {
        if self.data.is_null() {
            return assert_eq!(self.length, 0);
        }
        // SAFETY: text from Wily has that length, and then a terminator.
        let text = unsafe { std::slice::from_raw_parts(self.data, self.length + 1) }.to_vec();
        assert!(text.ends_with(&[0]) && str::from_utf8(&text).is_ok(), "{text:?} is not terminated UTF-8");
    }
}

impl Read for WilyBytes {
    unsafe fn read(&self, seen: &mut Seen, _: &'static str) {
        if self.length > 0 {
            // SAFETY: the caller's promise.
            seen.blobs.push(unsafe { std::slice::from_raw_parts(self.data, self.length) }.to_vec());
        }
    }
}
