//! Turns what agents did into a timeline of bounded size.

use std::io::{Read, Seek};
use std::ops::Range;

use ai_debug::EventFields;
use ai_diagnosis::internal::Ending as Ended;
use ai_diagnosis::{AgentRef, ChunkKind, Event, IndexedLog, Names, Record};
use anyhow::Result;

use super::findings::Findings;
use crate::viewer::api::{Ending, Lane, Note, NoteKind, Run, Timeline, clipped};

/// A lane with more runs than this merges those that are shorter than this share of it.
const MOST_RUNS: u64 = 300;
/// Of parallel runs. Any more share the last.
const MOST_ROWS: usize = 4;
const MOST_NOTES: usize = 60;
const MOST_FINDINGS: usize = 30;

/// What one agent did.
#[derive(Default)]
struct Doings {
    /// In the order started.
    deeds: Vec<Deed>,
    notes: Vec<Note>,
}

/// One run of an action.
struct Deed {
    action: String,
    start: u64,
    /// Its last tick and how it ended, unless it goes on.
    end: Option<(u64, Ending)>,
}

/// The mark for an event that is no action's start or end, if it deserves one.
fn note(Record { at, event, .. }: &Record, brain: Option<u32>, names: &Names) -> Option<Note> {
    let kind = match event {
        Event::Marker { .. } => NoteKind::Marker,
        Event::Planned { .. } => NoteKind::Planned,
        Event::Searched { found: false, .. } => NoteKind::NoPlan,
        Event::Held { .. } => NoteKind::Held,
        Event::StopTimedOut { .. } => NoteKind::StopTimedOut,
        Event::Despawned => NoteKind::Despawned,
        Event::BrainChanged { .. } => NoteKind::BrainChanged,
        Event::Resumed => NoteKind::Resumed,
        Event::Paused => NoteKind::Paused,
        Event::Unpaused => NoteKind::Unpaused,
        _ => return None,
    };
    let EventFields { node, action, count, .. } = EventFields::new(event, brain, names);
    let subject = clipped(&node.or(action).unwrap_or_default());
    Some(Note { tick: at.tick, kind, subject, steps: count.unwrap_or_default() })
}

impl Timeline {
    /// Adds a lane. A run that has not ended is drawn to the end of `ticks`.
    fn add(&mut self, agent: String, doings: &Doings, ticks: &Range<u64>, findings: &Findings) {
        let is_shown = |deed: &&Deed| {
            deed.start < ticks.end && deed.end.as_ref().is_none_or(|(end, _)| *end >= ticks.start)
        };
        let deeds: Vec<&Deed> = doings.deeds.iter().filter(is_shown).collect();
        let is_crowded = deeds.len() as u64 > MOST_RUNS;
        let shortest = if is_crowded { (ticks.end - ticks.start).div_ceil(MOST_RUNS / 4) } else { 0 };
        let mut runs: Vec<Run> = Vec::new();
        let mut row_ends = [0; MOST_ROWS];
        for deed in deeds {
            let (end, ending) = deed.end.unwrap_or((ticks.end, Ending::Running));
            let (start, end) = (deed.start.max(ticks.start), end.min(ticks.end));
            // Each run that is kept starts `shortest` after the one before, or is the one long run after it.
            let takes_in = |last: &&mut Run| {
                let is_short = |start: u64, end: u64| end.saturating_sub(start) < shortest;
                is_short(last.start, start) && (is_short(start, end) || !is_short(last.start, last.end))
            };
            if let Some(last) = runs.last_mut().filter(takes_in) {
                (last.end, last.count) = (last.end.max(end), last.count + 1);
                continue;
            }
            let row = row_ends.iter().position(|&row_end| row_end <= start).unwrap_or(MOST_ROWS - 1);
            row_ends[row] = end;
            runs.push(Run { action: self.action_index(&deed.action), start, end, ending, row, count: 1 });
        }
        let notes: Vec<&Note> = doings.notes.iter().filter(|note| ticks.contains(&note.tick)).collect();
        let findings = thinned(findings.during(&agent, ticks), MOST_FINDINGS);
        self.lanes.push(Lane { agent, runs, notes: thinned(notes, MOST_NOTES), findings });
    }

    fn action_index(&mut self, action: &str) -> usize {
        self.actions.iter().position(|known| known == action).unwrap_or_else(|| {
            self.actions.push(action.to_owned());
            self.actions.len() - 1
        })
    }
}

fn thinned<T: Clone>(items: Vec<&T>, most: usize) -> Vec<T> {
    let step = items.len().div_ceil(most).max(1);
    items.into_iter().step_by(step).cloned().collect()
}

/// The timeline of some agents of a log.
pub fn read_timeline(
    log: &mut IndexedLog<impl Read + Seek>,
    agents: &[AgentRef],
    ticks: Range<u64>,
    findings: &Findings,
) -> Result<Timeline> {
    let ticks = ticks.start..ticks.end.min(log.span().last.tick.saturating_add(1));
    let mut timeline = Timeline::default();
    if ticks.is_empty() {
        return Ok(timeline);
    }
    let (names, roster) = (NamesOverTime::read(log, &ticks)?, log.roster_at(ticks.start)?);
    for lane in log.lanes(agents, ticks.start..=ticks.end - 1)? {
        let mut doings = Doings::default();
        for run in lane.runs {
            let start = run.start.unwrap_or(ticks.start);
            let end = run.end.map(|(tick, ending)| match ending {
                Ended::Succeeded => (tick, Ending::Succeeded),
                Ended::Failed => (tick, Ending::Failed),
                Ended::Stopped(reason) => (tick, Ending::Stopped { reason: reason.name() }),
            });
            doings.deeds.push(Deed { action: names.at(start).action(run.action).into(), start, end });
        }
        let mut brain = roster.get(lane.agent).map(|entry| entry.identity.brain);
        for record in lane.notes {
            match &record.event {
                Event::Spawned(identity) => brain = Some(identity.brain),
                Event::BrainChanged { brain: new } => brain = Some(*new),
                _ => {}
            }
            doings.notes.extend(note(&record, brain, names.at(record.at.tick)));
        }
        timeline.add(lane.agent.to_string(), &doings, &ticks, findings);
    }
    Ok(timeline)
}

/// The names at the start of some ticks, and after each reload among them.
struct NamesOverTime {
    first: Names,
    later: Vec<(u64, Names)>,
}

impl NamesOverTime {
    fn read(log: &mut IndexedLog<impl Read + Seek>, ticks: &Range<u64>) -> Result<Self> {
        let mut names = Self { first: log.names_at(ticks.start)?, later: Vec::new() };
        let stated = log.chunks().iter().filter(|chunk| chunk.kind == ChunkKind::Names);
        let stated: Vec<u64> =
            stated.map(|chunk| chunk.span.last.tick).filter(|tick| ticks.contains(tick)).collect();
        for tick in stated {
            let next = log.names_at(tick)?;
            if next != *names.at(tick) {
                names.later.push((tick, next));
            }
        }
        Ok(names)
    }

    fn at(&self, tick: u64) -> &Names {
        self.later.iter().rfind(|(since, _)| *since <= tick).map_or(&self.first, |(_, names)| names)
    }
}
