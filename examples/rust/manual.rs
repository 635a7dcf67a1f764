//! Compiles and runs the code in the manual's Rust pages.

#[cfg(doctest)]
#[doc = include_str!("../../docs/hosting-rust.md")]
struct HostingFromRust;

#[cfg(doctest)]
#[doc = include_str!("../../docs/running-a-world.md")]
struct RunningAWorld;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
/// ```
/// assert!(include_str!("../../README.md").contains(include_str!("guard.yaml")));
/// ```
struct Readme;
