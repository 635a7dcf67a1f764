use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::output::Output;
use crate::status::Status;

#[derive(Args)]
pub struct Arguments {
    /// The shell to write for
    shell: Shell,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "wily", &mut script);
    output.line(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Status::AllWell)
}
