//! Gives a save's entities the ids that they have in another process.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{Board, Brain, Order, Save, Stage, Value};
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
        candidates.for_each(|candidate| self.id(&mut candidate.entity));
    }

    fn brain(&mut self, brain: &mut Brain) {
        for position in &mut brain.positions {
            if let Stage::Running { arguments, .. } = &mut position.stage {
                self.values(arguments);
            }
        }
        brain.setbacks.iter_mut().flat_map(|setback| &mut setback.candidate).for_each(|id| self.id(id));
        brain.candidates.iter_mut().for_each(|(_, id, _)| self.id(id));
        let Some(planning) = &mut brain.planning else { return };
        self.values(planning.planned_with.iter_mut().flat_map(|(_, values)| values));
        planning.failures.iter_mut().flat_map(|(.., candidate)| candidate).for_each(|id| self.id(id));
        let questions = (planning.verdicts.iter_mut().map(|verdict| &mut verdict.question))
            .chain(planning.pending.as_mut().map(|(question, ..)| question))
            .chain(planning.found.as_mut().map(|(question, _)| question));
        questions.flat_map(|question| &mut question.candidate).for_each(|id| self.id(id));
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
            remap.brain(&mut agent.brain);
            let suspended = agent.rare.iter_mut().flat_map(|rare| &mut rare.suspended);
            suspended.for_each(|(brain, _)| remap.brain(brain));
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
