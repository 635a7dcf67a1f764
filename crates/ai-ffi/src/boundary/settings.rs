//! Structs that begin with their size, so that fields can be appended.

use std::mem::MaybeUninit;

use super::{Error, Result, WILY_ERROR_INVALID_ARGUMENT, WilyStatus, guard, required};

/// A struct whose `Default` sets its size.
pub(crate) trait Settings: Default {
    /// In C.
    const NAME: &str;

    fn size(&self) -> usize;
}

/// Makes [`Settings`] of a struct with a field named `size`.
macro_rules! sized {
    ($type:ident) => {
        impl $crate::boundary::Settings for $type {
            const NAME: &str = stringify!($type);

            fn size(&self) -> usize {
                self.size
            }
        }
    };
}
pub(crate) use sized;

fn expect_size<T: Settings>(size: usize) -> Result {
    let (name, known) = (T::NAME, size_of::<T>());
    if size == known {
        return Ok(());
    }
    Err(Error::new(
        WILY_ERROR_INVALID_ARGUMENT,
        format_args!(
            "this library's {name} has {known} bytes, not {size}; fill it with its init call, and see wily_version_check"
        ),
    ))
}

/// The body of an init call.
pub(crate) fn initialise<T: Settings>(out: Option<&mut MaybeUninit<T>>, size: usize) -> WilyStatus {
    refill(out, size, || Ok(T::default()))
}

/// The body of a call that reads settings back. It writes nothing to a struct of another size.
pub(crate) fn refill<T: Settings>(
    out: Option<&mut MaybeUninit<T>>,
    size: usize,
    body: impl FnOnce() -> Result<T>,
) -> WilyStatus {
    guard(|| {
        let out = required(out, T::NAME)?;
        expect_size::<T>(size)?;
        let out = out.write(T::default());
        *out = body()?;
        Ok(())
    })
}

/// Refuses settings that are null, or that no init call has filled.
pub(crate) fn settings<T: Settings>(settings: Option<&T>) -> Result<&T> {
    let settings = required(settings, T::NAME)?;
    expect_size::<T>(settings.size()).map(|()| settings)
}
