//! What `wily run` prints.

use std::collections::BTreeMap;
use std::path::Path;

use ai_core::internal::document::nearest_spelling;
use ai_core::{ActionId, Ending, EntityId, Outcome, StopReason};
use ai_sandbox::{Happening, Sandbox};
use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::json;

use crate::logs::printable;
use crate::output::{Output, counted, shell_word};

/// Prints actions as they start and end.
pub struct Trace {
    /// Empty for everybody.
    agents: Vec<EntityId>,
}

#[derive(Serialize)]
struct TraceLine<'a> {
    tick: u64,
    time: f64,
    agent: &'a str,
    event: &'static str,
    action: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
}

impl Trace {
    pub fn new(sandbox: &Sandbox, names: &[String]) -> Result<Self> {
        let find = |name: &String| {
            if let Some((entity, _)) = sandbox.agents().find(|(_, known)| known == name) {
                return Ok(entity);
            }
            let nearest = nearest_spelling(name, sandbox.agents().map(|(_, name)| name));
            let hint = nearest.map_or(String::new(), |nearest| format!("; did you mean `{nearest}`?"));
            bail!("the scene has no agent named `{name}`{hint}")
        };
        Ok(Self { agents: names.iter().map(find).collect::<Result<_>>()? })
    }

    /// Those of the last tick.
    pub fn print(&self, sandbox: &Sandbox, output: &mut Output) -> Result<()> {
        let world = sandbox.world();
        let (tick, time) = (world.steps().saturating_sub(1), world.time());
        let is_shown = |each: &&Happening| self.agents.is_empty() || self.agents.contains(&each.entity);
        for happening in sandbox.happenings().iter().filter(is_shown) {
            let (event, reason) = match happening.ending {
                None => ("started", None),
                Some(Ending::Finished(Outcome::Success)) => ("succeeded", None),
                Some(Ending::Finished(Outcome::Failure)) => ("failed", None),
                Some(Ending::Stopped(reason)) => ("stopped", Some(reason)),
            };
            let (agent, action) =
                (sandbox.name(happening.entity), world.library().action_name(happening.action));
            if output.is_json() {
                let reason = reason.map(StopReason::name);
                output.json(&TraceLine { tick, time, agent, event, action, reason })?;
            } else {
                let reason = reason.map_or(String::new(), |reason| format!(" ({reason})"));
                output.line(format_args!(
                    "{tick:6} {time:8.2} s  {}  {event:9} {action}{reason}",
                    printable(agent)
                ))?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Default, Serialize)]
struct Tally {
    started: u64,
    succeeded: u64,
    failed: u64,
    stopped: u64,
}

/// How often each action started, and how it ended.
#[derive(Default)]
pub struct Summary(BTreeMap<ActionId, Tally>);

impl Summary {
    pub fn count(&mut self, happenings: &[Happening]) {
        for happening in happenings {
            let tally = self.0.entry(happening.action).or_default();
            *match happening.ending {
                None => &mut tally.started,
                Some(Ending::Finished(Outcome::Success)) => &mut tally.succeeded,
                Some(Ending::Finished(Outcome::Failure)) => &mut tally.failed,
                Some(Ending::Stopped(_)) => &mut tally.stopped,
            } += 1;
        }
    }

    /// An action that never started has a row too: that is worth knowing.
    pub fn print(&self, sandbox: &Sandbox, log: Option<&Path>, output: &mut Output) -> Result<()> {
        let world = sandbox.world();
        let tally = |action| self.0.get(&action).copied().unwrap_or_default();
        let rows: Vec<(&str, Tally)> =
            world.library().actions().map(|action| (action.name(), tally(action.id()))).collect();
        if output.is_json() {
            return output.json(&json!({
                "ticks": world.steps(),
                "seconds": world.time(),
                "agents": world.agent_count(),
                "actions": BTreeMap::from_iter(rows),
                "log": log.map(|log| log.display().to_string()),
            }));
        }
        let width = rows.iter().map(|(name, _)| name.chars().count()).fold(6, usize::max);
        output.line(format_args!(
            "{}.\n\n{:width$}  started  succeeded  failed  stopped",
            played(sandbox),
            "action"
        ))?;
        for (name, Tally { started, succeeded, failed, stopped }) in rows {
            output
                .line(format_args!("{name:width$}  {started:7}  {succeeded:9}  {failed:6}  {stopped:7}"))?;
        }
        log.map_or(Ok(()), |log| {
            output.line(format_args!("\nRecorded. Next: wily diagnose {}", shell_word(log.display())))
        })
    }
}

/// "Played 300 agents for 120 s (1200 ticks)".
pub fn played(sandbox: &Sandbox) -> String {
    let world = sandbox.world();
    let (agents, ticks) =
        (counted(sandbox.agents().count(), "agent"), counted(world.steps() as usize, "tick"));
    format!("Played {agents} for {} s ({ticks})", world.time())
}
