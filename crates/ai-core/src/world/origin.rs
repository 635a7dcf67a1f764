//! Moving the origin of a large world.

use glam::Vec3;

use super::{Input, World, WorldError};
use crate::brain::{Compiled, ExtendedState, Layout, Mode, Place};
use crate::value::cell::{self, Cell};
use crate::value::{Candidate, KeyId, Origin, Value, ValueType};

impl World {
    /// Adds `offset` to every position that the world holds, for a host that has moved its origin. Positions that are
    /// written in the assets move too, and directions stay as they are. Nothing is decided anew, but a running action
    /// that tracks a position gets an Update.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), WorldError> {
        let offset = offset.into();
        WorldError::check_point("an origin shift", offset)?;
        self.journal.input(|| Input::ShiftOrigin { offset });
        let shift = Origin(offset.as_dvec3());
        self.set_origin(Origin(self.shared.origin.0 + shift.0));
        self.shift_shared_keys(shift);
        self.shared.claims.shift(shift);
        self.shift_level(shift);
        self.queries
            .issued
            .questions
            .iter_mut()
            .for_each(|question| question.shift(&self.library.0.model, shift));
        self.agents.live().collect::<Vec<u32>>().into_iter().for_each(|slot| self.shift_agent(slot, shift));
        if let Some(perception) = &mut self.perception {
            perception.move_positions(|position| shift.place(position));
        }
        for query in &mut self.queries.issued.sight {
            (query.from, query.to) = (shift.place(query.from), shift.place(query.to));
        }
        for (action, arguments) in self.outbox.commands.arguments_mut() {
            for (argument, (_, declared)) in
                arguments.iter_mut().zip(&self.library.0.model.actions[action.index()].parameters)
            {
                if !declared.is_direction {
                    *argument = shift.shift(*argument);
                }
            }
        }
        Ok(())
    }

    /// Moves what is written in the assets, and nothing else.
    pub(crate) fn set_origin(&mut self, origin: Origin) {
        let layout = &self.library.0.layout;
        self.shared.origin = origin;
        self.shared.defaults.clone_from(&layout.defaults);
        shift_row(&mut self.shared.defaults, layout, origin);
    }

    fn shift_shared_keys(&mut self, shift: Origin) {
        for board in self.shared.groups.boards_mut().chain([&mut self.shared.world]) {
            shift_row(&mut board.cells, &self.library.0.layout, shift);
            shift_lists(&mut board.lists, shift);
            shift_details(&mut board.details, &self.library.0, shift);
        }
    }

    fn shift_agent(&mut self, slot: u32, shift: Origin) {
        let library = &self.library.0;
        let (wake_state, mut row) = self.agents.keys_mut(slot, library);
        let brain = wake_state.brain;
        for (key, _) in positions(&library.layout).filter(|(_, place)| place.is_in_agents_row()) {
            let cells = shifted_cells(row.get(key, &library.layout), shift);
            row.write(key, &cells, &mut wake_state.bits, &library.layout);
        }
        let (agent, page) = self.agents.with_page(slot);
        let suspended = agent.rare.as_mut().and_then(|rare| {
            shift_lists(&mut rare.lists, shift);
            rare.extended.iter_mut().for_each(|extended| shift_extended(extended, library, shift));
            rare.suspended.as_ref().map(|suspended| (suspended.brain, suspended.block, suspended.cursor))
        });
        for (brain, block, root) in suspended.into_iter().chain([(brain, agent.block, agent.cursor)]) {
            let (program, block) = (library.program(brain), &mut page.blocks[block as usize..]);
            let acting = program.cursors(root, block).filter(|cursor| cursor.mode == Mode::Running);
            let acting: Vec<_> = acting.map(|cursor| cursor.op).collect();
            for (stored, _) in
                program.slots.positions.iter().filter(|(_, op)| op.is_none_or(|op| acting.contains(&op)))
            {
                stored.set(block, shift.shift(stored.get(block)));
            }
            for last_known in program.variables.iter().filter_map(|variable| variable.last_known) {
                if let Some(mut candidate) = last_known.get(block) {
                    candidate.position = shift.place(candidate.position);
                    last_known.candidate.set(block, candidate);
                }
            }
        }
        self.schedule.next_step.insert(slot);
    }
}

fn positions(layout: &Layout) -> impl Iterator<Item = (KeyId, Place)> {
    let places = layout.places.iter().enumerate().map(|(index, place)| (KeyId::from_index(index), *place));
    places.filter(|(_, place)| place.kind == ValueType::Vec3 && !place.is_direction)
}

fn shifted_cells(cells: &[Cell], shift: Origin) -> [Cell; 3] {
    cell::encode(shift.shift(cell::decode(ValueType::Vec3, cells)))
}

fn shift_row(row: &mut [Cell], layout: &Layout, shift: Origin) {
    for (_, place) in positions(layout) {
        if let Some(stored) = row.get_mut(place.cells()) {
            stored.copy_from_slice(&shifted_cells(stored, shift));
        }
    }
}

fn shift_lists(lists: &mut [Vec<Candidate>], shift: Origin) {
    lists.iter_mut().flatten().for_each(|candidate| candidate.position = shift.place(candidate.position));
}

fn shift_details(details: &mut [Vec<Value>], library: &Compiled, shift: Origin) {
    let keys = library.model.keys.iter().zip(&library.layout.places).take_while(|_| !details.is_empty());
    for (key, place) in keys.filter(|(_, place)| place.kind == ValueType::List).collect::<Vec<_>>() {
        key.declared.shift_details(&mut details[place.offset as usize], shift);
    }
}

fn shift_extended(own: &mut ExtendedState, library: &Compiled, shift: Origin) {
    shift_details(&mut own.details, library, shift);
    own.answers.shift(&library.model, shift);
    own.nodes.stakes.iter_mut().chain(&mut own.aside.stakes).for_each(|stake| stake.claimed.shift(shift));
    own.leftovers.iter_mut().for_each(|left| left.claimed.shift(shift));
}
