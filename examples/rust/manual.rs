//! Compiles and runs the code in the manual's Rust pages.

#[cfg(doctest)]
#[doc = include_str!("../../docs/hosting-rust.md")]
struct HostingFromRust;
