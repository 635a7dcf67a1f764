//! What the fuzz targets and the program that makes their seeds share.

pub mod channel;
pub mod expression;
pub mod host;
pub mod log;
pub mod mutate;
pub mod save;

use std::alloc::System;

use cap::Cap;

/// An allocator that aborts past 512 MiB. libFuzzer's own limit on allocations needs a sanitizer.
pub const fn capped_heap() -> Cap<System> {
    Cap::new(System, 512 << 20)
}
