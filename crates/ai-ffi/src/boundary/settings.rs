//! Structs that begin with their size, so that fields can be appended.
//!
//! A host that was built with an earlier header has a shorter struct. So these cross as raw pointers, only the host's
//! bytes are touched, and the fields that it lacks have their defaults.

use super::{Error, Result, WILY_ERROR_INVALID_ARGUMENT, WilyStatus, guard, required};

/// A struct that may grow.
///
/// # Safety
/// It is `repr(C)` and begins with a `usize` for its size. Any bits are a valid value of each field.
pub(crate) unsafe trait Growable: Default {
    /// In C.
    const NAME: &str;
    /// Where the fields of the first release end.
    const FIRST_SIZE: usize;
}

pub(crate) const fn size_of_field<T, Field>(_: fn(&T) -> &Field) -> usize {
    size_of::<Field>()
}

/// Makes a struct [`Growable`]. The field is the last that it had when it was first released, and stays so.
macro_rules! growable {
    ($type:ident after $field:ident) => {
        const _: () = assert!(std::mem::offset_of!($type, size) == 0);
        // SAFETY: every struct that crosses is `repr(C)`, and holds only numbers, raw pointers and optional hooks.
        unsafe impl $crate::boundary::Growable for $type {
            const NAME: &str = stringify!($type);
            const FIRST_SIZE: usize = std::mem::offset_of!($type, $field)
                + $crate::boundary::size_of_field(|whole: &$type| &whole.$field);
        }
    };
}
pub(crate) use growable;

fn expect_size<T: Growable>(size: usize) -> Result {
    let (name, known) = (T::NAME, size_of::<T>());
    if (T::FIRST_SIZE..=known).contains(&size) && size.is_multiple_of(align_of::<usize>()) {
        return Ok(());
    }
    Err(Error::new(
        WILY_ERROR_INVALID_ARGUMENT,
        format_args!(
            "this library's {name} has {known} bytes, not {size}; fill it with its init call, and see wily_version_check"
        ),
    ))
}

/// The body of a call that fills one. It writes nothing if it refuses the size, and the defaults if `body` fails.
///
/// # Safety
/// Unless it is null, `out` points to room for `size` bytes.
pub(crate) unsafe fn fill<T: Growable>(
    out: *mut T,
    size: usize,
    body: impl FnOnce() -> Result<T>,
) -> WilyStatus {
    guard(|| {
        let out = required(std::ptr::NonNull::new(out), T::NAME)?;
        expect_size::<T>(size)?;
        // SAFETY: the caller promises the room, `T` is no shorter, and it begins with its size.
        let write = |value: T| unsafe {
            out.as_ptr().cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), size);
            out.cast::<usize>().write_unaligned(size);
        };
        write(T::default());
        body().map(write)
    })
}

/// The host's settings over `defaults`, or `None` for null. Refuses those that no init call has filled.
///
/// # Safety
/// Unless it is null, `given` points to a struct with as many bytes as its first field says.
pub(crate) unsafe fn optional_settings<T: Growable>(given: *const T, mut defaults: T) -> Result<Option<T>> {
    if given.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller promises the first field.
    let size = unsafe { given.cast::<usize>().read_unaligned() };
    expect_size::<T>(size)?;
    // SAFETY: the caller promises that many bytes, `T` is no shorter, and any bits are valid in it.
    unsafe { (&raw mut defaults).cast::<u8>().copy_from_nonoverlapping(given.cast(), size) };
    Ok(Some(defaults))
}

/// As [`optional_settings`], but refuses null.
///
/// # Safety
/// The same.
pub(crate) unsafe fn settings<T: Growable>(given: *const T, defaults: T) -> Result<T> {
    // SAFETY: the caller promises it.
    required(unsafe { optional_settings(given, defaults) }?, T::NAME)
}
