//! `wily replay`

use std::path::PathBuf;

use ai_core::{BEHAVIOUR_VERSION, World};
use ai_debug::internal::other_behaviour;
use ai_debug::{AgentSnapshot, DebugSection, Divergence, Replay, ReplayError, Verdict};
use ai_diagnosis::Moment;
use anyhow::Result;
use indicatif::ProgressBar;
use serde::Serialize;

use crate::documents::Documents;
use crate::logs::{printable, read_log, warn_of_damage};
use crate::output::{BAD, DOUBTFUL, GOOD, Output, counted, styled};
use crate::rules::Breaches;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .wlog file
    log: PathBuf,
    /// Find the first decision that these would change: every asset of the library, or a scene that names them
    #[arg(long, num_args = 1.., value_name = "ASSET")]
    assets: Vec<PathBuf>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Line<'a> {
    Identical {
        identical: bool,
        ticks: u64,
    },
    Differs {
        identical: bool,
        tick: u64,
        agent: Option<&'a str>,
        time: f64,
        recorded: &'a str,
        replayed: &'a str,
        /// What the log lacks, if no difference was found.
        #[serde(skip_serializing_if = "Option::is_none")]
        cannot_tell: Option<&'a str>,
        /// The log's, if it is not this build's.
        #[serde(skip_serializing_if = "Option::is_none")]
        behaviour_version: Option<u32>,
    },
}

pub fn run(Arguments { log: path, assets }: Arguments, output: &mut Output) -> Result<Status> {
    let sources = Documents::read(&assets)?.into_assets()?;
    let mut breaches = Breaches::default();
    let Verdict { ticks, divergence, other_version, .. } = read_log(&path, |file| {
        let mut replay = Replay::open(file)?;
        let span = replay.log().span();
        let bar = ProgressBar::new(span.last.tick.saturating_sub(span.first.tick));
        let after_tick = |now: Moment, world: &World| {
            bar.set_position(now.tick.saturating_sub(span.first.tick));
            breaches.test(world, now);
        };
        let verdict = match sources.is_empty() {
            true => replay.verify_watching(after_tick),
            false => replay.compare_watching(&sources, after_tick),
        };
        bar.finish_and_clear();
        replay.log().check_unread()?;
        warn_of_damage(&path, replay.log().damage(), output);
        verdict.map_err(
            |error| if let ReplayError::Assets(located) = error { located.into() } else { error.into() },
        )
    })?;
    breaches.print(output)?;
    let changed_rule = other_version.zip(divergence.as_ref()).filter(|_| sources.is_empty());
    let changed_rule = changed_rule.map(|(version, divergence)| other_behaviour(version, divergence.at.tick));
    match (&changed_rule, other_version) {
        (Some(text), _) if output.is_json() => output.warning(text),
        (None, Some(version)) => output.warning(format_args!(
            "the log has behaviour version {version} and this build {BEHAVIOUR_VERSION}, so {}its state hashes were \
             not compared",
            if sources.is_empty() { "its plans were taken as recorded and " } else { "" }
        )),
        _ => {}
    }
    match (&divergence, output.is_json()) {
        (None, true) => output.json(&Line::Identical { identical: true, ticks })?,
        (None, false) => {
            output.line(format_args!("{}: {}", styled(GOOD, "identical"), counted(ticks as usize, "tick")))?
        }
        (Some(Divergence { at, agent, recorded, replayed, cannot_tell, .. }), true) => {
            let agent = agent.as_ref().map(|(_, name)| name.as_str());
            output.json(&Line::Differs {
                identical: false,
                tick: at.tick,
                agent,
                time: at.seconds(),
                recorded,
                replayed,
                cannot_tell: cannot_tell.as_deref(),
                behaviour_version: other_version,
            })?;
        }
        (Some(Divergence { at, agent, cannot_tell: Some(reason), .. }), false) => {
            let (verdict, reason) = (styled(DOUBTFUL, "cannot tell"), printable(reason));
            let who = agent.as_ref().map(|(_, name)| format!(" for {}", printable(name))).unwrap_or_default();
            output.line(format_args!("{verdict} from tick {} ({at}){who}, because {reason}", at.tick))?;
        }
        (Some(divergence), false) => {
            show(divergence, output)?;
            changed_rule.map(|text| output.line(text)).transpose()?;
        }
    }
    Ok(Status::found_if(divergence.is_some() || !breaches.is_empty()))
}

/// Each side's decision, with the reasons that the other side does not share.
fn show(divergence: &Divergence, output: &mut Output) -> Result<()> {
    let Divergence { at, agent, recorded, replayed, recorded_snapshot, replayed_snapshot, .. } = divergence;
    let who = printable(agent.as_ref().map_or("the world", |(_, name)| name));
    output.line(format_args!("{}: {who}, at tick {} ({at})", styled(BAD, "differs"), at.tick))?;
    let [before, after] = [recorded_snapshot, replayed_snapshot].map(|snapshot| reasons(snapshot.as_ref()));
    for (side, decision, own, other) in
        [("recorded", recorded, &before, &after), ("replayed", replayed, &after, &before)]
    {
        output.line(format_args!("{side}: {}", printable(decision)))?;
        for reason in own.iter().filter(|reason| !other.contains(reason)) {
            output.line(format_args!("  {}", printable(reason)))?;
        }
    }
    Ok(())
}

fn reasons(snapshot: Option<&AgentSnapshot>) -> Vec<String> {
    let rows = snapshot.into_iter().flat_map(|snapshot| &snapshot.rows);
    let rows = rows.filter(|row| matches!(row.section, DebugSection::Doing | DebugSection::Why));
    rows.map(ToString::to_string).collect()
}
