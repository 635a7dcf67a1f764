//! The replies that grow with the world, and are therefore filtered and paged.

use std::collections::{BTreeMap, BTreeSet};

use ai_core::{ActionId, AgentId, Vec3, World, WorldError};
use ai_diagnosis::{AgentRef, Event, Record};

use super::message::{
    AgentPosition, AreaQuery, FindingQuery, MAX_PAGE, MAX_POSITIONS, Page, RecordPage, RecordQuery,
    RosterQuery,
};
use crate::{
    AgentStatus, AgentSummary, DebugError, DecisionRecord, FindingReport, History, LiveLog, agent_id,
    agent_ref,
};

/// Describes only the items that are on the page.
fn page<S, T>(all: Vec<S>, offset: u32, limit: u32, describe: impl FnMut(S) -> Option<T>) -> Page<T> {
    let total = all.len() as u64;
    let items = all.into_iter().skip(offset as usize).take(limit.min(MAX_PAGE) as usize).filter_map(describe);
    Page { total, items: items.collect(), dropped: 0 }
}

pub(super) fn roster(
    world: &World,
    history: Option<&dyn History>,
    query: &RosterQuery,
) -> Result<Page<AgentSummary>, DebugError> {
    let brain = query.brain.as_deref().map(|name| world.library().brain(name)).transpose()?;
    let action = query.action.as_deref().map(|name| world.library().action(name)).transpose()?;
    let afflicted: Option<BTreeSet<AgentRef>> = query.symptom.as_deref().map(|symptom| {
        let findings = history.into_iter().flat_map(History::findings);
        findings.filter(|finding| finding.symptom.name() == symptom).map(|finding| finding.agent).collect()
    });
    let search = query.search.trim().to_lowercase();
    let (id, entity) = (search.parse::<AgentId>().ok(), search.parse::<u64>().ok());
    let passes = |agent: AgentId| -> Result<bool, WorldError> {
        let is_found = search.is_empty()
            || id == Some(agent)
            || entity == Some(world.entity(agent)?.0)
            || world.name(agent)?.is_some_and(|name| name.to_lowercase().contains(&search));
        Ok(is_found
            && (brain.is_none() || brain == Some(world.brain(agent)?))
            && (query.status.is_none() || query.status == Some(AgentStatus::of(world, agent)?))
            && afflicted.as_ref().is_none_or(|afflicted| afflicted.contains(&agent_ref(agent)))
            && (action.is_none()
                || world.running_actions(agent)?.iter().any(|running| Some(running.action) == action)))
    };
    let agents = world.agents().filter(|agent| passes(*agent).unwrap_or(false)).collect();
    Ok(page(agents, query.offset, query.limit, |agent| AgentSummary::of(world, agent).ok()))
}

pub(super) fn positions(world: &World, AreaQuery { within, limit }: AreaQuery) -> Page<AgentPosition> {
    let [least, greatest] = within.map_or([Vec3::MIN, Vec3::MAX], |corners| corners.map(Vec3::from));
    let placed = world.agents().filter_map(|id| {
        let (position, facing) = world.pose(world.entity(id).ok()?)?;
        let status = AgentStatus::of(world, id).ok()?;
        let is_within = position.cmpge(least).all() && position.cmple(greatest).all();
        is_within.then_some(AgentPosition {
            id,
            position: position.into(),
            facing: facing.into(),
            action: None,
            status,
        })
    });
    let placed: Vec<AgentPosition> = placed.collect();
    let (total, kept) = (placed.len() as u64, placed.len().min(limit.min(MAX_POSITIONS) as usize) as u64);
    // An action that a reload has removed keeps its id, but has no place in the status's list.
    let listed: Vec<ActionId> = world.library().actions().map(|action| action.id()).collect();
    let action =
        |id| Some(listed.binary_search(&world.running_actions(id).ok()?.first()?.action).ok()? as u32);
    let sample = (0..kept).map(|place| placed[(place * total / kept) as usize]);
    let items = sample.map(|agent| AgentPosition { action: action(agent.id), ..agent });
    Page { total, items: items.collect(), dropped: 0 }
}

pub(super) fn findings(
    history: Option<&dyn History>,
    FindingQuery { agent, offset, limit }: FindingQuery,
) -> Page<FindingReport> {
    let found =
        history.map(|history| agent.map_or_else(|| history.findings(), |agent| history.findings_of(agent)));
    let dropped = history.and_then(History::live_log).map_or(0, LiveLog::dropped_findings);
    Page { dropped, ..page(found.unwrap_or_default(), offset, limit, |finding| FindingReport::of(&finding)) }
}

pub(super) fn records(world: &World, history: Option<&dyn History>, query: RecordQuery) -> RecordPage {
    let mut page = RecordPage { records: Vec::new(), next: query, oldest: None };
    let Some(live) = history.and_then(History::live_log) else { return page };
    page.oldest = live.records_since(0).next().map(|record| record.at.tick);
    let is_new_brain = |record: &&Record| matches!(record.event, Event::BrainChanged { .. });
    // A record does not say whose brain its node is in. That is the agent's present one unless it changed later.
    let changes = live.records_since(query.since).filter(is_new_brain);
    let mut brains: BTreeMap<AgentRef, Option<u32>> = changes.map(|record| (record.agent, None)).collect();
    for (place, (record, names)) in live.named_records_since(query.since).enumerate() {
        match &record.event {
            Event::Spawned(identity) => _ = brains.insert(record.agent, Some(identity.brain)),
            Event::BrainChanged { brain } => _ = brains.insert(record.agent, Some(*brain)),
            _ => {}
        }
        if record.at.tick == query.since && place < query.skip as usize {
            continue;
        }
        if page.records.len() >= query.limit.min(MAX_PAGE) as usize {
            break;
        }
        let passed = if record.at.tick == page.next.since { page.next.skip } else { 0 };
        (page.next.since, page.next.skip) = (record.at.tick, passed + 1);
        if query.agent.is_none_or(|agent| agent_ref(agent) == record.agent) {
            let present = || Some(world.brain(agent_id(world, record.agent)?).ok()?.index() as u32);
            let brain = brains.get(&record.agent).map_or_else(present, |brain| *brain);
            page.records.extend(DecisionRecord::of(record, brain, names));
        }
    }
    page
}
