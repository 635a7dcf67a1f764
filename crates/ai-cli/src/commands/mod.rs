//! One module for each subcommand, with its `Arguments` and its `run`.

mod check;
mod completions;
mod demo;
mod diagnose;
mod explore;
mod export;
mod new;
mod plan;
mod replay;
mod report;
mod run;
mod schema;
mod stats;
mod test;
mod view;
mod why;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;
use crate::status::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Run a village, record it, and find its one mis-tuned agent from the log
    Demo(demo::Arguments),
    /// Write a small asset, scene and script to start from
    New(new::Arguments),
    /// Play a scene in the sandbox
    Run(run::Arguments),
    /// Name the agents that misbehaved, from their logs alone
    Diagnose(diagnose::Arguments),
    /// Count how often each node ran, how it ended and how long it took; or name what has changed
    Stats(stats::Arguments),
    /// Show what an agent was doing at one moment of a log, and why
    Why(why::Arguments),
    /// Look at a log, or at a running game, in the browser
    View(view::Arguments),
    /// Write a log's findings and stats as one self-contained page
    Report(report::Arguments),
    /// Run a log again and check every decision, or find the first that other assets would change
    Replay(replay::Arguments),
    /// Print a log's decisions as JSON Lines, for other tools
    Export(export::Arguments),
    /// Report the errors and warnings in assets, scenes and scripts
    Check(check::Arguments),
    /// Find the cheapest GOAP plan, or the reason for none
    Plan(plan::Arguments),
    /// Run a brain against a scripted host
    Test(test::Arguments),
    /// Play every host that it can think of against a brain: find broken rules, symptoms and nodes that cannot run
    Explore(explore::Arguments),
    /// Print the JSON Schema of an asset, for editors
    Schema,
    /// Print a script that completes wily's arguments in a shell
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Status> {
        match self {
            Self::Demo(arguments) => demo::run(arguments, output),
            Self::New(arguments) => new::run(arguments, output),
            Self::Run(arguments) => run::run(arguments, output),
            Self::Diagnose(arguments) => diagnose::run(arguments, output),
            Self::Stats(arguments) => stats::run(arguments, output),
            Self::Why(arguments) => why::run(arguments, output),
            Self::View(arguments) => view::run(arguments, output),
            Self::Report(arguments) => report::run(arguments, output),
            Self::Replay(arguments) => replay::run(arguments, output),
            Self::Export(arguments) => export::run(arguments, output),
            Self::Check(arguments) => check::run(arguments, output),
            Self::Plan(arguments) => plan::run(arguments, output),
            Self::Test(arguments) => test::run(arguments, output),
            Self::Explore(arguments) => explore::run(arguments, output),
            Self::Schema => schema::run(output),
            Self::Completions(arguments) => completions::run(arguments, output),
        }
    }
}
