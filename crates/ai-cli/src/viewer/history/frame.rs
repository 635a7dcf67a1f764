//! Replays to one moment, and takes the selected agent's picture there.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use ai_core::{AgentId, World};
use ai_debug::{BrainOutline, DebugDraw, DebugRow, GameplayDebugger, Replay, ReplayError};
use anyhow::{Context, Result};

use super::ground::ground;
use super::{Findings, Spool};
use crate::viewer::api::{Frame, FrameRequest, Level, Moment, Named, Problem, clipped};
use crate::viewer::lock;

/// Several tabs may each be showing another brain.
const MOST_KEPT: usize = 16;

/// Asks a running game to draw its own categories of the overlay, which no log holds.
pub type GameLayer<'a> = &'a dyn Fn(&GameplayDebugger) -> Option<DebugDraw>;

/// What frames name and do not carry, since it seldom changes.
#[derive(Default)]
pub struct Attachments {
    pub outlines: Shelf<BrainOutline>,
    pub levels: Shelf<Level>,
}

pub struct Shelf<T>(Mutex<VecDeque<(String, Arc<T>)>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Shelf<T> {
    pub fn get(&self, key: &str) -> Result<Arc<T>> {
        let found = lock(&self.0).iter().find(|(known, _)| known == key).map(|(_, kept)| kept.clone());
        found.context("no frame has named that outline or level")
    }

    /// Returns the key, unless there is nothing to keep under it.
    pub(super) fn keep(&self, key: String, make: impl FnOnce() -> Option<T>) -> Option<String> {
        let shelf = &mut *lock(&self.0);
        if shelf.iter().all(|(known, _)| *known != key) {
            shelf.push_front((key.clone(), Arc::new(make()?)));
            shelf.truncate(MOST_KEPT);
        }
        Some(key)
    }
}

pub(super) struct Stage {
    replay: Replay<Spool>,
    /// The tick and the agent last asked for, and its rows a tick earlier.
    before_tick: Option<(u64, String, Option<Vec<DebugRow>>)>,
    /// An agent's rows when the present was last asked for.
    last_present: Option<(AgentId, Vec<DebugRow>)>,
    pub tick_in_view: Option<u64>,
}

impl Stage {
    pub fn new(replay: Replay<Spool>) -> Self {
        Self { replay, before_tick: None, last_present: None, tick_in_view: None }
    }

    pub fn frame(
        &mut self,
        request: &FrameRequest,
        findings: &Findings,
        attachments: &Attachments,
        game: GameLayer<'_>,
    ) -> Result<Frame> {
        self.replay.grow()?;
        self.tick_in_view = request.tick;
        let mut previous =
            request.tick.zip(request.agent.as_ref()).and_then(|(tick, agent)| self.rows_before(tick, agent));
        let log = self.replay.log();
        let at = request.tick.map_or(Ok(Some(log.span().last)), |tick| log.moment_at_tick(tick))?;
        let at = at.map(Moment::from).unwrap_or_default();
        let hindsight = match request.tick {
            Some(tick) => self.replay.recall(tick),
            None => self.replay.recall_present(),
        };
        let hindsight = match hindsight {
            Ok(hindsight) => hindsight,
            Err(error) => return Ok(Frame { at, problem: Some(problem(error)), ..Frame::default() }),
        };

        let (world, recorded_only) = (hindsight.world(), hindsight.notice());
        let agent = request.agent.as_ref().and_then(|wanted| find_agent(world, wanted));
        let mut snapshot = agent.and_then(|agent| hindsight.capture(agent));
        let outline =
            agent.filter(|_| recorded_only.is_none()).and_then(|it| keep_outline(world, it, attachments));
        let mut ground = ground(&hindsight, agent, request, attachments, game)?;
        ground.findings = findings.going_on_at(at.tick);
        if let Some(snapshot) = &mut snapshot {
            self.replay.add_ages(snapshot);
            // A world's own clock goes back when it is restored, and the log's does not.
            (snapshot.tick, snapshot.micros) = (at.tick, at.micros);
            if request.tick.is_none() {
                let last = self.last_present.replace((snapshot.agent.id, snapshot.rows.clone()));
                previous = last.filter(|(agent, _)| *agent == snapshot.agent.id).map(|(_, rows)| rows);
            }
        }
        Ok(Frame {
            at,
            agent: snapshot.as_ref().map(|it| Named { id: it.agent.id, name: clipped(&it.agent.name) }),
            problem: (request.agent.is_some() && snapshot.is_none()).then_some(Problem::NoAgent),
            snapshot,
            previous,
            outline,
            recorded_only,
            ground,
        })
    }

    /// They are kept, since going back a tick means playing again from a keyframe.
    fn rows_before(&mut self, tick: u64, agent: &str) -> Option<Vec<DebugRow>> {
        if self.before_tick.as_ref().is_none_or(|kept| (kept.0, &*kept.1) != (tick, agent)) {
            let rows = tick.checked_sub(1).and_then(|before| {
                let hindsight = self.replay.recall(before).ok()?;
                Some(hindsight.capture(find_agent(hindsight.world(), agent)?)?.rows)
            });
            self.before_tick = Some((tick, agent.to_owned(), rows));
        }
        self.before_tick.as_ref()?.2.clone()
    }
}

fn problem(error: ReplayError) -> Problem {
    match error {
        ReplayError::NoSuchTick { .. } => Problem::NoTick,
        error => Problem::Unreplayable { cause: format!("{:#}", anyhow::Error::from(error)) },
    }
}

/// By id, or else the first of that name.
fn find_agent(world: &World, wanted: &str) -> Option<AgentId> {
    let by_id = wanted.parse().ok().filter(|id| world.contains(*id));
    by_id.or_else(|| world.agents().find(|agent| world.name(*agent).ok().flatten() == Some(wanted)))
}

fn keep_outline(world: &World, agent: AgentId, attachments: &Attachments) -> Option<String> {
    let (library, brain, mut assets) = (world.library(), world.brain(agent).ok()?, crc32fast::Hasher::new());
    library.sources().iter().for_each(|source| assets.update(source.text().as_bytes()));
    let key = format!("{:08x} {}", assets.finalize(), library.brain_name(brain));
    attachments.outlines.keep(key, || library.outline(brain))
}
