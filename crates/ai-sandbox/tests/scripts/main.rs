//! The scripted host, and the executor through it.

mod corpus;
mod host;
mod senses;
