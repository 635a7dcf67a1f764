//! One run, as far as its log goes. Whatever the page shows of any moment, the present included, is read from that.

mod findings;
mod frame;
mod ground;
mod lanes;
mod plane;
mod roster;
mod scout;
mod spool;
mod stats;
mod stretch;
mod things;

use std::collections::BTreeSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::{Arc, Mutex, MutexGuard};

use ai_debug::internal::Waypoints;
use ai_debug::{DebugRow, DebugSection, Replay, ReplayError, RowKind, RowMark, agent_ref, capture_sections};
use ai_diagnosis::{AgentRef, Chunk, ChunkKind, Event, IndexedLog, Span};
use anyhow::Result;
pub use findings::{Findings, grouped};
pub use frame::{Attachments, GameLayer};
pub use lanes::read_timeline;
pub use scout::{Diagnosing, damage_notice};
pub use spool::{Spool, SpoolWriter};
pub use stats::ViewedStats;
pub use stretch::Stretch;

use self::frame::Stage;
use self::roster::Rosters;
use self::scout::Scouted;
use super::api::{
    DecisionRequest, Direction, Frame, FrameRequest, Moment, Named, Paging, Roster, RosterRequest,
    ScoreSample, ScoresRequest, Session, Timeline, TimelineRequest,
};
use super::lock;

const CLOCK_SAMPLES: usize = 1000;
const SCORE_SAMPLES: u64 = 120;
/// In each sample: the best, since a `for_each` may have hundreds.
const MOST_SCORES: usize = 32;

/// Each kind of request has its own reader, so that a slow one never holds up scrubbing.
pub struct History {
    spool: Spool,
    waypoints: Waypoints,
    index: Mutex<IndexedLog<Spool>>,
    stage: Mutex<Stage>,
    scores: Mutex<Replay<Spool>>,
    lanes: Mutex<IndexedLog<Spool>>,
    rosters: Mutex<Rosters>,
    scouted: Arc<Mutex<Scouted>>,
}

impl History {
    pub fn open(spool: Spool, diagnosing: Diagnosing) -> Result<Self> {
        let (waypoints, index) = (Waypoints::default(), || IndexedLog::open(spool.reader()));
        let replay = || Replay::open(spool.reader()).map(|replay| replay.with_waypoints(waypoints.clone()));
        Ok(Self {
            index: Mutex::new(index()?),
            stage: Mutex::new(Stage::new(replay()?.with_ages())),
            scores: Mutex::new(replay()?),
            lanes: Mutex::new(index()?),
            rosters: Mutex::new(Rosters::new(index()?)),
            scouted: scout::send(replay()?.with_ages(), &spool, &waypoints, diagnosing)?,
            spool,
            waypoints,
        })
    }

    pub fn spool(&self) -> Spool {
        self.spool.reader()
    }

    /// Another replay, which shares the waypoints.
    pub fn replay(&self) -> Result<Replay<Spool>> {
        Ok(Replay::open(self.spool())?.with_waypoints(self.waypoints.clone()))
    }

    pub fn index(&self) -> Result<MutexGuard<'_, IndexedLog<Spool>>> {
        grown(&self.index)
    }

    pub fn is_closed(&self) -> Result<bool> {
        Ok(self.index()?.chunks().last().is_some_and(|chunk| chunk.kind == ChunkKind::End))
    }

    /// All of the session that the log tells.
    pub fn session(&self) -> Result<Session> {
        let (bytes, log) = (self.spool.published(), &mut *self.index()?);
        let (actions, scouted) = (log.names_at(log.span().last.tick)?.actions, lock(&self.scouted));
        Ok(Session {
            clock: clock(log.span(), log.chunks()),
            bytes,
            actions,
            notices: scouted.notices.clone(),
            findings_version: scouted.findings_version,
            diagnosed: scouted.diagnosed,
            indexed: scouted.indexed,
            ..Session::default()
        })
    }

    pub fn findings(&self) -> Arc<Findings> {
        lock(&self.scouted).findings.clone()
    }

    /// For one that is [diagnosed elsewhere](Diagnosing::Elsewhere).
    pub fn set_findings(&self, findings: Arc<Findings>) {
        lock(&self.scouted).set_findings(findings);
    }

    /// The tick that was last looked at, unless that was the present.
    pub fn tick_in_view(&self) -> Option<u64> {
        lock(&self.stage).tick_in_view
    }

    pub fn roster(&self, request: &RosterRequest, paging: &Paging) -> Result<Roster> {
        lock(&self.rosters).page(request, paging, &self.findings())
    }

    pub fn frame(
        &self,
        request: &FrameRequest,
        attachments: &Attachments,
        game: GameLayer<'_>,
    ) -> Result<Frame> {
        let frame = lock(&self.stage).frame(request, &self.findings(), attachments, game)?;
        let agent: Option<Named> = match (&frame.agent, &request.agent) {
            (None, Some(wanted)) => lock(&self.rosters).find_at_any_time(wanted)?,
            _ => frame.agent.clone(),
        };
        Ok(Frame { agent, ..frame })
    }

    pub fn timeline(&self, request: &TimelineRequest) -> Result<Timeline> {
        let agents: Vec<AgentRef> = request.agents()?.into_iter().map(agent_ref).collect();
        read_timeline(&mut *grown(&self.lanes)?, &agents, request.ticks()?, &self.findings())
    }

    /// The last tick up to a time, unless the log begins later.
    pub fn moment(&self, micros: u64) -> Result<Option<Moment>> {
        Ok(self.index()?.moment_at_time(micros)?.map(Moment::from))
    }

    /// Ticks that cannot be replayed, or at which the agent is not alive, have no sample.
    pub fn scores(&self, &ScoresRequest { agent, from, to }: &ScoresRequest) -> Result<Vec<ScoreSample>> {
        let mut replay = lock(&self.scores);
        replay.grow()?;
        let step = to.saturating_sub(from).div_ceil(SCORE_SAMPLES).max(1);
        let (from, to) = (from.max(replay.log().span().first.tick), to.min(replay.log().span().last.tick));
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
            let score = |row: &DebugRow| row.number.or((row.mark == Some(RowMark::Vetoed)).then_some(0.0));
            let mut scores: Vec<_> = options
                .filter_map(|row| score(&row).and_then(|score| Some((row.node?, row.name, score))))
                .collect();
            scores.sort_by(|one, other| other.2.total_cmp(&one.2));
            scores.truncate(MOST_SCORES);
            samples.push(ScoreSample { tick, scores });
        }
        Ok(samples)
    }

    /// The nearest tick on one side at which the agent did something.
    pub fn decision(&self, request: &DecisionRequest) -> Result<Option<u64>> {
        let (log, agent) = (&mut *grown(&self.lanes)?, agent_ref(request.agent));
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

    pub fn stretch(&self) -> Result<Stretch> {
        let log = self.index()?;
        let length = log.chunks().last().map_or(0, |last| last.offset + last.size());
        Ok(Stretch { span: log.span(), spool: self.spool(), length })
    }
}

fn grown(log: &Mutex<IndexedLog<Spool>>) -> Result<MutexGuard<'_, IndexedLog<Spool>>> {
    let mut log = lock(log);
    log.grow()?;
    Ok(log)
}

fn decisions(
    log: &mut IndexedLog<Spool>,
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

fn clock(span: Span, chunks: &[Chunk]) -> Vec<Moment> {
    let decisions = chunks.iter().filter(|chunk| chunk.kind == ChunkKind::Decisions);
    let ends = decisions.step_by(chunks.len().div_ceil(CLOCK_SAMPLES).max(1)).map(|chunk| chunk.span.last);
    let mut clock: Vec<Moment> =
        [span.first].into_iter().chain(ends).chain([span.last]).map(Moment::from).collect();
    clock.dedup_by(|next, kept| next.tick <= kept.tick);
    clock
}
