//! Whether a header and a library belong together.

use crate::boundary::{Error, WILY_ERROR_REFUSED, WilyStatus, guard};

/// This header's version: major * 1000000 + minor * 1000 + patch.
pub const WILY_VERSION: u32 = 1000000;

/// The library's version, in the form of WILY_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn wily_version_number() -> u32 {
    WILY_VERSION
}

/// Pass WILY_VERSION. It is refused unless the library can serve a program built with that header: the major
/// versions are equal and the library is no older.
#[unsafe(no_mangle)]
pub extern "C" fn wily_version_check(header_version: u32) -> WilyStatus {
    let (major, minor, patch) =
        (header_version / 1_000_000, header_version / 1000 % 1000, header_version % 1000);
    guard(|| {
        if major == WILY_VERSION / 1_000_000 && header_version <= WILY_VERSION {
            return Ok(());
        }
        let library = env!("CARGO_PKG_VERSION");
        Err(Error::new(
            WILY_ERROR_REFUSED,
            format_args!("the header is version {major}.{minor}.{patch}, but the library is {library}"),
        ))
    })
}
