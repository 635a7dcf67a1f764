//! An agent's keys as its expressions see them, and writes to them.

use std::cell::Cell as Noted;

use glam::Vec3;

use super::{Arguments, Board, ExtendedState, RareState, Shared, SharedWrite, Thinker};
use crate::brain::program::{Column, Layout, Mask, Place, Program, RowRef};
use crate::brain::{Arena, Claimed, Target};
use crate::expr::{Question, Scope, Site};
use crate::model::{Assignment, ListView};
use crate::value::cell;
use crate::value::{Candidate, EntityId, KeyId, LetId, Micros, Origin, SlotId, Value, ValueType, VariableId};

pub(crate) struct Blackboard<'a> {
    pub layout: &'a Layout,
    pub program: &'a Program,
    pub row: RowRef<'a>,
    pub block: &'a [u8],
    pub rare: Option<&'a RareState>,
    pub shared: &'a Shared,
    pub group: Option<&'a Board>,
    /// On the agent's own clock.
    pub now: Micros,
    /// The think in progress, which sees its own shared writes and notes the questions that it reads.
    pub thinker: Option<&'a Thinker<'a>>,
    /// Gains a bit for each asked key that is read.
    pub asked: Option<&'a Noted<u64>>,
}

impl<'a> Blackboard<'a> {
    #[inline]
    pub(crate) fn candidates(&self, key: KeyId) -> &'a [Candidate] {
        let place = self.consult_key(key);
        let board = self.shared.board(place.row, self.group);
        let lists = board.map(|board| &board.lists).or(self.rare.map(|rare| &rare.lists));
        lists.and_then(|lists| lists.get(place.offset as usize)).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn whole_list(&self, key: KeyId) -> ListView<'a> {
        let place = self.consult_key(key);
        list_at(place, self.shared.board(place.row, self.group), self.rare)
    }

    /// Where a key is, for one who is about to read it.
    #[inline(always)]
    pub(super) fn consult_key(&self, key: KeyId) -> Place {
        if self.program.narrowable != 0 {
            self.consult(self.program.readers.get(key).map_or(0, |reader| reader.key_bit));
        }
        self.layout.place(key)
    }

    fn any_value(&self, key: KeyId) -> Value {
        let place = self.consult_key(key);
        self.thinker.inspect(|thinker| thinker.trace_read(key));
        if let (Some(number), Some(asked)) = (place.asked, self.asked) {
            asked.set(asked.get() | 1 << number);
        }
        let Some(board) = self.shared.board(place.row, self.group) else {
            return cell::decode(place.kind, self.row.get(key, self.layout));
        };
        let written = self.thinker.and_then(|thinker| {
            thinker.shared_writes().find_map(|write| match write {
                SharedWrite::Key(written, value) if *written == key => Some(*value),
                _ => None,
            })
        });
        written
            .unwrap_or_else(|| cell::decode(place.kind, board.cells.get(place.cells()).unwrap_or_default()))
    }

    pub(super) fn extended(&self) -> Option<&'a ExtendedState> {
        self.rare?.extended.as_deref()
    }
}

/// The list on that board, or else the agent's own.
#[inline(always)]
pub(super) fn list_at<'a>(
    place: Place,
    board: Option<&'a Board>,
    rare: Option<&'a RareState>,
) -> ListView<'a> {
    let (lists, details) = match board {
        Some(board) => (&board.lists[..], &board.details[..]),
        None => rare.map_or((&[][..], &[][..]), RareState::own_lists),
    };
    ListView::among(lists, details, place.offset as usize)
}

impl Scope for Blackboard<'_> {
    #[inline]
    fn value(&self, key: KeyId) -> Value {
        let Some(column) = self.program.columns.own(key) else { return self.any_value(key) };
        self.consult(column.key_bit());
        self.row.value_at(column)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&self, key: KeyId) -> f64 {
        match self.program.columns.by_key.glance(key) {
            // An unset cell decodes as NaN.
            Some(column @ Column { kind: ValueType::Float, is_plain: true, .. }) => {
                self.consult(column.key_bit());
                f64::from(cell::decode_float(self.row.plain(column)))
            }
            _ => self.value(key).to_number(),
        }
    }

    fn units_per_metre(&self) -> f32 {
        self.shared.units_per_metre
    }

    fn list(&self, key: KeyId) -> &[Candidate] {
        self.candidates(key)
    }

    fn candidate(&self, variable: VariableId, list: KeyId) -> Option<&Candidate> {
        self.program.variables[variable.index()].find(self.list(list), self.block)
    }

    fn last_known(&self, variable: VariableId) -> Option<Candidate> {
        self.program.variables[variable.index()].last_known?.get(self.block)
    }

    fn origin(&self) -> Origin {
        self.shared.origin
    }

    fn is_direction(&self, key: KeyId) -> bool {
        self.layout.place(key).is_direction
    }

    fn detail(&self, variable: VariableId, list: KeyId, place: u8) -> Value {
        let (variable, list) = (&self.program.variables[variable.index()], self.whole_list(list));
        match variable.place_in(list, self.block) {
            Some(found) => list.row(found)[usize::from(place)],
            None => {
                let kept = variable.last_known.filter(|last_known| last_known.get(self.block).is_some());
                kept.map_or(Value::Unset, |kept| kept.details.at(place.into()).get(self.block))
            }
        }
    }

    fn point(&self, variable: VariableId) -> (usize, Option<Vec3>) {
        let variable = &self.program.variables[variable.index()];
        let index = variable.hint.get(self.block);
        let pin = variable.pin.filter(|pin| pin.index.get(self.block) == index);
        (index as usize, pin.and_then(|pin| pin.position.get(self.block).as_vec3()))
    }

    fn up_axis(&self) -> usize {
        self.shared.up_axis
    }

    fn named(&self, name: LetId) -> Value {
        self.program.lets[name.index()].get(self.block)
    }

    fn kept(&self, site: &Site, live: Value) -> Value {
        self.kept_value(site, live)
    }

    fn answer(&self, question: &Question, from: Option<u32>, arguments: Arguments) -> Value {
        self.answer_to(question, from, arguments)
    }

    fn holder(&self, slot: SlotId, of: EntityId) -> Option<EntityId> {
        self.consult(self.program.slot_watch(slot));
        let (own, group) = (self.own_entity(), self.rare.and_then(|rare| rare.group));
        let arena = Arena::of(self.shared.claims.scope(slot), group, own.unwrap_or_default());
        let mut holds = self.shared.claims.around(Claimed { slot, arena, target: Target::Entity(of) });
        Some(holds.find(|hold| hold.is_shown && Some(hold.holder) != own)?.holder)
    }

    fn since(&self, key: KeyId) -> f32 {
        self.seconds_since(key)
    }

    #[inline]
    fn own_position(&self, key: KeyId) -> Option<Vec3> {
        let is_wanted = self.program.leeway.is_some() && self.layout.own_position == Some(key);
        let column = self.program.columns.own_position.filter(|_| is_wanted)?;
        self.row.value_at(column).as_vec3()
    }

    fn note_leeway(&self, metres: f64) {
        if let Some(thinker) = self.thinker {
            thinker.limit_leeway((metres * f64::from(self.shared.units_per_metre)) as f32);
        }
    }

    fn own_entity(&self) -> Option<EntityId> {
        self.extended().filter(|_| self.program.is_extended).map(|extended| extended.entity)
    }
}

impl Thinker<'_> {
    #[inline(always)]
    pub(crate) fn blackboard(&self) -> Blackboard<'_> {
        Blackboard {
            layout: &self.frame.library.layout,
            program: self.program,
            row: self.row.borrowed(),
            block: self.block(),
            rare: self.agent.rare.as_deref(),
            shared: self.frame.shared,
            group: self.group,
            now: self.now,
            thinker: Some(self),
            asked: Some(&self.asked_just_now),
        }
    }

    /// Reads every expression before it writes any key.
    pub(crate) fn assign(&mut self, assignments: &[Assignment]) {
        let values = self.evaluate_assignments(assignments);
        self.write_assignments(assignments, values);
    }

    pub(crate) fn evaluate_assignments(&mut self, assignments: &[Assignment]) -> Vec<Value> {
        let mut values = std::mem::take(&mut self.out.scratch.values);
        let (board, layout) = (self.blackboard(), &self.frame.library.layout);
        values.clear();
        values.extend(assignments.iter().map(|each| {
            let place = layout.place(each.key);
            each.value.expr.stored(&board, place.kind, place.is_direction)
        }));
        values
    }

    pub(crate) fn write_assignments(&mut self, assignments: &[Assignment], values: Vec<Value>) {
        for (assignment, value) in assignments.iter().zip(&values) {
            self.write(assignment.key, *value);
        }
        self.out.scratch.values = values;
    }

    pub(crate) fn write(&mut self, key: KeyId, value: Value) {
        let place = self.blackboard().consult_key(key);
        let changed = if place.kind == ValueType::Trigger {
            (value == Value::Bool(true)).then(|| self.write_shared_key(key, value))
        } else if self.frame.shared.board(place.row, self.group).is_some() {
            (self.blackboard().value(key) != value).then(|| self.write_shared_key(key, value))
        } else {
            self.row.write(key, &cell::encode(value), &mut self.wake_state.bits, &self.frame.library.layout)
        };
        if let Some(changed) = changed {
            let stale = changed as u32 & self.program.arithmetic.stale;
            self.changed |= changed | self.renew_arithmetic(stale);
            self.notes |= super::thinker::Notes::WROTE;
        }
    }

    /// The world wakes the watchers, this agent among them, as it applies the write.
    fn write_shared_key(&mut self, key: KeyId, value: Value) -> Mask {
        self.write_shared(SharedWrite::Key(key, value));
        0
    }
}
