//! One module for each subcommand, with its `Arguments` and its `run`.

mod completions;
mod schema;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;
use crate::status::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Print the JSON Schema of an asset, for editors
    Schema,
    /// Print a script that completes wily's arguments in a shell
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Status> {
        match self {
            Self::Schema => schema::run(output),
            Self::Completions(arguments) => completions::run(arguments, output),
        }
    }
}
