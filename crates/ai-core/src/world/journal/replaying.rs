//! What a replay needs to know of a world and its library, and a host does not.

use std::collections::BTreeSet;

use crate::brain::Paths;
use crate::library::Library;
use crate::value::{AgentId, AskId, BrainId, KeyId, NodeId, SightId, Ticket, Value, ones};
use crate::world::queries::number_of;
use crate::world::{Input, Owner, World};

impl World {
    /// The key that an input says was written with no change, and whose it is; or `None` for any other input.
    #[doc(hidden)]
    pub fn unchanged_in(&self, input: &Input) -> Option<(KeyId, Vec<Owner>)> {
        match *input {
            Input::UnchangedShared { group, key } => {
                Some((key, vec![group.map_or(Owner::World, Owner::Group)]))
            }
            Input::UnchangedForAgents { key, first, members, tiles } => {
                let count = self.agents.slots.len();
                let tiles = (first as usize..count).step_by(u64::BITS as usize).take(tiles as usize);
                let slots = tiles.flat_map(|first| ones(members).map(move |bit| first + bit));
                let agents = slots.filter(|&slot| slot < count).map(|slot| self.agents.id(slot as u32));
                Some((key, agents.filter(|&agent| self.contains(agent)).map(Owner::Agent).collect()))
            }
            _ => None,
        }
    }

    /// Whether the agent's brain reads the trigger. For any other agent, firing it leaves no trace.
    #[doc(hidden)]
    pub fn listens_for(&self, agent: AgentId, trigger: KeyId) -> bool {
        self.agents.find(agent).is_ok_and(|slot| self.program(slot).triggers.contains(&trigger))
    }

    /// Whether some candidate of the agent's may rank lower for having failed.
    #[doc(hidden)]
    pub fn has_failed_candidate(&self, agent: AgentId) -> bool {
        self.agents.find(agent).is_ok_and(|slot| {
            self.agents.page(slot).setbacks.iter(self.agents[slot].setbacks).any(|it| it.candidate.is_some())
        })
    }

    /// The key that a query is about, while [`Self::answer`] would take an answer to it.
    #[doc(hidden)]
    pub fn asked_key(&self, query: AskId) -> Option<KeyId> {
        let key = number_of(&self.agents.slots, query).map(|number| self.library.0.layout.asked[number].0);
        key.or_else(|| Some(self.open_question(query)?.key))
    }

    /// Whether [`Self::answer_sight`] would take an answer to it.
    #[doc(hidden)]
    pub fn awaits_sight(&self, query: SightId) -> bool {
        self.perception.as_ref().is_some_and(|perception| perception.is_open(query.0))
    }

    /// Whether [`Self::acknowledge_stop`] would take that ticket of the agent's.
    #[doc(hidden)]
    pub fn awaits_stop(&self, agent: AgentId, ticket: Ticket) -> bool {
        let rare = self.agents.find(agent).ok().and_then(|slot| self.agents[slot].rare.as_ref());
        rare.is_some_and(|rare| rare.stopping.iter().any(|stop| stop.serial == ticket.count))
    }
}

impl Library {
    /// What a log calls each node of a brain.
    #[doc(hidden)]
    pub fn node_labels(&self, brain: BrainId) -> impl Iterator<Item = &str> {
        self.0.model.nodes(brain).iter().map(|node| node.log_label(&self.0.model))
    }

    /// The last step of each node's [path](Self::node_path), and the node whose path comes before it.
    #[doc(hidden)]
    pub fn path_steps(&self, brain: BrainId) -> impl Iterator<Item = (Option<NodeId>, String)> {
        let steps = self.0.paths(brain).steps.iter();
        steps.map(|step| (step.anchor, Paths::spell([(&step.label, step.ordinal)].into_iter())))
    }

    /// What that field of a list's candidate holds until it is given a value.
    #[doc(hidden)]
    pub fn field_start(&self, list: KeyId, field: usize) -> Value {
        let declared =
            self.0.model.keys.get(list.index()).and_then(|key| key.declared.field_types.get(field));
        declared.map_or(Value::Unset, |declared| declared.starting_value())
    }

    /// The keys that some brain or sense can write.
    #[doc(hidden)]
    pub fn keys_written(&self) -> BTreeSet<KeyId> {
        let written = self.0.programs.iter().flat_map(|program| &program.written).copied();
        written.chain(self.0.model.senses.bound_keys()).collect()
    }
}
