//! Moving the origin of a large world.

use glam::Vec3;

use super::{Input, World, WorldError};
use crate::executor::write_own;
use crate::library::{Mode, OpKind, Program, Slot};
use crate::value::{Candidate, KeyId, Value, ValueType, cell};

impl World {
    /// Adds `offset` to every position that the world holds, for a host that has moved its origin.
    /// Directions stay as they are. Nothing is decided anew, but a running action that tracks a position
    /// gets an Update.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), WorldError> {
        let offset = offset.into();
        if !offset.is_finite() {
            return Err(WorldError::out_of_range("an origin shift", "finite", offset));
        }
        self.journal.input(|| Input::ShiftOrigin { offset });
        let moved = |position: Vec3| (position + offset).clamp(Vec3::MIN, Vec3::MAX);
        self.shift_keys(moved);
        if let Some(perception) = &mut self.perception {
            perception.move_positions(moved);
        }
        for query in &mut self.queries.issued.sight {
            (query.from, query.to) = (moved(query.from), moved(query.to));
        }
        Ok(())
    }

    fn shift_keys(&mut self, moved: impl Fn(Vec3) -> Vec3) {
        let library = self.library.clone();
        let (layout, keys) = (&library.0.layout, &library.0.model.keys);
        let is_position = |key: &KeyId| {
            keys[key.index()].declared.kind == ValueType::Vec3 && !keys[key.index()].declared.is_direction
        };
        let positions: Vec<KeyId> = (0..keys.len()).map(KeyId::from_index).filter(is_position).collect();
        let shift = |value: Value| value.as_vec3().map_or(value, |position| Value::Vec3(moved(position)));
        let shifted = |cells: &[cell::Cell]| cell::encode(shift(cell::decode(ValueType::Vec3, cells)));
        let shift_lists = |lists: &mut Vec<Vec<Candidate>>| {
            lists.iter_mut().flatten().for_each(|candidate| candidate.position = moved(candidate.position));
        };

        let groups = self.shared.groups.values_mut().map(|group| &mut group.board);
        for board in groups.chain([&mut self.shared.world]) {
            for place in positions.iter().map(|key| layout.place(*key)) {
                let cells = shifted(&board.cells[place.cells()]);
                board.cells[place.cells()].copy_from_slice(&cells);
            }
            shift_lists(&mut board.lists);
        }
        for slot in self.agents.live().collect::<Vec<u32>>() {
            let (attention, mut row) = self.agents.keys_mut(slot);
            let brain = attention.brain;
            for key in &positions {
                if let stored @ [_, ..] = row.get_mut(layout.place(*key)) {
                    write_own(attention, library.0.program(brain), *key, stored, &shifted(stored));
                }
            }
            let (agent, page) = self.agents.with_page(slot);
            let suspended = agent.extra.as_mut().and_then(|extra| {
                shift_lists(&mut extra.lists);
                extra.suspended.as_ref().map(|suspended| (suspended.brain, suspended.block, suspended.cursor))
            });
            for (brain, block, root) in suspended.into_iter().chain([(brain, agent.block, agent.cursor)]) {
                let (program, block) = (library.0.program(brain), &mut page.blocks[block as usize..]);
                for stored in stored_positions(&library.0.model, program, root, block) {
                    stored.set(block, shift(stored.get(block)));
                }
            }
            self.schedule.next_step.insert(slot);
        }
    }
}

/// The slots of a block that remember a position which has not changed in the host's eyes: those that
/// `replan_on` compares, and the arguments of running actions that do not track them.
fn stored_positions(
    model: &crate::model::Model,
    program: &Program,
    root: crate::library::Cursor,
    block: &[u8],
) -> Vec<Slot<Value>> {
    let mut slots = Vec::new();
    for domain in program.domains() {
        for (place, watched) in domain.replan_on.iter().enumerate() {
            if matches!(watched.expr, crate::expr::Expr::Key(key) if !model.keys[key.index()].declared.is_direction)
            {
                slots.push(domain.planned_with.at(place));
            }
        }
    }
    for (lane, cursor) in program.cursors(root, block) {
        if let (Mode::Running, OpKind::Do(leaf)) = (cursor.mode, &program.op(cursor.op).kind)
            && !leaf.track
        {
            let parameters = model.actions[leaf.action.index()].parameters.iter().enumerate();
            slots.extend(
                parameters
                    .filter(|(_, (_, declared))| !declared.is_direction)
                    .map(|(place, _)| lane.sent.at(place)),
            );
        }
    }
    slots
}
