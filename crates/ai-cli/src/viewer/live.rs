//! A running game as the page's source. The game is asked only while a page is open.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ai_core::AgentId;
use ai_debug::{
    AgentSummary, BrainOutline, Breakpoint, DebugClient, DebugError, DebugOrigin, DecisionRecord,
    FindingQuery, MAX_PAGE, RecordQuery, RosterQuery,
};
use anyhow::{Context, Result};

use super::findings::Findings;
use super::frame::Panel;
use super::lanes::{Deed, Doings, note, stopped};
use super::lock;
use super::reply::{self, Frame, Held, Live, Member, Moment, Page, Session, Timeline, clipped};
use super::request::{
    BreakpointRequest, FrameRequest, KeyRequest, Paging, ResumeRequest, RosterRequest, TimelineRequest,
};

const PATIENCE: Duration = Duration::from_secs(3);
/// The game looks at every agent to list its findings.
const FINDINGS_EVERY: Duration = Duration::from_secs(1);
/// Pages of records for one timeline. In a busier game it falls behind, and then skips ahead.
const MOST_RECORD_PAGES: usize = 16;
const MOST_LISTED: usize = 100;

/// Each request waits for the game's next update, so frames have a connection of their own.
pub struct LiveGame {
    stage: Mutex<(DebugClient, Panel)>,
    watch: Mutex<Watch>,
}

struct Watch {
    client: DebugClient,
    /// As last heard.
    session: Session,
    findings: Arc<Findings>,
    /// How many the game has found, of which `findings` has the latest.
    found: usize,
    findings_asked: Option<Instant>,
    doings: BTreeMap<AgentId, Doings>,
    next_records: RecordQuery,
}

impl LiveGame {
    pub fn new(address: SocketAddr, token: &str) -> Self {
        let client = || DebugClient::new(address, token).with_timeout(PATIENCE);
        let session = Session {
            title: address.to_string(),
            diagnosed: 1.0,
            indexed: 1.0,
            live: Some(Live::default()),
            ..Session::default()
        };
        let watch = Watch {
            client: client(),
            session,
            findings: Arc::default(),
            found: 0,
            findings_asked: None,
            doings: BTreeMap::new(),
            next_records: RecordQuery::default(),
        };
        Self { stage: Mutex::new((client(), Panel::default())), watch: Mutex::new(watch) }
    }

    /// Asks the game how things stand.
    pub fn refresh(&self) -> Result<(), DebugError> {
        lock(&self.watch).refresh()
    }

    pub(super) fn session(&self) -> Session {
        let mut watch = lock(&self.watch);
        let lost = watch.refresh().err().map(|error| error.message);
        let mut session = watch.session.clone();
        session.live.get_or_insert_default().lost = lost;
        session
    }

    pub(super) fn findings(&self) -> Arc<Findings> {
        lock(&self.watch).findings.clone()
    }

    pub(super) fn roster(&self, request: RosterRequest, paging: &Paging) -> Result<Page<Member>> {
        let watch = &mut *lock(&self.watch);
        let mut query = RosterQuery::default();
        (query.search, query.brain) = (request.search, request.brain);
        (query.action, query.symptom) = (request.action, request.symptom);
        (query.offset, query.limit) = (paging.offset.try_into()?, paging.limit() as u32);
        let mut page = watch.client.roster(&query)?;
        let offset = paging.offset_within(page.total as usize);
        if offset != paging.offset {
            query.offset = offset as u32;
            page = watch.client.roster(&query)?;
        }
        page.items.iter().for_each(|agent| watch.learn_action(agent));
        let members = page.items.into_iter().map(|agent| Member {
            id: agent.id.to_string(),
            name: clipped(&agent.name),
            brain: agent.brain,
            action: agent.action,
            status: agent.status.name(),
            symptoms: watch.findings.symptoms_of(&agent.id.to_string()),
        });
        Ok(Page { total: page.total as usize, offset, items: members.collect() })
    }

    pub(super) fn frame(&self, request: &FrameRequest) -> Result<Frame> {
        let (client, panel) = &mut *lock(&self.stage);
        let earlier = panel.model.snapshot().cloned();
        let frame = panel.frame(client, request)?;
        let agent = frame.snapshot.as_ref().map(|snapshot| &snapshot.agent);
        let earlier = earlier.filter(|earlier| Some(earlier.agent.id) == agent.map(|agent| agent.id));
        if let (Some(agent), None) = (agent, &earlier) {
            lock(&self.watch).learn_action(agent);
        }
        Ok(Frame { previous: earlier.map(|earlier| earlier.rows), ..frame })
    }

    pub(super) fn outline(&self, key: &str) -> Result<BrainOutline> {
        lock(&self.stage).1.outline(key)
    }

    pub(super) fn timeline(&self, request: &TimelineRequest) -> Result<Timeline> {
        let (watch, ticks) = (&mut *lock(&self.watch), request.ticks()?);
        watch.catch_up(ticks.start)?;
        let now = watch.session.clock.last().map_or(0, |now| now.tick);
        let ticks = ticks.start..ticks.end.min(now.saturating_add(1)).max(ticks.start);
        let mut timeline = Timeline::default();
        for agent in request.agents()? {
            let doings = watch.doings.get(&agent);
            doings.inspect(|doings| timeline.add(agent.to_string(), doings, &ticks, &watch.findings));
        }
        Ok(timeline)
    }

    pub(super) fn toggle_breakpoint(
        &self,
        BreakpointRequest { brain, node, agent }: BreakpointRequest,
    ) -> Result<()> {
        let client = &mut lock(&self.watch).client;
        let mut set = client.breakpoints()?.set;
        set.retain(|each| {
            each.breakpoint.brain == brain && each.node_id == node && each.breakpoint.agent == agent
        });
        if set.is_empty() {
            let outline = client.outline(&brain)?;
            let found =
                outline.nodes.get(node as usize).with_context(|| format!("`{brain}` has no node {node}"))?;
            let mut breakpoint = Breakpoint::new(brain, &found.path);
            breakpoint.agent = agent;
            client.set_breakpoint(&breakpoint)?;
        }
        Ok(set.iter().try_for_each(|each| client.clear_breakpoint(each.id))?)
    }

    pub(super) fn resume(&self, ResumeRequest { agent }: ResumeRequest) -> Result<()> {
        Ok(lock(&self.watch).client.resume(agent)?)
    }

    pub(super) fn write_key(&self, KeyRequest { agent, key, value }: KeyRequest) -> Result<()> {
        Ok(lock(&self.watch).client.write_key(agent, &key, &value)?)
    }
}

impl Watch {
    fn refresh(&mut self) -> Result<(), DebugError> {
        let (status, breakpoints) = (self.client.status()?, self.client.breakpoints()?);
        let now = Moment { tick: status.tick, micros: status.micros };
        let first = match self.session.clock[..] {
            [first, last] if last.tick <= now.tick => first,
            // The first look, or the game has started again.
            _ => {
                (self.doings, self.next_records.since, self.next_records.skip) =
                    (BTreeMap::new(), now.tick, 0);
                now
            }
        };
        if self.findings_asked.is_none_or(|asked| asked.elapsed() >= FINDINGS_EVERY) {
            self.fetch_findings()?;
            self.findings_asked = Some(Instant::now());
        }
        let set = breakpoints.set.into_iter().take(MOST_LISTED).map(|each| reply::Breakpoint {
            label: node_label(&each.breakpoint.node, &each.breakpoint.brain),
            brain: each.breakpoint.brain,
            node: each.node_id,
            agent: each.breakpoint.agent,
        });
        let held = breakpoints.hits.iter().take(MOST_LISTED).map(|hit| Held {
            id: hit.agent,
            name: clipped(&hit.name),
            node: node_label(&hit.node, &hit.brain),
        });
        let live = Live {
            lost: None,
            has_control: status.has_control,
            breakpoints: set.collect(),
            held: held.collect(),
            held_count: breakpoints.held,
        };
        self.session = Session {
            title: if status.name.is_empty() { self.session.title.clone() } else { status.name },
            clock: vec![first, now],
            brains: status.brains,
            actions: status.actions,
            warnings: Vec::from_iter((self.found > self.findings.len()).then(|| {
                format!("only the latest {} of {} findings are shown", self.findings.len(), self.found)
            })),
            findings: self.found,
            diagnosed: 1.0,
            indexed: 1.0,
            live: Some(live),
        };
        Ok(())
    }

    fn fetch_findings(&mut self) -> Result<(), DebugError> {
        let mut query = FindingQuery::default();
        query.limit = MAX_PAGE;
        let mut page = self.client.findings(query)?;
        if let more @ 1.. = page.total.saturating_sub(MAX_PAGE.into()) {
            query.offset = more as u32;
            page = self.client.findings(query)?;
        }
        self.found = page.total.saturating_add(page.dropped) as usize;
        self.findings = Arc::new(page.items.into_iter().rev().collect());
        Ok(())
    }

    /// An action that began before the first record that was fetched is known only from its agent.
    fn learn_action(&mut self, agent: &AgentSummary) {
        self.doings.entry(agent.id).or_insert_with(|| Doings {
            deeds: agent
                .action
                .iter()
                .map(|action| Deed { action: action.clone(), start: 0, end: None })
                .collect(),
            notes: Vec::new(),
        });
    }

    /// Fetches the new records, and forgets what ended before a tick.
    fn catch_up(&mut self, from: u64) -> Result<(), DebugError> {
        if self.next_records.since < from.saturating_sub(1) {
            (self.doings, self.next_records.since, self.next_records.skip) = (BTreeMap::new(), from, 0);
        }
        self.next_records.limit = MAX_PAGE;
        for _ in 0..MOST_RECORD_PAGES {
            let page = self.client.records(self.next_records)?;
            self.next_records = page.next;
            page.records
                .iter()
                .for_each(|record| follow(self.doings.entry(record.agent).or_default(), record));
            if page.records.len() < MAX_PAGE as usize {
                // Nothing more has happened up to the tick last heard of, even if no record says so.
                let heard = self.session.clock.last().map_or(0, |now| now.tick);
                if self.next_records.since < heard {
                    (self.next_records.since, self.next_records.skip) = (heard, 0);
                }
                break;
            }
        }
        self.doings.retain(|_, Doings { deeds, notes }| {
            deeds.retain(|deed| deed.end.as_ref().is_none_or(|(end, _)| *end >= from));
            notes.retain(|note| note.tick >= from);
            !deeds.is_empty() || !notes.is_empty()
        });
        Ok(())
    }
}

fn follow(doings: &mut Doings, DecisionRecord { tick, fields, .. }: &DecisionRecord) {
    let action = fields.action.clone().unwrap_or_default();
    let open = doings.deeds.iter().position(|deed| deed.end.is_none() && deed.action == action);
    let ending = match fields.event.as_str() {
        "started" => {
            // The roster may have told of this very run already.
            doings.deeds.retain(|deed| deed.start > 0 || deed.end.is_some() || deed.action != action);
            return doings.deeds.push(Deed { action, start: *tick, end: None });
        }
        "succeeded" | "failed" => fields.event.clone(),
        "stopped" => stopped(fields.reason.as_deref().unwrap_or_default()),
        _ => return doings.notes.extend(note(*tick, fields)),
    };
    let end = Some((*tick, ending));
    match open {
        Some(open) => doings.deeds[open].end = end,
        None => doings.deeds.insert(0, Deed { action, start: 0, end }),
    }
}

/// The root's path is empty.
fn node_label(path: &str, brain: &str) -> String {
    clipped(if path.is_empty() { brain } else { path })
}

#[cfg(test)]
#[test]
fn the_count_of_findings_includes_those_that_are_not_shown() {
    use ai_core::{Library, World, WorldSettings};

    let library = Library::from_yaml("{ wily: 1, trees: { idler: { finish: failure } } }").unwrap();
    let (brain, mut debugger) = (library.brain("idler").unwrap(), ai_debug::Debugger::default());
    let mut world = World::new(library, WorldSettings::default()).unwrap();
    let game = LiveGame::new(debugger.listen(0).unwrap(), debugger.channel.token().unwrap());
    (0..5000u64).for_each(|entity| _ = world.spawn(brain, entity).unwrap());
    for dt in [0.0, 6.0, 0.0] {
        debugger.update(&mut world).unwrap();
        world.step(dt).unwrap();
    }
    let viewer = std::thread::spawn(move || game.session());
    while !viewer.is_finished() {
        debugger.update(&mut world).unwrap();
    }
    let Session { findings, warnings, .. } = viewer.join().unwrap();
    assert_eq!((findings, warnings), (5000, vec!["only the latest 1000 of 5000 findings are shown".into()]));
}
