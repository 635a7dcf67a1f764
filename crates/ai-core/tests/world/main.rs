//! A world's behaviour, through its public API.
#![cfg(feature = "yaml")]

mod driver;
mod first_steps;
mod paths;
