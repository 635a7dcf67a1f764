//! Booleans and enums, which arrive as integers.

use super::{Error, Result, WILY_ERROR_INVALID_ARGUMENT};

/// 0 or 1. Anything else is refused.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilyBool(pub(crate) u32);

impl WilyBool {
    #[inline]
    pub(crate) fn get(self, name: &str) -> Result<bool> {
        choose(self.0, name, &[(0, false), (1, true)])
    }
}

impl From<bool> for WilyBool {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

/// What an enum's number stands for.
#[inline]
pub(crate) fn choose<T: Copy>(number: u32, name: &str, choices: &[(u32, T)]) -> Result<T> {
    let found = choices.iter().find(|choice| choice.0 == number).map(|choice| choice.1);
    found.ok_or_else(|| {
        let (first, last) = (choices[0].0, choices[choices.len() - 1].0);
        Error::new(
            WILY_ERROR_INVALID_ARGUMENT,
            format_args!("{name} must be {first} to {last}, not {number}"),
        )
    })
}
