//! Booleans and enums, which arrive as integers.

use super::{Error, Result, WILY_ERROR_INVALID_ARGUMENT};

/// 0 or 1. Anything else is refused.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilyBool(pub(crate) u32);

impl WilyBool {
    #[inline]
    pub(crate) fn get(self, name: &str) -> Result<bool> {
        // Not by `choose`, which would branch on each value of a bulk write.
        if self.0 <= 1 { Ok(self.0 == 1) } else { Err(out_of_range(self.0, name, 0, 1)) }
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
    found.ok_or_else(|| out_of_range(number, name, choices[0].0, choices[choices.len() - 1].0))
}

#[cold]
fn out_of_range(number: u32, name: &str, first: u32, last: u32) -> Error {
    Error::new(WILY_ERROR_INVALID_ARGUMENT, format_args!("{name} must be {first} to {last}, not {number}"))
}
