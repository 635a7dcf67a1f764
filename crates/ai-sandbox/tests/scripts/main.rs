//! The scripted host, and the executor through it.

mod cases;
mod corpus;
mod host;
mod senses;
