//! Finds symptoms in a stream of records. docs/logs.md defines them.

mod agent;
mod attempts;
mod finding;
mod flapping;
mod hung;
mod idle;
mod letdowns;
mod returns;
mod settings;
mod stuck;
mod table;
mod thrashing;
mod window;

use std::io::Read;

use agent::{Context, Watched};
pub use finding::{Finding, Symptom};
use hung::Norms;
pub use settings::DiagnosisSettings;
use table::SlotTable;

use crate::log::Item;
use crate::{AgentRef, ChunkKind, Content, Event, LogError, LogReader, Moment, Names, Record, Roster};

/// Watches a stream of records, from a log or a running world, for agents that misbehave.
///
/// Its memory follows the number of agents and nodes, and not the length of the stream, provided that ended
/// findings are taken now and then with [`take_ended`](Self::take_ended).
pub struct Diagnosis {
    context: Context,
    names: Names,
    agents: SlotTable<Watched>,
    ended: Vec<Finding>,
    records: u64,
    has_roster: bool,
}

impl std::fmt::Debug for Diagnosis {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Diagnosis").field("records", &self.records).finish_non_exhaustive()
    }
}

impl Default for Diagnosis {
    fn default() -> Self {
        Self::new(DiagnosisSettings::default())
    }
}

impl Diagnosis {
    /// A diagnosis that has seen nothing.
    pub fn new(settings: DiagnosisSettings) -> Self {
        let mut context = Context {
            limits: settings.into(),
            now: Moment::default(),
            window: <_>::default(),
            norms: Norms::default(),
            ended: Vec::new(),
        };
        context.window.advance(context.now, &context.limits);
        Self {
            context,
            names: Names::default(),
            agents: SlotTable::new(),
            ended: Vec::new(),
            records: 0,
            has_roster: false,
        }
    }

    /// Reads a whole log and gives its findings in order of time. Ask `log` afterwards for any damage.
    pub fn analyse<R: Read>(
        log: &mut LogReader<R>,
        settings: DiagnosisSettings,
    ) -> Result<Vec<Finding>, LogError> {
        let mut diagnosis = Self::new(settings);
        while diagnosis.read_chunk(log)? {}
        Ok(diagnosis.findings())
    }

    /// Reads one more chunk, and returns false at the end of the log.
    ///
    /// A log that ends without one readable record is [`LogError::NoData`].
    pub fn read_chunk<R: Read>(&mut self, log: &mut LogReader<R>) -> Result<bool, LogError> {
        let Some((chunk, content)) = log.next_chunk()? else {
            return if self.records > 0 || self.has_roster { Ok(false) } else { Err(LogError::NoData) };
        };
        match content {
            Content::Gap => self.interrupt(),
            Content::Names(names) => self.set_names(names),
            Content::Roster(roster) => self.set_roster(chunk.span.last, &roster),
            Content::Records(mut records) => {
                self.advance(chunk.span.first);
                while let Some(item) = records.next_item() {
                    match item {
                        Item::Tick(now) => self.advance(now),
                        Item::Event(agent, event) => self.observe(agent, &event),
                        Item::Phrase => records.phrase().into_iter().for_each(|it| self.observe_phrase(it)),
                    }
                }
            }
            // The ticks of a chunk of inputs may come before their decisions, which a cut may have lost.
            Content::Other if chunk.kind == ChunkKind::End => self.advance(chunk.span.last),
            Content::Other => {}
        }
        Ok(true)
    }

    /// Sets the names for later records. If they differ, what was known of the old nodes is dropped.
    #[doc(hidden)]
    pub fn set_names(&mut self, names: Names) {
        if names == self.names {
            return;
        }
        if self.names != Names::default() {
            self.for_each_agent(Watched::forget_nodes);
        }
        (self.context.norms, self.names) = (Norms::for_nodes_of(&names), names);
    }

    /// Learns who is alive, for a stream that begins in mid-run or goes on after a gap.
    #[doc(hidden)]
    pub fn set_roster(&mut self, at: Moment, roster: &Roster) {
        self.advance(at);
        self.has_roster |= !roster.is_empty();
        for entry in roster.iter() {
            self.with_agent(entry.agent, |watched, context| watched.adopt(entry, context));
        }
    }

    /// Moves on to a later tick. Call it for every step, since an idle agent makes no records.
    #[doc(hidden)]
    pub fn advance(&mut self, now: Moment) {
        let Context { limits, now: last, window, .. } = &mut self.context;
        let now = Moment { tick: now.tick.max(last.tick), micros: now.micros.max(last.micros) };
        if now != *last {
            *last = now;
            window.advance(now, limits);
        }
    }

    /// Takes in one record.
    #[doc(hidden)]
    pub fn push(&mut self, record: &Record) {
        self.advance(record.at);
        self.observe(record.agent, &record.event);
    }

    /// Says that records were lost here. Every episode ends, so that none is made up across the gap.
    #[doc(hidden)]
    pub fn interrupt(&mut self) {
        self.for_each_agent(Watched::forget_all);
    }

    /// How many records it has seen.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// The latest moment that it has seen.
    pub fn now(&self) -> Moment {
        self.context.now
    }

    /// Every finding that has not been taken, ended or not, in order of time.
    pub fn findings(&self) -> Vec<Finding> {
        let open = self.agents.values().iter().flat_map(|watched| self.open_findings(watched));
        let mut findings: Vec<_> = self.ended.iter().cloned().chain(open).collect();
        findings.sort_by_key(|finding| (finding.first, finding.agent, finding.symptom));
        findings
    }

    /// One living agent's latest findings: those not yet counted as ended. The cost is that agent's alone.
    pub fn findings_of(&self, agent: AgentRef) -> impl Iterator<Item = Finding> {
        let watched = self.agents.get(agent.slot).filter(|watched| watched.agent == agent);
        watched.into_iter().flat_map(|watched| self.open_findings(watched))
    }

    /// Removes the findings that are known to have ended.
    #[doc(hidden)]
    pub fn take_ended(&mut self) -> impl ExactSizeIterator<Item = Finding> {
        self.ended.drain(..)
    }

    fn open_findings(&self, watched: &Watched) -> impl Iterator<Item = Finding> {
        let episodes = watched.open_episodes(&self.context);
        episodes.map(|(episode, ongoing)| watched.finding(episode, ongoing, &self.names))
    }

    #[inline(always)]
    fn observe(&mut self, agent: AgentRef, event: &Event) {
        self.records += 1;
        match *event {
            Event::Spawned(ref identity) => {
                self.with_agent(agent, Watched::forget_all);
                self.with_agent(agent, |watched, _| watched.identify(identity));
            }
            Event::Despawned => self.with_agent(agent, Watched::leave),
            Event::BrainChanged { brain } => {
                self.with_agent(agent, Watched::forget_nodes);
                self.with_agent(agent, |watched, _| watched.set_brain(brain));
            }
            _ => self.with_agent(agent, |watched, context| watched.observe(event, context)),
        }
    }

    /// A phrase has only starts, ends and entered nodes, so the agent is the same throughout.
    #[inline(always)]
    fn observe_phrase(&mut self, (agent, events): (AgentRef, &[Event])) {
        self.records += events.len() as u64;
        self.with_agent(agent, |watched, context| {
            for event in events {
                watched.observe(event, context);
            }
        });
    }

    #[inline(always)]
    fn with_agent(&mut self, agent: AgentRef, change: impl FnOnce(&mut Watched, &mut Context)) {
        let watched = self.agents.get_or_insert_with(agent.slot, || Watched::new(agent));
        if watched.agent != agent {
            watched.forget_all(&mut self.context);
            name_ended(watched, &mut self.context, &self.names, &mut self.ended);
            *watched = Watched::new(agent);
        }
        change(watched, &mut self.context);
        if !self.context.ended.is_empty() {
            name_ended(watched, &mut self.context, &self.names, &mut self.ended);
        }
    }

    fn for_each_agent(&mut self, change: impl Fn(&mut Watched, &mut Context)) {
        for watched in self.agents.values_mut() {
            change(watched, &mut self.context);
            name_ended(watched, &mut self.context, &self.names, &mut self.ended);
        }
    }
}

#[cold]
fn name_ended(watched: &Watched, context: &mut Context, names: &Names, findings: &mut Vec<Finding>) {
    findings.extend(context.ended.drain(..).map(|episode| watched.finding(episode, false, names)));
}
