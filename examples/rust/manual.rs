//! Compiles and runs the code in the manual's Rust pages.
