//! The command line.

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use lexopt::prelude::*;

use super::{Entry, Length};

const USAGE: &str = "\
usage: wily-benches [WORKLOAD...] [OPTIONS]

  --json                  print a line of JSON for each runner
  --chart FILE            draw Wily beside its peers, as SVG
  --rounds N              take the best of N runs (default 5, and fewer of the longest)
  --runner NAME           run only this runner, as under a profiler; may be repeated
  --release-library FILE  compare with the last release's libwily, which benches/build-release makes
  --check                 run each briefly, and check only its answers";

pub(super) struct Options {
    pub workloads: Vec<&'static Entry>,
    /// None means all.
    pub runners: Vec<String>,
    pub rounds: Option<u32>,
    pub length: Length,
    pub json: bool,
    pub chart: Option<PathBuf>,
    pub release_library: Option<PathBuf>,
}

impl Options {
    /// `None` if help was asked for, and has been given.
    pub fn parse(entries: &'static [Entry]) -> Result<Option<Self>> {
        let names = entries.iter().map(|entry| entry.name).collect::<Vec<_>>().join(", ");
        let mut options = Self {
            workloads: Vec::new(),
            runners: Vec::new(),
            rounds: None,
            length: Length::Full,
            json: false,
            chart: None,
            release_library: None,
        };
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("json") => options.json = true,
                Long("chart") => options.chart = Some(parser.value()?.into()),
                Long("rounds") => options.rounds = Some(parser.value()?.parse::<NonZeroU32>()?.get()),
                Long("runner") => options.runners.push(parser.value()?.string()?),
                Long("release-library") => {
                    let path = PathBuf::from(parser.value()?);
                    let whole =
                        path.canonicalize().map_err(|error| anyhow!("{}: {error}", path.display()))?;
                    options.release_library = Some(whole);
                }
                Long("check") => (options.length, options.rounds) = (Length::Short, Some(1)),
                Long("help") | Short('h') => {
                    println!("{USAGE}\n\nworkloads: {names}");
                    return Ok(None);
                }
                Value(name) => options.workloads.push(
                    entries
                        .iter()
                        .find(|entry| name == entry.name)
                        .with_context(|| format!("no workload is called {name:?}; there are: {names}"))?,
                ),
                _ => return Err(argument.unexpected().into()),
            }
        }
        ensure!(
            (!options.json && options.chart.is_none()) || options.length == Length::Full,
            "--check has no figures for --json or --chart"
        );
        if options.workloads.is_empty() {
            options.workloads.extend(entries);
        }
        Ok(Some(options))
    }
}
