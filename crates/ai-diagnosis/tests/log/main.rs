//! The log and the diagnosis, through the crate's public API.

mod damage;
mod format;
mod sample;
mod seeking;
mod symptoms;
