//! What a world asks the host to find out.

use std::collections::VecDeque;

use super::{Input, World, WorldError};
use crate::brain::{Agent, AskState};
use crate::perception::SightQuery;
use crate::value::{AgentId, AskId, KeyId, Value};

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

/// A batch of queries. Like a batch of commands, it is the host's, and is refilled in place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queries {
    pub(crate) keys: Vec<KeyQuery>,
    pub(crate) sight: Vec<SightQuery>,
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

    /// The lines of sight.
    pub fn sights(&self) -> &[SightQuery] {
        &self.sight
    }

    /// Whether it holds no query of any kind.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.sight.is_empty()
    }
}

#[derive(Debug, Default)]
pub(crate) struct OpenQueries {
    /// Asked keys that await their turn, oldest first.
    pub unsent: VecDeque<AskId>,
    /// Issued, and not yet taken.
    pub issued: Queries,
    pub keys_left: u32,
}

impl OpenQueries {
    pub(super) fn enqueue(&mut self, slot: u32, number: u8, agent: &Agent) {
        let open = agent.rare.as_ref().and_then(|rare| rare.asks.get(usize::from(number))?.open);
        self.unsent.extend(open.map(|(count, _)| AskId { slot, count }));
    }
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
        queries.sight.clear();
        std::mem::swap(queries, &mut self.queries.issued);
    }

    /// Gives an asked key its value. The agent goes on in the next step or settle.
    ///
    /// Returns whether the query was still open. Answering one that has expired, or whose agent is gone,
    /// does nothing.
    pub fn answer(&mut self, query: AskId, value: Value) -> Result<bool, WorldError> {
        let Some(number) = number_of(&self.agents.slots, query) else { return Ok(false) };
        let (key, _) = self.library.0.layout.asked[number];
        let value = self.storable(key, value)?;
        self.journal.input(|| Input::Answer { query, value });
        self.note_answer(query.slot, key);
        self.write_as(query.slot, key, value);
        Ok(true)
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
            let Some(number) = number_of(&self.agents.slots, id) else { continue };
            let ((key, ask), agent) = (self.library.0.layout.asked[number], &mut self.agents[id.slot]);
            let deadline = agent.now(self.time) + ask.timeout.max(1);
            agent.rare().asks[number].open = Some((id.count, deadline));
            agent.wake_at = agent.wake_at.min(deadline);
            self.schedule.set_timer(id.slot, agent);
            self.queries.issued.keys.push(KeyQuery { id, agent: self.agents.id(id.slot), key });
            self.queries.keys_left -= 1;
            self.stats.queries += 1;
        }
    }
}
