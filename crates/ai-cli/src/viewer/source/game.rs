//! A running game. It is asked for its log and how it stands from when the viewer starts, whether or not a page is open.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ai_core::AgentId;
use ai_debug::{
    DebugClient, DebugDraw, DebugError, DebugErrorKind, DebugOrigin, FindingQuery, GameplayDebugger,
    RosterQuery,
};
use anyhow::Result;

use super::edits::EditWatch;
use super::fetching::{Fetched, Fetcher};
use super::runs::Runs;
use crate::viewer::api::{Breakpoint, Game, Held, Named, NewRun, Notice, Session, clipped, clipped_path};
use crate::viewer::history::{History, Stretch};
use crate::viewer::lock;

const PATIENCE: Duration = Duration::from_secs(2);
const ASK_EVERY: Duration = Duration::from_millis(100);
/// A lock is not fair, so without this a command might never get the client.
const LEAST_REST: Duration = Duration::from_millis(5);
/// The game looks at every agent to list its findings.
const FINDINGS_EVERY: Duration = Duration::from_secs(1);
const MOST_FINDINGS: u64 = 1000;
const MOST_HELD: usize = 100;

pub struct LiveGame {
    address: SocketAddr,
    token: String,
    /// For all but the log. Whoever has it may update `heard`, so no older news overwrites newer.
    pub(super) client: Mutex<DebugClient>,
    pub(super) heard: Mutex<Heard>,
}

#[derive(Default)]
pub(super) struct Heard {
    name: String,
    pub game: Game,
    reloads: Vec<Notice>,
    /// Why the last request failed.
    pub failure: Option<DebugError>,
    not_following: Option<String>,
    findings_left_out: Option<Notice>,
    pub runs: Runs,
    /// The breakpoints as they were when the game was last known to be the same.
    last_set: Vec<Breakpoint>,
    /// Those that it had before it started again.
    pub dropped: Vec<Breakpoint>,
    pub edits: Vec<EditWatch>,
}

impl LiveGame {
    pub fn new(address: SocketAddr, token: &str) -> Arc<Self> {
        let client = Mutex::new(DebugClient::new(address, token).with_timeout(PATIENCE));
        Arc::new(Self { address, token: token.to_owned(), client, heard: Mutex::default() })
    }

    /// Keeps at least that much of its past from now on.
    pub fn follow(self: &Arc<Self>, keep: Duration) -> Result<()> {
        let mut fetcher =
            Fetcher::new(DebugClient::new(self.address, &self.token).with_timeout(PATIENCE), keep);
        let (followed, mut findings_asked) = (Arc::downgrade(self), None::<Instant>);
        std::thread::Builder::new().spawn(move || {
            while let Some(game) = followed.upgrade() {
                let began = Instant::now();
                if game.refresh().is_ok()
                    && let Some(history) = game.fetch_log(&mut fetcher)
                    && findings_asked.is_none_or(|asked| asked.elapsed() >= FINDINGS_EVERY)
                {
                    // The next refresh tells of a game that has gone.
                    _ = game.fetch_findings(&history);
                    findings_asked = Some(Instant::now());
                }
                std::thread::sleep(ASK_EVERY.saturating_sub(began.elapsed()).max(LEAST_REST));
            }
        })?;
        Ok(())
    }

    /// Asks the game how things stand.
    pub fn refresh(&self) -> Result<(), DebugError> {
        self.refresh_by(&mut lock(&self.client))
    }

    pub(super) fn refresh_by(&self, client: &mut DebugClient) -> Result<(), DebugError> {
        let asked = self.ask_how_things_stand(client);
        lock(&self.heard).failure = asked.clone().err();
        asked
    }

    pub(super) fn shown(&self) -> Option<(u64, Arc<History>)> {
        lock(&self.heard).runs.shown()
    }

    pub(super) fn show_newest(&self) {
        lock(&self.heard).runs.show_newest();
    }

    pub(in crate::viewer) fn earlier(&self, number: u64) -> Option<Stretch> {
        lock(&self.heard).runs.earlier(number)
    }

    pub(super) fn session(&self) -> Result<Session> {
        let (opening, history) = self.shown().unzip();
        let mut session = history.map(|history| history.session()).transpose()?.unwrap_or_default();
        let heard = &mut *lock(&self.heard);
        let has_answered = heard.game.has_control.is_some();
        let notices = &mut session.notices;
        if let Some(failure) = &heard.failure {
            notices.push(Notice::Unreachable { cause: failure.message.clone(), has_answered });
        } else {
            notices.extend(heard.not_following.clone().map(|cause| Notice::NotFollowing { cause }));
            notices.extend(
                heard.reloads.iter().cloned().chain(heard.edits.iter().filter_map(EditWatch::notice)),
            );
            let count = heard.dropped.len();
            notices.extend((count > 0).then_some(Notice::DroppedBreakpoints { count }));
        }
        notices.extend(heard.runs.notice());
        notices.extend(heard.findings_left_out.clone().filter(|_| !heard.runs.has_newer()));
        Ok(Session {
            title: if heard.name.is_empty() { self.address.to_string() } else { heard.name.clone() },
            opening: opening.unwrap_or(0),
            is_growing: true,
            game: Some(heard.game.clone()),
            ..session
        })
    }

    /// A game that does not answer draws nothing.
    pub(super) fn draw(&self, view: &GameplayDebugger) -> Option<DebugDraw> {
        let is_there = lock(&self.heard).failure.is_none();
        is_there.then(|| lock(&self.client).draw(view).ok()).flatten()
    }

    fn ask_how_things_stand(&self, client: &mut DebugClient) -> Result<(), DebugError> {
        let (status, breakpoints) = (client.status()?, client.breakpoints()?);
        let known = lock(&self.heard).game.breakpoints.clone();
        let mut names: BTreeMap<_, _> =
            known.into_iter().filter_map(|it| it.agent).map(|it| (it.id, it.name)).collect();
        let mut set = Vec::new();
        for each in breakpoints.set {
            let ai_debug::Breakpoint { brain, node: path, agent, condition, is_entry_only, .. } =
                each.breakpoint;
            let agent = agent.map(|id| named(client, id, &mut names)).transpose()?;
            set.push(Breakpoint {
                id: each.id.0,
                node: each.node_id,
                brain,
                path,
                agent,
                condition,
                is_entry_only,
            });
        }
        let held = breakpoints.hits.into_iter().take(MOST_HELD).map(|hit| Held {
            agent: Named { id: hit.agent, name: clipped(&hit.name) },
            path: clipped_path(&hit.node),
            brain: hit.brain,
        });
        let refused = status.refused_reload.map(|cause| Notice::RefusedReload { cause });
        let heard = &mut *lock(&self.heard);
        heard.name = status.name;
        heard.reloads =
            Vec::from_iter(refused.or(status.last_reload.map(|report| Notice::Reloaded { report })));
        heard.game = Game {
            has_control: Some(status.has_control),
            categories: status.game_categories,
            breakpoints: set,
            held: held.collect(),
            held_count: breakpoints.held,
            stepping: breakpoints.stepping,
        };
        Ok(())
    }

    /// Returns the run that the game is playing, if that is known.
    fn fetch_log(&self, fetcher: &mut Fetcher) -> Option<Arc<History>> {
        let fetched = fetcher.fetch();
        let heard = &mut *lock(&self.heard);
        heard.not_following = fetched.as_ref().err().and_then(cause_of_no_log);
        match fetched.ok()? {
            Fetched::Waiting => return None,
            Fetched::Continued(history) => heard.runs.go_on(history),
            Fetched::Begun(history, cause) => {
                if let Some(NewRun::Restarted) = cause {
                    heard.dropped.append(&mut heard.last_set);
                    heard.edits.clear();
                }
                heard.runs.begin(history, cause.unwrap_or(NewRun::Interrupted));
            }
        }
        heard.last_set.clone_from(&heard.game.breakpoints);
        let Heard { dropped, last_set, .. } = heard;
        dropped.retain(|lost| !last_set.iter().any(|set| is_alike(lost, set)));
        heard.runs.newest()
    }

    /// The latest, a short page at a time, since each takes from one of the game's frames.
    fn fetch_findings(&self, history: &History) -> Result<(), DebugError> {
        let (mut query, mut reports) = (FindingQuery::default(), BTreeMap::new());
        let total = loop {
            let page = lock(&self.client).findings(query)?;
            let first = page.total.saturating_sub(MOST_FINDINGS) as u32;
            let (offset, count) = (query.offset, page.items.len() as u32);
            let wanted = page.items.into_iter().skip(first.saturating_sub(offset) as usize);
            reports
                .extend(wanted.map(|it| ((it.ticks[0], it.agent, it.symptom.clone(), it.place.clone()), it)));
            query.offset = (offset + count).max(first);
            if count == 0 || u64::from(query.offset) >= page.total {
                break page.total.saturating_add(page.dropped);
            }
        };
        let shown = reports.len();
        history.set_findings(Arc::new(reports.into_values().collect()));
        lock(&self.heard).findings_left_out =
            (total > MOST_FINDINGS).then_some(Notice::FindingsLeftOut { shown, total });
        Ok(())
    }
}

fn named(
    client: &mut DebugClient,
    id: AgentId,
    known: &mut BTreeMap<AgentId, String>,
) -> Result<Named, DebugError> {
    if let Some(name) = known.get(&id) {
        return Ok(Named { id, name: name.clone() });
    }
    let mut query = RosterQuery::default();
    query.search = id.to_string();
    let found = client.roster(&query)?.items.into_iter().find(|agent| agent.id == id);
    Ok(Named { id, name: known.entry(id).or_insert(found.map_or(query.search, |agent| agent.name)).clone() })
}

/// But for their ids, and those of their agents.
fn is_alike(one: &Breakpoint, other: &Breakpoint) -> bool {
    let meaning = |it: &Breakpoint| {
        (it.brain.clone(), it.path.clone(), it.agent.clone().map(|agent| agent.name), it.condition.clone())
    };
    meaning(one) == meaning(other)
}

/// A game that has gone is told of as such.
fn cause_of_no_log(error: &anyhow::Error) -> Option<String> {
    match error.downcast_ref::<DebugError>().map(|error| error.kind) {
        Some(DebugErrorKind::Unreachable | DebugErrorKind::Truncated) => None,
        Some(DebugErrorKind::Malformed) => Some(
            "the game has an older Wily than this program, which gives no log: build it with this one".into(),
        ),
        _ => Some(format!("{error:#}")),
    }
}
