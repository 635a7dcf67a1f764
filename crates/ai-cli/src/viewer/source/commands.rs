//! What the page may have a game do.

use ai_debug::{BreakpointId, DebugClient, DebugError, DebugErrorKind, DebugOrigin, MAX_PAGE, RosterQuery};
use anyhow::{Context, Result, bail, ensure};

use super::LiveGame;
use super::edits::EditWatch;
use crate::viewer::api::{Breakpoint, BreakpointRequest, KeyRequest, ResumeRequest, StepRequest};
use crate::viewer::lock;

const MOST_EDITS_WATCHED: usize = 4;

impl LiveGame {
    pub(in crate::viewer) fn set_breakpoint(&self, request: BreakpointRequest) -> Result<()> {
        let mut breakpoint = ai_debug::Breakpoint::new(request.brain, request.path);
        (breakpoint.agent, breakpoint.is_entry_only) = (request.agent, !request.inside);
        breakpoint.condition = request.condition.filter(|condition| !condition.trim().is_empty());
        self.command(|game| game.set_breakpoint(&breakpoint).map(drop))
    }

    /// One that has gone already is no error, so that asking twice does no harm.
    pub(in crate::viewer) fn clear_breakpoint(&self, id: u32) -> Result<()> {
        self.command(|game| match game.clear_breakpoint(BreakpointId(id)) {
            Err(error) if error.kind == DebugErrorKind::Invalid => Ok(()),
            cleared => cleared,
        })
    }

    /// Sets those again that a restart dropped. One for a single agent goes to the agent that now has its name.
    pub(in crate::viewer) fn restore_breakpoints(&self) -> Result<()> {
        let mut refusals = Vec::new();
        self.command(|game| {
            let dropped = std::mem::take(&mut lock(&self.heard).dropped);
            refusals.extend(dropped.into_iter().filter_map(|breakpoint| set_again(game, breakpoint).err()));
            Ok(())
        })?;
        let mut causes = Vec::from_iter(refusals.iter().map(ToString::to_string));
        causes.sort();
        causes.dedup();
        ensure!(causes.is_empty(), "not all could be set again: {}", causes.join("; "));
        Ok(())
    }

    pub(in crate::viewer) fn resume(&self, ResumeRequest { agent }: ResumeRequest) -> Result<()> {
        self.command(|game| game.resume(agent))
    }

    pub(in crate::viewer) fn step(&self, StepRequest { agent, leaving }: StepRequest) -> Result<()> {
        self.command(|game| game.step(agent, leaving))
    }

    pub(in crate::viewer) fn write_key(&self, request: &KeyRequest) -> Result<()> {
        let history = lock(&self.heard).runs.newest();
        let start_watching = history.and_then(|history| EditWatch::prepare(&history, request));
        self.command(|game| game.write_key(request.agent, &request.key, &request.value))?;
        let edits = &mut lock(&self.heard).edits;
        edits.retain(|edit| !edit.is_of(request));
        edits.extend(start_watching.map(|start| start()).transpose()?);
        edits.drain(..edits.len().saturating_sub(MOST_EDITS_WATCHED));
        Ok(())
    }

    /// A request waits in a stalled game's socket, and is carried out when that goes on. So none is sent unless the game
    /// has just answered, and one that then gets no answer is not said to have failed.
    fn command(&self, send: impl FnOnce(&mut DebugClient) -> Result<(), DebugError>) -> Result<()> {
        const NOT_SENT: &str = "nothing was sent, since the game is not answering";
        let check = || lock(&self.heard).failure.clone().map_or(Ok(()), Err).context(NOT_SENT);
        check()?;
        let client = &mut *lock(&self.client);
        check()?;
        self.refresh_by(client).context(NOT_SENT)?;
        match send(client) {
            Err(error) if error.kind == DebugErrorKind::Unreachable => {
                bail!("it was sent, but the game has stopped answering: it takes effect if the game goes on")
            }
            sent => sent?,
        }
        // Whatever has become of the game since, it has done what was asked.
        _ = self.refresh_by(client);
        Ok(())
    }
}

fn set_again(game: &mut DebugClient, lost: Breakpoint) -> Result<()> {
    let mut breakpoint = ai_debug::Breakpoint::new(lost.brain, lost.path);
    (breakpoint.condition, breakpoint.is_entry_only) = (lost.condition, lost.is_entry_only);
    if let Some(name) = lost.agent.map(|agent| agent.name) {
        let mut query = RosterQuery::default();
        (query.search, query.limit) = (name.clone(), MAX_PAGE);
        let found = game.roster(&query)?.items.into_iter().find(|agent| agent.name == name);
        breakpoint.agent = Some(found.with_context(|| format!("there is no agent {name} now"))?.id);
    }
    Ok(game.set_breakpoint(&breakpoint).map(drop)?)
}
