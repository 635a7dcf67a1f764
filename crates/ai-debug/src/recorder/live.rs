use std::collections::VecDeque;

use ai_core::internal::{Input, Journal};
use ai_core::{AgentId, Library, World};
use ai_diagnosis::{Diagnosis, DiagnosisSettings, Finding, Moment, Names, Record};

use super::translate::{Clock, agent_ref, names, roster, translate};

/// The recent past of a running world, for the overlay and the channel: its latest records, and what the
/// diagnosis makes of all so far. Its memory is bounded.
pub struct LiveLog {
    clock: Clock,
    names: Names,
    diagnosis: Diagnosis,
    records: VecDeque<Record>,
    ended: VecDeque<Finding>,
}

impl std::fmt::Debug for LiveLog {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("LiveLog").finish_non_exhaustive()
    }
}

impl LiveLog {
    /// How many records are kept.
    pub const MAX_RECORDS: usize = 1 << 16;
    /// How many findings are kept once they have ended.
    pub const MAX_ENDED_FINDINGS: usize = 1024;

    pub(super) fn new(world: &World, clock: Clock, settings: DiagnosisSettings) -> Self {
        let diagnosis = Diagnosis::new(settings);
        let mut live = Self {
            clock,
            names: Names::default(),
            diagnosis,
            records: VecDeque::new(),
            ended: VecDeque::new(),
        };
        live.learn_names(world.library());
        live.diagnosis.set_roster(clock.now(), &roster(world));
        live
    }

    /// The last tick that it has seen.
    pub fn now(&self) -> Moment {
        self.clock.now()
    }

    /// The names behind the records' indices.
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

    pub(super) fn clock(&self) -> Clock {
        self.clock
    }

    fn learn_names(&mut self, library: &Library) {
        self.names = names(library);
        self.diagnosis.set_names(self.names.clone());
    }

    pub(super) fn follow(&mut self, journal: &Journal) {
        let mut spawned = journal.spawned_names();
        for (inputs, events) in journal.runs() {
            for input in inputs {
                if self.clock.follow(input) {
                    self.diagnosis.advance(self.clock.now());
                }
            }
            for (agent, event) in events {
                translate(event, &mut spawned, |event| {
                    let record = Record::new(self.clock.now(), agent_ref(*agent), event);
                    self.diagnosis.push(&record);
                    keep(&mut self.records, record, Self::MAX_RECORDS);
                });
            }
            if let Some(Input::Reload { library }) = inputs.last() {
                self.learn_names(library);
            }
        }
        self.diagnosis
            .take_ended()
            .for_each(|finding| keep(&mut self.ended, finding, Self::MAX_ENDED_FINDINGS));
    }
}

fn keep<T>(latest: &mut VecDeque<T>, item: T, most: usize) {
    if latest.len() == most {
        latest.pop_front();
    }
    latest.push_back(item);
}
