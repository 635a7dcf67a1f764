//! The `wily` program.

mod commands;
mod documents;
mod logs;
mod output;
mod rules;
mod stats;
mod status;
mod time;
mod viewer;
mod wildcards;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::output::Output;

/// Checks, runs, records and explains game AI: behaviour trees, utility sets and GOAP.
#[derive(Parser)]
#[command(name = "wily", version, after_help = status::HELP)]
struct Cli {
    /// Print one JSON object a line
    #[arg(long, global = true, display_order = 100)]
    json: bool,

    #[command(subcommand)]
    command: Command,
}

impl Cli {
    /// Exits on wrong usage, and after `--help`.
    fn read() -> Result<Self> {
        let words = std::env::args_os().collect();
        Ok(Self::parse_from(if cfg!(windows) { wildcards::expand(Self::command(), words)? } else { words }))
    }
}

fn main() -> ExitCode {
    let cli = Cli::read();
    let mut output = Output::new(cli.as_ref().is_ok_and(|cli| cli.json));
    let result = cli.and_then(|cli| cli.command.run(&mut output));
    let flushed = output.flush();
    match result.and_then(|status| flushed.map(|()| status)) {
        Ok(status) => status.into(),
        Err(error) => {
            output.error(&error);
            status::Status::CouldNotRun.into()
        }
    }
}
