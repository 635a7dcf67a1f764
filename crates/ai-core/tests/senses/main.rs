//! Senses, through a world's public API.
#![cfg(feature = "yaml")]

mod bad_input;
mod bindings;
mod capacity;
mod crowds;
mod last_words;
mod moments;
mod scene;
mod sight;
mod space;
mod throngs;
