//! What a world asks the host to find out.

use std::collections::VecDeque;

use super::{Input, World, WorldError};
use crate::brain::{Agent, Arguments, AskState, Asked};
use crate::model::Model;
use crate::perception::SightQuery;
use crate::value::{AgentId, AskId, ByParts, CopyState, KeyId, Micros, Origin, Value};

/// A request for the value of an asked key. Reply with [`World::answer`], now or some frames later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyQuery {
    /// What to answer.
    pub id: AskId,
    /// Who needs it.
    pub agent: AgentId,
    /// The key.
    pub key: KeyId,
}

/// A call of an asked key that has `params`. Reply with [`World::answer`], now or some frames later.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Question {
    /// What to answer.
    pub id: AskId,
    /// Who needs it.
    pub agent: AgentId,
    /// The key.
    pub key: KeyId,
    arguments: Arguments,
}

impl Question {
    /// One for each of the key's [parameters](crate::KeyInfo::parameters). None is unset.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments[..self.arguments.iter().take_while(|argument| **argument != Value::Unset).count()]
    }

    pub(super) fn shift(&mut self, model: &Model, shift: Origin) {
        model.keys[self.key.index()].shift_arguments(&mut self.arguments, shift);
    }
}

/// A batch of queries. Like a batch of commands, it is the host's, and is refilled in place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queries {
    pub(crate) keys: Vec<KeyQuery>,
    pub(crate) questions: Vec<Question>,
    pub(crate) sight: Vec<SightQuery>,
}

/// A copy takes only the room that it needs, since the source's changes places with the host's in every frame.
impl CopyState<ByParts> for Queries {
    fn copy_state(&mut self, Self { keys, questions, sight }: &Self) {
        self.keys.clone_from(keys);
        self.questions.clone_from(questions);
        self.sight.clone_from(sight);
    }

    fn new_copy(&self) -> Self {
        self.clone()
    }
}

impl Queries {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// The asked keys.
    pub fn keys(&self) -> &[KeyQuery] {
        &self.keys
    }

    /// The questions, with each agent's best candidates first.
    pub fn questions(&self) -> &[Question] {
        &self.questions
    }

    /// The lines of sight.
    pub fn sights(&self) -> &[SightQuery] {
        &self.sight
    }

    /// Whether it holds no query of any kind.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.questions.is_empty() && self.sight.is_empty()
    }
}

#[derive(Debug, Default)]
pub(crate) struct OpenQueries {
    /// Asked keys and questions that await their turn, oldest first.
    pub unsent: VecDeque<AskId>,
    /// Issued, and not yet taken.
    pub issued: Queries,
    pub keys_left: u32,
}

crate::value::copy_fields!(OpenQueries: unsent, issued, keys_left);

impl OpenQueries {
    pub(super) fn enqueue(&mut self, slot: u32, number: u8, agent: &Agent) {
        let open = agent.rare.as_ref().and_then(|rare| rare.asks.get(usize::from(number))?.open);
        self.unsent.extend(open.map(|(count, _)| AskId { slot, count }));
    }

    pub(super) fn enqueue_questions(&mut self, slot: u32, agent: &mut Agent) {
        self.unsent.extend(agent.extended_mut().answers.opened.drain(..).map(|count| AskId { slot, count }));
    }
}

/// The place among the agent's answers of the question that the query is about, if it is still open.
fn question_of(agents: &[Agent], id: AskId) -> Option<usize> {
    agents.get(id.slot as usize)?.extended()?.answers.place_of(id.count)
}

/// Which of the agent's asked keys the query is about, if it is still open.
pub(crate) fn number_of(agents: &[Agent], id: AskId) -> Option<usize> {
    let asks = &agents.get(id.slot as usize)?.rare.as_ref()?.asks;
    asks.iter().position(|state| state.open.is_some_and(|(count, _)| count == id.count))
}

impl World {
    /// Moves the queries issued since the last call into `queries`, in place of what it held.
    /// One that has closed in the meantime is left out.
    pub fn take_queries(&mut self, queries: &mut Queries) {
        self.drop_closed_queries();
        if let Some(perception) = &self.perception {
            self.queries.issued.sight.retain(|query| perception.is_open(query.id.0));
        }
        queries.keys.clear();
        queries.questions.clear();
        queries.sight.clear();
        std::mem::swap(queries, &mut self.queries.issued);
    }

    /// Gives an asked key its value, or a question its answer. The agent goes on in the next step or settle.
    ///
    /// Returns whether the query was still open. Answering one that has expired, or whose agent is gone,
    /// does nothing.
    pub fn answer(&mut self, query: AskId, value: Value) -> Result<bool, WorldError> {
        let Some(number) = number_of(&self.agents.slots, query) else {
            return self.answer_question(query, value);
        };
        let (key, _) = self.library.0.layout.asked[number];
        let value = self.storable(key, value)?;
        self.journal.input(|| Input::Answer { query, value });
        self.note_answer(query.slot, key);
        self.write_as(query.slot, key, value);
        Ok(true)
    }

    fn answer_question(&mut self, query: AskId, value: Value) -> Result<bool, WorldError> {
        let Some(place) = question_of(&self.agents.slots, query) else { return Ok(false) };
        let agent = &mut self.agents[query.slot];
        let (now, asked) = (agent.now(self.time), &mut agent.extended_mut().answers.asked[place]);
        let value = super::keys::fitted(&self.library.0.model.keys[asked.key.index()], value)?;
        self.journal.input(|| Input::Answer { query, value });
        asked.close(value, now);
        self.schedule.woken.insert(query.slot);
        Ok(true)
    }

    /// The question that a query asks, while [`Self::answer`] would take an answer to it.
    #[doc(hidden)]
    pub fn open_question(&self, id: AskId) -> Option<Question> {
        let place = question_of(&self.agents.slots, id)?;
        let Asked { key, arguments, .. } = self.agents[id.slot].extended()?.answers.asked[place];
        Some(Question { id, agent: self.agents.id(id.slot), key, arguments })
    }

    /// If the key is an asked one, makes its value fresh and closes any query for it.
    pub(super) fn note_answer(&mut self, slot: u32, key: KeyId) -> bool {
        let Some(number) = self.library.0.layout.place(key).asked else { return false };
        let agent = &mut self.agents[slot];
        let (now, asks) = (agent.now(self.time), &mut agent.rare().asks);
        asks.resize(self.library.0.layout.asked.len(), AskState::default());
        asks[usize::from(number)] = AskState { answered_at: Some(now), open: None };
        // Whatever needed it must look again, if only to learn when the answer will be too old.
        self.schedule.woken.insert(slot);
        true
    }

    fn drop_closed_queries(&mut self) {
        self.queries.issued.keys.retain(|query| number_of(&self.agents.slots, query.id).is_some());
        self.queries
            .issued
            .questions
            .retain(|question| question_of(&self.agents.slots, question.id).is_some());
    }

    /// A query's time-out counts from here, not from when it began to wait its turn.
    pub(super) fn issue_key_queries(&mut self) {
        if !self.queries.unsent.is_empty() {
            // So that a host which never takes them does not let them pile up.
            self.drop_closed_queries();
        }
        while self.queries.keys_left > 0
            && let Some(id) = self.queries.unsent.pop_front()
        {
            let Some(deadline) = self.issue_key_query(id).or_else(|| self.issue_question(id)) else {
                continue;
            };
            let agent = &mut self.agents[id.slot];
            agent.wake_at = agent.wake_at.min(deadline);
            self.schedule.set_timer(id.slot, agent);
            self.queries.keys_left -= 1;
            self.stats.queries += 1;
        }
    }

    /// Returns its deadline, if it is an open query for an asked key.
    fn issue_key_query(&mut self, id: AskId) -> Option<Micros> {
        let number = number_of(&self.agents.slots, id)?;
        let ((key, ask), agent) = (self.library.0.layout.asked[number], &mut self.agents[id.slot]);
        let deadline = agent.now(self.time) + ask.timeout.max(1);
        agent.rare().asks[number].open = Some((id.count, deadline));
        self.queries.issued.keys.push(KeyQuery { id, agent: self.agents.id(id.slot), key });
        Some(deadline)
    }

    fn issue_question(&mut self, id: AskId) -> Option<Micros> {
        let (place, question) = (question_of(&self.agents.slots, id)?, self.open_question(id)?);
        let agent = &mut self.agents[id.slot];
        let deadline =
            agent.now(self.time) + self.library.0.model.keys[question.key.index()].ask?.timeout.max(1);
        agent.extended_mut().answers.asked[place].open = Some((id.count, deadline));
        self.queries.issued.questions.push(question);
        Some(deadline)
    }
}
