//! The host's writes that changed nothing. Under other assets they may change something, so a log has them.
//!
//! A game may write every key in every frame. So they are gathered as bits, and filed as runs.

use crate::brain::DEBUG;
use crate::value::{GroupId, KeyId, ValueType};
use crate::world::agent_set::{AgentSet, Tile};
use crate::world::{Input, Owner, World};

/// Who had which key written. It may also hold writes that were changes, which make its runs longer.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnchangedWrites {
    /// By key.
    agents: Vec<AgentSet>,
    /// In order. No group stands for the world.
    shared: Vec<(Option<GroupId>, KeyId)>,
    is_waiting: bool,
    tiles: Vec<Tile>,
}

impl UnchangedWrites {
    /// The set of that key's agents, with room for that many slots.
    #[inline]
    pub(crate) fn agents_of(&mut self, key: KeyId, slots: usize) -> &mut AgentSet {
        if self.agents.len() <= key.index() {
            self.agents.resize_with(key.index() + 1, AgentSet::default);
        }
        self.is_waiting = true;
        self.agents[key.index()].make_room(slots);
        &mut self.agents[key.index()]
    }

    pub(crate) fn add(&mut self, owner: Owner, key: KeyId) {
        let group = match owner {
            Owner::Agent(agent) => return self.agents_of(key, agent.index() + 1).insert(agent.slot),
            Owner::Group(group) => Some(group),
            Owner::World => None,
        };
        if let Err(place) = self.shared.binary_search(&(group, key)) {
            self.shared.insert(place, (group, key));
        }
        self.is_waiting = true;
    }

    /// Files what has gathered, unless it makes no difference whether that comes before or after `next`.
    #[inline(always)]
    pub(super) fn file_before(&mut self, next: &Input, inputs: &mut Vec<Input>) {
        let can_wait = matches!(
            next,
            Input::Set { .. }
                | Input::PackedWrites { .. }
                | Input::Spawn { .. }
                | Input::SetList { .. }
                | Input::SetPose { .. }
                | Input::Finish { .. }
                | Input::AcknowledgeStop { .. }
                | Input::Answer { .. }
                | Input::AnswerSight { .. }
        );
        if !can_wait && self.is_waiting {
            self.file(inputs);
        }
    }

    #[inline(never)]
    pub(super) fn file(&mut self, inputs: &mut Vec<Input>) {
        for (index, agents) in self.agents.iter_mut().enumerate() {
            agents.drain_into(&mut self.tiles);
            let runs = self
                .tiles
                .chunk_by(|one, next| (one.first + u64::BITS, one.members) == (next.first, next.members));
            inputs.extend(runs.map(|run| Input::UnchangedForAgents {
                key: KeyId::from_index(index),
                first: run[0].first,
                members: run[0].members,
                tiles: run.len() as u32,
            }));
            self.tiles.clear();
        }
        inputs.extend(self.shared.drain(..).map(|(group, key)| Input::UnchangedShared { group, key }));
        self.is_waiting = false;
    }
}

impl World {
    /// Whether a log that began now would have to know what the host has already written.
    #[inline(always)]
    pub(crate) fn is_being_set_up(&self) -> bool {
        DEBUG && self.steps == 0
    }

    /// Frees what only a log that begins before the first step needs.
    pub(crate) fn end_set_up(&mut self) {
        if self.is_being_set_up() {
            self.write_batch.set_up = UnchangedWrites::default();
        }
    }

    /// Notes a write by the host that changed nothing.
    #[inline]
    pub(crate) fn note_unchanged(&mut self, owner: Owner, key: KeyId) {
        if self.journal.is_on() {
            self.journal.unchanged.add(owner, key);
        }
    }

    /// A world that is built from a save has that save's defaults, as if the host had written them.
    pub(crate) fn keep_defaults(&mut self) {
        if self.is_being_set_up() {
            for key in self.library.clone().keys().filter(|key| key.kind() != ValueType::Trigger) {
                for owner in self.owners_of(key.scope()) {
                    self.write_batch.set_up.add(owner, key.id());
                }
            }
        }
    }

    /// A recording may begin after the host has set its world up, and still knows of those writes.
    #[cfg(feature = "debug")]
    pub(super) fn file_set_up(&mut self) {
        if self.journal.is_on() && self.is_being_set_up() {
            self.write_batch.set_up.clone().file(&mut self.journal.journal.inputs);
        }
    }
}
