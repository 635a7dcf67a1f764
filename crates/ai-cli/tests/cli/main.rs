//! Runs the `wily` program as a user would. One module for each subcommand.

mod attach;
mod check;
mod diagnose;
mod documents;
mod explore;
mod files;
mod listen;
mod plan;
mod program;
mod recording;
mod rules;
mod sandbox;
mod schema;
mod stats;
mod support;
mod symptoms;
mod test;
mod view;
mod watch;
