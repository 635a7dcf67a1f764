//! Senses, through a world's public API.
#![cfg(feature = "yaml")]

mod bad_input;
mod bindings;
mod capacity;
mod conditions;
mod crowds;
mod forgetting;
mod formulas;
mod last_words;
mod moments;
mod names;
mod scene;
mod sight;
mod space;
mod throngs;
mod walls;
