use std::collections::VecDeque;

use ai_core::internal::{Input, Journal, spelled_out};
use ai_core::{AgentId, Library, World};
use ai_diagnosis::{Diagnosis, DiagnosisSettings, Finding, Moment, Names, Record};

use super::translate::{Clock, agent_ref, names, roster, translate};
use crate::snapshot::{AgentSnapshot, StartSearch, recorded_nodes};

/// The recent past of a running world, for the overlay and the channel: its latest records, and what the
/// diagnosis makes of all so far. Its memory is bounded.
pub struct LiveLog {
    clock: Clock,
    names: Names,
    diagnosis: Diagnosis,
    records: VecDeque<Record>,
    /// How many records have left the front of `records`.
    forgotten: u64,
    /// The names before each reload, oldest first, with how many records there had been by then.
    earlier_names: VecDeque<(u64, Names)>,
    ended: VecDeque<Finding>,
    dropped_findings: u64,
    missed_ticks: u64,
    has_reloaded: bool,
}

impl std::fmt::Debug for LiveLog {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("LiveLog").finish_non_exhaustive()
    }
}

impl LiveLog {
    /// How many records are kept.
    pub const MAX_RECORDS: usize = 1 << 16;
    /// How many findings are kept once they have ended. Those before them are [counted](Self::dropped_findings).
    pub const MAX_ENDED_FINDINGS: usize = 16_384;
    /// Records are kept through this many reloads that change a name.
    const MAX_RELOADS: usize = 16;

    pub(super) fn new(world: &World, clock: Clock, settings: DiagnosisSettings) -> Self {
        let diagnosis = Diagnosis::new(settings);
        let mut live = Self {
            clock,
            names: Names::default(),
            diagnosis,
            records: VecDeque::new(),
            forgotten: 0,
            earlier_names: VecDeque::new(),
            ended: VecDeque::new(),
            dropped_findings: 0,
            missed_ticks: 0,
            has_reloaded: false,
        };
        live.learn_names(world.library());
        live.diagnosis.set_roster(clock.now(), &roster(world));
        live
    }

    /// The last tick that it has seen.
    pub fn now(&self) -> Moment {
        self.clock.now()
    }

    /// The names behind the indices of the records since the last reload.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The kept records of that tick and later ones, oldest first.
    pub fn records_since(&self, tick: u64) -> impl ExactSizeIterator<Item = &Record> + DoubleEndedIterator {
        self.records.range(self.records.partition_point(|record| record.at.tick < tick)..)
    }

    /// Every agent's findings, ongoing or lately ended, in order of time. It looks at each agent.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = self.diagnosis.findings();
        findings.extend(self.ended.iter().cloned());
        findings.sort_by_key(|finding| (finding.first, finding.agent, finding.symptom));
        findings
    }

    /// One agent's findings, those that have ended first. Its cost does not grow with the world.
    pub fn findings_of(&self, agent: AgentId) -> impl Iterator<Item = Finding> {
        let agent = agent_ref(agent);
        let ended = self.ended.iter().filter(move |finding| finding.agent == agent);
        ended.cloned().chain(self.diagnosis.findings_of(agent))
    }

    /// How many findings have ended and are not among [`Self::findings`] any more.
    pub fn dropped_findings(&self) -> u64 {
        self.dropped_findings
    }

    /// How many ticks went undiagnosed because the recorder was not updated.
    pub fn missed_ticks(&self) -> u64 {
        self.missed_ticks
    }

    /// What the findings leave out, in words.
    #[doc(hidden)]
    pub fn omissions(&self) -> impl Iterator<Item = String> {
        let counts = [
            (self.dropped_findings, "earlier findings were dropped"),
            (self.missed_ticks, "ticks had no update and were not diagnosed"),
        ];
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"))
    }

    /// As [`Self::records_since`], each with the names of its time.
    pub(crate) fn named_records_since(&self, tick: u64) -> impl Iterator<Item = (&Record, &Names)> {
        let records = self.records_since(tick);
        let first = self.forgotten + (self.records.len() - records.len()) as u64;
        records.zip(first..).map(|(record, number)| {
            let earlier = self.earlier_names.iter().find(|(until, _)| number < *until);
            (record, earlier.map_or(&self.names, |(_, names)| names))
        })
    }

    /// Gives a snapshot of the world the ages that the records can tell, unless they are behind it.
    pub(crate) fn add_ages(&self, world: &World, snapshot: &mut AgentSnapshot) {
        if self.clock != Clock::of(world) {
            return;
        }
        let agent = snapshot.agent.id;
        let mut search = StartSearch::new(agent_ref(agent), recorded_nodes(world, agent, true));
        let before_reload =
            self.earlier_names.back().map_or(0, |(until, _)| until.saturating_sub(self.forgotten));
        self.records.iter().skip(before_reload as usize).rev().all(|record| search.take(record));
        snapshot.add_ages(search.entries(), self.clock.micros);
    }

    pub(super) fn clock(&self) -> Clock {
        self.clock
    }

    fn learn_names(&mut self, library: &Library) {
        let earlier = std::mem::replace(&mut self.names, names(library));
        self.diagnosis.set_names(self.names.clone());
        if earlier != self.names {
            self.earlier_names.push_back((self.forgotten + self.records.len() as u64, earlier));
        }
        if let Some(place) = self.earlier_names.len().checked_sub(Self::MAX_RELOADS + 1) {
            self.forget_records(self.earlier_names[place].0.saturating_sub(self.forgotten) as usize);
        }
        self.earlier_names.retain(|(until, _)| *until > self.forgotten);
    }

    fn forget_records(&mut self, count: usize) {
        self.records.drain(..count);
        self.forgotten += count as u64;
    }

    /// Goes on from the world as it is now, after ticks that no journal tells of.
    pub(super) fn skip_to(&mut self, world: &World) {
        let Clock { steps, micros } = Clock::of(world);
        self.missed_ticks += steps.saturating_sub(self.clock.steps);
        self.clock = Clock { steps: steps.max(self.clock.steps), micros: micros.max(self.clock.micros) };
        self.diagnosis.interrupt();
        self.forget_records(self.records.len());
        self.learn_names(world.library());
        self.diagnosis.set_roster(self.clock.now(), &roster(world));
        self.keep_ended_findings();
    }

    pub(super) fn follow(&mut self, journal: &Journal) {
        let mut spawned = journal.spawned_names();
        for (inputs, events) in journal.runs() {
            for input in inputs {
                if self.clock.follow(input) {
                    self.diagnosis.advance(self.clock.now());
                }
            }
            for (agent, event) in spelled_out(events) {
                if let Some(event) = translate(&event, &mut spawned) {
                    let record = Record::new(self.clock.now(), agent_ref(agent), event);
                    self.diagnosis.push(&record);
                    self.forgotten += keep(&mut self.records, record, Self::MAX_RECORDS);
                }
            }
            if let Some(Input::Reload { library }) = inputs.last() {
                self.learn_names(library);
                self.has_reloaded = true;
            }
        }
        self.keep_ended_findings();
    }

    /// The journals so far lead to this world.
    pub(super) fn reach(&mut self, world: &World) {
        // A reload may let a held agent go, and no record says so.
        if std::mem::take(&mut self.has_reloaded) {
            self.diagnosis.set_roster(self.clock.now(), &roster(world));
            self.keep_ended_findings();
        }
    }

    fn keep_ended_findings(&mut self) {
        for finding in self.diagnosis.take_ended() {
            self.dropped_findings += keep(&mut self.ended, finding, Self::MAX_ENDED_FINDINGS);
        }
    }
}

/// Returns how many it dropped to make room.
fn keep<T>(latest: &mut VecDeque<T>, item: T, most: usize) -> u64 {
    let is_full = latest.len() == most;
    if is_full {
        latest.pop_front();
    }
    latest.push_back(item);
    is_full.into()
}
