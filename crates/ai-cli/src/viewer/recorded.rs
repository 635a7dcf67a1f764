//! A log as the page's source.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;
use std::sync::{Arc, Mutex};

use ai_debug::internal::{Hindsight, Waypoints, recorded_status};
use ai_debug::{
    AgentStatus, BrainOutline, DebugRow, DebugSection, LocalOrigin, Replay, ReplayError, RowKind, agent_ref,
    capture_sections,
};
use ai_diagnosis::{
    AgentRef, ChunkKind, DamageReport, Diagnosis, Event, Finding, IndexedLog, LogReader, Roster, RosterEntry,
};
use anyhow::Result;

use super::findings::Findings;
use super::frame::{Panel, find_agent};
use super::lanes::read_timeline;
use super::lock;
use super::log_copy::LogCopy;
use super::reply::{Frame, Ground, Member, Moment, Page, ScoreSample, Session, Timeline, clipped};
use super::request::{
    DecisionRequest, Direction, FrameRequest, Paging, RosterRequest, ScoresRequest, TimelineRequest,
};
use crate::output::counted;

const CLOCK_SAMPLES: usize = 1000;
const SCORE_SAMPLES: u64 = 120;
/// In each sample: the best, since a `for_each` may have hundreds.
const MOST_SCORES: usize = 32;
const MOST_WAYPOINTS: usize = 256;
/// What their saves may take in all.
const WAYPOINT_BYTES: usize = 256 << 20;
const LEAST_WAYPOINT_TICKS: u64 = 32;

/// Each kind of request has its own reader, so that a slow one never holds up scrubbing.
pub struct RecordedLog {
    session: Session,
    stage: Mutex<Stage>,
    scores: Mutex<Replay<LogCopy>>,
    lanes: Mutex<IndexedLog<LogCopy>>,
    rosters: Mutex<Rosters>,
    diagnosed: Arc<Mutex<Diagnosed>>,
}

struct Rosters {
    log: IndexedLog<LogCopy>,
    /// The one last asked for, after its tick.
    kept: Option<(u64, Roster)>,
}

struct Stage {
    replay: Replay<LogCopy>,
    panel: Panel,
    /// The tick and the agent last asked for, and its rows a tick earlier.
    previous: Option<(u64, String, Option<Vec<DebugRow>>)>,
}

/// What a pass over the whole log has found. It runs behind the page, which need not wait for it.
#[derive(Default)]
struct Diagnosed {
    share: f64,
    /// How much of it has waypoints.
    indexed: f64,
    history: Arc<Vec<Finding>>,
    findings: Arc<Findings>,
    warnings: Vec<String>,
}

impl RecordedLog {
    pub(super) fn open(path: &Path, copy: &LogCopy) -> Result<Self> {
        let index = || IndexedLog::open(copy.clone());
        let waypoints = Waypoints::default();
        let replay = || Replay::open(copy.clone()).map(|replay| replay.with_waypoints(waypoints.clone()));
        let mut log = index()?;
        let names = log.names_at(log.span().last.tick)?;
        let session = Session {
            title: title_of(path),
            clock: clock(&log),
            brains: names.brains.into_iter().map(|brain| brain.name).collect(),
            actions: names.actions,
            ..Session::default()
        };
        let warnings = damage_warning(log.damage()).into_iter().collect();
        let diagnosed = Arc::new(Mutex::new(Diagnosed { warnings, ..Diagnosed::default() }));
        let (length, reader) = (copy.len(), LogReader::seekable(copy.clone())?);
        let recorded = Self {
            session,
            stage: Mutex::new(Stage {
                replay: replay()?.with_ages(),
                panel: Panel::default(),
                previous: None,
            }),
            scores: Mutex::new(replay()?),
            lanes: Mutex::new(index()?),
            rosters: Mutex::new(Rosters { log, kept: None }),
            diagnosed: diagnosed.clone(),
        };
        let scout = replay()?.with_ages();
        std::thread::Builder::new().spawn(move || {
            diagnose(reader, length, &diagnosed);
            leave_waypoints(scout, &diagnosed);
        })?;
        Ok(recorded)
    }

    pub(super) fn session(&self) -> Session {
        let diagnosed = lock(&self.diagnosed);
        let (warnings, findings) = (diagnosed.warnings.clone(), diagnosed.findings.len());
        Session {
            warnings,
            findings,
            diagnosed: diagnosed.share,
            indexed: diagnosed.indexed,
            ..self.session.clone()
        }
    }

    pub(super) fn findings(&self) -> Arc<Findings> {
        lock(&self.diagnosed).findings.clone()
    }

    /// From the records, which can be read even where damage keeps a tick from being replayed.
    pub(super) fn roster(&self, request: &RosterRequest, paging: &Paging) -> Result<Page<Member>> {
        let Rosters { log, kept } = &mut *lock(&self.rosters);
        let (_, roster) = match kept.take().filter(|(tick, _)| *tick == request.tick) {
            Some(same) => kept.insert(same),
            None => kept.insert((request.tick, log.roster_at(request.tick)?)),
        };
        let (names, findings) = (log.names_at(request.tick)?, self.findings());
        let search = request.search.trim().to_lowercase();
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
        Ok(Page::of(&listed, paging, |entry| Member {
            id: entry.agent.to_string(),
            name: clipped(&entry.identity.label(entry.agent)),
            brain: names.brain(entry.identity.brain).into(),
            action: entry.running.first().map(|run| names.action(run.action).into()),
            status: recorded_status(entry).name(),
            symptoms: findings.symptoms_of(&entry.agent.to_string()),
        }))
    }

    pub(super) fn frame(&self, request: &FrameRequest) -> Result<Frame> {
        let history = lock(&self.diagnosed).history.clone();
        let stage = &mut *lock(&self.stage);
        let previous = request.agent.as_ref().and_then(|agent| stage.rows_before(request.tick, agent));
        let at = stage.replay.log().moment_at_tick(request.tick)?.map(Moment::from).unwrap_or_default();
        let hindsight = match stage.replay.recall(request.tick) {
            Ok(hindsight) => hindsight,
            Err(error) => return Ok(Frame { at, problem: Some(no_snapshot(error)), ..Frame::default() }),
        };
        let mut origin = LocalOrigin::read_only(hindsight.world()).history(Some(&*history));
        let mut frame = stage.panel.frame(&mut origin, request)?;
        if let Some(notice) = hindsight.notice() {
            frame = recorded_only(frame, &hindsight, notice);
        }
        frame.snapshot.iter_mut().for_each(|snapshot| stage.replay.add_ages(snapshot));
        // A world's own clock goes back when it is restored, and the log's does not.
        frame
            .snapshot
            .iter_mut()
            .for_each(|snapshot| (snapshot.tick, snapshot.micros) = (at.tick, at.micros));
        Ok(Frame { at, previous, ..frame })
    }

    pub(super) fn outline(&self, key: &str) -> Result<BrainOutline> {
        lock(&self.stage).panel.outline(key)
    }

    pub(super) fn timeline(&self, request: &TimelineRequest) -> Result<Timeline> {
        let agents: Vec<AgentRef> = request.agents()?.into_iter().map(agent_ref).collect();
        read_timeline(&mut lock(&self.lanes), &agents, request.ticks()?, &self.findings())
    }

    /// Ticks that cannot be replayed, or at which the agent is not alive, have no sample.
    pub(super) fn scores(&self, &ScoresRequest { agent, from, to }: &ScoresRequest) -> Vec<ScoreSample> {
        let mut replay = lock(&self.scores);
        let (from, to) = (from.max(replay.log().span().first.tick), to.min(replay.log().span().last.tick));
        let step = to.saturating_sub(from).div_ceil(SCORE_SAMPLES).max(1);
        let mut samples = Vec::new();
        for tick in (from..=to).step_by(step as usize) {
            let world = match replay.seek(tick) {
                Ok(world) => world,
                Err(ReplayError::Diverged(_)) => continue,
                Err(_) => break,
            };
            let Ok(snapshot) = capture_sections(world, agent, &[DebugSection::Doing]) else { continue };
            let options = snapshot.rows.into_iter().filter(|row| row.kind == RowKind::Option);
            // A score that is unknown leaves a gap.
            let score = |row: &DebugRow| row.number.or((row.value == "vetoed").then_some(0.0));
            let mut scores: Vec<_> = options
                .filter_map(|row| score(&row).and_then(|score| Some((row.node?, row.name, score))))
                .collect();
            scores.sort_by(|one, other| other.2.total_cmp(&one.2));
            scores.truncate(MOST_SCORES);
            samples.push(ScoreSample { tick, scores });
        }
        samples
    }

    /// The nearest tick on one side at which the agent did something.
    pub(super) fn decision(&self, request: &DecisionRequest) -> Result<Option<u64>> {
        let (log, agent) = (&mut *lock(&self.lanes), agent_ref(request.agent));
        if let Direction::Next = request.direction {
            return Ok(decisions(log, agent, request.tick.saturating_add(1)..=u64::MAX, 1)?.pop_first());
        }
        let (mut end, mut length) = (request.tick, 64u64);
        while end > log.span().first.tick {
            let start = end.saturating_sub(length);
            if let Some(tick) = decisions(log, agent, start..=end - 1, usize::MAX)?.pop_last() {
                return Ok(Some(tick));
            }
            (end, length) = (start, length.saturating_mul(2));
        }
        Ok(None)
    }
}

impl Stage {
    /// They are kept, since going back a tick means playing again from a keyframe.
    fn rows_before(&mut self, tick: u64, agent: &str) -> Option<Vec<DebugRow>> {
        if self.previous.as_ref().is_none_or(|previous| (previous.0, &*previous.1) != (tick, agent)) {
            let rows = tick.checked_sub(1).and_then(|before| {
                let hindsight = self.replay.recall(before).ok()?;
                let id = find_agent(&mut LocalOrigin::read_only(hindsight.world()), agent).ok()??;
                Some(hindsight.capture(id)?.rows)
            });
            self.previous = Some((tick, agent.to_owned(), rows));
        }
        self.previous.as_ref()?.2.clone()
    }
}

/// Leaves in a frame only the names and the poses, and adds what the records say.
fn recorded_only(frame: Frame, hindsight: &Hindsight<'_>, notice: String) -> Frame {
    let Ground { bounds, in_view, actions, dots, .. } = frame.ground;
    let dots = dots.into_iter().map(|(agent, x, y, ..)| {
        let (action, status) = hindsight.recorded(agent).unzip();
        (agent, x, y, action.flatten().map(|action| action.index() as u32), status == Some(AgentStatus::Held))
    });
    Frame {
        snapshot: frame.snapshot.and_then(|snapshot| hindsight.capture(snapshot.agent.id)),
        outline: None,
        recorded_only: Some(notice),
        ground: Ground { bounds, in_view, actions, dots: dots.collect(), ..Ground::default() },
        ..frame
    }
}

fn decisions(
    log: &mut IndexedLog<LogCopy>,
    agent: AgentRef,
    ticks: RangeInclusive<u64>,
    most: usize,
) -> Result<BTreeSet<u64>> {
    let mut found = BTreeSet::new();
    log.visit_records(ticks, |record| {
        if record.agent == agent && !matches!(record.event, Event::Entered { .. } | Event::Activity(_)) {
            found.insert(record.at.tick);
        }
        if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(found)
}

fn clock(log: &IndexedLog<LogCopy>) -> Vec<Moment> {
    let (span, step) = (log.span(), log.chunks().len().div_ceil(CLOCK_SAMPLES).max(1));
    let decisions = log.chunks().iter().filter(|chunk| chunk.kind == ChunkKind::Decisions);
    let ends = decisions.step_by(step).map(|chunk| chunk.span.last).chain([span.last]);
    let mut clock: Vec<Moment> = [span.first].into_iter().chain(ends).map(Moment::from).collect();
    clock.dedup_by(|next, kept| next.tick <= kept.tick);
    clock
}

fn diagnose(mut log: LogReader<LogCopy>, length: u64, diagnosed: &Mutex<Diagnosed>) {
    let mut diagnosis = Diagnosis::default();
    let failure = loop {
        match diagnosis.read_chunk(&mut log) {
            Ok(true) => lock(diagnosed).share = (log.position() as f64 / length as f64).min(0.99),
            end => break end.err().map(|error| format!("Diagnosis stopped early: {error}.")),
        }
    };
    let history = Arc::new(diagnosis.findings());
    let findings = Arc::new(history.iter().collect());
    let warnings = damage_warning(log.damage()).into_iter().chain(failure).collect();
    *lock(diagnosed) = Diagnosed { share: 1.0, indexed: 0.0, history, findings, warnings };
}

/// Plays the log once. Keyframes may be many minutes apart, which is too far to play at each scrub.
fn leave_waypoints(mut replay: Replay<LogCopy>, diagnosed: &Arc<Mutex<Diagnosed>>) {
    let (first, last) = (replay.log().span().first.tick, replay.log().span().last.tick);
    let (mut tick, length) = (first, last.saturating_sub(first));
    let is_shown = || Arc::strong_count(diagnosed) > 1;
    while tick < last && is_shown() {
        let size = replay.seek(tick).is_ok().then(|| replay.leave_waypoint()).flatten();
        let count = (WAYPOINT_BYTES / size.unwrap_or(0).max(1)).clamp(1, MOST_WAYPOINTS);
        lock(diagnosed).indexed = (tick - first) as f64 / length as f64;
        tick = tick.saturating_add((length / count as u64).max(LEAST_WAYPOINT_TICKS));
    }
    lock(diagnosed).indexed = 1.0;
}

pub(super) fn title_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub(super) fn no_snapshot(error: ReplayError) -> String {
    format!("No snapshot: {:#}.", anyhow::Error::from(error))
}

pub(super) fn damage_warning(damage: &DamageReport) -> Option<String> {
    let places: Vec<String> = damage.places().iter().take(3).map(ToString::to_string).collect();
    let more = match damage.count() as usize - places.len() {
        0 => String::new(),
        more => format!("; and {} more", counted(more, "place")),
    };
    let text =
        format!("This log is damaged, and is shown as far as it can be read: {}{more}.", places.join("; "));
    (!damage.is_empty()).then_some(text)
}
