//! `wily export`

use std::borrow::Cow;
use std::path::PathBuf;

use ai_debug::EventFields;
use ai_diagnosis::{Content, Event, LogError, LogReader, Names, Record, Roster};
use anyhow::{Result, ensure};
use serde::Serialize;

use crate::logs::{read_log, warn_of_damage};
use crate::output::Output;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .wlog file
    log: PathBuf,
}

#[derive(Serialize)]
struct Line<'a> {
    tick: u64,
    time: f64,
    agent: String,
    id: String,
    brain: Option<Cow<'a, str>>,
    #[serde(flatten)]
    event: EventFields,
}

pub fn run(Arguments { log: path }: Arguments, output: &mut Output) -> Result<Status> {
    read_log(&path, |file| {
        let mut log = LogReader::seekable(file)?;
        let (mut names, mut roster, mut has_data) = (Names::default(), Roster::default(), false);
        while let Some((_, content)) = log.next_chunk()? {
            match content {
                Content::Names(latest) => names = latest,
                Content::Roster(latest) => roster = latest,
                Content::Records(records) => {
                    for record in records {
                        has_data = true;
                        if record.event != Event::Despawned {
                            roster.apply(&record);
                        }
                        output.json(&line(&record, &roster, &names))?;
                    }
                }
                _ => {}
            }
            if output.is_closed() {
                return Ok(Status::AllWell);
            }
        }
        warn_of_damage(&path, log.damage(), output);
        ensure!(has_data || !roster.is_empty(), LogError::NoData);
        Ok(Status::AllWell)
    })
}

fn line<'a>(record: &Record, roster: &Roster, names: &'a Names) -> Line<'a> {
    let identity = roster.get(record.agent).map(|entry| &entry.identity);
    let brain = identity.map(|identity| identity.brain);
    Line {
        tick: record.at.tick,
        time: record.at.seconds(),
        agent: identity.map_or_else(|| record.agent.to_string(), |identity| identity.label(record.agent)),
        id: record.agent.to_string(),
        brain: brain.map(|brain| names.brain(brain)),
        event: EventFields::new(&record.event, brain, names),
    }
}
