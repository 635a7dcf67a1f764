//! Senses, through a world's public API.
#![cfg(feature = "yaml")]

mod bad_input;
mod bindings;
mod crowds;
mod moments;
mod scene;
mod sight;
mod space;
