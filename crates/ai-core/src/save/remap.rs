//! Gives a save's entities the ids that they have in another process.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{
    Arena, Board, Brain, Catalog, Claimed, Extended, Node, Order, Save, Spelled, Stage, Topic, Value,
};
use super::{SaveError, SaveResult};
use crate::value::EntityId;

/// Asks the host once for each id.
struct Remap<F> {
    new_id: F,
    known: BTreeMap<u64, u64>,
}

impl<F: FnMut(EntityId) -> EntityId> Remap<F> {
    fn id(&mut self, id: &mut u64) {
        *id = *self.known.entry(*id).or_insert_with_key(|id| (self.new_id)(EntityId(*id)).0);
    }

    fn values<'a>(&mut self, values: impl IntoIterator<Item = &'a mut Value>) {
        for value in values {
            if let Value::Entity(id) = value {
                self.id(id);
            }
        }
    }

    fn board(&mut self, board: &mut Board) {
        self.values(board.keys.iter_mut().map(|(_, value)| value));
        let candidates = board.lists.iter_mut().flat_map(|(_, list)| list);
        for candidate in candidates {
            self.id(&mut candidate.entity);
            self.spelled(candidate.details.0.iter_mut().map(|(_, value)| value));
        }
    }

    fn spelled<'a>(&mut self, values: impl IntoIterator<Item = &'a mut Spelled>) {
        self.values(
            values
                .into_iter()
                .filter_map(|value| if let Spelled::Plain(plain) = value { Some(plain) } else { None }),
        );
    }

    fn claimed(&mut self, claimed: &mut Claimed) {
        self.values([&mut claimed.target]);
        if let Arena::Alone(id) = &mut claimed.arena {
            self.id(id);
        }
    }

    fn topic(&mut self, Topic { candidates, entities, .. }: &mut Topic) {
        let places = candidates.iter_mut().zip(0..).filter(|(_, place)| *entities >> place & 1 == 1);
        places.for_each(|(id, _)| self.id(id));
    }

    fn extended(&mut self, own: &mut Extended) {
        own.leftovers.iter_mut().for_each(|(claimed, ..)| self.claimed(claimed));
        for asked in &mut own.asked {
            self.topic(&mut asked.topic);
            self.spelled(asked.arguments.iter_mut().chain(asked.answer.as_mut().map(|(answer, _)| answer)));
        }
        let Some(inquiry) = &mut own.inquiry else { return };
        inquiry.kept.iter_mut().for_each(|(topic, _)| self.topic(topic));
        inquiry.candidates.iter_mut().flat_map(|(_, list)| list).for_each(|id| self.id(id));
    }

    /// A candidate of the `for_each` on or around the node, unless it is the index of a generated point.
    fn candidate(&mut self, nodes: &[Node], node: u32, id: Option<&mut u64>) {
        if let Some(id) = id.filter(|_| nodes.get(node as usize).is_none_or(|node| !node.has_points.0)) {
            self.id(id);
        }
    }

    fn brain(&mut self, brain: &mut Brain, catalog: &Catalog) {
        let nodes = catalog.brains.get(brain.brain as usize).map_or(&[][..], |(_, nodes)| nodes);
        for position in &mut brain.positions {
            if let Stage::Running { arguments, .. } = &mut position.stage {
                self.values(arguments);
            }
        }
        brain
            .setbacks
            .iter_mut()
            .for_each(|setback| self.candidate(nodes, setback.node, setback.candidate.as_mut()));
        brain.candidates.iter_mut().for_each(|(node, id, _)| self.candidate(nodes, *node, Some(id)));
        self.spelled(
            brain
                .last_known
                .0
                .iter_mut()
                .flat_map(|known| &mut known.candidate.details.0)
                .map(|(_, value)| value),
        );
        if let Some(records) = &mut brain.records.0 {
            self.spelled(records.lets.iter_mut().map(|(.., value)| value));
            records.stakes.iter_mut().for_each(|stake| self.claimed(&mut stake.claimed));
            records.cooldowns.iter_mut().for_each(|(node, id, _)| self.candidate(nodes, *node, Some(id)));
        }
        let Some(planning) = &mut brain.planning else { return };
        self.values(planning.planned_with.iter_mut().flat_map(|(_, values)| values));
        planning.failures.iter_mut().for_each(|(_, action, id)| self.candidate(nodes, *action, id.as_mut()));
        let questions = (planning.verdicts.iter_mut().map(|verdict| &mut verdict.question))
            .chain(planning.pending.as_mut().map(|(question, ..)| question))
            .chain(planning.found.as_mut().map(|(question, _)| question));
        questions.for_each(|question| self.candidate(nodes, question.goal, question.candidate.as_mut()));
    }
}

impl Save {
    pub(super) fn remap_entities(&mut self, new_id: impl FnMut(EntityId) -> EntityId) -> SaveResult<()> {
        let (mut remap, state) = (Remap { new_id, known: BTreeMap::new() }, &mut self.state);
        remap.board(&mut state.world);
        state.groups.iter_mut().for_each(|(_, board)| remap.board(board));
        for agent in &mut state.agents {
            remap.id(&mut agent.entity);
            remap.board(&mut agent.board);
            remap.brain(&mut agent.brain, &self.catalog);
            agent.rare.iter_mut().flat_map(|rare| &mut rare.extended.0).for_each(|own| remap.extended(own));
            let suspended = agent.rare.iter_mut().flat_map(|rare| &mut rare.suspended);
            suspended.for_each(|(brain, _)| remap.brain(brain, &self.catalog));
        }
        for hold in &mut state.holds.0 {
            remap.id(&mut hold.holder);
            remap.claimed(&mut hold.claimed);
        }
        if let Some(senses) = &mut state.senses {
            senses.remap_entities(|EntityId(mut id)| {
                remap.id(&mut id);
                EntityId(id)
            });
        }
        for command in &mut self.untaken.commands {
            if let Order::Start(arguments) | Order::Update(arguments) = &mut command.order {
                remap.values(arguments);
            }
        }
        for query in &mut self.untaken.sight_queries {
            remap.id(&mut query.viewer);
            remap.id(&mut query.target);
        }
        let mut taken = BTreeSet::new();
        let shared = remap.known.into_values().find(|&id| !taken.insert(id));
        shared.map_or(Ok(()), |id| Err(SaveError::DuplicateEntity(EntityId(id))))
    }
}
