//! The guard around every export. It sets the floating-point mode, contains panics and defines out parameters.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use super::float_mode::DefaultFloatMode;
use super::{Error, Result, WILY_ERROR_INTERNAL, WILY_ERROR_POISONED, WILY_OK, WilyStatus, required};

/// Runs the body of an export.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> WilyStatus {
    let _mode = DefaultFloatMode::enter();
    contain(body)
}

/// Never inlined, so that no arithmetic of `body` can be moved outside the default floating-point mode.
#[inline(never)]
fn contain(body: impl FnOnce() -> Result) -> WilyStatus {
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => WILY_OK,
        Ok(Err(error)) => error.0,
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
            Error::new(WILY_ERROR_INTERNAL, format_args!("Wily has a bug: {cause}")).0
        }
    }
}

/// [`guard`], for an export that can be a host's first. It keeps Rust from printing when it panics.
fn guard_quietly(body: impl FnOnce() -> Result) -> WilyStatus {
    static SILENCE: Once = Once::new();
    guard(|| {
        if !cfg!(test) {
            SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
        }
        body()
    })
}

/// [`guard`], for an export with an out parameter. `body` is not run if that is null.
#[inline]
pub(crate) fn fetch<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> WilyStatus {
    guard(|| {
        let out = required(out, "the out parameter")?.write(T::default());
        *out = body()?;
        Ok(())
    })
}

/// [`fetch`], for an out parameter that may be null.
#[inline]
pub(crate) fn report<T: Default>(
    optional: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> WilyStatus {
    fetch(Some(optional.unwrap_or(&mut MaybeUninit::uninit())), body)
}

/// [`fetch`], for an export that makes an owner.
pub(crate) fn create<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    body: impl FnOnce() -> Result<T>,
) -> WilyStatus {
    guard_quietly(|| {
        let out = required(out, "the out parameter")?.write(std::ptr::null_mut());
        *out = Box::into_raw(Box::new(body()?));
        Ok(())
    })
}

/// [`guard`], for an export that destroys an owner.
pub(crate) fn destroy<T>(owner: Option<Box<T>>) {
    guard(|| {
        drop(owner);
        Ok(())
    });
}

/// Whether a panic has passed through a call on an owner, which may have left it half changed.
#[derive(Default)]
pub(crate) struct Poison(AtomicBool);

impl Poison {
    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Something that C holds an opaque pointer to.
pub(crate) trait Owner {
    /// As errors name it.
    const NAME: &str;

    fn poison(&self) -> &Poison;
}

/// Makes an [`Owner`] of a struct with a field named `poison`.
macro_rules! owner {
    ($type:ty, $name:literal) => {
        impl $crate::boundary::Owner for $type {
            const NAME: &str = $name;

            fn poison(&self) -> &$crate::boundary::Poison {
                &self.poison
            }
        }
    };
}
pub(crate) use owner;

/// An owner during a call, which poisons it by panicking.
pub(crate) struct Entered<P: Deref<Target: Owner>>(P);

/// Refuses an owner that is null or poisoned.
#[inline]
pub(crate) fn enter<P: Deref<Target: Owner>>(owner: Option<P>) -> Result<Entered<P>> {
    let name = P::Target::NAME;
    let owner = required(owner, name)?;
    if owner.poison().is_set() {
        return Err(Error::new(
            WILY_ERROR_POISONED,
            format_args!("{name} is poisoned by an earlier internal error; destroy it"),
        ));
    }
    Ok(Entered(owner))
}

impl<P: Deref<Target: Owner>> Deref for Entered<P> {
    type Target = P::Target;

    fn deref(&self) -> &P::Target {
        &self.0
    }
}

impl<P: DerefMut<Target: Owner>> DerefMut for Entered<P> {
    fn deref_mut(&mut self) -> &mut P::Target {
        &mut self.0
    }
}

impl<P: Deref<Target: Owner>> Drop for Entered<P> {
    #[inline]
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.poison().0.store(true, Ordering::Relaxed);
        }
    }
}
