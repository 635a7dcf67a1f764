//! The system's random source, for the channel's token and for names of temporary files.

use std::io;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) fn draw() -> io::Result<u128> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(u128::from_le_bytes(bytes))
}

/// Bare WebAssembly has no such source, and no sockets or files either.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) fn draw() -> io::Result<u128> {
    Err(io::ErrorKind::Unsupported.into())
}
