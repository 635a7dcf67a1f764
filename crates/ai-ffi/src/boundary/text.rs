//! Text, in both directions.

use std::ffi::{CStr, c_char};

use super::{Error, Result, WILY_ERROR_INVALID_UTF8, array};

/// UTF-8 with a length in bytes. What the host passes is copied, needs no terminator, and may be null if
/// its length is zero. What Wily returns is never null, is also terminated, and is never the host's to free.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyText {
    /// The first byte.
    data: *const c_char,
    /// Without a terminator.
    length: usize,
}

impl WilyText {
    /// `bytes` ends in zero, and lasts as long as the export that returns it says.
    pub(super) fn terminated(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr().cast(), length: bytes.len() - 1 }
    }

    /// Only for an argument of the export that is running.
    pub(crate) fn bytes(&self, name: &str) -> Result<&[u8]> {
        // SAFETY: the header requires `length` bytes at `data` for the length of the call.
        unsafe { array(self.data.cast(), self.length, name) }
    }

    /// Only for an argument of the export that is running.
    pub(crate) fn get(&self, name: &str) -> Result<&str> {
        std::str::from_utf8(self.bytes(name)?).map_err(|error| {
            Error::new(WILY_ERROR_INVALID_UTF8, format_args!("{name} is not UTF-8: {error}"))
        })
    }

    /// [`Self::get`], for each of an array.
    pub(crate) fn get_all<'a>(texts: &'a [Self], name: &str) -> Result<Vec<&'a str>> {
        texts.iter().map(|text| text.get(name)).collect()
    }
}

impl Default for WilyText {
    fn default() -> Self {
        Self::terminated(b"\0")
    }
}

/// Measures a terminated string, without copying it. Null gives empty text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_text_from(string: *const c_char) -> WilyText {
    if string.is_null() {
        return WilyText::default();
    }
    // SAFETY: the header requires a terminated string.
    WilyText { data: string, length: unsafe { CStr::from_ptr(string) }.count_bytes() }
}
