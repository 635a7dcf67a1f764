//! The `wily` program.

mod commands;
mod documents;
mod logs;
mod output;
mod status;
mod time;
mod viewer;

use std::process::ExitCode;

use clap::Parser;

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

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut output = Output::new(cli.json);
    let result = cli.command.run(&mut output);
    let flushed = output.flush();
    match result.and_then(|status| flushed.map(|()| status)) {
        Ok(status) => status.into(),
        Err(error) => {
            output.error(&error);
            status::Status::CouldNotRun.into()
        }
    }
}
