//! Turns the host's pointers into references.
//!
//! A pointer to one thing crosses as an `Option` of a reference or a `Box`, so only arrays need `unsafe`.

use std::mem::MaybeUninit;

use super::{
    Error, Result, WILY_ERROR_BUFFER_TOO_SMALL, WILY_ERROR_INVALID_ARGUMENT, WILY_ERROR_NULL_POINTER,
};

#[inline]
pub(crate) fn required<P>(pointer: Option<P>, name: &str) -> Result<P> {
    pointer.ok_or_else(|| Error::new(WILY_ERROR_NULL_POINTER, format_args!("{name} is null")))
}

/// Refuses what cannot be an array of `count` items, where `count` is not zero.
fn check_array<T>(items: *const T, count: usize, name: &str) -> Result {
    let (status, fault) = if items.is_null() {
        (WILY_ERROR_NULL_POINTER, "is null")
    } else if !items.is_aligned() {
        (WILY_ERROR_INVALID_ARGUMENT, "is not aligned")
    } else if count > isize::MAX as usize / size_of::<T>() {
        (WILY_ERROR_INVALID_ARGUMENT, "is longer than memory")
    } else {
        return Ok(());
    };
    Err(Error::new(status, format_args!("{name} {fault}, with a length of {count}")))
}

/// The host's array. Null with a count of zero is empty.
///
/// # Safety
/// Unless it is null, `items` points to `count` items that stay as they are during `'a`.
#[inline]
pub(crate) unsafe fn array<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(items, count, name)?;
    // SAFETY: it is not null, is aligned and has a possible size. The caller promises the rest.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// Bytes in Wily's memory.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyBytes {
    data: *const u8,
    length: usize,
}

impl WilyBytes {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), length: bytes.len() }
    }
}

/// The host's side of a copy-out call: its room, and where to say how much there is to copy.
pub(crate) struct Buffer<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    count: &'a mut usize,
}

impl<'a, T> Buffer<'a, T> {
    /// # Safety
    /// Unless it is null, `buffer` points to room for `capacity` items that nothing else uses during `'a`.
    pub(crate) unsafe fn new(
        buffer: *mut T,
        capacity: usize,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Result<Self> {
        let count = required(count, "the out parameter")?.write(0);
        if capacity == 0 {
            return Ok(Self { room: &mut [], count });
        }
        check_array(buffer, capacity, "the buffer")?;
        // SAFETY: it is not null, is aligned and has a possible size. The caller promises the rest.
        Ok(Self { room: unsafe { std::slice::from_raw_parts_mut(buffer.cast(), capacity) }, count })
    }

    /// Copies all of the items, or none.
    pub(crate) fn fill<I: Iterator<Item: Into<T>>>(self, items: impl Fn() -> I) -> Result {
        *self.count = items().count();
        self.expect_room(*self.count)?;
        for (place, item) in self.room.iter_mut().zip(items()) {
            place.write(item.into());
        }
        Ok(())
    }

    fn expect_room(&self, needed: usize) -> Result {
        let capacity = self.room.len();
        if needed <= capacity {
            return Ok(());
        }
        Err(Error::new(
            WILY_ERROR_BUFFER_TOO_SMALL,
            format_args!("the buffer has a capacity of {capacity}, and needs {needed}"),
        ))
    }
}

impl Buffer<'_, std::ffi::c_char> {
    /// Copies the text and a terminator, which is not counted in the length.
    pub(crate) fn fill_text<T: AsRef<str>>(self, text: impl FnOnce() -> Result<T>) -> Result {
        if let Some(first) = self.room.first_mut() {
            first.write(0);
        }
        let text = text()?;
        *self.count = text.as_ref().len();
        self.expect_room(*self.count + 1)?;
        for (place, byte) in self.room.iter_mut().zip(text.as_ref().bytes().chain([0])) {
            place.write(byte as _);
        }
        Ok(())
    }
}
