//! `libwily`: Wily's C ABI. Its manual is `include/wily.h`, which is generated from this crate.
//!
//! Names here are the names in C, and the comments on exported items are written for a C reader. Every export
//! that can fail runs inside `boundary::guard`.

#![allow(unsafe_code, reason = "this crate is where pointers cross")]

mod boundary;
mod debug;
#[cfg(test)]
mod header;
mod ids;
mod layout;
mod library;
mod planner;
mod value;
mod version;
mod world;
