//! `wily why`

use std::path::PathBuf;

use ai_core::{AgentId, World};
use ai_debug::{AgentSnapshot, AgentStatus, DebugRow, DebugSection, Replay};
use ai_diagnosis::Moment;
use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::logs::{printable, read_log, warn_of_damage};
use crate::output::{DOUBTFUL, Output, counted, styled};
use crate::status::Status;
use crate::time::micros;

/// How many agents an error lists.
const LISTED: usize = 10;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("moment").required(true)))]
pub struct Arguments {
    /// A .wlog file
    log: PathBuf,
    /// Its name, or its id as in 12v1 or just 12
    #[arg(long)]
    agent: String,
    /// After this tick; the first is 0
    #[arg(long, group = "moment", value_name = "N")]
    tick: Option<u64>,
    /// After the last tick up to this game time: seconds, mm:ss or h:mm:ss
    #[arg(long, group = "moment", value_name = "TIME", value_parser = micros)]
    at: Option<u64>,
}

#[derive(Serialize)]
struct Line<'a> {
    agent: &'a str,
    tick: u64,
    action: Option<&'a str>,
    time: f64,
    id: String,
    entity: u64,
    brain: &'a str,
    status: AgentStatus,
    rows: &'a [DebugRow],
    /// Why it has only what was recorded, if that is so.
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded_only: Option<&'a str>,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Status> {
    let (at, AgentSnapshot { agent, rows, .. }, notice) = read_log(&arguments.log, |file| {
        let mut replay = Replay::open(file)?.with_ages();
        let found = look(&mut replay, &arguments);
        warn_of_damage(&arguments.log, replay.log().damage(), output);
        found
    })?;
    let action = agent.action.as_deref();
    if output.is_json() {
        let (tick, time, id) = (at.tick, at.seconds(), agent.id.to_string());
        let (entity, status, brain) = (agent.entity, agent.status, &agent.brain);
        output.json(&Line {
            agent: &agent.name,
            tick,
            action,
            time,
            id,
            entity,
            brain,
            status,
            rows: &rows,
            recorded_only: notice.as_deref(),
        })?;
        return Ok(Status::AllWell);
    }
    let mark = if notice.is_some() { " (as recorded)" } else { "" };
    let doing = format!("{}, {}{mark}", action.unwrap_or("no action"), agent.status);
    output.line(printable(&format!(
        "{} ({}) after tick {} ({at}): {doing}",
        agent.name, agent.brain, at.tick
    )))?;
    notice.map(|notice| output.line(styled(DOUBTFUL, notice))).transpose()?;
    for section in rows.chunk_by(|one, next| one.section == next.section) {
        output.line(format_args!("\n{}", styled(DOUBTFUL, DebugSection::name(section[0].section))))?;
        section.iter().try_for_each(|row| output.line(format_args!("  {}", printable(&row.to_string()))))?;
    }
    Ok(Status::AllWell)
}

fn look(
    replay: &mut Replay<std::fs::File>,
    arguments: &Arguments,
) -> Result<(Moment, AgentSnapshot, Option<String>)> {
    let span = replay.log().span();
    let tick = match (arguments.tick, arguments.at) {
        (None, Some(micros)) => {
            let moment = replay.log().moment_at_time(micros)?.filter(|_| micros - 999 <= span.last.micros);
            let asked = Moment { tick: 0, micros };
            moment
                .with_context(|| {
                    format!("{asked} is not in the log, which runs from {} to {}", span.first, span.last)
                })?
                .tick
        }
        (tick, _) => tick.unwrap_or_default(),
    };
    let at = replay.log().moment_at_tick(tick)?.unwrap_or(span.first);
    let hindsight = replay.recall(tick)?;
    let snapshot = hindsight.capture(find_agent(hindsight.world(), &arguments.agent, tick)?);
    let (mut snapshot, notice) =
        (snapshot.context("the log has no record of that agent")?, hindsight.notice());
    replay.add_ages(&mut snapshot);
    Ok((at, snapshot, notice))
}

/// A name comes before an id that is spelt the same.
fn find_agent(world: &World, wanted: &str, tick: u64) -> Result<AgentId> {
    let name = |agent| world.name(agent).ok().flatten();
    let named: Vec<_> = world.agents().filter(|&agent| name(agent) == Some(wanted)).collect();
    let ids = || named.iter().take(LISTED).map(AgentId::to_string).collect::<Vec<_>>().join(", ");
    ensure!(named.len() < 2, "{} agents are named `{wanted}`; give one's id: {}", named.len(), ids());
    let has_id = |agent: &AgentId| {
        agent.to_string() == wanted
            || wanted.parse().is_ok_and(|number| [agent.index() as u64, agent.to_bits()].contains(&number))
    };
    if let Some(agent) = named.first().copied().or_else(|| world.agents().find(has_id)) {
        return Ok(agent);
    }
    let labels =
        world.agents().take(LISTED).map(|agent| name(agent).map_or_else(|| agent.to_string(), printable));
    let some: String = labels
        .enumerate()
        .map(|(place, label)| format!("{}{label}", if place == 0 { ": " } else { ", " }))
        .collect();
    let more = if world.agent_count() > LISTED { ", …" } else { "" };
    bail!(
        "there is no agent `{wanted}` after tick {tick}, which has {}{some}{more}",
        counted(world.agent_count(), "agent")
    )
}
