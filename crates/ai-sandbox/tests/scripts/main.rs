//! The scripted host, and the executor through it.

mod agents;
mod cases;
mod claims;
mod corpus;
mod expectations;
mod host;
mod questions;
mod senses;
mod support;
