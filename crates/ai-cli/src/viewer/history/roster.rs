//! Who is there at a tick. It is read from the records, so it is known even where damage keeps that from being replayed.

use std::collections::BTreeSet;

use ai_core::AgentId;
use ai_debug::internal::recorded_status;
use ai_diagnosis::{AgentRef, ChunkKind, Content, Event, Identity, IndexedLog, RosterEntry};
use anyhow::Result;

use super::{Findings, Spool};
use crate::viewer::api::{Member, Named, Page, Paging, Roster, RosterRequest, clipped};

pub(super) struct Rosters {
    log: IndexedLog<Spool>,
    /// The one last asked for, after its tick.
    kept: Option<(u64, ai_diagnosis::Roster)>,
    /// The last search of the whole log: for whom, how many chunks it has been through, and what it found.
    searched: (String, usize, Option<Named>),
}

impl Rosters {
    pub fn new(log: IndexedLog<Spool>) -> Self {
        Self { log, kept: None, searched: Default::default() }
    }

    pub fn page(&mut self, request: &RosterRequest, paging: &Paging, findings: &Findings) -> Result<Roster> {
        let Self { log, kept, .. } = self;
        let last = log.span().last.tick;
        if log.grow()? {
            kept.take_if(|(tick, _)| *tick >= last);
        }
        let tick = request.tick.unwrap_or(log.span().last.tick);
        let (_, roster) = match kept.take().filter(|(kept, _)| *kept == tick) {
            Some(same) => kept.insert(same),
            None => kept.insert((tick, log.roster_at(tick)?)),
        };
        let (names, search) = (log.names_at(tick)?, request.search.trim().to_lowercase());
        let passes = |RosterEntry { agent, identity, running, .. }: &RosterEntry| {
            let is_running = |action: &String| running.iter().any(|run| names.action(run.action) == *action);
            let is_found = search.is_empty()
                || identity.label(*agent).to_lowercase().contains(&search)
                || [agent.to_string(), identity.entity.to_string()].contains(&search);
            is_found
                && request.brain.as_ref().is_none_or(|brain| names.brain(identity.brain) == *brain)
                && request.action.as_ref().is_none_or(is_running)
                && request
                    .symptom
                    .as_ref()
                    .is_none_or(|it| findings.symptoms_of(&agent.to_string()).contains(it))
        };
        let listed: Vec<&RosterEntry> = roster.iter().filter(|entry| passes(entry)).collect();
        let page = Page::of(&listed, paging, |entry| Member {
            id: entry.agent.to_string(),
            name: clipped(&entry.identity.label(entry.agent)),
            brain: names.brain(entry.identity.brain).into(),
            action: entry.running.first().map(|run| names.action(run.action).into()),
            status: recorded_status(entry),
            symptoms: findings.symptoms_of(&entry.agent.to_string()),
        });
        let brains = BTreeSet::from_iter(roster.iter().map(|entry| entry.identity.brain));
        Ok(Roster { page, brains: brains.into_iter().map(|brain| names.brain(brain).into()).collect() })
    }

    /// The first agent with that id or name.
    pub fn find_at_any_time(&mut self, wanted: &str) -> Result<Option<Named>> {
        if self.searched.0 != wanted {
            self.searched = (wanted.to_owned(), 0, None);
        }
        let Self { log, searched: (_, next, found), .. } = self;
        let named = |agent: AgentRef, identity: &Identity| {
            let (id, name) =
                (AgentId::from_parts(agent.slot as usize, agent.generation)?, identity.label(agent));
            (name == wanted || wanted.parse().ok() == Some(id)).then(|| Named { id, name: clipped(&name) })
        };
        while found.is_none() && *next < log.chunks().len() {
            if matches!(log.chunks()[*next].kind, ChunkKind::Roster | ChunkKind::Decisions) {
                *found = match log.content(*next)? {
                    Content::Roster(roster) => {
                        roster.iter().find_map(|entry| named(entry.agent, &entry.identity))
                    }
                    Content::Records(mut records) => records.find_map(|record| match &record.event {
                        Event::Spawned(identity) => named(record.agent, identity),
                        _ => None,
                    }),
                    _ => None,
                };
            }
            *next += 1;
        }
        Ok(found.clone())
    }
}
