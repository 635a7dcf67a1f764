//! The opt-in record of a world's inputs and events, from which a debugger builds a log.

#[cfg(feature = "debug")]
mod bits;
#[cfg(feature = "debug")]
mod encoding;
mod limit;
#[cfg(feature = "debug")]
mod motion;
mod packed_writes;
#[cfg(feature = "debug")]
mod replaying;
#[cfg(feature = "debug")]
pub(super) mod stored;
#[cfg(all(test, feature = "debug"))]
mod tests;
#[cfg_attr(not(feature = "debug"), allow(dead_code))]
mod timeline;
mod unchanged;

#[cfg(feature = "debug")]
pub use encoding::{InputDecoder, InputEncoder, UnreadableInput};
pub(crate) use packed_writes::unpack_writes;
#[cfg(feature = "debug")]
pub use timeline::Released;
pub(super) use unchanged::UnchangedWrites;

use self::limit::{JournalReader, Load};
use super::Input;
use crate::brain::{DEBUG, Event};
use crate::library::Library;
use crate::value::{AgentId, BrainId, EntityId};

/// Raised whenever the same inputs may give another state hash, another plan, or a plan on another tick.
/// A log carries it, so that a later build knows to take that log's plans as they were recorded.
#[cfg(feature = "debug")]
pub const BEHAVIOUR_VERSION: u32 = 2;

/// What a world was told and what its agents did, since the journal was last taken.
///
/// A call that was refused, or changed nothing, is left out, but for a write to a key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Journal {
    inputs: Vec<Input>,
    events: Vec<(AgentId, Event)>,
    /// For each input that caused events: how many inputs there are up to it, and how many events before its own.
    causes: Vec<(usize, usize)>,
    spawned_names: Vec<Option<Box<str>>>,
    load: Load,
}

impl Journal {
    fn clear(&mut self) {
        self.load = Load::default();
        for input in self.inputs.drain(..) {
            // These own nothing and come by the thousand, and the code that drops an input is too large to inline.
            if let Input::Set { .. }
            | Input::SetPose { .. }
            | Input::Finish { .. }
            | Input::UnchangedForAgents { .. } = input
            {
                std::mem::forget(input);
            }
        }
        self.events.clear();
        self.causes.clear();
        self.spawned_names.clear();
    }
}

#[cfg(feature = "debug")]
impl Journal {
    /// An empty journal, to be filled by [`World::take_journal`](super::World::take_journal).
    pub fn new() -> Self {
        Self::default()
    }

    /// Every input, in order.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Every event, in order, with each [`Event::Turn`] spelled out.
    pub fn events(&self) -> impl Iterator<Item = (AgentId, Event)> {
        crate::brain::spelled_out(&self.events)
    }

    /// The name of the agent of each [`Event::Spawned`], in order.
    pub fn spawned_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.spawned_names.iter().map(Option::as_deref)
    }

    /// Both together, in order: each time some inputs, and the events that the last of them caused.
    /// A reload is always the last of its run, and its events name the old library's nodes.
    pub fn runs(&self) -> impl Iterator<Item = (&[Input], &[(AgentId, Event)])> {
        let end = (self.inputs.len(), self.events.len());
        (0..=self.causes.len()).map(move |run| {
            let first_input = run.checked_sub(1).map_or(0, |before| self.causes[before].0);
            let (inputs_end, first_event) = self.causes.get(run).copied().unwrap_or(end);
            let (_, events_end) = self.causes.get(run + 1).copied().unwrap_or(end);
            (&self.inputs[first_input..inputs_end], &self.events[first_event..events_end])
        })
    }
}

/// A world's journal and its switch.
#[derive(Debug, Default)]
pub(crate) struct Journaling {
    is_on: bool,
    /// Without one the journal has no limit.
    reader: Option<JournalReader>,
    journal: Journal,
    pub(super) unchanged: UnchangedWrites,
    timeline: timeline::Timeline,
    columns: packed_writes::Columns,
}

impl Journaling {
    #[inline(always)]
    pub(crate) fn is_on(&self) -> bool {
        DEBUG && self.is_on
    }

    #[inline(always)]
    pub(crate) fn input(&mut self, input: impl FnOnce() -> Input) {
        if self.is_on() {
            let input = input();
            if self.admits(&input) {
                self.timeline.note(&input);
                self.unchanged.file_before(&input, &mut self.journal.inputs);
                self.journal.inputs.push(input);
            }
        }
    }

    /// The journal must be on.
    #[inline(always)]
    pub(super) fn inputs(&mut self, inputs: impl ExactSizeIterator<Item = Input>) {
        if self.admits_small(inputs.len()) {
            self.journal.inputs.extend(inputs);
        }
    }

    /// Files an input just before the one being carried out, so that a replay meets it in time.
    pub(super) fn prior_input(&mut self, input: Input) {
        let Journal { inputs, causes, .. } = &mut self.journal;
        if let Some((cause, _)) = causes.last_mut().filter(|(cause, _)| *cause == inputs.len()) {
            *cause += 1;
        }
        inputs.insert(inputs.len().saturating_sub(1), input);
    }

    pub(crate) fn event(&mut self, agent: AgentId, event: Event) {
        if self.is_on() {
            self.note_cause();
            self.journal.events.push((agent, event));
        }
    }

    pub(crate) fn spawned(&mut self, agent: AgentId, brain: BrainId, entity: EntityId, name: Option<&str>) {
        if self.is_on() {
            self.event(agent, Event::Spawned { brain, entity });
            self.journal.spawned_names.push(name.map(Into::into));
            self.reader.iter_mut().for_each(|reader| reader.slots = reader.slots.max(agent.index() + 1));
        }
    }

    pub(crate) fn reload(&mut self, library: &Library) {
        self.input(|| Input::Reload { library: library.clone() });
        if self.is_on() {
            self.note_cause();
        }
    }

    pub(super) fn events(&mut self, events: &mut Vec<(AgentId, Event)>) {
        if self.is_on() && !events.is_empty() {
            self.note_cause();
            if self.journal.events.is_empty() {
                std::mem::swap(&mut self.journal.events, events);
            } else {
                self.journal.events.append(events);
            }
        }
    }

    fn note_cause(&mut self) {
        let Journal { inputs, events, causes, .. } = &mut self.journal;
        if causes.last().is_none_or(|(cause, _)| *cause != inputs.len()) {
            causes.push((inputs.len(), events.len()));
        }
    }
}

#[cfg(feature = "debug")]
impl super::World {
    /// Turns the journal on or off. While it is on it grows until it is taken. Turning it off empties it.
    #[doc(hidden)]
    pub fn set_journaling(&mut self, is_on: bool) {
        self.journal.is_on = is_on;
        if !is_on {
            self.outbox.events = Vec::new();
            self.journal = Journaling::default();
        }
        self.file_set_up();
    }

    /// Whether the journal is on.
    #[doc(hidden)]
    pub fn is_journaling(&self) -> bool {
        self.journal.is_on
    }

    /// Moves what the journal holds into `journal`, in place of what that held.
    #[doc(hidden)]
    pub fn take_journal(&mut self, journal: &mut Journal) {
        self.trim_journal(journal);
        journal.clear();
        std::mem::swap(journal, &mut self.journal.journal);
        // Thinks write to the outbox, so that gets the buffer that is in use.
        let (spare, written) = (&mut self.journal.journal.events, &mut self.outbox.events);
        if spare.capacity() > written.capacity() {
            std::mem::swap(spare, written);
        }
    }

    /// Each action for which the agent has had an [`Event::Started`] and no event of its end, with its node.
    #[doc(hidden)]
    pub fn unended_actions(
        &self,
        agent: AgentId,
    ) -> Result<impl Iterator<Item = (crate::value::NodeId, crate::value::ActionId)>, super::WorldError> {
        Ok(self.unended(self.agents.find(agent)?).into_iter())
    }

    /// Each `until` for which it has had an [`Event::Waiting`] and no end.
    #[doc(hidden)]
    pub fn unmet_untils(&self, agent: AgentId) -> Result<Vec<crate::value::NodeId>, super::WorldError> {
        Ok(self.unmet(self.agents.find(agent)?))
    }

    /// What the agent's last [`Event::Activity`] said, or would have said had the journal been on.
    #[doc(hidden)]
    pub fn activity(&self, agent: AgentId) -> Result<crate::brain::Activity, super::WorldError> {
        Ok(self.agents[self.agents.find(agent)?].flags.activity())
    }
}
