//! Runs the `wily` program as a user would. One module for each subcommand.

mod check;
mod diagnose;
mod documents;
mod files;
mod listen;
mod plan;
mod program;
mod recording;
mod sandbox;
mod schema;
mod support;
mod test;
mod view;
mod watch;
